#include "source/link/routines.hpp"

#include <algorithm>

namespace ndfit::source {

std::vector<Routine> routines_of(std::vector<KernelScan> scans, TranslationUnit& unit,
                                 const Program& program, const CallGraph& graph) {
  std::vector<Routine> routines;
  routines.reserve(scans.size());
  for (const Function& function : program.functions) {
    Routine& routine = routines.emplace_back(Routine{std::move(scans[routines.size()])});
    routine.scan.accesses.clear();  // Other parts may hold the rest of what it does.
    const auto bodies = graph.bodies_of(function);
    if (bodies.empty()) continue;

    // Where there are several bodies, not all of them need be static.
    const auto is_static_body = [](const Summary* body) { return body->is_static; };
    const bool is_static = bodies.size() == 1 && bodies[0]->is_static;
    routine.may_be_launched = !is_static;
    if (!is_static) routine.exported_name = function.name.text;
    routine.is_always_defined = !unit.obstacle &&
                                std::none_of(bodies.begin(), bodies.end(), is_static_body) &&
                                unit.configurations.implies({}, function.defined, unit.unbuildable);
    for (const Summary* body : bodies) {
      routine.takes_range = routine.takes_range || body->ends_with_range;
      for (const Call& call : body->calls) {
        std::optional<Finding> loop;
        if (call.loop) loop = unit.finding(Cause::may_wait, body->loops[*call.loop].place);
        routine.references.push_back({unit.finding(Cause::undefined_function, call.name),
                                      graph.is_left_to_linker(call.name.symbol), loop});
        const Function* callee = program.find_function(call.name.symbol);
        if (callee == nullptr) continue;
        routine.calls.push_back(callee->index);
        if (loop) routine.looped_calls.push_back({callee->index, *loop});
      }
    }
  }
  return routines;
}

}  // namespace ndfit::source
