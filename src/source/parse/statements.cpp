// The parser's part for statements.
#include "source/parse/guard_macros.hpp"
#include "source/parse/parser.hpp"
#include "source/preprocess/merged_branches.hpp"

namespace ndfit::source {

void Parser::block() {
  const Mark start = mark();
  expect("{");
  open_scope();
  while (!accept("}")) peek().is(kBranchStart) ? merged_branch() : statement();
  close_scope();
  add_node(start, Syntax::block, *start.token);
}

void Parser::merged_branch() {
  const Mark start = mark();
  take();
  open_scope();
  while (!accept(kBranchEnd)) statement();
  close_scope();
  add_node(start, Syntax::merged_branch, *start.token);
}

void Parser::statement() {
  const Nesting nesting(depth_, kMaxDepth);
  const Mark start = mark();
  bool is_labeled = false;
  while (take_label()) is_labeled = true;
  unlabeled_statement();
  if (is_labeled) add_node(start, Syntax::labeled, *start.token);
}

void Parser::statement_in_scope() {
  open_scope();
  statement();
  close_scope();
}

bool Parser::take_label() {
  const Mark start = mark();
  if (accept("case")) {
    assignment();
    if (accept("...")) assignment();
  } else if (peek().is_name() && peek(1).is(":")) {
    take();
  } else {
    return false;
  }
  expect(":");
  add_node(start, Syntax::label, *start.token);
  return true;
}

// "T x" is a declaration even if T is not known. So is "T* x", if neither name is.
bool Parser::starts_with_unknown_type() const {
  const auto is_plain_name = [&](const Token& token) {
    return token.is_name() && built_in(token).role == Role::none;
  };
  const auto is_unknown = [&](const Token& token) {
    return is_plain_name(token) && !built_in(token).feature &&
           !names_.is_declared_in_some_configuration(token.symbol);
  };
  if (is_plain_name(peek()) && peek(1).is_name()) return true;
  return peek(1).is("*") && is_unknown(peek()) && is_unknown(peek(2)) && !peek(3).is("(");
}

void Parser::unlabeled_statement() {
  // Attributes may belong to a loop, or to a declaration, which then reads them again.
  const Mark start = mark();
  const std::size_t first = at_;
  Attributes ignored;
  attributes(ignored);
  if (starts_type() || starts_with_unknown_type() || peek().is("_Static_assert")) {
    unit_.budget.spend(at_ - first);
    at_ = first;
    tree_.nodes.resize(start.node);
    return declaration();
  }
  const bool has_attributes = tree_.nodes.size() > start.node;
  wrap_in_type(start);
  if (peek().is("{")) {
    block();
  } else if (as_guard(peek())) {
    guard_statement();
  } else if (built_in(peek()).role != Role::keyword || !take_keyword_statement()) {
    expression_statement(";");
  }
  // A statement is one node, so a block holds the attributes and what they belong to.
  if (has_attributes) add_node(start, Syntax::block, *start.token);
}

// The expression may be missing.
void Parser::expression_statement(std::string_view end) {
  const Mark start = mark();
  Syntax syntax = Syntax::empty;
  if (!peek().is(end)) {
    expression();
    syntax = statement_expressions_ > 0 ? Syntax::value_statement : Syntax::expression_statement;
  }
  expect(end);
  add_node(start, syntax, *start.token);
}

bool Parser::take_keyword_statement() {
  const Mark start = mark();
  const Token* token = &peek();
  Syntax syntax = Syntax::jump;
  if (token->is("if")) {
    syntax = Syntax::if_statement;
    if_chain();
  } else if (accept("for")) {
    syntax = Syntax::for_loop;
    open_scope();
    for_header();
    statement();
    close_scope();
  } else if (accept("while") || accept("switch")) {
    syntax = token->is("while") ? Syntax::while_loop : Syntax::switch_statement;
    open_scope();
    in_parentheses();
    statement();
    close_scope();
  } else if (accept("do")) {
    syntax = Syntax::do_loop;
    statement_in_scope();
    expect("while");
    open_scope();
    in_parentheses();
    close_scope();
    expect(";");
  } else if (accept("return")) {
    syntax = Syntax::return_statement;
    if (!peek().is(";")) expression();
    expect(";");
  } else if (accept("goto") || accept("break") || accept("continue")) {
    if (token->is("goto")) token = &take_name();
    expect(";");
  } else if (built_in(*token).keyword == Keyword::asm_word) {
    syntax = Syntax::word;
    while (peek().is_name()) take();  // asm volatile
    skip_parentheses();
    expect(";");
  } else {
    return false;
  }
  add_node(start, syntax, *token);
  return true;
}

// A chain of "else if" is one node, since generated code has very long ones.
void Parser::if_chain() {
  open_scope();
  while (accept("if")) {
    in_parentheses();
    statement_in_scope();
    if (!accept("else")) break;
    if (peek().is("if")) continue;
    statement_in_scope();
    break;
  }
  close_scope();
}

void Parser::for_header() {
  expect("(");
  statement();
  peek().is(";") ? static_cast<void>(add_leaf(Syntax::empty, peek())) : expression();
  expect(";");
  expression_statement(")");
}

void Parser::guard_statement() {
  const Mark start = mark();
  take();
  if (accept("(")) {
    const Mark own = mark();
    const Token& name = take_name();
    add_declarator(own, name, declare(name, Entity::Kind::variable, {types_.built_in({1})}));
    expect(")");
  }
  expect(";");
  add_guard(start, Syntax::guard);
}

void Parser::add_guard(const Mark& start, Syntax syntax) {
  const Entity* range = names_.find(unit_.intern(kRangeName));
  add_node(start, syntax, *start.token).entity = range;
}

}  // namespace ndfit::source
