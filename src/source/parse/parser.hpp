// Parses OpenCL C, after its macros are expanded, into a tree. It accepts only what it understands:
// anything else ends the function around it in a not_understood node, and outside a function's body
// it makes every verdict unknown.
//
// Each function that is named for a part of the grammar leaves one finished node at the tree's end.
#pragma once

#include "source/parse/program.hpp"
#include "source/parse/scopes.hpp"
#include "source/preprocess/macros.hpp"

namespace ndfit::source {

class Parser {
 public:
  Parser(TranslationUnit& unit, const Macros& macros, Program& program)
      : unit_(unit), macros_(macros), program_(program), types_(program.types) {}

  /// Reads one declaration at file scope, in the current configuration. The tree points into
  /// `tokens`, of which there must be at least one.
  Tree parse(Span tokens);

 private:
  using Mark = TreeBuilder::Mark;

  struct NotUnderstood {
    const Token* place;
  };
  // The current configuration lacks a name that the program gives to others.
  struct Unbuildable {};

  struct Specifiers : QualifiedType {
    Attributes attributes;
    bool is_kernel = false;
    bool is_typedef = false;
    bool is_inferred = false;  // The initializer gives the type.
    bool is_static = false;
    const Token* extern_word = nullptr;
  };

  struct Parameter : QualifiedType {
    const Token* name;
    Span tokens;
  };

  // One step from the specifiers' type to the declared one: "* const", "[4]" or "(int)".
  struct Derivation {
    Type::Kind kind;
    Qualifiers qualifiers{};
    Bytes length{};
    bool awaits_length = false;
  };

  struct Declarator : QualifiedType {
    const Token* name = nullptr;
    Attributes attributes;
    std::vector<Derivation> derivations;
    std::vector<Parameter> parameters;  // of the list that follows the name
    Span parameter_tokens;
    const Token* label = nullptr;
  };

  // parser.cpp: tokens, nodes, names and functions.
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

  Mark mark() const { return {tree_.nodes.size(), tokens_.begin() + at_}; }
  const Node& last_node() const { return tree_.nodes.back(); }
  Node& add_node(const Mark& start, Syntax syntax, const Token& token);
  Node& add_leaf(Syntax syntax, const Token& token);
  void add_word(const Token& token);
  void add_undeclared(const Token& name);
  void add_not_understood(const Mark& start, const Token& place);
  void check_failure_is_real() const;

  Entity& new_entity(Entity::Kind kind, const QualifiedType& type);
  Entity& declare(const Token& name, Entity::Kind kind, const QualifiedType& type);
  void add_declarator(const Mark& start, const Token& name, const Entity& entity);
  void open_scope();
  void close_scope();
  void declare_function(const Specifiers& specifiers, const Declarator& declarator);
  void define_function(const Mark& start, const Specifiers& specifiers,
                       const Declarator& declarator);

  // declarations.cpp
  bool starts_type(std::size_t ahead = 0) const;
  void declaration();
  void wrap_in_type(const Mark& start);
  void variable(const Mark& start, const Specifiers& specifiers, const Declarator& declarator);
  const Type* initializer(const Type* type);
  const Type* initializer_list(const Type* type);
  void designators(Bytes& index);
  Declarator declarator(const Specifiers& specifiers, bool needs_name);
  void derivations(Declarator& declarator, bool needs_name);
  Derivation array_derivation();
  std::vector<Parameter> parameter_list();
  void type_name();

  // specifiers.cpp
  Specifiers specifiers();
  bool take_qualifier(Specifiers& specifiers);
  QualifiedType take_type(Specifiers& specifiers);
  const Type* tagged_type();
  std::vector<Member> member_list();
  const Type* enumerator_list();
  void type_or_expression();
  void attributes(Attributes& attributes);
  void attribute(Attributes& attributes);

  // statements.cpp
  void block();
  void merged_branch();
  void statement();
  void statement_in_scope();
  bool take_label();
  bool starts_with_unknown_type() const;
  void unlabeled_statement();
  bool take_keyword_statement();
  void if_chain();
  void for_header();
  void expression_statement(std::string_view end);
  void guard_statement();
  void add_guard(const Mark& start, Syntax syntax);

  // expressions.cpp
  void expression();
  void in_parentheses();
  Constant constant_expression();
  void assignment();
  void binary(int min_binding);
  void unary();
  void cast_or_literal();
  void vector_cast_or_literal(const Mark& start);
  void measure();
  void offsetof_operands();
  void postfix(const Mark& start);
  void arguments();
  void primary();
  void name();

  // Each level of brackets takes two levels of the parser's recursion.
  static constexpr unsigned kMaxDepth = 2 * kMaxNesting;

  TranslationUnit& unit_;
  const Macros& macros_;
  Program& program_;
  Types& types_;
  Scopes names_{unit_.configurations};
  Scopes tags_{unit_.configurations};
  Span tokens_;
  std::size_t at_ = 0;
  unsigned depth_ = 0;
  Tree tree_;
  TreeBuilder builder_{tree_.nodes};
  const Token* first_undeclared_ = nullptr;
  std::size_t local_count_ = 0;         // of the current function's entities
  unsigned statement_expressions_ = 0;  // How many of GNU's "({ ... })" are open.
};

}  // namespace ndfit::source
