// Parses OpenCL C after its macros are expanded, and notes what each declaration uses. It accepts
// only what it understands: anything else makes the function around it opaque, or, outside a
// function's body, the whole program.
#pragma once

#include "source/parse/program.hpp"
#include "source/parse/scopes.hpp"
#include "source/preprocess/macros.hpp"

namespace ndfit::source {

class Parser {
 public:
  Parser(Unit& unit, const Macros& macros, Program& program)
      : unit_(unit), macros_(macros), program_(program) {}

  /// Adds one declaration at file scope to the program, as it reads in the current world. If it
  /// defines a function, returns that, pointing into `tokens`.
  std::optional<Definition> parse(Span tokens);

 private:
  struct NotUnderstood {
    Token place;
  };
  // The current world lacks a name that the program gives to others, so it does not compile.
  struct Unbuildable {};

  struct Specifiers {
    const Type* type = nullptr;
    Attributes attributes;
    bool is_shared = false;
    bool is_const = false;
    bool is_kernel = false;
    bool is_typedef = false;
    bool is_inferred = false;  // The initializer gives the type.
    bool is_static = false;
    bool is_volatile = false;  // or atomic
    const Token* extern_word = nullptr;
  };

  struct Parameter {
    const Token* name;
    const Type* type;
    bool is_const;
    bool is_volatile;
  };

  // One step from the specifiers' type to the declared one: "*", "[4]" or "(int)".
  struct Step {
    Type::Form form;
    Bytes length{};
    bool awaits_length = false;
  };

  struct Declarator {
    const Token* name = nullptr;
    const Type* type = nullptr;
    Attributes attributes;
    std::vector<Step> steps;
    bool has_pointer = false;
    bool is_volatile = false;           // at any level, that of the specifiers included
    bool pointer_is_const = false;      // the pointer that is nearest to the name
    std::vector<Parameter> parameters;  // of the list that follows the name
    Span parameter_tokens;
    const Token* label = nullptr;
  };

  struct Operand {
    const Type* type = nullptr;
    Constant value{};
    std::optional<std::size_t> call{};       // For a function's name, its index among the calls.
    const Token* struct_argument = nullptr;  // Set if the operand is one, or a part of one.
    // Those of `polls_` that lead only to this operand. They are taken back if it is not read.
    std::size_t own_polls = 0;

    // What a cast, "&", "*" or an offset makes of it.
    Operand leading_to(const Type* other) const { return {other, {}, {}, nullptr, own_polls}; }
  };

  // How much of a function had been read when a loop began.
  struct LoopStart {
    std::size_t polls;
    std::size_t calls;
  };

  // parser.cpp: tokens, names and functions.
  const Token& peek(std::size_t ahead = 0) const { return tokens_[at_ + ahead]; }
  const Token& take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  const Token& take_name();
  const Token& take_declared_name();
  [[noreturn]] void fail() const;
  [[noreturn]] void fail_at(const Token& place) const;
  void skip_parentheses();
  const BuiltIn& built_in(const Token& token) const { return unit_.built_in(token.symbol); }
  void note(Feature feature, const Token& place, Cause cause = Cause::uses);
  void note_built_in(const Token& name);
  void note_undeclared(const Token& name);
  void check_failure_is_real() const;
  void use(const Entity& entity);
  void declare(const Token& name, Entity entity);
  void add_to_frame(const Type* type);
  void open_scope();
  void close_scope();
  void close_scopes_down_to(std::size_t depth);
  void declare_function(const Specifiers& specifiers, const Declarator& declarator);
  void define_function(const Specifiers& specifiers, const Declarator& declarator);
  static std::optional<Signature> signature_of(const Declarator& declarator);
  std::optional<EditSites> edit_sites_with_loops(const Definition& kernel) const;
  void function_body(const Declarator& declarator);

  // parse_declarations.cpp
  bool starts_type(std::size_t ahead = 0) const;
  void declaration();
  void declare_variable(const Specifiers& specifiers, const Declarator& declarator);
  Operand initializer(const Type* type);
  Operand braced_initializer(const Type* type);
  Declarator declarator(const Specifiers& specifiers, bool needs_name);
  void declarator_steps(Declarator& declarator, bool needs_name);
  Step array_step();
  std::vector<Parameter> parameter_list();
  const Type* type_name();
  static bool may_be_shared_volatile(bool is_volatile, const Type* type);

  // parse_types.cpp
  Specifiers specifiers();
  bool take_qualifier(Specifiers& specifiers);
  bool take_type(Specifiers& specifiers);
  const Type* tagged_type();
  std::vector<Member> member_list();
  const Type* enumerator_list();
  const Type* type_or_expression();
  void attributes(Attributes& attributes);
  void attribute(Attributes& attributes);

  // parse_statements.cpp
  void block();
  void merged_branch();
  void statement();
  bool take_label();
  bool take_keyword_statement();
  void if_statement();
  void for_statement(const Token& word);
  void do_statement(const Token& word);
  void discarded_expression();
  LoopStart loop_start() const { return {polls_, current_->calls.size()}; }
  void close_loop(const LoopStart& start, const Token& place);
  void guard_statement();
  void use_guard(const Token& guard, Feature feature);

  // parse_expressions.cpp
  Operand expression();
  Operand assignment();
  Operand binary(int min_binding);
  Operand unary();
  Operand cast_or_literal();
  Operand measure();
  Operand postfix(Operand operand);
  Operand call(const Operand& callee);
  Operand primary();
  Operand string_literal();
  Operand name();
  Operand written(const Operand& operand);
  void note_width(const Type* type);
  void note_width_of_result(const Token& name, const Type* last_argument);
  Operand polled(Operand operand, bool polls);
  Operand read_whole(const Operand& operand);
  const Type* element_of(const Type* type) const;
  Operand temporary(const Type* type);

  // Each level of brackets takes two levels of the parser's recursion.
  static constexpr unsigned kMaxDepth = 2 * kMaxNesting;

  Unit& unit_;
  const Macros& macros_;
  Program& program_;
  Types types_;
  Scopes names_{unit_.worlds};
  Scopes tags_{unit_.worlds};
  Span tokens_;
  std::size_t at_ = 0;
  unsigned depth_ = 0;
  Declaration* current_ = nullptr;
  std::optional<Definition> definition_;
  std::size_t widest_ = 0;  // The widest vector in the arguments of the innermost call, in bytes.

  // Counts the places in this function that may poll. The parser does not know the type of every
  // expression, so each mention of something volatile counts until it proves to be no read.
  std::size_t polls_ = 0;
  unsigned statement_expressions_ = 0;  // How many of GNU's "({ ... })" are open.
  std::map<Symbol, LoopStart> labels_;
  std::unordered_set<Symbol> volatile_members_;  // of any record
};

}  // namespace ndfit::source
