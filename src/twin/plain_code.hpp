// Writes the code between the loops of a twin that runs work-items in step. What is the same for
// all lanes runs once, and the rest goes into loops over the lanes.
#pragma once

#include "twin/steps.hpp"
#include "twin/variables.hpp"

namespace ndfit::twin {

class PlainCode {
 public:
  /// Both are borrowed.
  PlainCode(const Printer& printer, Variables& variables)
      : printer_(printer), variables_(variables) {}

  void add_parameter(const source::Node& declarator);
  void add(const Step& step);

  /// Adds text that runs once, after all that has been added.
  void add_shared(const std::string& text);
  /// The same, for a declaration that reads nothing which a lane can change.
  void add_declaration(const std::string& text) { done_ += text; }
  void add_to_each_lane(const std::string& text) { for_each_lane_ += text; }

  /// Moves these variables into their arrays.
  void store(const std::vector<std::size_t>& indices);

  /// An expression's text, and a step's, for one lane whose variables that it changes are stored.
  std::string text_of(const source::Node& node) const { return text_of(node.tokens()); }
  std::string text_of(const Step& step);

  /// Gives up all that has been added.
  std::string take();

 private:
  std::string text_of(source::Span tokens) const;
  std::string specifiers_of(const source::Node& declarator) const;
  void add_part(const source::Node& node);
  void add_variable(const source::Node& declarator);
  void declare_type(const source::Node& declarator);
  bool add_assignment(const source::Node& node);
  bool compute(const source::Node& variable, std::string_view operation, const source::Node& value);

  const Printer& printer_;
  Variables& variables_;
  std::string done_;
  std::string for_each_lane_;  // It follows, in one loop over the lanes.
  unsigned name_count_ = 0;
};

}  // namespace ndfit::twin
