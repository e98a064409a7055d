// Expands macros as Clang does, one token at a time, in the current configuration.
#pragma once

#include "source/preprocess/macros.hpp"

namespace ndfit::source {

/// A run of a file's tokens with no directive in it.
struct Passage {
  Span tokens;
  const Condition* where = nullptr;  ///< Null if it is known to be compiled.
  Moment moment = 0;
};

/// A place in a list of passages.
struct Position {
  std::size_t passage = 0;
  std::size_t token = 0;

  bool operator<(const Position& other) const {
    return passage != other.passage ? passage < other.passage : token < other.token;
  }
};

class Expander {
 public:
  Expander(TranslationUnit& unit, const Macros& macros) : unit_(unit), macros_(macros) {}

  /// The passages are borrowed.
  void start(const std::vector<Passage>& passages, Position position);
  /// Starts on the rest of a directive's line.
  void start_directive(Span line);

  /// These are false at the end of the passages.
  bool next(Token& token);
  bool next_unexpanded(Token& token);

  /// Whether the next token will come from a passage, and not from a macro.
  bool is_between_macros() const;
  /// The last token that was read from a passage.
  const Token* last_from_passage() const { return last_from_passage_; }
  Position position() const { return position_; }

 private:
  // The tokens of one macro's expansion, or of an argument that is being expanded.
  struct Frame {
    Tokens tokens;
    std::size_t next = 0;
    std::optional<Symbol> macro;  // unset for an argument
  };

  struct Argument {
    Tokens written;
    std::optional<Tokens> expanded;
  };
  using Arguments = std::vector<Argument>;

  // What the compiler's own macros could do to a name.
  struct CompilersUse {
    bool may_replace = false;
    bool may_rename = false;
  };

  bool next_from_passage(Token& token);
  bool is_next_a_parenthesis() const;
  bool try_to_expand(Token& name);
  std::optional<Arguments> read_arguments(const Macro& macro);
  const Tokens& expanded(Argument& argument);
  void push(Tokens tokens, std::optional<Symbol> macro);
  void pop();
  void give_up(Cause cause, const Token& place);

  // These are in substitution.cpp.
  Tokens substitute(const Macro& macro, Span body, Arguments& arguments);
  std::size_t append_operand(Tokens& out, const Macro& macro, Span body, std::size_t at,
                             Arguments& arguments);
  Token stringized(const Token& hash, Span tokens);
  Token pasted(const Token& left, const Token& right);
  bool makes_fresh_name(const Token& left, const Token& right);
  bool may_be_respelt(const Token& operand, const Token& left, const Token& right);

  TranslationUnit& unit_;
  const Macros& macros_;
  const std::vector<Passage>* passages_ = nullptr;
  std::vector<Passage> directive_;
  Position position_;
  Moment moment_ = 0;
  const Token* last_from_passage_ = nullptr;
  const Token* site_ = nullptr;  // the name of the outermost macro that is being expanded
  std::vector<Frame> frames_;
  std::vector<bool> is_expanding_;                           // by symbol
  std::unordered_map<Symbol, CompilersUse> compilers_uses_;  // of the operands of ## so far
  unsigned depth_ = 0;
};

}  // namespace ndfit::source
