// The manual page and the shell's completion. main.cpp fills in the syntax from the options that it
// parses, so neither can fall behind.
#pragma once

#include <string>
#include <vector>

namespace ndfit::analyzer {

struct OptionSyntax {
  std::vector<std::string> names;  ///< Such as "-d" and "--device", or one positional's "FILE".
  std::string value;               ///< Such as "SIZE". Empty for a flag.
  std::string help;
  std::vector<std::string> choices{};  ///< Values to offer, beside the names of files.

  bool is_positional() const { return names.front().front() != '-'; }
};

struct CommandSyntax {
  /// Its own, such as "--device".
  std::vector<std::string> flags() const;
  std::vector<std::string> subcommand_names() const;

  std::string name;
  std::string purpose;
  std::string examples;  ///< A heading's line, and then the commands.
  std::vector<OptionSyntax> options{};
  std::vector<CommandSyntax> subcommands{};
};

/// In roff, for section 1.
std::string manual_page(const CommandSyntax& ndfit);

/// For bash, and for zsh after `bashcompinit`.
std::string completion_script(const CommandSyntax& ndfit);

}  // namespace ndfit::analyzer
