#include "input/expression.hpp"

#include <muParser.h>

#include <cmath>
#include <cstring>
#include <regex>

#include "input/error.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

// A lone number may be spelled as in C, such as 0x10, 8u or 0.5f.
double value_of(const std::string& what, const std::string& text, const Variables& variables) {
  char* end = nullptr;
  const double literal = std::strtod(text.c_str(), &end);
  const bool is_literal = end != text.c_str() && std::strspn(end, "fFuUlL") == std::strlen(end);
  return is_literal ? literal : evaluate(what, text, variables);
}

double value_of_macro(const std::string& name, const std::string& text) try {
  return value_of(name, text, {});
} catch (const Error&) {
  refuse("the macro {} is no plain number; write its value, or range.N for the range's N", name);
}

// The value of each variable that `word` names, by its full name.
std::map<std::string, double> meanings_of(const std::string& word, const Variables& variables,
                                          bool ignores_case) {
  const auto is_named = [&](const std::string& prefix, const std::string& name) {
    const auto fold = [&](const std::string& text) {
      return ignores_case ? lower_case(text) : text;
    };
    return fold(word) == fold(name) || fold(word) == fold(prefix + name);
  };
  std::map<std::string, double> meanings;
  for (const auto& [name, value] : variables.of_range) {
    if (is_named("range.", name)) meanings["range." + name] = value;
  }
  for (const auto& [name, expression] : variables.parameters) {
    if (!is_named("arg.", name)) continue;
    if (expression.empty()) refuse("the parameter {0} has no value; add --arg {0}=VALUE", name);
    meanings["arg." + name] = value_of("--arg " + name, expression, variables.without(name));
  }
  for (const auto& [name, text] : variables.macros) {
    if (is_named("macro.", name)) meanings["macro." + name] = value_of_macro(name, text);
  }
  return meanings;
}

// muParser's own constants will not do, since it has no names that ignore letter case.
std::string with_values(const std::string& what, const std::string& expression,
                        const Variables& variables) {
  const std::regex variable(R"(\b\w[\w.]{0,255}\b(?!\())");  // A number has no meanings.
  std::string text;
  auto rest = expression.begin();
  for (std::smatch found; std::regex_search(rest, expression.end(), found, variable);
       rest = found[0].second) {
    auto meanings = meanings_of(found.str(), variables, /*ignores_case=*/false);
    if (meanings.empty()) meanings = meanings_of(found.str(), variables, /*ignores_case=*/true);
    text += found.prefix().str() +
            (meanings.empty() ? found.str() : fmt::format("({})", meanings.begin()->second));
    for (const auto& [name, value] : meanings) {
      const auto& [first_name, first_value] = *meanings.begin();
      if (value == first_value) continue;
      refuse("{}: {} has two meanings; write {} for {}, or {} for {}", what, found.str(),
             first_name, first_value, name, value);
    }
  }
  return text.append(rest, expression.end());
}

}  // namespace

Variables Variables::without(const std::string& parameter) const {
  Variables others = *this;
  others.parameters.erase(parameter);
  return others;
}

double evaluate(const std::string& what, const std::string& expression,
                const Variables& variables) try {
  mu::Parser parser;
  parser.DefineFun(
      "floor", +[](double x) { return std::floor(x); });
  parser.DefineFun(
      "ceil", +[](double x) { return std::ceil(x); });
  const std::string numbers = lower_case(with_values(what, trimmed(expression), variables));
  parser.SetExpr(replaced(replaced(numbers, "_", ""), "**", "^"));
  const double value = parser.Eval();
  if (parser.GetNumResults() != 1) {
    refuse("{}: '{}' has a comma; write 1_000 for a thousand and 1.5 for a fraction", what,
           expression);
  }
  if (!std::isfinite(value)) refuse("{}: '{}' has no finite value", what, expression);
  return value;
} catch (const mu::ParserError& error) {
  refuse("{}: cannot read '{}': {}", what, expression, error.GetMsg());
}

}  // namespace ndfit::analyzer
