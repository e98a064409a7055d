#include "source/analyze/summary.hpp"

#include <algorithm>

#include "source/analyze/guard.hpp"
#include "source/analyze/hidden_pointers.hpp"
#include "source/analyze/polls.hpp"
#include "source/analyze/private_memory.hpp"
#include "source/parse/queries.hpp"
#include "source/preprocess/compiler_macros.hpp"

namespace ndfit::source {
namespace {

constexpr std::string_view kHarmlessAttributes =
    "aligned _Alignas ext_vector_type vector_size packed overloadable "
    "always_inline noinline flatten gnu_inline optnone minsize hot cold const pure nothrow "
    "noreturn convergent noduplicate unused maybe_unused used deprecated warn_unused_result "
    "fallthrough may_alias nonnull noescape align_value format visibility nodebug annotate endian "
    "nosvm vec_type_hint work_group_size_hint opencl_unroll_hint opencl_global opencl_constant "
    "opencl_private opencl_generic internal_linkage artificial leaf nomerge not_tail_called "
    "disable_tail_calls returns_nonnull assume_aligned no_sanitize no_stack_protector "
    "no_instrument_function";
constexpr std::string_view kSizeAttributes =
    "reqd_work_group_size max_work_group_size intel_reqd_* amdgpu_* qcom_reqd_*";
constexpr std::string_view kLocalMemoryAttributes = "opencl_local address_space";

// Enough to name every macro that a build must be given. Each kernel gets a copy of them.
constexpr std::size_t kMaxUndeclaredNames = 32;
constexpr std::size_t kMaxUndeclaredLength = 64;

// Notes the features, calls, loops and needs of one tree.
class UseFinder {
 public:
  UseFinder(const Tree& tree, TranslationUnit& unit, Summaries& all)
      : tree_(tree), unit_(unit), all_(all), summary_(all.of_trees.back()) {}

  void run(const Types& types) {
    const NodeMap<bool> polls = find_polls(tree_, unit_, types);
    for (const Node& node : tree_.nodes) {
      take(node);
      if (!polls[node]) continue;
      summary_.note(Feature::polls, node.token());
      outside_loops_.push_back({&node, std::nullopt});
    }
  }

 private:
  // A poll, or a call with its position among the calls.
  struct Site {
    const Node* node;
    std::optional<std::size_t> call;
  };

  void take(const Node& node) {
    const Token& token = node.token();
    const BuiltIn built_in = unit_.built_in(token.symbol);
    const bool is_atomic_or_fence =
        built_in.family == Family::atomic || built_in.family == Family::fence;
    if ((is_atomic_or_fence && node.is(Syntax::function_name)) || node.qualifiers.is_volatile ||
        node.type->leads_to_volatile || node.type->has_volatile_member) {
      summary_.note(Feature::meets, token,
                    is_atomic_or_fence ? Cause::uses : Cause::volatile_access);
    }
    switch (node.syntax) {
      case Syntax::word:
      case Syntax::built_in_constant:
        if (built_in.feature) summary_.note(*built_in.feature, token);
        break;
      case Syntax::undeclared: return take_undeclared(token, built_in);
      case Syntax::not_understood:
        return summary_.note(Feature::opaque, token, Cause::not_understood);
      case Syntax::asm_label: return summary_.note(Feature::opaque, token);
      case Syntax::attribute: return take_attribute(token);
      case Syntax::declarator: return take_declarator(node);
      case Syntax::type_name: return need(node.entity);
      case Syntax::name: return take_name(node);
      case Syntax::function_name: return take_call(node, built_in);
      case Syntax::guard: return take_guard(node, Feature::guard_group);
      case Syntax::guard_size: return take_guard(node, Feature::guard_size);
      case Syntax::compound_literal:
        // At file scope this is a variable with no name, which a constant pointer may lead to.
        if (tree_.function == nullptr && !node.type->is(Type::Kind::vector)) {
          note_shared_variable(node.last().token());
        }
        break;
      case Syntax::label: labels_.try_emplace(token.symbol, &node); break;
      case Syntax::jump:
        // All that runs again lies between the two ends of some jump that leads backwards.
        if (labels_.count(token.symbol) != 0) close_loop(*labels_[token.symbol], token);
        break;
      case Syntax::for_loop: return close_loop(*condition_of(node).subtree().begin(), token);
      default:
        if (may_repeat(node)) close_loop(*node.subtree().begin(), token);
    }
  }

  void take_undeclared(const Token& name, const BuiltIn& built_in) {
    if (built_in.feature) return summary_.note(*built_in.feature, name);
    summary_.note(Feature::opaque, name, Cause::undeclared_name);
    if (!tree_.is_unbuildable) all_.note_undeclared(name.text);
  }

  void take_attribute(const Token& token) {
    const std::string_view name = attribute_name(token);
    if (lists(kSizeAttributes, name)) {
      summary_.note(Feature::required_size, token);
    } else if (lists(kLocalMemoryAttributes, name)) {
      summary_.note(Feature::group, token);
    } else if (!lists(kHarmlessAttributes, name)) {
      summary_.note(Feature::opaque, token, Cause::not_understood);
    }
  }

  void take_declarator(const Node& node) {
    const Entity& entity = *node.entity;
    const Token& name = node.token();
    if (entity.is_at_file_scope && is_driver_variable(name.text)) {
      summary_.note(Feature::assembly, name);
    }
    // The guard's text would get that meaning too.
    if (entity.kind == Entity::Kind::type && !entity.is_at_file_scope &&
        unit_.built_in(name.symbol).role == Role::type) {
      summary_.note(Feature::opaque, name, Cause::not_understood);
    }
    if (entity.kind == Entity::Kind::variable) {
      if (name.is(kRangeName)) summary_.note(Feature::foreign_range, name);
      if (entity.outlives_launch && !entity.qualifiers.is_const) note_shared_variable(name);
    } else if (entity.kind == Entity::Kind::parameter) {
      const Type& lane = entity.type->lane();
      summary_.is_floating_point.push_back(lane.is(Type::Kind::real) && lane.is_exact);
      const bool is_plain_value =
          lane.is_arithmetic() || (lane.is(Type::Kind::record) && !lane.holds_pointer);
      if (entity.index < kMaxFollowedParameters)
        summary_.plain_values[entity.index] = is_plain_value;
      if (!name.is(kRangeName)) return;
      if (!entity.qualifiers.is_const) summary_.note(Feature::foreign_range, name);
      summary_.range_parameters.push_back(static_cast<unsigned>(entity.index));
    }
  }

  void note_shared_variable(const Token& name) {
    if (!all_.shared_variable) all_.shared_variable = name;
  }

  // PoCL gives all the work-items of a group the same copy of a struct that a kernel takes by
  // value, so a kernel that changes it sees how large its groups are.
  void take_name(const Node& node) {
    need(node.entity);
    const bool may_be_struct = node.type->is(Type::Kind::record) || !node.type->is_known();
    if (node.entity->kind == Entity::Kind::parameter && may_be_struct &&
        tree_.function->is_kernel && may_change(node) && may_be_pocl(unit_.driver)) {
      summary_.note(Feature::written_struct, node.token(), Cause::may_write_struct);
    }
  }

  void need(const Entity* entity) {
    if (entity == nullptr || !entity->is_at_file_scope || entity->index == tree_.number) return;
    const Summary& needed = all_.of_trees[entity->index];
    const bool is_plain = needed.evidence.empty() && needed.calls.empty() && needed.needs.empty();
    if (!is_plain) summary_.needs.push_back(entity->index);
  }

  void take_call(const Node& node, const BuiltIn& built_in) {
    Call call{node.token()};
    if (built_in.role == Role::function && built_in.feature) {
      summary_.note(*built_in.feature, call.name);
    }
    if (built_in.family == Family::work_item) summary_.note(Feature::work_item, call.name);
    if (call.name.is("printf")) summary_.note(Feature::prints, call.name);
    if (node.parent()->is(Syntax::call) && node.is_first_child()) {
      unsigned position = 0;
      for (const Node& argument : arguments_of(*node.parent())) {
        if (argument.is(Syntax::name) && argument.token().is(kRangeName)) {
          call.range_argument = position;
        }
        ++position;
      }
    }
    outside_loops_.push_back({&node, summary_.calls.size()});
    summary_.calls.push_back(call);
  }

  // Stands in for the names in the guard's text, which the program could have given a meaning.
  void take_guard(const Node& node, Feature feature) {
    summary_.note(feature, node.token());
    need(node.entity);
    for (const char* function : {"get_global_id", "upsample"}) {
      Token name = node.token();
      name.symbol = unit_.intern(function);
      summary_.calls.push_back({name});
    }
  }

  // Whether a call polls is known only when the whole program has been read, so it gets its loop.
  void close_loop(const Node& first, const Token& place) {
    const auto position = static_cast<unsigned>(summary_.loops.size());
    for (; !outside_loops_.empty() && outside_loops_.back().node >= &first;
         outside_loops_.pop_back()) {
      if (const auto call = outside_loops_.back().call) {
        summary_.calls[*call].loop = position;
        summary_.loops.resize(position + 1, {Feature::waits, Cause::may_wait, place});
      } else {
        summary_.note(Feature::waits, place, Cause::may_wait);
      }
    }
  }

  const Tree& tree_;
  TranslationUnit& unit_;
  Summaries& all_;
  Summary& summary_;
  std::vector<Site> outside_loops_;  // Those that no loop so far has taken in.
  std::unordered_map<Symbol, const Node*> labels_;
};

}  // namespace

void Summary::note(Feature feature, const Token& place, Cause cause) {
  if (feature == Feature::group && !lists(kWorkItemFunctions, place.text))
    note(Feature::real_group, place, cause);
  const auto is_same = [&](const Evidence& known) { return known.feature == feature; };
  if (std::none_of(evidence.begin(), evidence.end(), is_same)) {
    evidence.push_back({feature, cause_at(place, cause), place});
  }
}

void Summaries::note_undeclared(std::string_view name) {
  std::vector<std::string>& names = undeclared_names;
  if (names.size() < kMaxUndeclaredNames && name.size() <= kMaxUndeclaredLength &&
      std::find(names.begin(), names.end(), name) == names.end()) {
    names.emplace_back(name);
  }
}

void Summaries::add(const Tree& tree, TranslationUnit& unit, const Program& program) {
  Summary& summary = of_trees.emplace_back();
  summary.configuration = unit.configurations.current();
  UseFinder(tree, unit, *this).run(program.types);
  may_hide_pointers = may_hide_pointers || source::may_hide_pointers(tree, program);
  if (tree.function == nullptr) return;

  summary.has_body = true;
  summary.is_static = tree.is_static;
  summary.parameter_count = tree.parameter_count;
  summary.ends_with_range = ends_with_range(tree.parameter_tokens);
  if (summary.ends_with_range) summary.guard = leading_guard(tree);
  summary.private_bytes = private_bytes_of(tree, unit, program.types);
  summary.argument_use = argument_use_of(tree, unit);
}

}  // namespace ndfit::source
