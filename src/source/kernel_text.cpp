#include "source/kernel_text.hpp"

#include <algorithm>

#include "twin/obstacles.hpp"

namespace ndfit::source {
namespace {

constexpr std::string_view kPlainQualifiers =
    "const volatile restrict __restrict __restrict__ private __private global __global constant "
    "__constant read_only __read_only write_only __write_only";

bool opens(const Token& token) { return token.is("(") || token.is("[") || token.is("{"); }
bool closes(const Token& token) { return token.is(")") || token.is("]") || token.is("}"); }

}  // namespace

KernelText::KernelText(const Definition& kernel, const Unit& unit, const FindTypedef& find_typedef)
    : tokens_(kernel.parameters.begin(), kernel.body.end()),
      unit_(unit),
      find_typedef_(find_typedef),
      partners_(tokens_.size()) {
  const auto is_plain_token = [&](const Token& token) {
    if (token.is_name()) {
      return !unit.built_in(token.symbol).feature || is_work_item_function(token.text) ||
             looks_like_a_vendors(token);
    }
    return token.kind == Kind::number || token.kind == Kind::literal ||
           token.kind == Kind::punctuator;
  };
  is_plain_ = std::all_of(tokens_.begin(), tokens_.end(), is_plain_token) && pair_brackets();
}

bool KernelText::pair_brackets() {
  std::vector<const Token*> open;
  for (const Token& token : tokens_) {
    if (opens(token)) open.push_back(&token);
    if (!closes(token)) continue;
    if (open.empty()) return false;
    partners_[index_of(&token)] = open.back();
    partners_[index_of(open.back())] = &token;
    open.pop_back();
  }
  return open.empty();
}

const Token* KernelText::past(const Token* token) const {
  return (opens(*token) ? partner(token) : token) + 1;
}

bool KernelText::looks_like_a_vendors(const Token& name) const {
  const BuiltIn& built_in = unit_.built_in(name.symbol);
  return built_in.feature && built_in.role == Role::none;
}

const Type* KernelText::typedef_of(const Token& token) const {
  return token.is_name() ? find_typedef_(token.symbol) : nullptr;
}

bool KernelText::is_type_word(const Token& token) const {
  if (!token.is_name()) return false;
  const BuiltIn& built_in = unit_.built_in(token.symbol);
  return built_in.role == Role::type || built_in.keyword == Keyword::integer_word ||
         lists(kPlainQualifiers, token.text) || typedef_of(token) != nullptr;
}

bool KernelText::is_integer_type(const Token& token) const {
  if (!token.is_name() || typedef_of(token) != nullptr) return false;
  const BuiltIn& built_in = unit_.built_in(token.symbol);
  return built_in.keyword == Keyword::integer_word ||
         (built_in.role == Role::type && built_in.layout.is_integer && built_in.layout.lanes == 1);
}

bool KernelText::is_identifier(const Token& token) const {
  return token.is_name() && unit_.built_in(token.symbol).role != Role::keyword &&
         !is_type_word(token);
}

bool KernelText::ends_operand(const Token* token) const {
  if (!token->is(")"))
    return token->kind == Kind::number || token->is("]") || is_identifier(*token);
  const Token& first_inside = partner(token)[1];
  const bool may_be_cast = first_inside.is_name() && !is_identifier(first_inside);
  return !may_be_cast;
}

}  // namespace ndfit::source
