#include "source/preprocess/preprocessor.hpp"

#include <algorithm>

#include "source/preprocess/compiler_macros.hpp"
#include "source/preprocess/pragmas.hpp"

namespace ndfit::source {
namespace {

// A directive that goes more ways than this is taken to go either way, whatever the answers.
constexpr std::size_t kMaxConfigurationsOfDirective = 64;

bool is_plain_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(),
                     [](char c) { return c >= ' ' && c <= '~' && c != '\\'; });
}

}  // namespace

void Preprocessor::run() {
  for (const auto& [line, line_with_quotes] : unit_.options.directives) {
    if (!line_with_quotes) {
      read_option(line, always_);
      continue;
    }
    const Question keeps_quotes = unit_.configurations.question("a quote in a -D option is kept");
    read_option(line, keep({{{keeps_quotes, false}}}));
    read_option(*line_with_quotes, keep({{{keeps_quotes, true}}}));
  }
  read({&unit_.main_file()}, always_, 0);
}

void Preprocessor::read_option(const std::string& line, const Condition* where) {
  const File& file = unit_.add_file(line, std::string(kOptionsPath));
  // The driver's own options and headers come later, and may define the name again.
  const Token& name = Span(file.tokens)[2];
  const bool may_be_overridden = starts_with(line, "#undef")
                                     ? is_predefined(name.text, unit_.driver) != Predefined::never
                                     : may_override_option(name.text, unit_.driver);
  if (may_be_overridden) {
    const std::string words = "the option for " + std::string(name.text) + " is in force";
    where = keep(narrowed(*where, {unit_.configurations.question(words), true}));
  }
  read({&file}, where, 1);
}

const Condition* Preprocessor::keep(Condition condition) {
  for (const Configuration& configuration : condition) unit_.budget.spend(1 + configuration.size());
  return &conditions_.emplace_back(std::move(condition));
}

Preprocessor::Parts Preprocessor::split(const Condition* where, const std::function<bool()>& test) {
  if (where->empty()) return {never_, never_};
  Condition yes;
  Condition no;
  const bool is_complete = unit_.configurations.for_each(kMaxConfigurationsOfDirective, [&] {
    if (!unit_.configurations.holds(*where)) return;
    const bool is_yes = test();
    (is_yes ? yes : no).push_back(unit_.configurations.current());
  });
  if (!is_complete) {
    const Question question =
        unit_.configurations.new_question("an #if on the compiler's macros is true");
    return {keep(narrowed(*where, {question, true})), keep(narrowed(*where, {question, false}))};
  }
  if (yes.empty()) return {never_, where};
  if (no.empty()) return {where, never_};
  return {keep(std::move(yes)), keep(std::move(no))};
}

void Preprocessor::read(const Copies& copies, const Condition* where, unsigned depth) {
  const File& file = *copies.front();
  if (file.odd) unit_.give_up(unit_.finding(Cause::odd_text, *file.odd));
  const Span tokens = file.tokens;
  Reading reading{copies, where, depth};
  std::size_t code_start = 0;
  for (const auto& [first, end] : file.directives) {
    unit_.budget.spend();
    add_passage(tokens.up_to(first).from(code_start), reading.where);
    const Span line = tokens.up_to(end).from(first);
    if (!take_conditional(line, reading) && !reading.where->empty()) {
      take_directive(line, reading);
    }
    code_start = end;
  }
  add_passage(tokens.from(code_start), reading.where);
  if (!reading.open_ifs.empty()) {
    unit_.give_up(unit_.finding(Cause::not_understood, *reading.open_ifs.back().place,
                                "an #if with no #endif"));
  }
}

void Preprocessor::add_passage(Span tokens, const Condition* where) {
  if (tokens.empty() || where->empty()) return;
  check_spelling(tokens, *where);
  passages_.push_back({tokens, where, macros_.now()});
}

// Some characters outside ASCII are blanks to Clang, and one name can have several spellings.
void Preprocessor::check_spelling(Span tokens, const Condition& where) {
  unit_.budget.spend(1 + tokens.size() / 4);
  for (const Token& token : tokens) {
    if (token.kind == TokenKind::literal || is_plain_ascii(token.text)) continue;
    const char* what = token.is("\\") ? "a stray backslash" : "a character outside printable ASCII";
    return unit_.give_up_where(where, unit_.finding(Cause::odd_text, token, what));
  }
}

bool Preprocessor::take_conditional(Span line, Reading& reading) {
  const Token& word = line[1];
  if (word.is("if") || word.is("ifdef") || word.is("ifndef")) {
    reading.open_ifs.push_back({&word, reading.where, reading.where});
  } else if (!word.is("else") && !word.is("endif") && !starts_with(word.text, "elif")) {
    return false;
  }
  if (reading.open_ifs.empty()) {
    unit_.give_up(unit_.finding(Cause::not_understood, word, "a branch with no #if"));
  } else if (word.is("endif")) {
    reading.where = reading.open_ifs.back().outside;
    reading.open_ifs.pop_back();
  } else {
    take_branch(line, reading);
  }
  return true;
}

void Preprocessor::take_branch(Span line, Reading& reading) {
  const Token& word = line[1];
  OpenIf& open_if = reading.open_ifs.back();
  if (starts_with(word.text, "elif") && !word.is("elif")) {  // Only newer compilers know #elifdef.
    unit_.give_up_where(*open_if.outside, unit_.finding(Cause::odd_text, word));
  }
  if (!open_if.rest->empty()) check_spelling(line, *open_if.rest);
  const Parts parts = split(open_if.rest, [&] {
    if (word.is("else")) return true;
    if (word.is("if") || word.is("elif")) return evaluator_.is_true(line.from(2));
    return evaluator_.is_defined(line[2]) == (word.is("ifdef") || word.is("elifdef"));
  });
  reading.where = parts.yes;
  open_if.rest = parts.no;
}

void Preprocessor::take_directive(Span line, Reading& reading) {
  const Token& word = line[1];
  const Condition& where = *reading.where;
  unit_.budget.spend(line.size());
  if (word.is("include")) return take_include(line, reading);
  if (word.is("pragma")) return take_pragma(line.from(2), reading);
  if (word.is("error")) {
    unit_.unbuildable.insert(unit_.unbuildable.end(), where.begin(), where.end());
    if (unit_.configurations.implies({}, unit_.unbuildable)) {
      unit_.give_up(unit_.finding(Cause::error_directive, word));
    }
    return;
  }
  if (line.size() == 1 || word.kind == TokenKind::number || lists("line warning ident", word.text))
    return;

  check_spelling(line, where);
  if (is_driver_symbol(line[2].text)) {
    unit_.give_up_where(where, unit_.finding(Cause::not_understood, line[2]));
  }
  if (word.is("undef") && line[2].is_name()) return macros_.undefine(line[2].symbol, where);
  if (auto macro = word.is("define") ? parse_macro(line.from(2)) : std::nullopt) {
    return macros_.define(line[2].symbol, std::move(*macro), where);
  }
  unit_.give_up_where(where,
                      unit_.finding(Cause::not_understood, word, '#' + std::string(word.text)));
}

void Preprocessor::take_pragma(Span words, const Reading& reading) {
  const Condition& where = *reading.where;
  if (take_harmless_pragma(words, passages_.empty() ? nullptr : &words[0], unit_)) return;
  if (words[0].is("once")) return includes_.mark_once(reading.copies, where);

  const bool names_macro = words.size() == 4 && words[1].is("(") && words[3].is(")") &&
                           words[2].text.size() > 2 && words[2].text[0] == '"';
  if (names_macro && (words[0].is("push_macro") || words[0].is("pop_macro"))) {
    const Symbol name = unit_.intern(words[2].text.substr(1, words[2].text.size() - 2));
    std::vector<Pushed>& stack = pushed_[name];
    if (words[0].is("push_macro")) return stack.push_back({macros_.now(), &where});
    if (stack.empty()) return;
    // Otherwise the pop would undo different pushes in different configurations.
    if (*stack.back().where == where) {
      macros_.restore(name, stack.back().moment, where);
      return stack.pop_back();
    }
  }
  unit_.give_up_where(where, unit_.finding(Cause::not_understood, words[0],
                                           "#pragma " + std::string(words[0].text)));
}

void Preprocessor::take_include(Span line, const Reading& reading) {
  if (const auto name = included_name(line.from(2))) {
    return include(*name, line[1], reading.where, reading);
  }
  std::map<std::optional<std::string>, Condition> names;
  const bool is_complete = unit_.configurations.for_each(kMaxConfigurationsOfDirective, [&] {
    if (!unit_.configurations.holds(*reading.where)) return;
    Tokens operand;
    expander_.start_directive(line.from(2));
    for (Token token; expander_.next(token);) operand.push_back(token);
    names[included_name(operand)].push_back(unit_.configurations.current());
  });
  if (!is_complete) names[std::nullopt] = *reading.where;
  for (auto& [name, where] : names) {
    if (name) {
      for (const Copies& copies : includes_.find(*name, reading.copies)) {
        digest_.take_file_once(*copies.front());
      }
      include(*name, line[1], names.size() == 1 ? reading.where : keep(std::move(where)), reading);
    } else {
      unit_.give_up_where(where, unit_.finding(Cause::computed_include, line[1], line[2].text));
      unit_.misses_text = unit_.obstacle.has_value();
    }
  }
}

void Preprocessor::include(const std::string& name, const Token& place, const Condition* where,
                           const Reading& reading) {
  const std::vector<Copies> texts = includes_.find(name, reading.copies);
  if (texts.empty()) {
    unit_.give_up_where(*where, unit_.finding(Cause::missing_include, place, name));
    unit_.misses_text = unit_.obstacle.has_value();
  }
  for (const Copies& copies : texts) {
    const Parts found = split(where, [&] {
      if (&copies == &texts.back()) return true;
      const std::string words = copies.front()->path + " is the " + name + " of " +
                                reading.copies.front()->path + ':' + std::to_string(place.line);
      return unit_.configurations.ask(unit_.configurations.question(words));
    });
    where = found.no;
    const Condition* entered = split(found.yes, [&] { return includes_.is_kept_out(copies); }).no;
    if (entered->empty()) continue;
    if (reading.depth < kMaxIncludeDepth) {
      read(copies, entered, reading.depth + 1);
    } else {
      unit_.give_up(unit_.finding(Cause::too_deep, place, name));
    }
  }
}

}  // namespace ndfit::source
