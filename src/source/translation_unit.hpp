// What every stage of one scan shares: the files, the names, the configurations and the budget.
#pragma once

#include <deque>
#include <filesystem>
#include <unordered_map>
#include <unordered_set>

#include "source/built_ins.hpp"
#include "source/options.hpp"
#include "source/preprocess/configurations.hpp"
#include "source/tokenize/lexer.hpp"

namespace ndfit::source {

/// The path under which the lines that stand for build options are reported.
inline constexpr std::string_view kOptionsPath = "<options>";

struct File : Lexed {
  std::string path;
  std::string text;  ///< As it is stored. The tokens point into a copy.
  /// For each line that is a directive, the indices of its first token and of the next line's.
  std::vector<std::pair<std::size_t, std::size_t>> directives;
};

class TranslationUnit {
 public:
  TranslationUnit(const Input& input, const BuildOptions& build_options);
  TranslationUnit(const TranslationUnit&) = delete;  // Tokens point into it.
  TranslationUnit& operator=(const TranslationUnit&) = delete;

  /// Null if there is no such file. Each path is read once.
  const File* open(const std::filesystem::path& path);
  /// A file that holds this text. Past the limits on size it is empty, and the scan has given up.
  const File& add_file(std::string text, std::string path);
  /// Where drivers look for an include, other than beside the file that names it.
  std::vector<std::filesystem::path> search_paths(const std::string& name) const;

  const std::deque<File>& files() const { return files_; }
  const File& main_file() const { return files_.front(); }
  const std::string& path_of(const Token& token) const { return paths_[token.file]; }
  std::size_t token_count() const { return token_count_; }

  /// Keeps a text for as long as tokens may point into it.
  std::string& keep(std::string text) { return texts_.emplace_back(std::move(text)); }
  /// `name` must live as long as the unit.
  Symbol intern(std::string_view name);
  std::optional<Symbol> find_symbol(std::string_view name) const;
  /// Whether any name so far could be this text with digits after it.
  bool has_numbered_name(std::string_view stem) const;
  /// Every name that has been met, by its symbol.
  const std::vector<std::string_view>& names() const { return names_; }
  /// What the name means where the program does not declare it.
  const BuiltIn& built_in(Symbol symbol) const { return built_ins_[symbol]; }

  Finding finding(Cause cause, const Token& place) const {
    return finding(cause, place, place.text);
  }
  Finding finding(Cause cause, const Token& place, std::string_view subject) const {
    return {cause,      std::string(subject), path_of(place),
            place.line, /*condition=*/"",     place.offset};
  }

  /// Whether an option or a pragma lets the compiler regroup floating-point arithmetic.
  bool has_relaxed_maths() const { return options.relaxes_maths || may_regroup_arithmetic; }

  /// Makes every verdict unknown. The scan goes on, to list the kernels.
  void give_up(Finding finding);
  /// The same, unless the program fails to build wherever `condition` holds.
  void give_up_where(const Condition& condition, Finding finding);

  const BuildOptions& options;
  const std::string driver;
  const bool serves_launches;  ///< See Input.
  /// The extensions whose macros this build is certain to have, each with a value other than zero.
  const std::vector<std::string> extension_macros;
  Budget budget;
  Configurations configurations{budget};
  Condition unbuildable;                ///< Where the program is known not to compile.
  std::optional<Finding> obstacle;      ///< Why no verdict can be given.
  bool misses_text = false;             ///< Some text was not read, and it could define any macro.
  bool packs_records = false;           ///< There is a "#pragma pack".
  bool may_regroup_arithmetic = false;  ///< A pragma may have relaxed the rules of floating point.
  /// One that changes what code computes, and that some code comes before.
  std::optional<Finding> late_pragma;

 private:
  ReadFile read_file_;
  std::deque<File> files_;
  std::unordered_map<std::string, const File*> by_path_;
  std::vector<std::string> paths_;  // by Token::file
  std::deque<std::string> texts_;
  std::unordered_map<std::string_view, Symbol> symbols_;
  std::vector<std::string_view> names_;  // by symbol
  std::vector<BuiltIn> built_ins_;       // by symbol
  std::unordered_set<std::string_view> numbered_stems_;
  std::size_t bytes_ = 0;
  std::size_t token_count_ = 0;
};

/// Whatever is found at a name that ## made from a compiler's macro is blamed on that pasting.
inline Cause cause_at(const Token& place, Cause cause) {
  return place.is_pasted() ? Cause::pasting : cause;
}

/// The text between the quotes or angle brackets that follow an #include and end its line.
std::optional<std::string> included_name(Span operand);

}  // namespace ndfit::source
