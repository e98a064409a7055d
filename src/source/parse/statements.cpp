// The parser's part for statements.
#include "source/parse/parser.hpp"
#include "source/preprocess/merged_branches.hpp"

namespace ndfit::source {

void Parser::block() {
  expect("{");
  open_scope();
  while (!accept("}")) peek().is(kBranchStart) ? merged_branch() : statement();
  close_scope();
}

// What it declares is not seen by the code after it, whose sizes may therefore be misread.
void Parser::merged_branch() {
  take();
  open_scope();
  while (!accept(kBranchEnd)) statement();
  close_scope();
  current_->own_bytes.reset();
}

void Parser::statement() {
  const Nesting nesting(depth_, kMaxDepth);
  while (take_label()) {
  }
  // Attributes may belong to a loop, or to a declaration, which then reads them again.
  const std::size_t start = at_;
  Attributes ignored;
  attributes(ignored);
  // Two names in a row start a declaration, even if the first is not known.
  const bool has_unknown_type =
      peek().is_name() && built_in(peek()).role == Role::none && peek(1).is_name();
  if (starts_type() || has_unknown_type || peek().is("_Static_assert")) {
    unit_.budget.spend(at_ - start);
    at_ = start;
    return declaration();
  }
  if (peek().is("{")) return block();
  if (as_guard(peek())) return guard_statement();
  if (built_in(peek()).role == Role::keyword && take_keyword_statement()) return;
  if (!peek().is(";")) discarded_expression();
  expect(";");
}

// Nothing can wait on a value that is thrown away. In "({ ... })" it may be the result.
void Parser::discarded_expression() {
  const Operand unused = expression();
  if (statement_expressions_ == 0) polls_ -= unused.own_polls;
}

bool Parser::take_label() {
  if (accept("case")) {
    assignment();
    if (accept("...")) assignment();
    expect(":");
    return true;
  }
  if (!peek().is_name() || !peek(1).is(":")) return false;
  labels_.try_emplace(peek().symbol, loop_start());
  at_ += 2;
  return true;
}

bool Parser::take_keyword_statement() {
  const Token& word = peek();
  const LoopStart start = loop_start();
  if (word.is("if")) {
    if_statement();
  } else if (accept("for")) {
    for_statement(word);
  } else if (accept("while") || accept("switch")) {
    open_scope();
    type_or_expression();
    statement();
    close_scope();
    if (word.is("while")) close_loop(start, word);
  } else if (accept("do")) {
    do_statement(word);
  } else if (accept("return")) {
    if (!peek().is(";")) expression();
    expect(";");
  } else if (accept("goto")) {
    // All that runs again lies between the two ends of some jump that leads backwards.
    const auto earlier = labels_.find(take_name().symbol);
    if (earlier != labels_.end()) close_loop(earlier->second, word);
    expect(";");
  } else if (accept("break") || accept("continue")) {
    expect(";");
  } else if (built_in(peek()).keyword == Keyword::asm_word) {
    note_built_in(take());
    while (peek().is_name()) take();  // volatile
    skip_parentheses();
    expect(";");
  } else {
    return false;
  }
  return true;
}

// A chain of "else if" is read in a loop, since generated code has very long ones.
void Parser::if_statement() {
  const auto branch = [&] {
    open_scope();
    statement();
    close_scope();
  };
  open_scope();
  while (accept("if")) {
    type_or_expression();
    branch();
    if (!accept("else")) break;
    if (peek().is("if")) continue;
    branch();
    break;
  }
  close_scope();
}

void Parser::for_statement(const Token& word) {
  open_scope();
  expect("(");
  statement();
  const LoopStart start = loop_start();
  if (!peek().is(";")) expression();
  expect(";");
  if (!peek().is(")")) discarded_expression();
  expect(")");
  statement();
  close_scope();
  close_loop(start, word);
}

void Parser::do_statement(const Token& word) {
  const LoopStart start = loop_start();
  open_scope();
  statement();
  close_scope();
  open_scope();
  expect("while");
  // Macros wrap their statements in "do ... while (0)", which is no loop.
  const bool runs_once = (peek(1).is("0") || peek(1).is("false")) && peek(2).is(")");
  type_or_expression();
  close_scope();
  expect(";");
  if (!runs_once) close_loop(start, word);
}

// Whether a call polls is known only when the whole program has been read, so the calls are kept.
void Parser::close_loop(const LoopStart& start, const Token& place) {
  if (polls_ > start.polls) current_->note(Feature::waits, Cause::may_wait, place);
  std::vector<Loop>& loops = current_->loops;
  while (!loops.empty() && loops.back().first_call >= start.calls) loops.pop_back();
  const std::size_t first = std::max(start.calls, loops.empty() ? 0 : loops.back().end_call);
  if (first < current_->calls.size()) {
    loops.push_back({{Feature::waits, Cause::may_wait, place}, first, current_->calls.size()});
  }
}

void Parser::guard_statement() {
  const Token& guard = take();
  use_guard(guard, Feature::guard_group);
  if (accept("(")) {
    declare(take_name(), {Entity::Sort::value, types_.any_value()});
    add_to_frame(types_.built_in({4}));
    expect(")");
  }
  expect(";");
}

// Stands in for the names in the guard's text, which the program could have given a meaning.
void Parser::use_guard(const Token& guard, Feature feature) {
  note(feature, guard);
  if (const Entity* range = names_.find(unit_.intern(kRangeName))) use(*range);
  for (const char* function : {"get_global_id", "upsample"}) {
    Token name = guard;
    name.symbol = unit_.intern(function);
    current_->calls.push_back({name});
  }
}

}  // namespace ndfit::source
