// Questions about a tree that several of its readers ask.
#pragma once

#include "model/extent.hpp"
#include "source/parse/tree.hpp"

namespace ndfit::source {

/// Unset unless the expression has one value for every compiler.
Constant constant_value(const Node& expression);

/// The lanes that a selector such as `yx`, `s01` or `hi` picks from a vector. Empty if it is none.
std::vector<std::size_t> swizzled_lanes(std::string_view selector, std::size_t lanes);

/// Null if the declarator has none.
const Node* initializer_of(const Node& declarator);

/// The declarators of a function's parameters. Empty unless the root is a function.
std::vector<const Node*> parameters_of(const Tree& tree);

Node::Siblings arguments_of(const Node& call);

/// It is `empty` if a for loop has none.
const Node& condition_of(const Node& loop);

/// False for the "do ... while (0)" in which macros wrap their statements, and for all but loops.
bool may_repeat(const Node& statement);

/// Whether this use of a variable's name may change the variable or a part of it, at once or
/// through an address that it gives away.
bool may_change(const Node& name);

/// Those of the attribute with this name in a function's header. Zero stands for an unknown value.
std::vector<std::size_t> attribute_arguments(const Tree& function, std::string_view name);

/// The extents of its reqd_work_group_size. Each is zero if it is not known.
Extent required_local(const Tree& kernel);

/// Such as "aligned" for "__aligned__".
std::string_view attribute_name(const Token& token);

}  // namespace ndfit::source
