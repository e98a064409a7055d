#include "render/manual.hpp"

#include <fmt/format.h>

#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

constexpr const char* kClosingSections = R"(.SH EXIT STATUS
0 is success, 1 a check that failed, and 2 bad input.
.B ndfit run
exits as its program does.
.SH SEE ALSO
The guide and the reference, which also lists the environment variables, are in
.I share/doc/ndfit
of the installation.
)";

// A line that starts with \& cannot be taken for a request.
std::string roff(const std::string& text) {
  const std::string escaped = replaced(replaced(text, "\\", "\\e"), "-", "\\-");
  return "\\&" + replaced(replaced(replaced(escaped, "'", "\\(aq"), "^", "\\(ha"), "\n", "\n\\&");
}

std::string options_and_examples(const CommandSyntax& command) {
  std::string text;
  for (const OptionSyntax& option : command.options) {
    const std::string names = roff(fmt::to_string(fmt::join(option.names, ", ")));
    const std::string value = option.is_positional() ? "" : roff(option.value);
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", names, value, roff(option.help));
  }
  return text + fmt::format(".PP\n.EX\n{}\n.EE\n", roff(command.examples));
}

// The cases of a shell's `case "$command $previous"`.
std::string completion_cases(const CommandSyntax& command, const std::string& typed_name) {
  std::string cases;
  std::vector<std::string> words = command.subcommand_names();
  for (const OptionSyntax& option : command.options) {
    if (option.is_positional())
      words.insert(words.end(), option.choices.begin(), option.choices.end());
    if (option.value.empty() || option.names.back().front() != '-') continue;
    std::vector<std::string> patterns;
    patterns.reserve(option.names.size());
    for (const std::string& name : option.names)
      patterns.push_back(fmt::format("'{} {}'", typed_name, name));
    cases += fmt::format("    {}) words='{}' ;;\n", fmt::join(patterns, " | "),
                         fmt::join(option.choices, " "));
  }
  return cases + fmt::format("    '{} '*) words='{}' flags='{}' ;;\n", typed_name,
                             fmt::join(words, " "), fmt::join(command.flags(), " "));
}

}  // namespace

std::vector<std::string> CommandSyntax::flags() const {
  std::vector<std::string> all;
  for (const OptionSyntax& option : options) {
    for (const std::string& flag : option.names) {
      if (flag.front() == '-') all.push_back(flag);
    }
  }
  return all;
}

std::vector<std::string> CommandSyntax::subcommand_names() const {
  std::vector<std::string> all;
  all.reserve(subcommands.size());
  for (const CommandSyntax& subcommand : subcommands) all.push_back(subcommand.name);
  return all;
}

std::string manual_page(const CommandSyntax& ndfit) {
  std::string page = fmt::format(
      ".TH NDFIT 1 \"\" \"ndfit {}\"\n.SH NAME\nndfit \\- {}\n"
      ".SH SYNOPSIS\n.B ndfit\n.I COMMAND\n[\\fIOPTION\\fR...]\n.SH OPTIONS\n{}.SH COMMANDS\n",
      NDFIT_VERSION, ndfit.purpose, options_and_examples(ndfit));
  for (const CommandSyntax& command : ndfit.subcommands) {
    page += fmt::format(".SS ndfit {}\n{}.\n{}", command.name, roff(command.purpose),
                        options_and_examples(command));
  }
  return page + kClosingSections;
}

// Where it offers no word, the shell offers the names of files.
std::string completion_script(const CommandSyntax& ndfit) {
  std::string cases = completion_cases(ndfit, "");
  for (const CommandSyntax& command : ndfit.subcommands)
    cases += completion_cases(command, command.name);
  return fmt::format(R"(# shellcheck shell=bash
_ndfit() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  local command='' words='' flags=''
  ((COMP_CWORD > 1)) && command=${{COMP_WORDS[1]}}
  # The shell cuts --device=h100 into three words.
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  [[ $current == = ]] && current=''
  COMPREPLY=()
  [[ " ${{COMP_WORDS[*]:0:$COMP_CWORD}} " == *' -- '* ]] && return
  case "$command $previous" in
{}  esac
  [[ $current == -* ]] && words=$flags
  # shellcheck disable=SC2207
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _ndfit ndfit
)",
                     cases);
}

}  // namespace ndfit::analyzer
