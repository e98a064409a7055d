#include "source/parse/reader.hpp"

#include <cmath>
#include <set>
#include <utility>

#include "source/cutter.hpp"
#include "source/parse/guard_macros.hpp"
#include "source/parse/parser.hpp"
#include "source/preprocess/merged_branches.hpp"
#include "source/preprocess/pragmas.hpp"

namespace ndfit::source {
namespace {

// These two bound the memory that expanded tokens take.
constexpr std::size_t kMaxGrowthOfDeclaration = 1000000;
constexpr std::size_t kMaxGrowthOfDefinitions = 1000000;

// The worlds of one for_each never overlap, and each answer halves a world's share.
bool covers_everything(const Condition& worlds) {
  double share = 0;
  for (const World& world : worlds) share += std::ldexp(1, -static_cast<int>(world.size()));
  return share >= 1;
}

class Reader {
 public:
  Reader(Unit& unit, const Preprocessor& preprocessor, Program& program)
      : unit_(unit),
        passages_(preprocessor.passages()),
        program_(program),
        expander_(unit, preprocessor.macros()),
        parser_(unit, preprocessor.macros(), program) {}

  void run() {
    starts_[{}] = always();
    while (!starts_.empty() && starts_.begin()->first.passage < passages_.size()) {
      auto [start, where] = std::move(*starts_.begin());
      starts_.erase(starts_.begin());
      // To read a declaration in more worlds than it has can only make a verdict stricter.
      if (covers_everything(where)) where = always();
      try {
        kept_names_.clear();
        is_first_world_ = true;
        if (!read_in_all_worlds(passages_, start, where)) read_merged(start, where);
      } catch (const TooComplex& limit) {
        const Token& place = passages_[start.passage].tokens[start.token];
        unit_.give_up(unit_.finding(Cause::too_complex, place, limit.what));
        return list_plainly_from(start);
      }
    }
  }

 private:
  // False if there are too many.
  bool read_in_all_worlds(const std::vector<Passage>& passages, Position start,
                          const Condition& where) {
    std::map<Position, Condition> ends;
    const bool is_complete = unit_.worlds.for_each(kMaxWorlds, [&] {
      if (!unit_.worlds.holds(where)) return;
      const Position end = read_from(passages, start);
      ends[end].push_back(unit_.worlds.current());
    });
    if (!is_complete) return false;
    for (const auto& [end, worlds] : ends) {
      const Condition& arriving = ends.size() == 1 ? where : worlds;
      for (const World& world : arriving) unit_.budget.spend(world.size());
      starts_[end].insert(starts_[end].end(), arriving.begin(), arriving.end());
    }
    return true;
  }

  // Only the parser can confirm that the merged branches are whole statements.
  void read_merged(Position start, const Condition& where) {
    const auto merged =
        merge_branches(passages_, start.passage + 1, unit_.budget, program_.kept_tokens);
    const std::size_t first = program_.declarations.size();
    bool is_understood = read_in_all_worlds(merged, start, where);
    for (std::size_t i = first; i < program_.declarations.size(); ++i) {
      for (const Evidence& evidence : program_.declarations[i].evidence) {
        if (evidence.feature == Feature::opaque) is_understood = false;
      }
    }
    if (!is_understood) throw TooComplex{"the number of compilers' macros in one declaration"};
  }

  // Reads on until a declaration ends outside any macro, and returns that place.
  Position read_from(const std::vector<Passage>& passages, Position start) {
    const Passage& first = passages_[start.passage];
    if (!unit_.worlds.holds(*first.where)) return {start.passage + 1, 0};
    expander_.start(passages, start);
    do {
      const bool is_paired = expand_declaration();
      if (tokens_.empty()) break;
      if (!is_paired) give_up(tokens_[tokens_.size() - 1], "brackets that do not pair");
      if (auto folded = fold_guard_macros(tokens_)) {
        copy_ = std::move(*folded);
        tokens_ = copy_;
      }
      take_declaration();
    } while (!expander_.is_between_macros());
    is_first_world_ = false;
    return expander_.position();
  }

  bool expand_declaration() {
    tokens_ = {};
    copy_.clear();
    Cutter cutter;
    for (Token token; expander_.next(token);) {
      if (token.is("_Pragma")) {
        take_pragma_operator(token);
        continue;
      }
      if (tokens_.size() > unit_.token_count() + kMaxGrowthOfDeclaration) {
        throw TooComplex{"the expansion of one declaration"};
      }
      append(token);
      if (cutter.is_last(token)) break;
    }
    return cutter.is_paired();
  }

  // Until a macro or a directive interrupts it, a declaration is read where it lies in its file.
  void append(const Token& token) {
    const Token* const original = expander_.last_from_passage();
    const bool is_in_place = copy_.empty() && token.expanded_at == nullptr &&
                             !token.is_usually_macro && token.is(original->text) &&
                             (tokens_.empty() || tokens_.end() == original);
    if (is_in_place) {
      tokens_ = {tokens_.empty() ? original : tokens_.begin(), original + 1};
      return;
    }
    if (copy_.empty()) copy_.assign(tokens_.begin(), tokens_.end());
    copy_.push_back(token);
    tokens_ = copy_;
  }

  // Directives were carried out before this stage, so push_macro and its like come too late here.
  void take_pragma_operator(const Token& word) {
    Token open;
    Token literal;
    Token close;
    const bool is_well_formed = expander_.next(open) && open.is("(") && expander_.next(literal) &&
                                literal.kind == Kind::literal && literal.text.size() >= 2 &&
                                expander_.next(close) && close.is(")");
    if (!is_well_formed) return give_up(word, "_Pragma");
    unit_.budget.spend(literal.text.size());
    std::string text(literal.text.substr(1, literal.text.size() - 2));
    if (!take_harmless_pragma(lex(text, 0).tokens, unit_)) give_up(word, "_Pragma");
  }

  void take_declaration() {
    if (tokens_.size() == 1 && tokens_[0].is(";")) return;
    if (const auto definition = parser_.parse(tokens_)) return keep(*definition);
    // Even with no verdict, a kernel is listed and gets its range.
    const auto found = unit_.obstacle ? find_definitions(tokens_) : std::vector<Definition>();
    if (found.empty() && is_first_world_ && has_room()) {
      preceding_.insert(preceding_.end(), tokens_.begin(), tokens_.end());
      kept_count_ += tokens_.size();
    }
    for (const Definition& definition : found) {
      Declaration& declaration = program_.declarations.back();
      declaration.has_body = true;
      declaration.parameter_count = count_parameters(definition.parameters);
      declaration.ends_with_range = ends_with_range(definition.parameters);
      program_.function_for(named(*definition.name))
          .declarations.push_back(program_.declarations.size() - 1);
      keep(definition);
    }
  }

  Token named(Token name) {
    name.symbol = unit_.intern(name.text);
    return name;
  }

  bool has_room() const { return kept_count_ <= unit_.token_count() + kMaxGrowthOfDefinitions; }

  // Keeps a definition, if it is the first world's. Past a limit it copies no body.
  void keep(const Definition& definition) {
    if (!kept_names_.insert(definition.name->text).second) return;
    Definition& kept = program_.definitions.emplace_back(definition);
    if (!preceding_.empty()) {
      kept.preceding = program_.kept_tokens.emplace_back(std::exchange(preceding_, {}));
    }
    if (copy_.empty()) return;
    const Token* const first = definition.header.begin();
    const Span copy = program_.kept_tokens.emplace_back(
        first, has_room() ? definition.body.end() : definition.body.begin());
    kept_count_ += copy.size();
    kept.name = &copy[static_cast<std::size_t>(definition.name - first)];
    for (Span* part : {&kept.header, &kept.parameters, &kept.body}) {
      *part = copy.from(static_cast<std::size_t>(part->begin() - first)).up_to(part->size());
    }
  }

  void list_plainly_from(Position start) {
    program_.is_complete = false;
    Tokens& rest = program_.kept_tokens.emplace_back();
    for (; start.passage < passages_.size(); start = {start.passage + 1, 0}) {
      const Span tokens = passages_[start.passage].tokens.from(start.token);
      if (rest.size() > unit_.token_count()) break;
      rest.insert(rest.end(), tokens.begin(), tokens.end());
    }
    for (const Definition& definition : find_definitions(rest)) {
      program_.function_for(*definition.name);
      program_.definitions.push_back(definition);
    }
  }

  void give_up(const Token& place, std::string_view what) {
    if (unit_.obstacle) return;
    unit_.give_up_where({unit_.worlds.current()},
                        unit_.finding(Cause::not_understood, place, what));
  }

  Unit& unit_;
  const std::vector<Passage>& passages_;
  Program& program_;
  Expander expander_;
  Parser parser_;
  std::map<Position, Condition> starts_;  // where a declaration starts, and in which worlds
  Span tokens_;                           // of the current declaration
  Tokens copy_;                           // holds them, unless they lie in one piece in a file
  std::set<std::string_view> kept_names_;
  Tokens preceding_;
  bool is_first_world_ = true;
  std::size_t kept_count_ = 0;
};

}  // namespace

void read_program(Unit& unit, const Preprocessor& preprocessor, Program& program) {
  Reader(unit, preprocessor, program).run();
}

}  // namespace ndfit::source
