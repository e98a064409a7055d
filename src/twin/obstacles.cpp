#include "twin/obstacles.hpp"

#include <algorithm>

#include "source/analyze/grid_stride.hpp"
#include "source/parse/queries.hpp"
#include "twin/lines.hpp"
#include "twin/passes.hpp"

namespace ndfit::twin {
namespace {

using namespace source;

// A twin's own lines need these to mean what they do in OpenCL C.
constexpr std::string_view kReliedOn =
    "__kernel void if else for break return enum int unsigned long size_t __attribute__ "
    "__always_inline__ __flatten__";

constexpr std::string_view kVaryBetweenBuilds =
    "__DATE__ __TIME__ __TIMESTAMP__ __FILE__ __FILE_NAME__ __BASE_FILE__ __has_include*";

bool holds_work_item_function(std::string_view text) {
  if (text.find("get_") == std::string_view::npos) return false;
  for (std::string_view list = kWorkItemFunctions; !list.empty();) {
    if (text.find(take_word(list)) != std::string_view::npos) return true;
  }
  return false;
}

bool clashes(Symbol symbol, const TranslationUnit& unit, const Macros& macros,
             const Program& program) {
  const std::string_view name = unit.names()[symbol];
  const bool is_taken = macros.mentions(symbol) || program.find_function(symbol) != nullptr;
  if (unit.built_in(symbol).family == Family::work_item) {
    return is_taken || unit.tested_names.count(symbol) != 0;
  }
  // ## could make a longer name from a replaced one, and would then make another name in the twin.
  return holds_work_item_function(name) || starts_with(name, "ndfit_twin") ||
         (is_taken && lists(kReliedOn, name));
}

// What rules out a twin for every kernel of the program.
std::optional<Finding> obstacle_in_program(const TranslationUnit& unit, const Macros& macros,
                                           const Program& program) {
  // That file is read before the twin's first line.
  for (const BuildOptions::Directive& directive : unit.options.directives) {
    if (starts_with(directive.line, "#include")) return Finding{Cause::unknown_option, "-include"};
  }
  for (Symbol symbol = 1; symbol < unit.names().size(); ++symbol) {
    const std::string_view name = unit.names()[symbol];
    if (starts_with(name, "__") && lists(kVaryBetweenBuilds, name)) {
      return Finding{Cause::varies_between_builds, std::string(name)};
    }
    if (clashes(symbol, unit, macros, program)) {
      return Finding{Cause::clashes_with_twin, std::string(name)};
    }
  }
  return std::nullopt;
}

// The parameters get new names, since one may have the name of the kernel.
std::optional<Signature> signature_of(const Tree& kernel, const TranslationUnit& unit) {
  const Span list = kernel.parameter_tokens;
  if (list.empty()) return std::nullopt;  // It is declared through a typedef.
  const std::vector<const Node*> parameters = parameters_of(kernel);
  Signature signature;
  if (parameters.empty()) return signature;
  std::string& text = signature.parameters;
  for (const Token& token : list.up_to(list.size() - 1).from(1)) {
    if (token.is_word() && !token.is_name()) return std::nullopt;  // Its spelling is not known.
    if (!text.empty() && text.back() != '(' && !token.is(",") && !token.is(")")) text += ' ';
    const std::size_t position = signature.parameter_count;
    if (token.is_name() && position < parameters.size() &&
        &parameters[position]->token() == &token) {
      text.append(lines::kPrefix).append(std::to_string(signature.parameter_count++));
      continue;
    }
    text += token.text;
    if (token.is_name() && unit.built_in(token.symbol).role == Role::none) {
      signature.names.emplace(token.text);
    }
  }
  const bool are_all_named = signature.parameter_count == parameters.size();
  return are_all_named ? std::optional(std::move(signature)) : std::nullopt;
}

// Nothing unless a few edits can make an ordinary function of this kernel.
std::optional<EditSites> edit_sites_of(const Tree& kernel, const TranslationUnit& unit) {
  // An attribute may be one that only a kernel can have.
  const Token& keyword = kernel.root().tokens()[0];
  const Token& list = kernel.parameter_tokens[0];
  const bool is_plain = (keyword.is("kernel") || keyword.is("__kernel")) &&
                        &list == &kernel.root().tokens()[3] &&  // after "kernel void name"
                        kernel.parameter_tokens.end() == kernel.root().last().tokens().begin();
  // Only a kernel may declare a variable in constant memory.
  const auto is_in_constant_memory = [](const Node& node) {
    return node.is(Syntax::declarator) && node.qualifiers.space == AddressSpace::constant;
  };
  if (!is_plain || !keyword.is_spelt_in_source() || !list.is_spelt_in_source() ||
      kernel.parameter_count == 0 ||
      std::any_of(kernel.nodes.begin(), kernel.nodes.end(), is_in_constant_memory)) {
    return std::nullopt;
  }
  EditSites sites{std::string(keyword.text), keyword.offset, list.offset};
  // Any loop of the proven form could be taken apart, but only one that strides the grid gains.
  if (find_grid_stride_loop(kernel) != 0) sites.loops = loops_with_separable_passes(kernel, unit);
  return sites;
}

// A looping twin gives the kernel its ids as further parameters, which nothing else can see.
bool reads_ids_only_itself(const Function& kernel, const Program& program,
                           const Summaries& summaries, const CallGraph& graph) {
  const auto sees_launch = [&](const Call& call) {
    const Function* callee = program.find_function(call.name.symbol);
    return callee != nullptr && graph.of(*callee).sees_launch();
  };
  return std::all_of(kernel.declarations.begin(), kernel.declarations.end(), [&](std::size_t i) {
    const Summary& summary = summaries.of_trees[i];
    return summary.has_body && summary.needs.empty() &&
           std::none_of(summary.calls.begin(), summary.calls.end(), sees_launch);
  });
}

}  // namespace

void Obstacles::take(const Tree& tree) {
  for (const Node& node : tree.nodes) {
    if (node.is(Syntax::function_name)) {
      const Family family = unit_.built_in(node.token().symbol).family;
      called_.insert(node.token().symbol);
      has_atomics_ = has_atomics_ || family == Family::atomic;
      const bool is_called =
          node.parent()->is(Syntax::call) && node.is_first_child() && node.tokens().size() == 1;
      if (family == Family::work_item && !is_called) has_uncalled_work_item_function_ = true;
    }
    if (!node.is(Syntax::string)) continue;
    for (const Token& piece : node.tokens()) {
      if (holds_work_item_function(piece.text)) quoted_work_item_function_ = piece;
    }
  }
  if (tree.function == nullptr) return;

  Kernel own;
  if (tree.is_kernel && tree.root().is(Syntax::function)) own.signature = signature_of(tree, unit_);
  if (own.signature && tree.is_understood) own.edit_sites = edit_sites_of(tree, unit_);
  const auto [known, is_first] = kernels_.try_emplace(tree.function);
  if (is_first) {
    known->second = std::move(own);
    return;
  }
  if (!(known->second.signature == own.signature)) known->second.signature.reset();
  if (!(known->second.edit_sites == own.edit_sites)) known->second.edit_sites.reset();
}

void Obstacles::allow_twins(const Macros& macros, const Program& program,
                            const Summaries& summaries, const CallGraph& graph,
                            std::vector<KernelScan>& scans) {
  std::optional<Finding> of_program = unit_.obstacle;
  if (!of_program && summaries.shared_variable) {
    of_program = unit_.finding(Cause::keeps_state, *summaries.shared_variable);
  }
  // # may have made that string, and would spell the twin's name for the function.
  if (!of_program && quoted_work_item_function_) {
    of_program = unit_.finding(Cause::clashes_with_twin, *quoted_work_item_function_);
  }
  if (!of_program) of_program = obstacle_in_program(unit_, macros, program);
  // A compiler that may regroup arithmetic would do so differently inside a twin's loops.
  const bool may_loop = !has_uncalled_work_item_function_ && !unit_.has_relaxed_maths();

  for (const Function& function : program.functions) {
    Kernel& kernel = kernels_[&function];
    KernelScan& scan = scans[function.index];
    std::optional<Finding> obstacle = of_program;
    if (graph.takes_range(function)) {
      obstacle = unit_.finding(Cause::uses, function.name.site(), "NDFIT_RANGE");
    } else if (unit_.built_in(function.name.symbol).role != Role::none) {
      // A driver may rename a kernel that has the name of a built-in.
      obstacle = unit_.finding(Cause::clashes_with_twin, function.name);
    } else if (!kernel.signature || function.is_overloadable) {
      obstacle = unit_.finding(Cause::varying_parameters, function.name);
    }

    model::Safety& safety = scan.safety;
    const bool ignores_groups =
        safety.verdict == Verdict::splittable || safety.verdict == Verdict::size_dependent;
    scan.twin_obstacle = ignores_groups && obstacle ? *obstacle : scan.reason;
    if (obstacle || scan.reason.cause == Cause::may_wait ||
        graph.of(function)[Feature::opaque] != nullptr)
      continue;

    safety.allows_twin = ignores_groups;
    if (may_loop && kernel.edit_sites && called_.count(function.name.symbol) == 0 &&
        reads_ids_only_itself(function, program, summaries, graph)) {
      scan.edit_sites = std::move(*kernel.edit_sites);
      // With atomics, a work-item could hold a lock from one pass to the next, while another waits.
      if (has_atomics_) scan.edit_sites.loops.clear();
      safety.allows_item_loops = ignores_groups;
      safety.allows_passes = !scan.edit_sites.loops.empty() &&
                             (ignores_groups || safety.verdict == Verdict::group_dependent);
    }
    if (safety.allows_twin || safety.allows_passes) scan.signature = std::move(*kernel.signature);
  }
}

}  // namespace ndfit::twin
