// The rules that give an expression its type.
#pragma once

#include "source/parse/program.hpp"
#include "source/translation_unit.hpp"

namespace ndfit::source {

/// The type of an operator, a literal or a call, whose operands have theirs. In doubt it is
/// any_value, or unknown if it could be a record.
QualifiedType type_of(const Node& node, const TranslationUnit& unit, Program& program);

/// The type of the expression's value: an array becomes a pointer.
const Type* value_type_of(const Node& node, Types& types);

}  // namespace ndfit::source
