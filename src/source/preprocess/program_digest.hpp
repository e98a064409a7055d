// The digest that identifies a program in stored results, so its value must never change. It is
// taken of the options, and of the tokens of the source and of every file that an #include names in
// any branch. No macro is expanded for it, so it is the same for every driver.
#pragma once

#include <set>

#include "source/translation_unit.hpp"

namespace ndfit::source {

class ProgramDigest {
 public:
  /// Call take_program() to fill it.
  explicit ProgramDigest(TranslationUnit& unit) : unit_(unit) {}

  void take_program();
  /// Adds a file that only a computed #include names. Any other is there already.
  void take_file_once(const File& file) { take_file(file, 1); }

  std::uint64_t value() const { return value_; }

 private:
  void take_tokens(Span tokens);
  void take_text(const File& file, unsigned depth);
  void take_file(const File& file, unsigned depth);
  void take_include(const std::string& name, const File& includer, unsigned depth);

  TranslationUnit& unit_;
  std::uint64_t value_ = 0;
  std::set<const File*> seen_;
  std::set<std::pair<std::string, std::string_view>> contents_;  // normal path and text
  bool has_own_guard_ = false;
};

}  // namespace ndfit::source
