#include "twin/obstacles.hpp"

#include <algorithm>

namespace ndfit::source {
namespace {

// A twin may define these as macros.
constexpr std::string_view kReplaced =
    "get_global_id get_global_size get_global_offset get_global_linear_id "
    "get_local_id get_local_size get_group_id get_num_groups";

// A twin's own lines need these to mean what they do in OpenCL C.
constexpr std::string_view kReliedOn =
    "__kernel void if else for break return enum int unsigned long size_t __attribute__ "
    "__always_inline__ __flatten__";

constexpr std::string_view kOwnNames = "ndfit_twin*";

constexpr std::string_view kVaryBetweenBuilds =
    "__DATE__ __TIME__ __TIMESTAMP__ __FILE__ __FILE_NAME__ __BASE_FILE__ __has_include*";

bool clashes(std::string_view name, Symbol symbol, const Unit& unit, const Macros& macros,
             const Program& program) {
  const bool is_taken = macros.mentions(symbol) || program.find_function(symbol) != nullptr;
  if (is_work_item_function(name)) return is_taken || unit.tested_names.count(symbol) != 0;
  // ## could make a longer name from a replaced one, and would then make another name in the twin.
  return holds_work_item_function(name) || lists(kOwnNames, name) ||
         (is_taken && lists(kReliedOn, name));
}

// What rules out a twin for every kernel of the program.
std::optional<Finding> obstacle_in_program(const Unit& unit, const Macros& macros,
                                           const Program& program) {
  if (unit.obstacle) return unit.obstacle;
  if (program.shared_variable) return unit.finding(Cause::keeps_state, *program.shared_variable);
  // # may have made that string, and would spell the twin's name for the function.
  if (program.quoted_work_item_function) {
    return unit.finding(Cause::clashes_with_twin, *program.quoted_work_item_function);
  }
  // That file is read before the twin's first line.
  for (const BuildOptions::Directive& directive : unit.options.directives) {
    if (starts_with(directive.line, "#include")) return Finding{Cause::unknown_option, "-include"};
  }
  for (Symbol symbol = 1; symbol < unit.names().size(); ++symbol) {
    const std::string_view name = unit.names()[symbol];
    if (starts_with(name, "__") && lists(kVaryBetweenBuilds, name)) {
      return Finding{Cause::varies_between_builds, std::string(name)};
    }
    if (clashes(name, symbol, unit, macros, program)) {
      return Finding{Cause::clashes_with_twin, std::string(name)};
    }
  }
  return std::nullopt;
}

// The same for one kernel, whatever its verdict.
std::optional<Finding> obstacle_in_kernel(const Unit& unit, const Function& function) {
  if (!function.range_parameters.empty()) {
    return unit.finding(Cause::uses, function.name.site(), "NDFIT_RANGE");
  }
  // A driver may rename a kernel that has the name of a built-in.
  if (unit.built_in(function.name.symbol).role != Role::none) {
    return unit.finding(Cause::clashes_with_twin, function.name);
  }
  if (!function.signature || function.is_overloadable) {
    return unit.finding(Cause::varying_parameters, function.name);
  }
  return std::nullopt;
}

// A looping twin gives the kernel its ids as further parameters, which nothing else can see.
class LoopRules {
 public:
  LoopRules(const Unit& unit, const Program& program, const Reach& reach)
      : program_(program), reach_(reach) {
    // A compiler that may regroup arithmetic would do so differently inside a twin's loops.
    suits_program_ = !program.has_uncalled_work_item_function && !unit.has_relaxed_maths();
    for (const Declaration& declaration : program.declarations) {
      for (const Call& call : declaration.calls) {
        called_.insert(call.name.symbol);
        has_atomics_ = has_atomics_ || lists("atom_* atomic_*", call.name.text);
      }
    }
  }

  // With atomics, a work-item could hold a lock from one pass to the next, while another waits.
  bool allow_passes() const { return !has_atomics_; }

  bool allow(const Function& kernel) const {
    if (!suits_program_ || !kernel.edit_sites || called_.count(kernel.name.symbol) != 0)
      return false;
    return std::all_of(kernel.declarations.begin(), kernel.declarations.end(), [&](std::size_t i) {
      const Declaration& declaration = program_.declarations[i];
      return declaration.has_body && declaration.needs.empty() &&
             std::none_of(declaration.calls.begin(), declaration.calls.end(),
                          [&](const Call& call) { return sees_launch(call); });
    });
  }

 private:
  bool sees_launch(const Call& call) const {
    const Function* callee = program_.find_function(call.name.symbol);
    return callee != nullptr && reach_.of(*callee).sees_launch();
  }

  const Program& program_;
  const Reach& reach_;
  bool suits_program_;
  bool has_atomics_ = false;
  std::unordered_set<Symbol> called_;
};

// Only a kernel may declare a variable in constant memory. A pointer to there is no such variable.
bool may_declare_constant(Span body) {
  constexpr std::size_t kMostWordsOfAType = 4;
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (!body[i].is("constant") && !body[i].is("__constant")) continue;
    std::size_t end = i + 1;
    while (end <= i + kMostWordsOfAType && body[end].is_name()) ++end;
    if (!body[end].is("*") || body[i - 1].is("*")) return true;
  }
  return false;
}

}  // namespace

bool is_work_item_function(std::string_view name) {
  return starts_with(name, "get_") && lists(kReplaced, name);
}

bool holds_work_item_function(std::string_view text) {
  if (text.find("get_") == std::string_view::npos) return false;
  for (std::string_view list = kReplaced; !list.empty();) {
    if (text.find(take_word(list)) != std::string_view::npos) return true;
  }
  return false;
}

std::optional<EditSites> edit_sites_of(const Definition& kernel) {
  // An attribute may be one that only a kernel can have.
  constexpr std::size_t kWordsBeforeList = 3;  // kernel void name
  const Token& keyword = kernel.header[0];
  const Token& list = kernel.parameters[0];
  const bool is_plain = kernel.header.size() == kWordsBeforeList + kernel.parameters.size() &&
                        (keyword.is("kernel") || keyword.is("__kernel")) && list.is("(");
  if (!is_plain || !is_spelt_in_source(keyword) || !is_spelt_in_source(list) ||
      may_declare_constant(kernel.body)) {
    return std::nullopt;
  }
  return EditSites{std::string(keyword.text), keyword.offset, list.offset};
}

void allow_twins(const Unit& unit, const Macros& macros, const Program& program, const Reach& reach,
                 std::vector<KernelScan>& scans) {
  const auto of_program = obstacle_in_program(unit, macros, program);
  const LoopRules loop_rules(unit, program, reach);
  for (std::size_t i = 0; i < program.functions.size(); ++i) {
    const Function& function = program.functions[i];
    KernelScan& scan = scans[i];
    model::Safety& safety = scan.safety;
    const bool ignores_groups =
        safety.verdict == Verdict::splittable || safety.verdict == Verdict::size_dependent;
    auto obstacle = obstacle_in_kernel(unit, function);
    if (!obstacle) obstacle = of_program;
    scan.twin_obstacle = ignores_groups && obstacle ? *obstacle : scan.reason;
    if (obstacle || !function.signature || scan.reason.cause == Cause::may_wait) continue;

    safety.allows_twin = ignores_groups;
    if (function.edit_sites && loop_rules.allow(function)) {
      scan.edit_sites = *function.edit_sites;
      if (!loop_rules.allow_passes()) scan.edit_sites.loops.clear();
      safety.allows_item_loops = ignores_groups;
      safety.allows_passes = !scan.edit_sites.loops.empty() &&
                             (ignores_groups || safety.verdict == Verdict::group_dependent);
    }
    if (safety.allows_twin || safety.allows_passes) scan.signature = *function.signature;
  }
}

}  // namespace ndfit::source
