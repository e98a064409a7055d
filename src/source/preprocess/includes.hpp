// Finds the files that an #include could mean.
#pragma once

#include <map>

#include "source/translation_unit.hpp"

namespace ndfit::source {

/// One text, and every file on the search path that has it.
using Copies = std::vector<const File*>;

class Includes {
 public:
  explicit Includes(TranslationUnit& unit) : unit_(unit) {}

  /// Drivers search in different orders, so this gives each different text that they could find.
  std::vector<Copies> find(const std::string& name, const Copies& includer);

  /// Notes a "#pragma once".
  void mark_once(const Copies& copies, const Condition& where);
  /// Whether a "#pragma once" keeps the text out in the current configuration. It may ask
  /// questions.
  bool is_kept_out(const Copies& copies);

 private:
  struct Mark {
    Copies copies;
    Condition where;
  };

  TranslationUnit& unit_;
  const File* guard_ = nullptr;
  std::map<std::size_t, std::vector<Mark>> marks_;  // by the size of the text
};

}  // namespace ndfit::source
