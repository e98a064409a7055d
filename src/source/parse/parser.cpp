#include "source/parse/parser.hpp"

#include <algorithm>
#include <utility>

#include "source/parse/typing.hpp"
#include "source/preprocess/compiler_macros.hpp"

namespace ndfit::source {
namespace {

// Throwing an exception takes about as long as copying this many tokens.
constexpr std::size_t kStepsPerFailure = 600;
constexpr std::size_t kStepsPerDeclaration = 8;

}  // namespace

Tree Parser::parse(Span tokens) {
  unit_.budget.spend(kStepsPerDeclaration + tokens.size());
  tokens_ = tokens;
  at_ = 0;
  first_undeclared_ = nullptr;
  statement_expressions_ = 0;
  tree_ = {};
  tree_.number = program_.tree_count;
  tree_.nodes.reserve(tokens.size());
  const Mark start = mark();
  const Configuration& configuration = unit_.configurations.current();
  try {
    try {
      declaration();
      if (at_ != tokens_.size()) fail();
    } catch (const NotUnderstood& failure) {
      check_failure_is_real();
      // A name that is not declared is the likelier cause of what follows it.
      const bool blames_name = first_undeclared_ != nullptr;
      const Token& place = blames_name ? *first_undeclared_ : *failure.place;
      const Cause cause = blames_name ? Cause::undeclared_name : Cause::not_understood;
      unit_.give_up_where({configuration}, unit_.finding(cause_at(place, cause), place));
      add_not_understood(start, *failure.place);
    }
  } catch (const Unbuildable&) {
    unit_.budget.spend(kStepsPerFailure);
    tree_.is_unbuildable = true;
    if (!unit_.configurations.implies(configuration, unit_.unbuildable)) {
      unit_.unbuildable.push_back(configuration);
    }
    add_not_understood(start, tokens_[0]);
  }
  while (names_.depth() > 0) close_scope();
  return std::move(tree_);
}

const Token& Parser::take() {
  if (at_ >= tokens_.size()) fail();
  return tokens_[at_++];
}

bool Parser::accept(std::string_view text) {
  const bool is_next = peek().is(text);
  if (is_next) ++at_;
  return is_next;
}

void Parser::expect(std::string_view text) {
  if (!accept(text)) fail();
}

const Token& Parser::take_name() {
  if (!peek().is_name() || built_in(peek()).role == Role::keyword) fail();
  return take();
}

const Token& Parser::take_declared_name() {
  return peek().kind == TokenKind::fresh_name ? take() : take_name();
}

void Parser::fail() const { fail_at(tokens_[std::min(at_, tokens_.size() - 1)]); }

void Parser::fail_at(const Token& place) const {
  unit_.budget.spend(kStepsPerFailure);
  throw NotUnderstood{&place};
}

void Parser::skip_parentheses() {
  if (!peek().is("(")) fail();
  at_ = tokens_.past_group(at_);
}

Node& Parser::add_node(const Mark& start, Syntax syntax, const Token& token) {
  Node& node = builder_.add(start, tokens_.begin() + at_, syntax, token);
  const auto [type, qualifiers] = type_of(node, unit_, program_);
  node.type = type;
  node.qualifiers = qualifiers;
  return node;
}

Node& Parser::add_leaf(Syntax syntax, const Token& token) {
  Node& node = builder_.add({tree_.nodes.size(), &token}, &token + 1, syntax, token);
  node.type = type_of(node, unit_, program_).type;
  return node;
}

void Parser::add_word(const Token& token) {
  if (built_in(token).feature) add_leaf(Syntax::word, token);
}

// "#ifdef cl_khr_fp64", "typedef double real;" and no #else. No compiler has a `real` of its own.
void Parser::add_undeclared(const Token& name) {
  add_leaf(Syntax::undeclared, name);
  if (built_in(name).feature) return;  // It may be a driver's, and limits what that would.
  tree_.is_understood = false;
  if (first_undeclared_ == nullptr) first_undeclared_ = &name;
  const bool is_given_elsewhere =
      macros_.mentions(name.symbol) || names_.is_declared_in_some_configuration(name.symbol);
  if (is_given_elsewhere && !unit_.configurations.current().empty() &&
      !looks_like_a_compilers_name(name.text)) {
    throw Unbuildable{};
  }
}

void Parser::add_not_understood(const Mark& start, const Token& place) {
  tree_.is_understood = false;
  add_node(start, Syntax::not_understood, place);
}

// -D T="unsigned int" compiles only with the drivers that strip its quotes.
void Parser::check_failure_is_real() const {
  const auto is_quoted_option = [&](const Token& token) {
    return token.kind == TokenKind::literal && unit_.path_of(token) == kOptionsPath;
  };
  const bool is_at_quote =
      is_quoted_option(peek()) || (is_quoted_option(tokens_[at_ - 1]) && peek().is_name());
  if (is_at_quote && !unit_.configurations.current().empty()) throw Unbuildable{};
}

Entity& Parser::new_entity(Entity::Kind kind, const QualifiedType& type) {
  const bool is_at_file_scope = names_.depth() == 0;
  Entity& entity = (is_at_file_scope ? program_.file_entities : program_.local_entities)
                       .emplace_back(Entity{type, kind, /*outlives_launch=*/is_at_file_scope});
  entity.is_at_file_scope = is_at_file_scope;
  entity.index = is_at_file_scope ? tree_.number : local_count_++;
  return entity;
}

Entity& Parser::declare(const Token& name, Entity::Kind kind, const QualifiedType& type) {
  Entity& entity = new_entity(kind, type);
  // Any use of a fresh name is not understood.
  if (name.kind != TokenKind::fresh_name) names_.declare(name.symbol, entity);
  return entity;
}

void Parser::add_declarator(const Mark& start, const Token& name, const Entity& entity) {
  Node& node = add_node(start, Syntax::declarator, name);
  node.entity = &entity;
  node.type = entity.type;
  node.qualifiers = entity.qualifiers;
}

void Parser::open_scope() {
  names_.open();
  tags_.open();
}

void Parser::close_scope() {
  names_.close();
  tags_.close();
}

void Parser::declare_function(const Specifiers& specifiers, const Declarator& declarator) {
  const Token& name = *declarator.name;
  if (!name.is_name()) fail_at(name);
  Function& function = program_.function_for(name);
  if (names_.depth() == 0) {
    function.declarations.push_back(tree_.number);
  } else {
    declare(name, Entity::Kind::function, declarator);
    // "t * f(x);" is a call wherever t is no type, so the declaration counts as one.
    add_word(name);
    add_leaf(Syntax::function_name, name);
  }
  // Overloads and configurations may differ in the result, so the largest stands for all.
  const Type* result = declarator.type->element;
  function.result = function.result == nullptr ? result : types_.either(function.result, result);
  for (std::size_t i = 0; i < std::min(declarator.parameters.size(), kMaxFollowedParameters); ++i) {
    if (declarator.parameters[i].type->is(Type::Kind::pointer)) function.pointer_parameters.set(i);
  }
  function.is_overloadable = function.is_overloadable || declarator.attributes.is_overloadable;
  function.is_kernel = function.is_kernel || specifiers.is_kernel;
  if (declarator.label != nullptr) function.label = *declarator.label;
}

void Parser::define_function(const Mark& start, const Specifiers& specifiers,
                             const Declarator& declarator) {
  tree_.function = &program_.function_for(*declarator.name);
  tree_.is_kernel = specifiers.is_kernel;
  tree_.is_static = specifiers.is_static;
  tree_.parameter_tokens = declarator.parameter_tokens;
  tree_.parameter_count = declarator.parameters.size();
  // The body's own questions cannot change where the function is defined.
  tree_.function->defined.push_back(unit_.configurations.current());

  open_scope();
  local_count_ = 0;
  for (const Parameter& parameter : declarator.parameters) {
    const bool is_named = parameter.name != nullptr;
    const Entity& entity = is_named ? declare(*parameter.name, Entity::Kind::parameter, parameter)
                                    : new_entity(Entity::Kind::parameter, parameter);
    // With no name, its token is the comma or the parenthesis after it.
    add_declarator(mark(), is_named ? *parameter.name : *parameter.tokens.end(), entity);
    builder_.widen_last(parameter.tokens);
  }

  const Mark body = mark();
  try {
    block();
  } catch (const NotUnderstood& failure) {
    check_failure_is_real();
    while (at_ < tokens_.size()) {
      // What is opaque must not hide the cause of the failure.
      if (const Token& token = take(); built_in(token).feature != Feature::opaque) add_word(token);
    }
    add_not_understood(body, *failure.place);
  }
  add_node(start, Syntax::function, *declarator.name).type = declarator.type;
}

}  // namespace ndfit::source
