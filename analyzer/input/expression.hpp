// Arithmetic in the values of options, such as "2*N+1".
#pragma once

#include <map>
#include <string>

namespace ndfit::analyzer {

/// Doubles hold every whole number below this.
inline constexpr double kExactLimit = 9007199254740992.0;

/// The names that an expression may use. Letter case matters only where it tells two of them apart.
/// A name that is in several maps can be written as "range.N", "arg.N" or "macro.N".
struct Variables {
  /// For a parameter's own expression, in which "N=N" takes the range's N.
  Variables without(const std::string& parameter) const;

  std::map<std::string, double> of_range;
  /// The expression of each parameter that is passed by value. It is empty if none was given.
  std::map<std::string, std::string> parameters{};
  std::map<std::string, std::string> macros{};  ///< The text of each.
};

/// The finite value of an expression. Errors begin with `what`.
double evaluate(const std::string& what, const std::string& expression,
                const Variables& variables = {});

}  // namespace ndfit::analyzer
