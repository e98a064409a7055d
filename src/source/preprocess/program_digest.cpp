#include "source/preprocess/program_digest.hpp"

#include "source/digest.hpp"
#include "source/embedded.hpp"
#include "source/parse/guard_macros.hpp"

namespace ndfit::source {

namespace fs = std::filesystem;

void ProgramDigest::take_program() {
  value_ = kEmptyDigest;
  for (const std::string& option : unit_.options.code_options) value_ = digest(option, value_);
  for (const auto& [line, line_with_quotes] : unit_.options.directives) {
    if (starts_with(line, "#undef")) continue;  // A -U is among the code options.
    take_text(unit_.add_file(line, std::string(kOptionsPath)), 1);
    if (line_with_quotes)
      take_text(unit_.add_file(*line_with_quotes, std::string(kOptionsPath)), 1);
  }
  take_text(unit_.main_file(), 0);
}

// Results that were stored with an older guard.cl hold for today's too, so the one test that it has
// gained is left out, and its & counts as the && that it was.
void ProgramDigest::take_tokens(Span tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is("ndfit_range") && starts_with_neutral_test(tokens.from(i))) {
      i += kNeutralTestLength;
    }
    const bool is_of_guard =
        tokens[i].is("&") && tokens[tokens[i + 1].is("(") ? i + 2 : i + 1].is("NDFIT_PAST_");
    value_ = digest(is_of_guard ? "&&" : tokens[i].text, value_);
  }
}

void ProgramDigest::take_text(const File& file, unsigned depth) {
  if (file.text.find("\n\r") == std::string::npos) {
    take_tokens(file.tokens);
  } else {
    std::string copy = file.text;
    take_tokens(lex(copy, 0, LineEnds::as_digest).tokens);
  }
  if (depth >= kMaxIncludeDepth) return;
  for (const auto& [first, end] : file.directives) {
    const Span line = Span(file.tokens).up_to(end).from(first);
    if (!line[1].is("include")) continue;
    if (const auto name = included_name(line.from(2))) take_include(*name, file, depth + 1);
  }
}

void ProgramDigest::take_file(const File& file, unsigned depth) {
  if (!seen_.insert(&file).second) return;
  if (contents_.emplace(fs::path(file.path).lexically_normal().string(), file.text).second) {
    take_text(file, depth);
  }
}

void ProgramDigest::take_include(const std::string& name, const File& includer, unsigned depth) {
  std::vector<fs::path> paths = unit_.search_paths(name);
  paths.insert(paths.begin(), fs::path(includer.path).parent_path() / name);
  std::set<fs::path> found;
  for (const fs::path& path : paths) {
    const File* file = found.count(path.lexically_normal()) == 0 ? unit_.open(path) : nullptr;
    if (file == nullptr) continue;
    found.insert(path.lexically_normal());
    take_file(*file, depth);
  }
  if (found.empty() && name == kGuardIncludeName && !has_own_guard_) {
    has_own_guard_ = true;
    take_text(unit_.add_file(guard_source(), name), depth);
  }
}

}  // namespace ndfit::source
