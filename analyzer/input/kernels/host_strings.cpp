#include "input/kernels/host_strings.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>

#include "input/error.hpp"
#include "source/scan.hpp"
#include "source/word_list.hpp"

namespace ndfit::analyzer::host_source {
namespace {

using Kind = Token::Kind;
using source::lists;

// Around a string, these change nothing of its text.
constexpr std::string_view kWrappers = "string string_view String QString QStringLiteral _T TEXT";
constexpr std::string_view kEndsOfOperand = "+ << , ; ? : = += ( ) [ ] { } return";

// These change a string that is complete, or take it as a pattern.
constexpr std::string_view kEditors =
    "replace* insert erase sprintf* snprintf* asprintf format arg regex_replace ireplace*";

// The #if lines around a token. Each entry holds the lines of one #if so far, as positions.
using Conditions = std::vector<std::vector<std::size_t>>;

class Finder {
 public:
  explicit Finder(const Tokens& all) {
    // Conditionals are set aside, so that they do not interrupt an expression.
    Conditions open;
    conditions_.push_back(open);
    for (const Token& token : all) {
      if (token.kind == Kind::conditional) {
        take_conditional(token, open);
      } else if (token.kind != Kind::directive) {
        tokens_.push_back(token);
        condition_of_.push_back(conditions_.size() - 1);
      }
    }
    partners_ = pair_brackets(tokens_);
  }

  std::vector<HostString> run() && {
    for (std::size_t i = 0; i < tokens_.size();) {
      if (at(i).is("{")) blocks_.push_back(i);
      if (at(i).is("}") && !blocks_.empty()) blocks_.pop_back();
      if (is_declaration(i)) variables_.erase(at(i).spelling);
      if (const auto value = start_of_appended_value(i)) {
        i = taken_ = append_to_variable(i, *value);
      } else if (at(i).kind == Kind::string) {
        i = taken_ = take_new_string(i);
      } else {
        note_other_use(i++);
      }
    }
    std::vector<HostString> strings;
    for (Draft& draft : drafts_) {
      finish(draft);
      strings.push_back(std::move(draft.string));
    }
    return strings;
  }

 private:
  struct Piece {
    LocatedText text;
    std::size_t condition;
  };
  struct Draft {
    std::vector<Piece> pieces;
    HostString string;
    bool has_literal = false;        // Otherwise the variable may be a number, as in "count += n".
    bool is_one_of_several = false;  // Under a condition, it replaces the variable's earlier value.
    long open_brackets = 0;
    std::size_t block = 0;  // Of the host's code that last added to it.
  };

  const Token& at(std::size_t i) const {
    static const Token none{Kind::other, ";"};
    return i < tokens_.size() ? tokens_[i] : none;
  }

  void spend(std::size_t bytes) {
    bytes_ += bytes;
    if (bytes_ > 2 * source::kMaxSourceBytes) refuse("its strings add up to too much text");
  }

  void take_conditional(const Token& line, Conditions& open) {
    const std::string word = words_of(line).at(0).spelling;
    if (source::starts_with(word, "if")) open.emplace_back();
    if (open.empty()) return;
    open.back().push_back(conditionals_.size());
    conditionals_.push_back(line);
    if (word == "endif") open.pop_back();
    for (const auto& lines : open) spend(sizeof(decltype(lines)) + lines.size());
    conditions_.push_back(open);
  }

  // As in "std::string source;" or "(std::string& source)".
  bool is_declaration(std::size_t i) const {
    const Token& before = at(i - 1);
    const bool follows_type = before.kind == Kind::name || before.is("&") || before.is("*");
    const bool takes_address = before.is("&") && at(i - 2).kind != Kind::name;
    return at(i).kind == Kind::name && follows_type && !lists("return else", at(i - 1).spelling) &&
           lists("; , ) =", at(i + 1).spelling) && !takes_address;
  }

  // For "x << ", "x += ", "x = x + ", "x.append(" and "strcat(x, ", with x at `i`.
  std::optional<std::size_t> start_of_appended_value(std::size_t i) const {
    if (at(i).kind != Kind::name) return std::nullopt;
    if (lists("<< +=", at(i + 1).spelling)) return i + 2;
    if (at(i + 1).is("=") && at(i + 2).is(at(i).spelling) && at(i + 3).is("+")) return i + 4;
    if (lists(". ->", at(i + 1).spelling) && at(i + 2).is("append") && at(i + 3).is("("))
      return i + 4;
    if (at(i - 2).is("strcat") && at(i - 1).is("(") && at(i + 1).is(",")) return i + 2;
    return std::nullopt;
  }

  // Whether the statement that starts at `i` may not run each time that the draft's last one did.
  bool is_conditional(const Draft& draft, std::size_t i) const {
    return current_block() != draft.block || lists(") else", at(i - 1).spelling);
  }

  std::size_t current_block() const { return blocks_.empty() ? 0 : blocks_.back(); }

  // Any use that is not understood may add to a string whose brackets are still open.
  void note_other_use(std::size_t i) {
    const auto variable =
        at(i).kind == Kind::name ? variables_.find(at(i).spelling) : variables_.end();
    if (variable == variables_.end() || at(i + 1).is("=")) return;
    Draft& draft = drafts_[variable->second];
    if (draft.open_brackets > 0 || is_edited(i)) doubt_edit(draft, i);
  }

  // In "x.replace(", or among the first arguments of a call such as "snprintf(out, size, x".
  bool is_edited(std::size_t i) const {
    constexpr std::size_t kMostTokensBefore = 12;
    if (lists(". ->", at(i + 1).spelling) && lists(kEditors, at(i + 2).spelling)) return true;
    for (std::size_t open = i - std::min(i, kMostTokensBefore); open < i; ++open) {
      const bool encloses = at(open).is("(") && partners_[open] > i;
      if (encloses && lists(kEditors, at(open - 1).spelling)) return true;
    }
    return false;
  }

  void doubt_edit(Draft& draft, std::size_t place) {
    spend(sizeof(Gap));
    draft.string.gaps.push_back(doubt("what the host program does to the string", at(place).line));
  }

  std::size_t append_to_variable(std::size_t name, std::size_t value) {
    const auto [variable, is_new] = variables_.try_emplace(at(name).spelling, drafts_.size());
    if (is_new) drafts_.emplace_back();
    Draft& draft = drafts_[variable->second];
    // Whole functions may be added under a condition, but inside one that leaves it unknown.
    const bool may_be_left_out =
        is_conditional(draft, name) && (!is_new || lists(") else", at(name - 1).spelling));
    if (may_be_left_out && draft.open_brackets > 0) {
      add_gap(draft, "if", "text that the host program adds under a condition or in a loop", name);
    }
    // So does a directive, wherever it stands.
    if (may_be_left_out && at(value).value.text.find('#') != std::string::npos)
      doubt_edit(draft, name);
    draft.block = current_block();
    std::size_t end = add_sum(draft, value, 0);
    while (at(end).is(")") && at(end + 1).is(".") && at(end + 2).is("append")) {
      end = add_sum(draft, end + 4, 0);
    }
    return end;
  }

  std::size_t take_new_string(std::size_t literal) {
    const std::size_t start = start_of_sum(literal);
    Draft draft;
    draft.block = current_block();
    std::size_t end = std::max(add_sum(draft, start, 0), literal + 1);
    // OpenCL joins the strings of an array.
    while (at(start - 1).is("{") && at(end).is(",") && !at(end + 1).is("}")) {
      const bool is_text =
          at(end + 1).kind == Kind::string || variables_.count(at(end + 1).spelling) != 0;
      if (!is_text) break;
      end = add_sum(draft, end + 1, 0);
    }
    if (is_edited(start)) doubt_edit(draft, start);
    if (const Token* name = variable_before(start)) {
      const auto earlier = variables_.find(name->spelling);
      draft.is_one_of_several = earlier != variables_.end() &&
                                is_conditional(drafts_[earlier->second], name - tokens_.data());
      variables_[name->spelling] = drafts_.size();
    }
    drafts_.push_back(std::move(draft));
    return end;
  }

  // In "x = ", "x[] = {", "std::string x(" and "std::string x{".
  const Token* variable_before(std::size_t start) const {
    std::size_t i = start - 1;
    const bool is_constructed = lists("( {", at(i).spelling) && at(i - 2).kind == Kind::name;
    if (lists("( {", at(i).spelling)) --i;
    if (!at(i).is("=") && !is_constructed) return nullptr;
    if (at(i).is("=")) --i;
    if (at(i).is("]") && partners_[i] < i) i = partners_[i] - 1;
    return at(i).kind == Kind::name ? &at(i) : nullptr;
  }

  // Goes left over the earlier operands of a sum, and out of any wrapper.
  std::size_t start_of_sum(std::size_t i) const {
    while (i > taken_) {
      const Token& before = at(i - 1);
      if (lists(") ]", before.spelling) && partners_[i - 1] < i && partners_[i - 1] >= taken_ &&
          !lists("if for while", at(partners_[i - 1] - 1).spelling)) {
        i = partners_[i - 1];
      } else if (before.is("+") || (before.is("(") && is_wrapper(i - 1)) ||
                 !(lists(kEndsOfOperand, before.spelling) || before.is("else"))) {
        --i;
      } else {
        break;
      }
    }
    return i;
  }

  bool is_wrapper(std::size_t open) const {
    const Token& before = at(open - 1);
    return partners_[open] < tokens_.size() &&
           (lists(kWrappers, before.spelling) || lists("= + << ( , return", before.spelling));
  }

  // Returns the position after the sum.
  std::size_t add_sum(Draft& draft, std::size_t i, unsigned depth) {
    if (depth > source::kMaxNesting) refuse("its brackets nest over {} deep", source::kMaxNesting);
    while (true) {
      i = add_operand(draft, i, depth);
      if (lists("+ <<", at(i).spelling)) {
        ++i;
      } else if (lists(kEndsOfOperand, at(i).spelling)) {
        return i;
      }
    }
  }

  std::size_t add_operand(Draft& draft, std::size_t start, unsigned depth) {
    if (at(start).kind == Kind::string || !at(start).value.text.empty()) {
      add(draft, at(start).value, start);
      const bool has_suffix = lists("s sv", at(start + 1).spelling);
      return start + (has_suffix ? 2 : 1);
    }
    std::size_t end = start;
    const Token* name = nullptr;  // The last outside brackets.
    while (at(end).kind != Kind::string) {
      if (lists("( [", at(end).spelling) && partners_[end] < tokens_.size()) {
        const bool is_cast = at(partners_[end] - 1).is("*");
        if (at(end).is("(") && !is_cast && (end == start || is_wrapper(end))) {
          if (add_sum(draft, end + 1, depth + 1) != partners_[end]) {
            add_gap(draft, "text", "text that the host program computes", end);
          }
          return past_c_str(partners_[end] + 1);
        }
        end = partners_[end];
      } else if (lists(kEndsOfOperand, at(end).spelling)) {
        break;
      } else if (at(end).kind == Kind::name && !lists("c_str str data", at(end).spelling)) {
        name = &at(end);
      }
      ++end;
    }
    if (name != nullptr) {
      add_named(draft, name->spelling, start, end);
    } else if (end == start + 1) {
      add(draft, at(start).spelling, start);  // A number.
    }
    return end == start && !lists(kEndsOfOperand, at(end).spelling) ? end + 1 : end;
  }

  std::size_t past_c_str(std::size_t i) const {
    return at(i).is(".") && at(i + 1).is("c_str") ? i + 4 : i;
  }

  void add_named(Draft& draft, std::string name, std::size_t start, std::size_t end) {
    if (name == "endl") return add(draft, "\n", start);
    if (name == "to_string" && at(end - 2).kind == Kind::name) name = at(end - 2).spelling;
    const auto variable = variables_.find(name);
    Draft* const known = variable != variables_.end() ? &drafts_[variable->second] : nullptr;
    if (known == nullptr || known == &draft || !known->has_literal || known->is_one_of_several) {
      return add_gap(draft, name, "the text that the host program's " + name + " adds", start);
    }
    known->string.is_part_of_another = true;
    for (const Piece& piece : known->pieces) add(draft, piece.text, start, piece.condition);
    spend(known->string.gaps.size() * sizeof(Gap));
    draft.string.gaps.insert(draft.string.gaps.end(), known->string.gaps.begin(),
                             known->string.gaps.end());
  }

  void add_gap(Draft& draft, const std::string& name, std::string what, std::size_t place) {
    const std::string stand_in = std::string(kGapPrefix) + name;
    draft.string.gaps.push_back({stand_in, std::move(what), at(place).line});
    add(draft, name == "if" ? ' ' + stand_in + ' ' : stand_in, place);
  }

  void add(Draft& draft, std::string_view text, std::size_t place) {
    LocatedText located;
    located.append(text, at(place).line);
    add(draft, located, place);
  }

  void add(Draft& draft, const LocatedText& text, std::size_t place,
           std::optional<std::size_t> condition = {}) {
    spend(sizeof(Piece) + text.text.size());
    draft.has_literal = draft.has_literal || at(place).kind == Kind::string || condition;
    for (const char c : text.text) {
      draft.open_brackets += c == '{' || c == '(' ? 1 : c == '}' || c == ')' ? -1 : 0;
    }
    draft.pieces.push_back({text, condition ? *condition : condition_of_.at(place)});
  }

  // An #if that holds only some of the pieces becomes an #if of the kernel's source.
  void finish(Draft& draft) {
    if (draft.pieces.empty()) return;
    const Conditions& first = conditions_[draft.pieces[0].condition];
    std::size_t common = first.size();
    for (const Piece& piece : draft.pieces) {
      const Conditions& own = conditions_[piece.condition];
      const auto differing = std::mismatch(first.begin(), first.end(), own.begin(), own.end());
      common = std::min<std::size_t>(common, differing.first - first.begin());
    }
    Conditions written(first.begin(), first.begin() + common);
    for (const Piece& piece : draft.pieces) {
      write_conditionals(draft.string.value, written, conditions_[piece.condition]);
      draft.string.value.append(piece.text);
    }
    write_conditionals(draft.string.value, written, {first.begin(), first.begin() + common});
  }

  // Leads from the `written` conditions to the `wanted` ones.
  void write_conditionals(LocatedText& text, Conditions& written, const Conditions& wanted) {
    const auto continues = [&](std::size_t level) {
      return written[level][0] == wanted[level][0] && written[level].size() <= wanted[level].size();
    };
    std::size_t kept = 0;
    while (kept < std::min(written.size(), wanted.size()) && continues(kept)) {
      const bool has_new_branch = written[kept] != wanted[kept];
      ++kept;
      if (has_new_branch) break;
    }
    for (; written.size() > kept; written.pop_back()) text.append("\n#endif\n", text.lines.back());
    written.resize(wanted.size());
    for (std::size_t level = 0; level < wanted.size(); ++level) {
      for (std::size_t i = written[level].size(); i < wanted[level].size(); ++i) {
        const Token& line = conditionals_[wanted[level][i]];
        spend(line.spelling.size());
        text.append('\n' + line.spelling + '\n', line.line);
      }
    }
    written = wanted;
  }

  Tokens tokens_;
  std::vector<std::size_t> partners_;
  Tokens conditionals_;
  std::vector<Conditions> conditions_;     // One for the start, and one after each conditional.
  std::vector<std::size_t> condition_of_;  // By token.
  std::vector<std::size_t> blocks_;        // The open braces.
  std::size_t taken_ = 0;                  // No token before this is part of a later string.
  std::deque<Draft> drafts_;
  std::map<std::string, std::size_t> variables_;  // The draft that each holds.
  std::size_t bytes_ = 0;
};

}  // namespace

std::vector<HostString> find_strings(const Tokens& tokens) { return Finder(tokens).run(); }

}  // namespace ndfit::analyzer::host_source
