#include "twin/obstacles.hpp"

#include <algorithm>

#include "source/parse/queries.hpp"
#include "twin/floats.hpp"
#include "twin/lines.hpp"
#include "twin/steps.hpp"

namespace ndfit::twin {
namespace {

using namespace source;
using Obstacle = std::optional<Finding>;

constexpr std::string_view kVaryBetweenBuilds =
    "__DATE__ __TIME__ __TIMESTAMP__ __FILE__ __FILE_NAME__ __BASE_FILE__ __has_include*";
constexpr std::string_view kVaryWithPlace = "__LINE__ __COUNTER__ __func__ __FUNCTION__";

// The loops of a larger kernel are not taken apart.
constexpr std::size_t kMaxNodesInStep = 20000;

// Each kernel walks its helpers anew, so this keeps the time of a scan in proportion to its source.
constexpr std::size_t kMostFollowedHelpers = 16;

// Whether a twin that is written from one tree is right for the other. A typedef may differ, as
// long as it stays the same kind of type.
bool are_alike(const Tree& a, const Tree& b) {
  const auto is_same_token = [](const Token& x, const Token& y) { return x.text == y.text; };
  const auto value_of = [](const Node& name) { return as_count(name.entity->value); };
  const auto is_same_node = [&](const Node& x, const Node& y) {
    return x.syntax == y.syntax && x.type->kind == y.type->kind &&
           (!x.type->is(Type::Kind::array) || x.type->scalars == y.type->scalars) &&
           (!x.is(Syntax::name) || value_of(x) == value_of(y));
  };
  const Span first = a.root().tokens();
  const Span second = b.root().tokens();
  return std::equal(first.begin(), first.end(), second.begin(), second.end(), is_same_token) &&
         std::equal(a.nodes.begin(), a.nodes.end(), b.nodes.begin(), b.nodes.end(), is_same_node);
}

class Judge {
 public:
  Judge(const TranslationUnit& unit, const Macros& macros, const Program& program,
        const Summaries& summaries, const CallGraph& graph,
        const std::unordered_map<const Function*, bool>& has_one_text)
      : unit_(unit),
        macros_(macros),
        program_(program),
        summaries_(summaries),
        graph_(graph),
        has_one_text_(has_one_text),
        of_program_(obstacle_in_program()) {
    std::unordered_set<const Function*> called;
    for (const Summary& summary : summaries.of_trees) {
      for (const Call& call : summary.calls) {
        const Function* callee = program.find_function(call.name.symbol);
        if (of_program_ || of_helpers_ || !reads_ids(callee) || !called.insert(callee).second)
          continue;
        of_helpers_ = obstacle_to_printing(*callee);
      }
    }
  }

  bool reads_ids(const Function* function) const {
    return function != nullptr && graph_.of(*function)[Feature::work_item] != nullptr;
  }

  // Each form needs all that the one before it does.
  void allow_twins(const Function& kernel, KernelScan& scan) const {
    const auto allow = [&](TwinForm form, const Obstacle& obstacle) {
      if (obstacle) scan.twin_obstacle = *obstacle;
      if (!obstacle) scan.safety.last_twin_form = form;
      return !obstacle;
    };
    if (!allow(TwinForm::copy, obstacle_to_copy(kernel, scan))) return;
    const Tree& tree = *kernel.definitions[0][0];
    scan.safety.may_assume = assumptions_for(tree, scan);
    note_floats(tree, scan.safety);
    for (const Node* parameter : parameters_of(tree))
      scan.parameter_names.emplace_back(parameter->token().text);
    if (!allow(TwinForm::guarded, obstacle_to_other_groups(tree, scan))) return;
    if (!allow(TwinForm::tiles, obstacle_to_looping(tree))) return;
    allow(kTwinForms.back(), obstacle_to_steps(tree));
  }

 private:
  Obstacle first_use(const Function& function, std::initializer_list<Feature> features) const {
    const Evidence* use = graph_.of(function).first_of(features);
    return use != nullptr ? Obstacle(unit_.finding(use->cause, use->place)) : std::nullopt;
  }

  Obstacle obstacle_in_program() const {
    if (unit_.obstacle) return unit_.obstacle;
    if (summaries_.shared_variable)
      return unit_.finding(Cause::keeps_state, *summaries_.shared_variable);
    if (unit_.late_pragma) return unit_.late_pragma;
    for (Symbol symbol = 1; symbol < unit_.names().size(); ++symbol) {
      const std::string_view name = unit_.names()[symbol];
      if (starts_with(name, "__") && lists(kVaryBetweenBuilds, name)) {
        return Finding{Cause::varies_between_builds, std::string(name)};
      }
      const bool is_taken = macros_.mentions(symbol) || program_.find_function(symbol) != nullptr;
      if (starts_with(name, "ndfit_twin") ||
          (is_taken && (lists(lines::kReliedOn, name) || lists(kWorkItemFunctions, name)))) {
        return Finding{Cause::clashes_with_twin, std::string(name)};
      }
    }
    return std::nullopt;
  }

  bool is_overloaded_after(const Function& caller, const Node& name) const {
    const Function* callee =
        name.is(Syntax::function_name) ? program_.find_function(name.token().symbol) : nullptr;
    if (callee == nullptr || callee->declarations.empty()) return false;
    const auto has_body = [&](std::size_t tree) { return summaries_.of_trees[tree].has_body; };
    const auto definition =
        std::find_if(caller.declarations.begin(), caller.declarations.end(), has_body);
    return (callee->is_overloadable || unit_.built_in(callee->name.symbol).role != Role::none) &&
           (definition == caller.declarations.end() || callee->declarations.back() > *definition);
  }

  // What keeps a function's tokens from meaning the same again at the end of the program.
  Obstacle obstacle_to_printing(const Function& function) const {
    if (!has_one_text(function)) return unit_.finding(Cause::varying_text, function.name);
    const Tree& tree = *function.definitions[0][0];
    for (const Token& token : tree.root().tokens()) {
      if (token.is_pasted()) return unit_.finding(Cause::pasting, token);
      if (token.kind == TokenKind::guard || token.kind == TokenKind::branch_edge) {
        return unit_.finding(Cause::varying_text, function.name);
      }
      if (!token.is_name() || unit_.built_in(token.symbol).role == Role::none) continue;
      if (starts_with(token.text, "__") && lists(kVaryWithPlace, token.text)) {
        return unit_.finding(Cause::varies_between_builds, token.site(), token.text);
      }
      if (macros_.mentions(token.symbol)) return unit_.finding(Cause::clashes_with_twin, token);
    }
    for (const Node& node : tree.nodes) {
      // A twin adds an argument after the name, so it must not stand in parentheses.
      const bool is_unusual_call = node.is(Syntax::function_name) && !(&node.token())[1].is("(");
      const bool is_unnamed = node.is(Syntax::declarator) && !node.token().is_name();
      if (is_unusual_call || is_unnamed || is_overloaded_after(function, node))
        return unit_.finding(Cause::clashes_with_twin, node.token());
    }
    // A function's declarator may be nested, or come from a typedef.
    if (tree.parameter_tokens.begin() != &tree.root().token() + 1) {
      return unit_.finding(Cause::clashes_with_twin, function.name);
    }
    return std::nullopt;
  }

  Obstacle obstacle_to_copy(const Function& kernel, const KernelScan& scan) const {
    if (graph_.takes_range(kernel))
      return unit_.finding(Cause::uses, kernel.name.site(), "NDFIT_RANGE");
    if (scan.safety.verdict == Verdict::unknown) return scan.reason;
    if (of_program_) return of_program_;
    // Another build may need more registers, and so keep fewer groups running at once.
    if (auto use = first_use(kernel, {Feature::waits, Feature::opaque, Feature::assembly,
                                      Feature::written_struct})) {
      return use;
    }
    // A driver may rename a kernel that has the name of a built-in.
    if (unit_.built_in(kernel.name.symbol).role != Role::none) {
      return unit_.finding(Cause::clashes_with_twin, kernel.name);
    }
    // A copy has only the attributes of the definition.
    const auto is_prototype = [&](std::size_t i) { return !summaries_.of_trees[i].has_body; };
    if (std::any_of(kernel.declarations.begin(), kernel.declarations.end(), is_prototype)) {
      if (auto use = first_use(kernel, {Feature::required_size})) return use;
    }
    return obstacle_to_printing(kernel);
  }

  Obstacle obstacle_to_other_groups(const Tree& tree, const KernelScan& scan) const {
    const Function& kernel = *tree.function;
    if (auto use =
            first_use(kernel, {Feature::collective, Feature::real_group, Feature::required_size})) {
      return use;
    }
    // Some programs count on the work-items of a group running in lockstep.
    if (auto use = first_use(kernel, {Feature::meets}); use && scan.safety.sees_groups) return use;
    const auto calls_helper_with_ids = [&](const Node& node) {
      return node.is(Syntax::function_name) &&
             reads_ids(program_.find_function(node.token().symbol));
    };
    const bool needs_helpers =
        of_helpers_ && std::any_of(tree.nodes.begin(), tree.nodes.end(), calls_helper_with_ids);
    return needs_helpers ? of_helpers_ : std::nullopt;
  }

  Obstacle obstacle_to_looping(const Tree& tree) const {
    if (unit_.has_relaxed_maths()) return unit_.finding(Cause::relaxed_maths, tree.root().token());
    for (const Node& node : tree.nodes) {
      if (node.is(Syntax::declarator) && node.qualifiers.space == AddressSpace::constant) {
        return unit_.finding(Cause::constant_variable, node.token());
      }
    }
    return std::nullopt;
  }

  Obstacle obstacle_to_steps(const Tree& tree) const {
    const auto loop = std::find_if(tree.nodes.begin(), tree.nodes.end(), may_repeat);
    if (loop == tree.nodes.end()) return unit_.finding(Cause::no_loop, tree.root().token());
    if (auto use = first_use(*tree.function, {Feature::meets, Feature::polls, Feature::prints}))
      return use;
    if (tree.nodes.size() > kMaxNodesInStep) {
      return unit_.finding(Cause::too_complex, tree.root().token(), "the kernel's length");
    }
    if (const Token* token = find_obstacle_to_steps(tree))
      return unit_.finding(Cause::cannot_take_apart, *token);
    return steps_of(tree).empty() ? Obstacle(unit_.finding(Cause::leaves_loop, loop->token()))
                                  : std::nullopt;
  }

  // Compilers move accesses to a restricted pointer across barriers and fences. With relaxed maths,
  // they would regroup the sums that they can then keep in registers.
  Assumptions assumptions_for(const Tree& tree, const KernelScan& scan) const {
    if (unit_.has_relaxed_maths()) return {};
    const std::vector<const Node*> parameters = parameters_of(tree);
    const bool meets =
        first_use(*tree.function, {Feature::collective, Feature::meets, Feature::polls})
            .has_value();
    const bool knows_all_memory =
        !summaries_.may_hide_pointers && scan.accesses.size() == parameters.size();
    Assumptions all{0, 0, /*has_constant_range=*/true};
    std::uint64_t used = 0;
    for (const Node& node : tree.nodes) {
      const bool is_parameter =
          node.is(Syntax::name) && node.entity->kind == Entity::Kind::parameter;
      if (is_parameter && node.entity->index < kMaxFollowedParameters)
        used |= std::uint64_t{1} << node.entity->index;
    }
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (!has_parameter(used, i)) continue;
      const Node& parameter = *parameters[i];
      const Type& type = *parameter.type;
      if (type.is(Type::Kind::integer)) all.constant |= std::uint64_t{1} << i;
      const bool is_buffer = type.is(Type::Kind::pointer) &&
                             type.target.space != AddressSpace::local &&
                             &parameter.token() + 1 == parameter.tokens().end();
      if (is_buffer && knows_all_memory && !(meets && scan.accesses[i].writes)) {
        all.restricted |= std::uint64_t{1} << i;
      }
    }
    all.are_aligned = all.restricted != 0;
    return all;
  }

  void note_floats(const Tree& kernel, model::Safety& safety) const {
    std::vector<const Tree*> reached{&kernel};
    bool are_apart = true;
    const auto definition_of = [&](const Token& name) -> const Tree* {
      const Function* callee = program_.find_function(name.symbol);
      if (callee == nullptr) return nullptr;
      const bool is_known = has_one_text(*callee) && reached.size() < kMostFollowedHelpers;
      are_apart = are_apart && is_known;
      const Tree* tree = is_known ? callee->definitions[0][0] : nullptr;
      if (is_known && std::find(reached.begin(), reached.end(), tree) == reached.end())
        reached.push_back(tree);
      return tree;
    };
    bool multiplies = false;
    for (std::size_t i = 0; i < reached.size() && are_apart; ++i) {
      multiplies = multiplies || multiplies_floats(*reached[i]);
      if (!keeps_floats_apart(*reached[i], unit_, definition_of)) are_apart = false;
    }
    safety.twin_may_round_differently = multiplies || (!are_apart && calls_a_helper(kernel));
    const std::vector<const Node*> parameters = parameters_of(kernel);
    for (std::size_t i = 0; are_apart && i < std::min(parameters.size(), kMaxFollowedParameters);
         ++i) {
      const Type& type = *parameters[i]->type;
      if (type.is_address() && leads_to_floats(type))
        safety.harmless_floats |= std::uint64_t{1} << i;
    }
  }

  bool calls_a_helper(const Tree& tree) const {
    return std::any_of(tree.nodes.begin(), tree.nodes.end(), [&](const Node& node) {
      return node.is(Syntax::function_name) &&
             program_.find_function(node.token().symbol) != nullptr;
    });
  }

  bool has_one_text(const Function& function) const {
    const auto seen = has_one_text_.find(&function);
    return seen != has_one_text_.end() && seen->second && !function.is_overloadable &&
           !function.definitions.empty();
  }

  const TranslationUnit& unit_;
  const Macros& macros_;
  const Program& program_;
  const Summaries& summaries_;
  const CallGraph& graph_;
  const std::unordered_map<const Function*, bool>& has_one_text_;
  const Obstacle of_program_;
  Obstacle of_helpers_;  // Of the first that reads ids and cannot be copied.
};

}  // namespace

void Obstacles::take(const Tree& tree) {
  if (tree.function == nullptr) return;
  const auto [known, is_first] = has_one_text_.try_emplace(tree.function, tree.is_understood);
  if (is_first || !known->second) return;
  const auto& kept = tree.function->definitions;
  known->second = !kept.empty() && are_alike(*kept[0][0], tree);
}

void Obstacles::allow_twins(const Macros& macros, const Program& program,
                            const Summaries& summaries, const CallGraph& graph,
                            std::vector<KernelScan>& scans) const {
  const Judge judge(unit_, macros, program, summaries, graph, has_one_text_);
  for (const Function& function : program.functions) {
    KernelScan& scan = scans[function.index];
    scan.reads_ids = judge.reads_ids(&function);
    if (scan.is_kernel) judge.allow_twins(function, scan);
  }
}

}  // namespace ndfit::twin
