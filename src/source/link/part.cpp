#include "source/link/part.hpp"

#include <algorithm>

namespace ndfit::source {

std::vector<PartFunction> functions_of_part(std::vector<KernelScan> scans, TranslationUnit& unit,
                                            const Program& program, const CallGraph& graph) {
  std::vector<PartFunction> results;
  results.reserve(scans.size());
  for (const Function& function : program.functions) {
    PartFunction& result = results.emplace_back(PartFunction{std::move(scans[results.size()])});
    result.scan.accesses.clear();  // Other parts may hold the rest of what it does.
    const auto bodies = graph.bodies_of(function);
    if (bodies.empty()) continue;

    // Where there are several bodies, not all of them need be static.
    const auto is_static_body = [](const Summary* body) { return body->is_static; };
    const bool is_static = bodies.size() == 1 && bodies[0]->is_static;
    result.may_be_launched = !is_static;
    if (!is_static) result.exported_name = function.name.text;
    result.is_always_defined = !unit.obstacle &&
                               std::none_of(bodies.begin(), bodies.end(), is_static_body) &&
                               unit.configurations.implies({}, function.defined, unit.unbuildable);
    for (const Summary* body : bodies) {
      result.takes_range = result.takes_range || body->ends_with_range;
      for (const Call& call : body->calls) {
        std::optional<Finding> loop;
        if (call.loop) loop = unit.finding(Cause::may_wait, body->loops[*call.loop].place);
        result.references.push_back({unit.finding(Cause::undefined_function, call.name),
                                     graph.is_left_to_linker(call.name.symbol), loop});
        const Function* callee = program.find_function(call.name.symbol);
        if (callee == nullptr) continue;
        result.calls.push_back(callee->index);
        if (loop) result.looped_calls.push_back({callee->index, *loop});
      }
    }
  }
  return results;
}

}  // namespace ndfit::source
