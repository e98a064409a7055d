// Every #define and #undef of a program, with when and in which configurations it takes effect.
#pragma once

#include "source/translation_unit.hpp"

namespace ndfit::source {

struct Macro {
  bool takes_arguments = false;
  bool is_variadic = false;
  std::size_t parameter_count = 0;
  Tokens body;
};

/// Reads what follows "#define". Gives nothing if it is malformed.
std::optional<Macro> parse_macro(Span line);

/// A place among the changes to macros: the number of them that come before it.
using Moment = std::size_t;

class Macros {
 public:
  explicit Macros(TranslationUnit& unit) : unit_(unit) {}

  Moment now() const { return now_; }

  /// The conditions are borrowed.
  void define(Symbol name, Macro macro, const Condition& where);
  void undefine(Symbol name, const Condition& where);
  /// Gives the name the meaning that it had at an earlier moment.
  void restore(Symbol name, Moment earlier, const Condition& where);

  struct Meaning {
    const Macro* macro = nullptr;
    bool is_left_to_compiler = true;  ///< The program has neither defined nor undefined it.
  };

  /// What the name means in the current configuration. It may ask questions.
  Meaning find(Symbol name, Moment moment) const;

  /// Whether the program would have defined the name if the current configuration's compiler were a
  /// usual one.
  bool is_usually_defined(Symbol name, Moment moment) const;

  /// Whether the program defines or undefines the name in any configuration.
  bool mentions(Symbol name) const { return name < changes_.size() && !changes_[name].empty(); }

  /// The text that the name stands for. Nothing if the program never defines it without parameters,
  /// and empty if its definitions differ.
  std::optional<std::string> text_of(Symbol name) const;

 private:
  struct Change {
    Moment moment;
    const Condition* where;
    const Macro* macro;
    std::optional<Moment> restores;
  };

  std::vector<Change>::const_iterator first_from(Symbol name, Moment moment) const;
  void add(Symbol name, const Condition& where, const Macro* macro, std::optional<Moment> restores);

  TranslationUnit& unit_;
  Moment now_ = 0;
  std::deque<Macro> macros_;
  std::vector<std::vector<Change>> changes_;  // by symbol
};

}  // namespace ndfit::source
