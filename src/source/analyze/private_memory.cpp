#include "source/analyze/private_memory.hpp"

namespace ndfit::source {
namespace {

using Kind = Type::Kind;

class Frame {
 public:
  Frame(const Tree& tree, const TranslationUnit& unit, const Types& types)
      : unit_(unit), types_(types), widest_(tree) {
    for (const Node& node : tree.nodes) {
      take_width(node);
      take_room(node);
    }
  }

  Bytes bytes() const { return bytes_; }

 private:
  // An operator makes no vector that is wider than its operands, so where its own type is not
  // known, theirs bound it.
  void take_width(const Node& node) {
    if (node.is(Syntax::measure) || (!node.is_expression() && !node.is(Syntax::type))) return;
    std::size_t widest = node.type->is(Kind::vector) ? *node.type->size : 0;
    for (const Node& child : node.children())
      widest = std::max<std::size_t>(widest, widest_[child]);

    const Token& token = node.token();
    const bool is_built_in =
        node.is(Syntax::call) && unit_.built_in(token.symbol).role == Role::function;
    if (is_built_in && token.is("upsample")) widest *= 2;
    // A swizzle such as ".s01010101" can be wider than its vector.
    if (node.is(Syntax::member) && !node.type->is_known()) widest *= token.text.size();
    const bool has_no_operands = node.is(Syntax::name) || (node.is(Syntax::call) && !is_built_in);
    if (node.type->is(Kind::unknown) || (node.type->is(Kind::any_value) && has_no_operands)) {
      widest = std::max(widest, types_.widest_vector());
    }
    widest_[node] = static_cast<std::uint8_t>(std::min(widest, kWidestValueBytes));
  }

  void take_room(const Node& node) {
    switch (node.syntax) {
      case Syntax::declarator:
        if (node.entity->kind == Entity::Kind::parameter) add_value(*node.type);  // the caller's
        if (node.entity->is_private_variable()) add_object(*node.type);
        break;
      case Syntax::function:  // The caller and the function may each hold the result.
        add_value(*node.type->element);
        add_value(*node.type->element);
        break;
      case Syntax::compound_literal: return add_object(*node.type);
      case Syntax::cast: return add_value(*node.first().type);
      case Syntax::vector_literal:
      case Syntax::comma:
        for (const Node& child : node.children()) add_value(*child.type);
        break;
      case Syntax::conditional:
      case Syntax::statement_expression:
        if (node.type->is(Kind::record)) add_value(*node.type);
        break;
      case Syntax::assignment:  // Its value is seldom used, and only then does it need room.
        if (!node.parent()->is(Syntax::expression_statement)) add_value(*node.type);
        break;
      case Syntax::call: return take_call(node);
      // What it declares is not seen by the code after it, whose sizes may therefore be misread.
      case Syntax::merged_branch: bytes_.reset(); break;
      default: break;
    }
  }

  void take_call(const Node& call) {
    const BuiltIn& built_in = unit_.built_in(call.token().symbol);
    if (built_in.role != Role::function || built_in.family == Family::reinterpretation) return;
    bytes_ = sum(bytes_, stack_of_built_in(call.child_count() - 1, widest_[call], is_optimized()));
  }

  // A record or a wide vector that is a value lives in memory, and so does any vector if the
  // optimizer is off. Other values stay in registers.
  void add_value(const Type& type) {
    const bool is_stored_vector =
        type.is(Kind::vector) && (type.size > kRegisterBytes || !is_optimized());
    if (type.is(Kind::record) || is_stored_vector) add_object(type);
  }

  void add_object(const Type& type) { bytes_ = sum(bytes_, rounded_up(type.size, type.alignment)); }
  bool is_optimized() const { return !unit_.options.disables_optimizer; }

  const TranslationUnit& unit_;
  const Types& types_;
  NodeMap<std::uint8_t> widest_;  // The widest vector in an expression, in bytes.
  Bytes bytes_ = 0;
};

}  // namespace

Bytes private_bytes_of(const Tree& function, const TranslationUnit& unit, const Types& types) {
  return Frame(function, unit, types).bytes();
}

}  // namespace ndfit::source
