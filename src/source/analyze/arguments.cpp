#include "source/analyze/arguments.hpp"

#include <utility>

#include "source/parse/queries.hpp"

namespace ndfit::source {
namespace {

using Kind = Type::Kind;

// Each further pass follows a pointer through one more variable that is assigned after its use.
constexpr unsigned kMaxPasses = 8;

// The parameters into whose memory an expression's value may point, and in whose memory the object
// that it stands for may lie.
struct Origin {
  ParameterSet value;
  ParameterSet object;
};

// The order of statements is ignored: a variable points wherever it ever does.
class PointerFlow {
 public:
  PointerFlow(const Tree& tree, const TranslationUnit& unit) : tree_(tree), unit_(unit) {}

  ArgumentUse run() && {
    for (unsigned pass = 0; pass < kMaxPasses; ++pass) {
      use_ = {};
      must_repeat_ = false;
      operands_.clear();
      for (const Node& node : tree_.nodes) take(node);
      if (!must_repeat_) return std::move(use_);
    }
    return {{ParameterSet().set(), ParameterSet().set()}, {}};
  }

 private:
  struct Variable {
    ParameterSet value;
    bool was_read = false;
  };

  // Replaces the origins of the node's children by its own.
  void take(const Node& node) {
    const std::size_t first = operands_.size() - node.child_count();
    Origin origin = origin_of(node, operands_.data() + first);
    // What origin_of has left in the operands is read, and is used in a way that is not followed.
    for (; operands_.size() > first; operands_.pop_back()) {
      use_.own.read |= operands_.back().object;
      escape(operands_.back().value);
    }
    if (node.type->is(Kind::array)) origin.value |= std::exchange(origin.object, {});
    if (!node.type->is_known()) origin.value |= origin.object;  // It may have elements.
    operands_.push_back(origin);
  }

  void escape(ParameterSet parameters) {
    use_.own.read |= parameters;
    use_.own.written |= parameters;
  }

  static ParameterSet follow(ParameterSet& parameters) { return std::exchange(parameters, {}); }

  Origin origin_of(const Node& node, Origin* operands) {
    const std::size_t count = operands_.data() + operands_.size() - operands;
    const auto follow_values_from = [&](std::size_t first) {
      ParameterSet all;
      for (std::size_t i = first; i < count; ++i) all |= follow(operands[i].value);
      return all;
    };
    switch (node.syntax) {
      case Syntax::name: return {read_variable(*node.entity), {}};
      case Syntax::declarator: take_declarator(node, operands + count); return {};
      case Syntax::dereference: return {{}, follow_values_from(0)};
      case Syntax::member: return {{}, follow(operands[0].object) | follow_values_from(0)};
      case Syntax::index: {
        const bool is_lane = node.first().type->is(Kind::vector);
        return {{}, follow_values_from(0) | (is_lane ? follow(operands[0].object) : 0)};
      }
      case Syntax::address:
        // With a variable's address, anyone can use the pointer that it holds.
        if (node.last().is(Syntax::name)) return {};
        return {follow(operands[0].object) | follow_values_from(0), {}};
      case Syntax::assignment:
      case Syntax::increment: return {take_assignment(node, operands), {}};
      case Syntax::cast:
      case Syntax::binary:
        if (node.is(Syntax::binary) && gives_truth(node.token().text)) follow_values_from(0);
        return {node.type->is(Kind::pointer) ? follow_values_from(0) : ParameterSet(), {}};
      case Syntax::conditional:
      case Syntax::comma: return {follow_values_from(0), {}};
      case Syntax::call: take_call(node, operands + 1); return {};
      case Syntax::generic_selection:  // Its choice can be assigned to.
        for (std::size_t i = 0; i < count; ++i) escape(operands[i].object);
        return {};
      // The code after it may mean another variable than the one that the parser has found.
      case Syntax::merged_branch: escape(ParameterSet().set()); return {};
      case Syntax::unary:
      case Syntax::measure:
      case Syntax::expression_statement:
      case Syntax::if_statement:
      case Syntax::for_loop:
      case Syntax::while_loop:
      case Syntax::do_loop: follow_values_from(0); return {};
      default: return {};
    }
  }

  // Null for anything but a private pointer or image, or a parameter that may be one.
  Variable* variable_of(const Entity& entity) {
    const Type& type = *entity.type;
    const bool may_lead_to_memory = type.is(Kind::pointer) || type.is(Kind::opaque);
    if (!entity.is_private_variable() || !may_lead_to_memory) return nullptr;
    if (entity.index >= variables_.size()) variables_.resize(entity.index + 1);
    return &variables_[entity.index];
  }

  ParameterSet read_variable(const Entity& entity) {
    Variable* variable = variable_of(entity);
    if (variable == nullptr) return {};
    variable->was_read = true;
    return variable->value;
  }

  void assign(const Entity& entity, ParameterSet value) {
    Variable* variable = variable_of(entity);
    if (variable == nullptr) return escape(value);
    must_repeat_ = must_repeat_ || (variable->was_read && (value & ~variable->value).any());
    variable->value |= value;
  }

  void take_declarator(const Node& node, Origin* end_of_operands) {
    const Entity& entity = *node.entity;
    if (entity.kind == Entity::Kind::parameter && entity.index < kMaxFollowedParameters) {
      assign(entity, ParameterSet().set(entity.index));
    } else if (initializer_of(node) != nullptr) {
      assign(entity, follow(end_of_operands[-1].value));
    }
  }

  ParameterSet take_assignment(const Node& node, Origin* operands) {
    Origin& target = operands[0];
    use_.own.written |= target.object;
    if (node.token().is("=")) follow(target.object);
    if (!node.first().is(Syntax::name)) return {};
    const ParameterSet given = node.is(Syntax::assignment) ? follow(operands[1].value) : 0;
    assign(*node.first().entity, given);
    return follow(target.value) | given;
  }

  void take_call(const Node& call, Origin* arguments) {
    const Token& name = call.token();
    const BuiltIn& built_in = unit_.built_in(name.symbol);
    const std::size_t count = call.child_count() - 1;
    for (unsigned position = 0; position < count; ++position) {
      const ParameterSet parameters = follow(arguments[position].value);
      if (parameters.none()) continue;
      // The program may have a function of its own with a built-in's name.
      use_.passings.push_back({name.symbol, position, parameters});
      if (built_in.role != Role::function && !built_in.feature) continue;

      const Family family = built_in.family;
      const bool is_source_of_copy = starts_with(name.text, "async_work_group_") && position == 1;
      if (family == Family::vector_load || family == Family::image_read || is_source_of_copy) {
        use_.own.read |= parameters;
      } else if (family == Family::vector_store || family == Family::image_write) {
        use_.own.written |= parameters;
      } else if (family != Family::image_query && !name.is("prefetch")) {
        escape(parameters);
      }
    }
  }

  const Tree& tree_;
  const TranslationUnit& unit_;
  std::vector<Variable> variables_;  // by the entity's index
  std::vector<Origin> operands_;     // of the nodes whose parent is still to come
  ArgumentUse use_;
  bool must_repeat_ = false;
};

}  // namespace

ArgumentUse argument_use_of(const Tree& function, const TranslationUnit& unit) {
  return PointerFlow(function, unit).run();
}

}  // namespace ndfit::source
