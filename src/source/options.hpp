// What a program's build options mean to the scan.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ndfit::source {

struct BuildOptions {
  explicit BuildOptions(const std::vector<std::string>& words);

  /// A line of source that stands for a -D, -U or -include.
  struct Directive {
    std::string line;
    /// Some drivers strip the quotes in a -D, as `line` has it. This is how the others read it.
    std::optional<std::string> line_with_quotes{};
  };

  std::vector<Directive> directives;
  std::vector<std::string> include_dirs;
  std::vector<std::string> code_options;  ///< Those that change the code, other than -D and -I.
  bool non_uniform_groups = false;
  bool arm_non_uniform_groups = false;
  bool relaxes_maths = false;  ///< An option lets the compiler regroup floating-point arithmetic.
  bool disables_optimizer = false;
  std::optional<std::string> unknown;  ///< An option that could change how the source is read.
};

}  // namespace ndfit::source
