#include "source/parse/queries.hpp"

#include <array>

#include "source/scan.hpp"

namespace ndfit::source {
namespace {

using Kind = Type::Kind;

constexpr std::size_t kMaxLanes = 16;

// The built-in constants that make sense as the length of an array.
Constant value_of_built_in(std::string_view name) {
  // clang-format off
  static constexpr std::array<std::pair<std::string_view, int>, 9> kValues{{
      {"false", 0}, {"true", 1}, {"MAX_WORK_DIM", 3}, {"CHAR_BIT", 8}, {"CHAR_MAX", 127},
      {"SCHAR_MAX", 127}, {"UCHAR_MAX", 255}, {"SHRT_MAX", 32767}, {"USHRT_MAX", 65535}}};
  // clang-format on
  for (const auto& [known, value] : kValues) {
    if (name == known) return Number{value};
  }
  return std::nullopt;
}

Constant measured(const Token& word, const Type& type) {
  if (!type.is_exact || !type.size) return std::nullopt;
  std::size_t count = word.is("sizeof") ? *type.size : type.alignment;
  if (word.is("vec_step")) count = type.is(Kind::vector) ? *type.size / *type.element->size : 1;
  return Number{static_cast<std::int64_t>(count), /*is_unsigned=*/true};
}

Constant value_within(const Node& node, unsigned levels) {
  if (levels == 0) return std::nullopt;
  const auto value = [&](const Node& child) { return value_within(child, levels - 1); };
  const Token& token = node.token();
  switch (node.syntax) {
    case Syntax::literal: return value_of(token);
    case Syntax::name: return node.entity->value;
    case Syntax::built_in_constant: return value_of_built_in(token.text);
    case Syntax::unary: return apply_unary(token.text, value(node.last()));
    case Syntax::binary: return apply_binary(token.text, value(node.first()), value(node.last()));
    case Syntax::cast: return node.type->convert(value(node.last()));
    case Syntax::measure:
      return token.is("__builtin_offsetof") ? std::nullopt : measured(token, *node.last().type);
    case Syntax::conditional: {
      const Constant test = value(node.first());
      const Constant if_true = node.child_count() == 3 ? value(node.second()) : test;
      return choose(test, if_true, value(node.last()));
    }
    default: return std::nullopt;
  }
}

std::vector<std::size_t> half_of_lanes(std::size_t count, std::size_t first, std::size_t step) {
  std::vector<std::size_t> picked(count);
  for (std::size_t i = 0; i < count; ++i) picked[i] = first + i * step;
  return picked;
}

// Each letter's position in the alphabet. Empty if one is not in it.
std::vector<std::size_t> positions_in(std::string_view alphabet, std::string_view letters) {
  std::vector<std::size_t> positions;
  for (const char letter : letters) {
    positions.push_back(alphabet.find(static_cast<char>(letter | ' ')));  // in lower case
    if (positions.back() == std::string_view::npos || positions.size() > kMaxLanes) return {};
  }
  return positions;
}

// Whether the parent stands for a part of the same object. What a pointer leads to is no part.
bool is_part_of_same_object(const Node& whole, const Node& parent) {
  if (whole.type->is(Kind::pointer)) return false;
  return parent.is(Syntax::member) || (parent.is(Syntax::index) && whole.is_first_child()) ||
         (parent.is(Syntax::dereference) && whole.type->is(Kind::array));
}

}  // namespace

Constant constant_value(const Node& expression) {
  return value_within(expression, 2 * kMaxNesting);
}

std::vector<std::size_t> swizzled_lanes(std::string_view selector, std::size_t lanes) {
  const std::size_t half = (lanes + 1) / 2;  // A vector of three counts as one of four.
  if (selector == "lo") return half_of_lanes(half, 0, 1);
  if (selector == "hi") return half_of_lanes(half, half, 1);
  if (selector == "even") return half_of_lanes(half, 0, 2);
  if (selector == "odd") return half_of_lanes(half, 1, 2);
  if (starts_with(selector, "s") || starts_with(selector, "S")) {
    return positions_in("0123456789abcdef", selector.substr(1));
  }
  const std::vector<std::size_t> picked = positions_in("xyzw", selector);
  return picked.empty() ? positions_in("rgba", selector) : picked;
}

const Node* initializer_of(const Node& declarator) {
  const bool has_one = declarator.has_children() && !declarator.last().is(Syntax::type);
  return has_one ? &declarator.last() : nullptr;
}

std::vector<const Node*> parameters_of(const Tree& tree) {
  std::vector<const Node*> parameters;
  if (!tree.root().is(Syntax::function)) return parameters;
  for (const Node& child : tree.root().children()) {
    if (child.is(Syntax::declarator)) parameters.push_back(&child);
  }
  return parameters;
}

Node::Siblings arguments_of(const Node& call) { return Node::Siblings(call.first().next()); }

const Node& condition_of(const Node& loop) {
  return loop.is(Syntax::while_loop) ? loop.first() : loop.second();
}

bool may_repeat(const Node& statement) {
  if (!statement.is(Syntax::do_loop)) return statement.is_loop();
  const Node& condition = statement.last();
  return condition.has_children() || !(condition.token().is("0") || condition.token().is("false"));
}

bool may_change(const Node& name) {
  const Node* object = &name;
  while (is_part_of_same_object(*object, *object->parent())) object = object->parent();
  // An array that is not indexed becomes a pointer, through which anyone could write.
  if (object->type->is(Kind::array) || object->type->is(Kind::unknown)) return true;
  switch (object->parent()->syntax) {
    case Syntax::assignment:
    case Syntax::increment:
    case Syntax::address: return object->is_first_child();
    case Syntax::generic_selection:  // Its choice can be assigned to.
    case Syntax::not_understood: return true;
    default: return false;
  }
}

std::vector<std::size_t> attribute_arguments(const Tree& function, std::string_view name) {
  std::vector<std::size_t> values;
  for (const Node& node : Nodes{function.nodes.data(), function.root().last().subtree().begin()}) {
    if (!node.is(Syntax::attribute) || attribute_name(node.token()) != name) continue;
    for (const Node& argument : node.children()) {
      values.push_back(as_count(constant_value(argument)).value_or(0));
    }
    break;
  }
  return values;
}

Extent required_local(const Tree& kernel) {
  const std::vector<std::size_t> given = attribute_arguments(kernel, "reqd_work_group_size");
  return given.size() == 3 ? Extent{given[0], given[1], given[2]} : Extent{};
}

std::string_view attribute_name(const Token& token) {
  const std::string_view name = token.text;
  const bool has_underscores =
      name.size() > 4 && starts_with(name, "__") && name.substr(name.size() - 2) == "__";
  return has_underscores ? name.substr(2, name.size() - 4) : name;
}

}  // namespace ndfit::source
