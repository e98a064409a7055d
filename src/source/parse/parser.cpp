#include "source/parse/parser.hpp"

#include <algorithm>

#include "source/analyze/grid_stride.hpp"
#include "source/preprocess/compiler_macros.hpp"
#include "twin/obstacles.hpp"
#include "twin/passes.hpp"

namespace ndfit::source {
namespace {

// Throwing an exception takes about as long as copying this many tokens.
constexpr std::size_t kStepsPerFailure = 600;
constexpr std::size_t kStepsPerDeclaration = 8;

}  // namespace

std::optional<Definition> Parser::parse(Span tokens) {
  unit_.budget.spend(kStepsPerDeclaration + tokens.size());
  tokens_ = tokens;
  at_ = 0;
  definition_.reset();
  statement_expressions_ = 0;
  labels_.clear();
  current_ = &program_.declarations.emplace_back();
  try {
    try {
      declaration();
      if (at_ != tokens_.size()) fail();
    } catch (const NotUnderstood& failure) {
      check_failure_is_real();
      // A name that is not declared is the likelier cause of what follows it.
      note(Feature::opaque, failure.place, Cause::not_understood);
      for (const auto& [feature, cause, place] : current_->evidence) {
        if (feature != Feature::opaque) continue;
        unit_.give_up_where({unit_.worlds.current()}, unit_.finding(cause, place));
      }
    }
  } catch (const Unbuildable&) {
    unit_.budget.spend(kStepsPerFailure);
    definition_.reset();
    const World& world = unit_.worlds.current();
    if (!unit_.worlds.implies(world, unit_.unbuildable)) unit_.unbuildable.push_back(world);
  }
  close_scopes_down_to(0);
  current_->world = unit_.worlds.current();
  return definition_;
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
  return peek().kind == Kind::fresh_name ? take() : take_name();
}

void Parser::fail() const { fail_at(tokens_[std::min(at_, tokens_.size() - 1)]); }

void Parser::fail_at(const Token& place) const {
  unit_.budget.spend(kStepsPerFailure);
  throw NotUnderstood{place};
}

void Parser::skip_parentheses() {
  if (!peek().is("(")) fail();
  at_ = tokens_.past_group(at_);
}

void Parser::note(Feature feature, const Token& place, Cause cause) {
  current_->note(feature, place.is_pasted() ? Cause::pasting : cause, place);
}

void Parser::note_built_in(const Token& name) {
  if (const auto feature = built_in(name).feature) note(*feature, name);
}

// "#ifdef cl_khr_fp64", "typedef double real;" and no #else. No compiler has a `real` of its own.
void Parser::note_undeclared(const Token& name) {
  if (built_in(name).feature) return note_built_in(name);
  const bool is_given_elsewhere =
      macros_.mentions(name.symbol) || names_.is_declared_in_some_world(name.symbol);
  note(Feature::opaque, name, Cause::undeclared_name);
  if (is_given_elsewhere && !unit_.worlds.current().empty() &&
      !looks_like_a_compilers_name(name.text)) {
    throw Unbuildable{};
  }
}

// -D T="unsigned int" compiles only with the drivers that strip its quotes.
void Parser::check_failure_is_real() const {
  const auto is_quoted_option = [&](const Token& token) {
    return token.kind == Kind::literal && unit_.path_of(token) == kOptionsPath;
  };
  const bool is_at_quote =
      is_quoted_option(peek()) || (is_quoted_option(tokens_[at_ - 1]) && peek().is_name());
  if (is_at_quote && !unit_.worlds.current().empty()) throw Unbuildable{};
}

void Parser::use(const Entity& entity) {
  if (!entity.declaration) return;
  const Declaration& used = program_.declarations[*entity.declaration];
  const bool is_plain = used.evidence.empty() && used.calls.empty() && used.needs.empty();
  if (!is_plain && &used != current_) current_->needs.push_back(*entity.declaration);
}

void Parser::declare(const Token& name, Entity entity) {
  if (name.kind == Kind::fresh_name) return;  // Any use of it is not understood.
  if (names_.depth() == 0) {
    entity.declaration = program_.declarations.size() - 1;
    if (is_driver_variable(name.text)) note(Feature::assembly, name);
  }
  names_.declare(name.symbol, entity);
}

void Parser::add_to_frame(const Type* type) {
  current_->own_bytes = sum(current_->own_bytes, rounded_up(type->size, type->alignment));
}

void Parser::open_scope() {
  names_.open();
  tags_.open();
}

void Parser::close_scope() {
  names_.close();
  tags_.close();
}

void Parser::close_scopes_down_to(std::size_t depth) {
  while (names_.depth() > depth) close_scope();
}

void Parser::declare_function(const Specifiers& specifiers, const Declarator& declarator) {
  if (!declarator.name->is_name()) fail_at(*declarator.name);
  Function& function = program_.function_for(*declarator.name);
  if (names_.depth() == 0) {
    function.declarations.push_back(program_.declarations.size() - 1);
  } else {
    names_.declare(declarator.name->symbol, {Entity::Sort::function});
    // "t * f(x);" is a call wherever t is no type, so the declaration counts as one.
    note_built_in(*declarator.name);
    current_->calls.push_back({*declarator.name});
  }
  // Overloads and worlds may differ in the result, so the largest stands for all.
  const Type* result = declarator.type->element;
  function.result = function.result == nullptr ? result : types_.either(function.result, result);
  function.returns_volatile = function.returns_volatile || declarator.is_volatile;
  function.is_overloadable = function.is_overloadable || declarator.attributes.is_overloadable;
  function.is_kernel = function.is_kernel || specifiers.is_kernel;
  if (declarator.label != nullptr) function.label = *declarator.label;
}

void Parser::define_function(const Specifiers& specifiers, const Declarator& declarator) {
  const Span body = tokens_.from(at_);
  definition_ = {declarator.name, specifiers.is_kernel, tokens_.up_to(at_),
                 declarator.parameter_tokens, body};
  current_->has_body = true;
  current_->parameter_count = declarator.parameters.size();
  current_->ends_with_range = ends_with_range(declarator.parameter_tokens);
  if (current_->ends_with_range) current_->guard = leading_guard(body);
  Function& function = program_.function_for(*declarator.name);
  auto signature = specifiers.is_kernel ? signature_of(declarator) : std::nullopt;
  const bool is_first = function.defined.empty();
  function.signature = is_first || function.signature == signature ? signature : std::nullopt;
  std::vector<bool> is_floating_point;
  is_floating_point.reserve(declarator.parameters.size());
  for (const Parameter& parameter : declarator.parameters) {
    is_floating_point.push_back(parameter.type->is_floating_point());
  }
  if (!is_first && function.is_floating_point != is_floating_point) is_floating_point.clear();
  function.is_floating_point = std::move(is_floating_point);
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (is_work_item_function(body[i].text) && !body[i + 1].is("(")) {
      program_.has_uncalled_work_item_function = true;
    }
  }
  std::optional<EditSites> sites;
  // The body's own questions cannot change where the function is defined.
  function.defined.push_back(unit_.worlds.current());
  try {
    function_body(declarator);
    if (signature && !declarator.parameters.empty()) sites = edit_sites_with_loops(*definition_);
  } catch (const NotUnderstood& failure) {
    check_failure_is_real();
    note(Feature::opaque, failure.place, Cause::not_understood);
    for (const Token& token : tokens_.from(at_)) note_built_in(token);
    at_ = tokens_.size();
  }
  function.edit_sites = is_first || function.edit_sites == sites ? sites : std::nullopt;
}

// Any loop of the proven form could be taken apart, but only one that strides the grid gains by it.
std::optional<EditSites> Parser::edit_sites_with_loops(const Definition& kernel) const {
  std::optional<EditSites> sites = edit_sites_of(kernel);
  if (!sites || find_grid_stride_loop(kernel) == 0) return sites;
  sites->loops = loops_with_separable_passes(kernel, unit_, [this](Symbol name) {
    const Entity* entity = names_.find(name);
    return entity != nullptr && entity->sort == Entity::Sort::type ? entity->type : nullptr;
  });
  return sites;
}

std::optional<Signature> Parser::signature_of(const Declarator& declarator) {
  const Span tokens = declarator.parameter_tokens;
  Signature signature;
  for (const Token& token : tokens) {
    if (token.is_word() && !token.is_name()) return std::nullopt;  // Its spelling is not known.
    signature.tokens.emplace_back(token.text);
  }
  for (const Parameter& parameter : declarator.parameters) {
    if (parameter.name == nullptr) return std::nullopt;
    signature.name_places.push_back(parameter.name - tokens.begin());
  }
  // A kernel that is declared through a typedef has no list.
  return tokens.empty() ? std::nullopt : std::optional(std::move(signature));
}

void Parser::function_body(const Declarator& declarator) {
  Function& function = program_.function_for(*declarator.name);
  std::vector<unsigned>& ranges = function.range_parameters;
  open_scope();
  unsigned position = 0;
  for (const auto& [name, type, is_const, is_volatile] : declarator.parameters) {
    add_to_frame(type);
    temporary(type);  // the caller's copy
    Entity parameter{Entity::Sort::value, type};
    parameter.is_volatile = may_be_shared_volatile(is_volatile, type);
    const bool may_be_struct = type->form == Type::Form::record || type == types_.unbounded();
    parameter.is_struct_argument = function.is_kernel && may_be_struct && may_be_pocl(unit_.driver);
    if (name != nullptr) declare(*name, parameter);
    if (name != nullptr && name->is(kRangeName)) {
      if (!is_const) note(Feature::foreign_range, *name);
      unit_.budget.spend(ranges.size());
      if (std::count(ranges.begin(), ranges.end(), position) == 0) ranges.push_back(position);
    }
    ++position;
  }
  // The caller and the function may each hold a record or a wide vector that is returned.
  temporary(declarator.type->element);
  temporary(declarator.type->element);
  polls_ = 0;
  block();
  if (polls_ > 0) note(Feature::polls, *declarator.name);
  close_scope();
}

}  // namespace ndfit::source
