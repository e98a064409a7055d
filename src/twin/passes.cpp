#include "twin/passes.hpp"

#include <algorithm>

#include "source/analyze/grid_stride.hpp"
#include "source/parse/queries.hpp"

namespace ndfit::twin {
namespace {

using namespace source;

struct Doubt {};

void require(bool condition) {
  if (!condition) throw Doubt{};
}

class Proof {
 public:
  explicit Proof(const TranslationUnit& unit) : unit_(unit) {}

  std::vector<GridLoop> run(const Tree& kernel) && {
    for (const Node& node : kernel.nodes) require(is_plain(node));
    for (const Node* parameter : parameters_of(kernel)) require_simple(*parameter->entity);
    statement(kernel.root().last());
    return std::move(loops_);
  }

 private:
  enum class Effects { none, on_variables };

  bool calls_work_item_function(const Node& node) const {
    return unit_.built_in(node.token().symbol).family == Family::work_item;
  }

  // It asks for nothing of the launch but ids and sizes, and every compiler reads it alike.
  bool is_plain(const Node& node) const {
    switch (node.syntax) {
      case Syntax::function_name:
      case Syntax::built_in_constant:
        return !unit_.built_in(node.token().symbol).feature || calls_work_item_function(node);
      case Syntax::word:
      case Syntax::attribute:
      case Syntax::asm_label:
      case Syntax::merged_branch:
      case Syntax::guard:
      case Syntax::guard_size:
      case Syntax::undeclared:
      case Syntax::not_understood: return false;
      default: return true;
    }
  }

  // No variable outside the loops is an array or a record, and no address is taken there, so a
  // pointer among them never points to another.
  static void require_simple(const Entity& entity) {
    const Type& type = *entity.type;
    require(entity.is_private_variable() &&
            (type.is_arithmetic() || type.is(Type::Kind::pointer) || type.is(Type::Kind::opaque)));
  }

  void require_no_memory(const Node& part, Effects allowed) const {
    for (const Node& node : part.subtree()) {
      switch (node.syntax) {
        case Syntax::declarator: require_simple(*node.entity); break;
        case Syntax::assignment:
        case Syntax::increment: require(allowed == Effects::on_variables); break;
        case Syntax::call:
        case Syntax::function_name: require(calls_work_item_function(node)); break;
        case Syntax::member: require(node.last().type->is(Type::Kind::vector)); break;
        case Syntax::declaration:
        case Syntax::type:
        case Syntax::type_name:
        case Syntax::empty:
        case Syntax::expression_statement:
        case Syntax::literal:
        case Syntax::name:
        case Syntax::built_in_constant:
        case Syntax::unary:
        case Syntax::binary:
        case Syntax::conditional:
        case Syntax::comma:
        case Syntax::cast:
        case Syntax::vector_literal:
        case Syntax::measure: break;
        default: throw Doubt{};
      }
    }
  }

  // For a statement outside the loops, or the condition of one. Returns whether it holds a loop.
  bool statement(const Node& node) {
    bool has_loop = false;
    if (node.is(Syntax::block) || node.is(Syntax::if_statement)) {
      for (const Node& child : node.children()) {
        require(!has_loop || node.is(Syntax::if_statement) || child.is(Syntax::empty));
        if (statement(child)) has_loop = true;
      }
    } else if (node.is(Syntax::for_loop)) {
      loop(node);
      has_loop = true;
    } else if (!node.is(Syntax::return_statement) || node.has_children()) {
      require_no_memory(node, Effects::on_variables);
    }
    return has_loop;
  }

  void loop(const Node& node) {
    const Node& start = node.first();
    const Node& condition = condition_of(node);
    const Node& last_clause = *condition.next();
    require_no_memory(start, Effects::on_variables);
    // The twin adds a declarator of the same type.
    require(!start.is(Syntax::declaration) ||
            (start.has_children() && start.last().is(Syntax::declarator)));
    for (const Token& token : start.tokens()) require(!token.is("__auto_type"));
    for (const Node& part : start.subtree()) {
      require(!part.is(Syntax::declarator) || part.type->is(Type::Kind::integer));
    }
    require(condition.is_expression() && last_clause.is(Syntax::expression_statement));
    require_no_memory(condition, Effects::none);
    const std::optional<LoopStep> step = as_loop_step(last_clause.last());
    if (!step) throw Doubt{};
    require(step->index->type->is(Type::Kind::integer) &&
            step->index->entity->is_private_variable());

    GridLoop& found = loops_.emplace_back();
    found.has_start = !start.is(Syntax::empty);
    found.start_end = place_of(start.tokens().end()[-1]);
    found.condition_end = place_of(*condition.tokens().end());
    found.index = spelling_of(*step->index);
    found.stride = stride_of(*step);
    require_no_directive(found.start_end, place_of(last_clause.tokens().end()[-1].site()));
    require_nothing_carried(node.last());
  }

  static std::size_t place_of(const Token& token) {
    require(token.is_spelt_in_source());
    return token.offset;
  }

  // The twin's additions to a loop's header need every name to mean the same throughout it.
  void require_no_directive(std::size_t from, std::size_t to) const {
    const File& file = unit_.main_file();
    const auto next = std::partition_point(
        file.directives.begin(), file.directives.end(),
        [&](const auto& directive) { return file.tokens[directive.first].offset < from; });
    require(next == file.directives.end() || file.tokens[next->first].offset > to);
  }

  // The twin spells it a second time, so no name in it may be a macro that was left unexpanded.
  static std::string spelling_of(const Node& node) {
    std::string text;
    for (const Token& token : node.tokens()) {
      require(!token.never_expands);
      text.append(text.empty() ? "" : " ").append(token.text);
    }
    return text;
  }

  // The twin computes it on another line, and even where the loop makes no pass. So it must not
  // divide, declare a type or hold __LINE__.
  std::string stride_of(const LoopStep& step) const {
    require_no_memory(*step.stride, Effects::none);
    require(step.stride->type->is(Type::Kind::integer));
    for (const Node& node : step.stride->subtree()) {
      require(node.entity != step.index->entity && !node.is(Syntax::built_in_constant));
    }
    for (const Token& token : step.stride->tokens()) require(!lists("/ % {", token.text));
    return spelling_of(*step.stride);
  }

  static void require_nothing_carried(const Node& body) {
    std::unordered_set<const Entity*> own;
    for (const Node& node : body.subtree()) {
      if (node.is(Syntax::declarator)) own.insert(node.entity);
    }
    for (const Node& node : body.subtree()) {
      require(!node.is(Syntax::return_statement));
      if (node.is(Syntax::declarator)) require(!node.entity->outlives_launch);
      if (node.is(Syntax::jump)) require(stays_inside(node, body));
      if (node.is(Syntax::name) && node.entity->is_private_variable() &&
          own.count(node.entity) == 0) {
        require(!may_change(node));
      }
    }
  }

  // Compilers differ on what a break in the header of an inner loop leaves.
  static bool stays_inside(const Node& jump, const Node& body) {
    if (jump.token().is("continue")) return true;
    for (const Node* node = &jump; jump.token().is("break") && node != &body;) {
      node = node->parent();
      if (node->is_expression()) break;
      if (node->is_loop() || node->is(Syntax::switch_statement)) return true;
    }
    return false;
  }

  const TranslationUnit& unit_;
  std::vector<GridLoop> loops_;
};

}  // namespace

std::vector<GridLoop> loops_with_separable_passes(const Tree& kernel,
                                                  const TranslationUnit& unit) try {
  return Proof(unit).run(kernel);
} catch (const Doubt&) {
  return {};
}

}  // namespace ndfit::twin
