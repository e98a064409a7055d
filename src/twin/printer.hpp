// Turns a function's tokens, whose macros are expanded, back into text for a twin.
#pragma once

#include "source/parsed.hpp"

namespace ndfit::twin {

/// Text that comes from the program may hold any character, so it is never searched for blanks.
using Blanks = std::initializer_list<std::pair<std::string_view, std::string_view>>;

/// Spells out each $ of a pattern, and puts the text of each blank in place of its @name.
std::string filled(std::string_view pattern, Blanks blanks = {});

/// The same lines, each indented by the braces around it.
std::string indented(std::string_view text);

class Printer {
 public:
  /// Which calls get their answers from the twin's variable `item`, in the driver's place.
  enum class Answers {
    none,
    sizes,  ///< Those for sizes and offsets, in the function's own body.
    all,    ///< Those of any work-item function, and of any helper that reads an id or a size.
  };

  /// The scan must have kept its trees. It and the function are borrowed.
  Printer(const source::ProgramScan& scan, const source::Tree& function, Answers answers);

  /// Gives the text for the token of a name, a declarator or a jump, or for all of an element such
  /// as "a[i]". Nothing leaves it alone.
  using Respell = std::function<std::optional<std::string>(const source::Node&)>;

  std::string text(source::Span tokens, const Respell& respell = {}) const;

  /// The program's function that this name calls, if that can learn an id or a size.
  const source::Function* helper_with_ids(const source::Node& function_name) const;

  bool calls_work_item_function(const source::Node& function_name) const;

  const source::ProgramScan& scan() const { return scan_; }
  const source::Tree& function() const { return function_; }

 private:
  bool is_answered(const source::Node& function_name) const;
  std::string pragma_before(const source::Token& keyword) const;

  const source::ProgramScan& scan_;
  const source::Tree& function_;
  Answers answers_;
  const source::Token* first_ = function_.root().tokens().begin();
  std::vector<const source::Node*> nodes_;  // By their tokens. Null for most.
};

}  // namespace ndfit::twin
