#include "source/link/routines.hpp"

#include <set>

namespace ndfit::source {
namespace {

std::set<std::string_view> names_defined_as_static(const Program& program) {
  std::set<std::string_view> names;
  for (const Definition& definition : program.definitions) {
    for (const Token& word : definition.header) {
      if (&word == definition.name) break;
      if (word.is("static")) names.insert(definition.name->text);
    }
  }
  return names;
}

}  // namespace

std::vector<Routine> routines_of(std::vector<KernelScan> scans, Unit& unit, const Program& program,
                                 const Reach& reach) {
  const auto static_names = names_defined_as_static(program);
  std::vector<Routine> routines;
  routines.reserve(scans.size());
  for (const Function& function : program.functions) {
    Routine& routine = routines.emplace_back(Routine{std::move(scans[routines.size()])});
    const auto bodies = reach.bodies_of(function);
    if (bodies.empty()) continue;

    // Where there are several bodies, not all of them need be static.
    const bool is_static = bodies.size() == 1 && static_names.count(function.name.text) != 0;
    routine.may_be_launched = !is_static;
    if (!is_static) routine.exported_name = function.name.text;
    routine.is_always_defined = !unit.obstacle && static_names.count(function.name.text) == 0 &&
                                unit.worlds.implies({}, function.defined, unit.unbuildable);
    for (const Declaration* body : bodies) {
      routine.takes_range = routine.takes_range || body->ends_with_range;
      const std::size_t first_reference = routine.references.size();
      for (const Call& call : body->calls) {
        const auto callee = program.function_indices.find(call.name.symbol);
        if (callee != program.function_indices.end()) routine.calls.push_back(callee->second);
        routine.references.push_back({unit.finding(Cause::undefined_function, call.name),
                                      reach.is_left_to_linker(call.name.symbol)});
      }
      for (const auto& [evidence, first_call, end_call] : body->loops) {
        const Finding loop = unit.finding(evidence.cause, evidence.place);
        for (std::size_t i = first_call; i < end_call; ++i) {
          routine.references[first_reference + i].loop = loop;
          const auto callee = program.function_indices.find(body->calls[i].name.symbol);
          if (callee == program.function_indices.end()) continue;
          routine.looped_calls.push_back({callee->second, loop});
        }
      }
    }
  }
  return routines;
}

}  // namespace ndfit::source
