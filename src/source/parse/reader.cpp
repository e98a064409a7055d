#include "source/parse/reader.hpp"

#include <cmath>
#include <set>
#include <utility>

#include "source/parse/guard_macros.hpp"
#include "source/parse/outline.hpp"
#include "source/parse/parser.hpp"
#include "source/preprocess/merged_branches.hpp"
#include "source/preprocess/pragmas.hpp"

namespace ndfit::source {
namespace {

// These two bound the memory that expanded tokens take.
constexpr std::size_t kMaxGrowthOfDeclaration = 1000000;
constexpr std::size_t kMaxGrowthOfDefinitions = 1000000;

// A warning is looked for in this many configurations of a function.
constexpr std::size_t kMaxKeptConfigurations = 16;

// The spare room of a larger tree lies in pages that are never touched.
constexpr std::size_t kNodesWorthACopy = 100000;

// The configurations of one for_each never overlap, and each answer halves a configuration's share.
bool covers_everything(const Condition& configurations) {
  double share = 0;
  for (const Configuration& configuration : configurations)
    share += std::ldexp(1, -static_cast<int>(configuration.size()));
  return share >= 1;
}

class Reader {
 public:
  Reader(TranslationUnit& unit, const Preprocessor& preprocessor, Program& program,
         const TreeVisitor& visit)
      : unit_(unit),
        passages_(preprocessor.passages()),
        program_(program),
        visit_(visit),
        expander_(unit, preprocessor.macros()),
        parser_(unit, preprocessor.macros(), program) {}

  void run() {
    starts_[{}] = always();
    while (!starts_.empty() && starts_.begin()->first.passage < passages_.size()) {
      auto [start, where] = std::move(*starts_.begin());
      starts_.erase(starts_.begin());
      // To read a declaration in more configurations than it has can only make a verdict stricter.
      if (covers_everything(where)) where = always();
      try {
        kept_functions_.clear();
        if (!read_in_all_configurations(passages_, start, where)) read_merged(start, where);
      } catch (const TooComplex& limit) {
        const Token& place = passages_[start.passage].tokens[start.token];
        unit_.give_up(unit_.finding(Cause::too_complex, place, limit.what));
        return list_plainly_from(start);
      }
    }
  }

 private:
  // False if there are too many.
  bool read_in_all_configurations(const std::vector<Passage>& passages, Position start,
                                  const Condition& where) {
    std::map<Position, Condition> ends;
    const bool is_complete = unit_.configurations.for_each(kMaxConfigurations, [&] {
      if (!unit_.configurations.holds(where)) return;
      const Position end = read_from(passages, start);
      ends[end].push_back(unit_.configurations.current());
    });
    if (!is_complete) return false;
    for (const auto& [end, configurations] : ends) {
      const Condition& arriving = ends.size() == 1 ? where : configurations;
      for (const Configuration& configuration : arriving) unit_.budget.spend(configuration.size());
      starts_[end].insert(starts_[end].end(), arriving.begin(), arriving.end());
    }
    return true;
  }

  // Only the parser can confirm that the merged branches are whole statements.
  void read_merged(Position start, const Condition& where) {
    const auto merged =
        merge_branches(passages_, start.passage + 1, unit_.budget, program_.merged_tokens);
    has_understood_all_ = true;
    if (!read_in_all_configurations(merged, start, where) || !has_understood_all_) {
      throw TooComplex{"the number of compilers' macros in one declaration"};
    }
  }

  // Reads on until a declaration ends outside any macro, and returns that place.
  Position read_from(const std::vector<Passage>& passages, Position start) {
    const Passage& first = passages_[start.passage];
    if (!unit_.configurations.holds(*first.where)) return {start.passage + 1, 0};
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
    return expander_.position();
  }

  bool expand_declaration() {
    tokens_ = {};
    copy_.clear();
    DeclarationEnd end;
    for (Token token; expander_.next(token);) {
      if (token.is("_Pragma")) {
        take_pragma_operator(token);
        continue;
      }
      if (tokens_.size() > unit_.token_count() + kMaxGrowthOfDeclaration) {
        throw TooComplex{"the expansion of one declaration"};
      }
      append(token);
      if (end.is_at(token)) break;
    }
    return end.is_paired();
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
                                literal.kind == TokenKind::literal && literal.text.size() >= 2 &&
                                expander_.next(close) && close.is(")");
    if (!is_well_formed) return give_up(word, "_Pragma");
    unit_.budget.spend(literal.text.size());
    std::string text(literal.text.substr(1, literal.text.size() - 2));
    if (!take_harmless_pragma(lex(text, 0).tokens, &word.site(), unit_)) give_up(word, "_Pragma");
  }

  void take_declaration() {
    if (tokens_.size() == 1 && tokens_[0].is(";")) return;
    const std::size_t entity_count = program_.local_entities.size();
    Tree tree = parse();
    has_understood_all_ = has_understood_all_ && tree.is_understood;
    hand_on(tree);
    if (tree.function == nullptr && unit_.obstacle) take_outlines();
    if (tree.function != nullptr && (unit_.obstacle || !tree.is_unbuildable)) {
      tree.function->has_body = true;
    }

    if (!tree.root().is(Syntax::function) || !keep(std::move(tree))) {
      program_.local_entities.resize(entity_count);
    }
  }

  // False if there is no room or no use for the definition.
  bool keep(Tree tree) {
    if (program_.kept_token_count > unit_.token_count() + kMaxGrowthOfDefinitions) return false;
    Function& function = *tree.function;
    if (kept_functions_.insert(&function).second) function.definitions.emplace_back();
    std::vector<const Tree*>& trees = function.definitions.back();
    if (trees.size() == kept_configurations_) return false;
    program_.kept_token_count += tokens_.size();
    if (tree.nodes.size() < kNodesWorthACopy) tree.nodes.shrink_to_fit();
    if (!copy_.empty()) tree.own_tokens = std::exchange(copy_, {});
    trees.push_back(&program_.kept_trees.emplace_back(std::move(tree)));
    return true;
  }

  Tree parse() try { return parser_.parse(tokens_); } catch (const TooComplex&) {
    take_outlines();
    throw;
  }

  void hand_on(const Tree& tree) {
    visit_(tree);
    ++program_.tree_count;
  }

  // Even with no verdict, a kernel is listed and gets its range.
  void take_outlines() {
    for (const Outline& outline : find_outlines(tokens_)) {
      Tree tree;
      tree.number = program_.tree_count;
      tree.function = &list(outline);
      tree.function->declarations.push_back(tree.number);
      tree.parameter_tokens = outline.parameters;
      tree.parameter_count = outline.parameter_count();
      TreeBuilder(tree.nodes)
          .add({0, outline.name}, outline.name + 1, Syntax::not_understood, *outline.name)
          .type = program_.types.unknown();
      hand_on(tree);
    }
  }

  Function& list(const Outline& outline) {
    Token name = *outline.name;
    name.symbol = unit_.intern(name.text);
    Function& function = program_.function_for(name);
    function.has_body = true;
    function.is_kernel = function.is_kernel || outline.is_kernel;
    return function;
  }

  void list_plainly_from(Position start) {
    program_.is_complete = false;
    Tokens rest;
    for (; start.passage < passages_.size(); start = {start.passage + 1, 0}) {
      const Span tokens = passages_[start.passage].tokens.from(start.token);
      if (rest.size() > unit_.token_count()) break;
      rest.insert(rest.end(), tokens.begin(), tokens.end());
    }
    for (const Outline& outline : find_outlines(rest)) list(outline);
  }

  void give_up(const Token& place, std::string_view what) {
    if (unit_.obstacle) return;
    unit_.give_up_where({unit_.configurations.current()},
                        unit_.finding(Cause::not_understood, place, what));
  }

  TranslationUnit& unit_;
  const std::vector<Passage>& passages_;
  Program& program_;
  const TreeVisitor& visit_;
  const std::size_t kept_configurations_ = unit_.serves_launches ? 1 : kMaxKeptConfigurations;
  Expander expander_;
  Parser parser_;
  std::map<Position, Condition> starts_;  // where a declaration starts, and in which configurations
  Span tokens_;                           // of the current declaration
  Tokens copy_;                           // holds them, unless they lie in one piece in a file
  std::set<const Function*> kept_functions_;  // of those that the current declaration defines
  bool has_understood_all_ = true;
};

}  // namespace

void read_program(TranslationUnit& unit, const Preprocessor& preprocessor, Program& program,
                  const TreeVisitor& visit) {
  Reader(unit, preprocessor, program, visit).run();
}

}  // namespace ndfit::source
