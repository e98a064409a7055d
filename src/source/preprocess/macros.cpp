#include "source/preprocess/macros.hpp"

#include <algorithm>

namespace ndfit::source {
namespace {

using Parameters = std::unordered_map<std::string_view, std::size_t>;

// Reads "(a, b, ...)", and returns what follows it.
std::optional<Span> parse_parameters(Span list, Macro& macro, Parameters& parameters) {
  if (list[1].is(")")) return list.from(2);
  for (std::size_t i = 1;;) {
    const bool is_named = list[i].is_name();
    const std::string_view name = is_named ? list[i++].text : "__VA_ARGS__";
    macro.is_variadic = list[i].is("...");
    if (macro.is_variadic) ++i;
    if (!is_named && !macro.is_variadic) return std::nullopt;
    if (!parameters.emplace(name, parameters.size()).second) return std::nullopt;
    if (list[i].is(")")) return list.from(i + 1);
    if (macro.is_variadic || !list[i++].is(",")) return std::nullopt;
  }
}

}  // namespace

std::optional<Macro> parse_macro(Span line) {
  if (!line[0].is_name() || line[0].is("defined")) return std::nullopt;
  Macro macro;
  macro.takes_arguments = line[1].is("(") && !line[1].follows_space;
  Parameters parameters;
  const auto body =
      macro.takes_arguments ? parse_parameters(line.from(1), macro, parameters) : line.from(1);
  if (!body || (*body)[0].is("##") || (*body)[body->size() - 1].is("##")) return std::nullopt;
  macro.parameter_count = parameters.size();
  macro.body.assign(body->begin(), body->end());
  for (Token& token : macro.body) {
    const auto parameter = token.is_name() ? parameters.find(token.text) : parameters.end();
    if (parameter == parameters.end()) continue;
    token.kind = TokenKind::parameter;
    token.symbol = static_cast<Symbol>(parameter->second);
  }
  return macro;
}

void Macros::define(Symbol name, Macro macro, const Condition& where) {
  add(name, where, &macros_.emplace_back(std::move(macro)), std::nullopt);
}

void Macros::undefine(Symbol name, const Condition& where) {
  add(name, where, nullptr, std::nullopt);
}

void Macros::restore(Symbol name, Moment earlier, const Condition& where) {
  add(name, where, nullptr, earlier);
}

void Macros::add(Symbol name, const Condition& where, const Macro* macro,
                 std::optional<Moment> restores) {
  if (name >= changes_.size()) changes_.resize(name + 1);
  changes_[name].push_back({now_++, &where, macro, restores});
}

bool Macros::is_usually_defined(Symbol name, Moment moment) const {
  Condition defined;  // by the definitions since the last #undef
  for (auto change = first_from(name, moment); change != changes_[name].begin();) {
    if ((--change)->macro == nullptr) break;
    for (const Configuration& configuration : *change->where)
      unit_.budget.spend(1 + configuration.size());
    defined.insert(defined.end(), change->where->begin(), change->where->end());
  }
  return unit_.configurations.implies_if_usual(unit_.configurations.current(), defined);
}

std::optional<std::string> Macros::text_of(Symbol name) const {
  if (!mentions(name)) return std::nullopt;
  std::optional<std::string> agreed;
  for (const Change& change : changes_[name]) {
    if (change.macro == nullptr || change.macro->takes_arguments) continue;
    std::string text;
    for (const Token& token : change.macro->body) text += token.text;
    if (agreed && agreed != text) return "";
    agreed = std::move(text);
  }
  return agreed;
}

std::vector<Macros::Change>::const_iterator Macros::first_from(Symbol name, Moment moment) const {
  return std::partition_point(changes_[name].begin(), changes_[name].end(),
                              [&](const Change& change) { return change.moment < moment; });
}

Macros::Meaning Macros::find(Symbol name, Moment moment) const {
  if (!mentions(name)) return {};
  for (auto change = first_from(name, moment); change != changes_[name].begin();) {
    --change;
    if (!unit_.configurations.holds(*change->where)) continue;
    if (!change->restores) return {change->macro, false};
    unit_.budget.spend();
    change = first_from(name, *change->restores);
  }
  return {};
}

}  // namespace ndfit::source
