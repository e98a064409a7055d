#include "source/translation_unit.hpp"

#include <algorithm>

#include "source/preprocess/compiler_macros.hpp"

namespace ndfit::source {
namespace {

namespace fs = std::filesystem;

// Asking for a file that may not exist costs a system call, and the handling of its path.
constexpr std::size_t kStepsPerPath = 40;

void find_directives(File& file) {
  const Tokens& tokens = file.tokens;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].starts_line || !tokens[i].is("#")) continue;
    std::size_t end = i + 1;
    while (end < tokens.size() && !tokens[end].starts_line) ++end;
    file.directives.emplace_back(i, end);
  }
}

std::string_view without_number(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

std::vector<std::string> extension_macros_of(const Input& input, const BuildOptions& options) {
  const auto sets_extensions = [](const std::string& word) { return starts_with(word, "-cl-ext"); };
  if (options.unknown || std::any_of(input.options.begin(), input.options.end(), sets_extensions)) {
    return {};
  }
  std::vector<std::string> macros;
  for (const std::string& extension : input.extensions) {
    if (has_macro(extension, input.driver)) macros.push_back(extension);
  }
  return macros;
}

}  // namespace

TranslationUnit::TranslationUnit(const Input& input, const BuildOptions& build_options)
    : options(build_options),
      driver(input.driver),
      serves_launches(input.serves_launches),
      extension_macros(extension_macros_of(input, build_options)),
      read_file_(input.read_file) {
  if (input.text.empty()) give_up({Cause::no_source, "", input.path});
  if (options.unknown) give_up({Cause::unknown_option, *options.unknown, input.path});
  intern("");  // Tokens that are not names have this symbol.
  add_file(input.text, input.path);
}

const File* TranslationUnit::open(const fs::path& path) {
  budget.spend(kStepsPerPath + path.native().size());
  // A path with ".." may pass through a link, so only its own spelling names the same file.
  const bool may_differ = std::find(path.begin(), path.end(), "..") != path.end();
  const std::string key = (may_differ ? path : path.lexically_normal()).string();
  const auto [known, is_new] = by_path_.try_emplace(key, nullptr);
  if (!is_new || !read_file_) return known->second;
  if (auto text = read_file_(path.string())) known->second = &add_file(std::move(*text), key);
  return known->second;
}

const File& TranslationUnit::add_file(std::string text, std::string path) {
  auto known_path = std::find(paths_.begin(), paths_.end(), path);
  bytes_ += text.size();
  // Besides the included files there are the main file, the options and the guard.
  if (bytes_ > kMaxSourceBytes || paths_.size() >= kMaxFiles + 3) {
    give_up({Cause::too_large, "", path, 1});
    misses_text = true;
    text.clear();
    if (!paths_.empty()) known_path = paths_.begin();
  }
  if (known_path == paths_.end()) known_path = paths_.insert(known_path, path);
  budget.grant(kStepsPerByte * text.size());

  const auto index = static_cast<std::uint16_t>(known_path - paths_.begin());
  Lexed lexed = lex(keep(text), index);
  File& file = files_.emplace_back(File{std::move(lexed), std::move(path), std::move(text), {}});
  for (Token& token : file.tokens) {
    if (token.is_name()) token.symbol = intern(token.text);
  }
  find_directives(file);
  token_count_ += file.tokens.size();
  return file;
}

std::vector<fs::path> TranslationUnit::search_paths(const std::string& name) const {
  std::vector<fs::path> paths{name};
  for (const std::string& folder : options.include_dirs) paths.push_back(fs::path(folder) / name);
  return paths;
}

Symbol TranslationUnit::intern(std::string_view name) {
  const auto [entry, is_new] = symbols_.try_emplace(name, built_ins_.size());
  if (!is_new) return entry->second;
  names_.push_back(name);
  built_ins_.push_back(find_built_in(name));
  if (const std::string_view stem = without_number(name); stem != name)
    numbered_stems_.insert(stem);
  return entry->second;
}

bool TranslationUnit::has_numbered_name(std::string_view stem) const {
  return numbered_stems_.count(without_number(stem)) != 0;
}

std::optional<Symbol> TranslationUnit::find_symbol(std::string_view name) const {
  const auto found = symbols_.find(name);
  return found != symbols_.end() ? std::optional(found->second) : std::nullopt;
}

void TranslationUnit::give_up(Finding finding) {
  if (!obstacle) obstacle = std::move(finding);
}

void TranslationUnit::give_up_where(const Condition& condition, Finding finding) {
  if (obstacle) return;
  for (const Configuration& configuration : condition) {
    if (configurations.implies(configuration, unbuildable)) continue;
    if (!configuration.empty()) finding.condition = configurations.describe(configuration.back());
    return give_up(std::move(finding));
  }
}

std::optional<std::string> included_name(Span operand) {
  const std::string_view first = operand[0].text;
  if (operand.size() == 1 && first.size() > 2 && first.front() == '"' && first.back() == '"') {
    return std::string(first.substr(1, first.size() - 2));
  }
  if (first != "<" || !operand[operand.size() - 1].is(">")) return std::nullopt;
  std::string name;
  for (const Token& token : operand.up_to(operand.size() - 1).from(1)) {
    if (token.follows_space) name += ' ';
    name += token.text;
  }
  return name;
}

}  // namespace ndfit::source
