// The interpreter's part for declarations, branches and loops.
#include <cmath>
#include <utility>

#include "source/interpret/interpreter.hpp"
#include "source/parse/guard_macros.hpp"
#include "source/parse/queries.hpp"

namespace ndfit::source::interpreter {
namespace {

// A guess for a loop whose bound is not a constant. It is high, since to take a heavy kernel for a
// light one costs more than the reverse.
constexpr double kUnknownTrips = 256;

// Nearly every loop settles in two or three passes. Each further one follows a value through one
// more variable of a chain such as `a = b; b = c;`.
constexpr unsigned kMaxPasses = 12;

// It keeps the walk linear.
constexpr std::size_t kMaxOpenGotos = 64;

// The label that a constant selects, which is null if there is none. Unset if that is not certain.
std::optional<const Node*> label_for(std::int64_t selector, const Node& body, Budget& budget) {
  const Node* chosen = nullptr;
  for (const Node& statement : body.children()) {
    if (!statement.is(Syntax::labeled)) continue;
    for (const Node& label : statement.children()) {
      if (!label.is(Syntax::label)) continue;
      if (label.token().is("default")) chosen = &label;
      if (!label.has_children()) continue;
      budget.spend(label.size());
      const Constant value = constant_value(label.last());
      if (!value || label.child_count() > 1) return std::nullopt;
      if (value->value == selector) return &label;
    }
  }
  return body.is(Syntax::block) ? std::optional(chosen) : std::nullopt;
}

}  // namespace

void Interpreter::execute(const Node& statement) {
  budget_.spend();
  const bool may_be_jumped_to = statement.is(Syntax::labeled) || statement.is(Syntax::label);
  if (!frame_.is_reached && !may_be_jumped_to) return;
  const Nesting nesting(depth_, 2 * kMaxNesting);
  switch (statement.syntax) {
    case Syntax::block: return execute_block(statement);
    case Syntax::declaration:
    case Syntax::labeled:
      for (const Node& child : statement.children()) execute(child);
      break;
    case Syntax::declarator: return declare(statement);
    case Syntax::merged_branch: return branch(statement, {});
    case Syntax::expression_statement: evaluate(statement.last()); break;
    case Syntax::value_statement: last_value_ = evaluate(statement.last()); break;
    case Syntax::label: return label(statement);
    case Syntax::if_statement: return if_chain(statement);
    case Syntax::switch_statement: return switch_statement(statement);
    case Syntax::for_loop:
    case Syntax::while_loop:
    case Syntax::do_loop: return loop(statement);
    case Syntax::return_statement: return return_statement(statement);
    case Syntax::jump: return jump(statement);
    case Syntax::guard: return guard(statement);
    case Syntax::word:  // asm
    case Syntax::not_understood: return lose_track();
    default: break;
  }
}

void Interpreter::execute_block(const Node& block) {
  const Variables::Mark start = variables_.mark();
  for (const Node& statement : block.children()) execute(statement);
  variables_.end_scope(start);
}

void Interpreter::declare(const Node& declarator) {
  if (!declarator.entity->is_private_variable()) return;
  const Node* initializer = initializer_of(declarator);
  bind(*declarator.entity,
       initializer != nullptr ? initial_value(*initializer, *declarator.type) : Value{Scalar{}});
}

void Interpreter::bind(const Entity& entity, const Value& value) {
  if (entity.index >= frame_.variables.size()) {
    budget_.spend((entity.index - frame_.variables.size()) / kMaxCells);
    frame_.variables.resize(entity.index + 1, kLostTarget);
  }
  const std::size_t scalars = entity.type->is_known() ? entity.type->scalars : value.size();
  frame_.variables[entity.index] = variables_.add(scalars, value).target;
}

// What leaves one arm by a jump is not missing from another.
void Interpreter::if_chain(const Node& statement) {
  const Variables::Mark start = variables_.mark();
  const Jumps before = frame_.jumps;
  Jumps after = before;
  std::optional<Deciders> deciders;  // Unset while every condition so far was a constant.
  for (const Node* part = &statement.first(); part != nullptr; part = part->next()) {
    bool is_last_arm = true;
    if (part->is_expression()) {
      const Scalar condition = scalar_of(evaluate(*part));
      if (deciders) variables_.merge_since(start, *deciders);
      part = part->next();
      if (condition.number() == 0) continue;
      is_last_arm = condition.number().has_value();
      if (!is_last_arm) deciders = deciders.value_or(Deciders{}) | Deciders::of(condition);
    }
    frame_.jumps = before;
    deciders ? branch(*part, *deciders) : execute(*part);
    after.add(frame_.jumps);
    if (is_last_arm) break;
  }
  frame_.jumps = after;
}

// Walks a statement that may or may not run.
void Interpreter::branch(const Node& arm, const Deciders& deciders) {
  const Variables::Mark start = variables_.mark();
  const Deciders outer = std::exchange(frame_.conditions, frame_.conditions | deciders);
  const Jumps before = frame_.jumps;
  const unsigned jumps_before = frame_.jump_count;
  ++frame_.open_branches;
  arm.is(Syntax::merged_branch) ? execute_block(arm) : execute(arm);
  --frame_.open_branches;
  if (!frame_.is_reached && frame_.jump_count == jumps_before && frame_.last_return != nullptr) {
    // All who enter the arm return, so it does not matter who does so first.
    frame_.jumps = before;
    note_return(*frame_.last_return, deciding_ids(frame_));
  }
  frame_.is_reached = true;
  frame_.conditions = outer;
  variables_.merge_since(start, deciders);
}

void Interpreter::switch_statement(const Node& statement) {
  const Scalar selector = scalar_of(evaluate(statement.first()));
  const Node& body = statement.last();
  const auto chosen =
      selector.number() ? label_for(*selector.number(), body, budget_) : std::nullopt;
  const Variables::Mark start = variables_.mark();
  const auto outer_switch = std::exchange(frame_.in_switch, Switch{start, chosen});
  const Deciders outer = frame_.conditions;
  frame_.conditions = outer | Deciders::of(selector) | Deciders{frame_.jumps.breaks};
  const Ids outer_breaks = std::exchange(frame_.jumps.breaks, {});

  ++frame_.open_branches;
  frame_.is_reached = false;
  body.is(Syntax::block) ? execute_block(body) : execute(body);
  frame_.is_reached = true;
  --frame_.open_branches;

  variables_.merge_since(start, Deciders::of(selector) | Deciders{frame_.jumps.breaks});
  frame_.jumps.breaks = outer_breaks;
  frame_.conditions = outer;
  frame_.in_switch = outer_switch;
}

void Interpreter::label(const Node& node) {
  const Token& word = node.token();
  if (!word.is("case") && !word.is("default")) {
    frame_.labels.insert(word.symbol);
    frame_.is_reached = frame_.gotos.erase(word.symbol) != 0 || frame_.is_reached;
  } else if (frame_.in_switch && frame_.in_switch->chosen) {
    frame_.is_reached = frame_.is_reached || *frame_.in_switch->chosen == &node;
  } else if (frame_.in_switch) {
    // It is reached from the case above it, or straight from the start of the switch.
    variables_.merge_since(frame_.in_switch->start, {});
    frame_.is_reached = true;
  }
}

void Interpreter::jump(const Node& statement) {
  const Token& token = statement.token();
  const Ids ids = deciding_ids(frame_);
  if (token.is("break")) {
    frame_.jumps.breaks |= ids;
  } else if (token.is("continue")) {
    frame_.jumps.continues |= ids;
  } else {
    lose_track();  // of the variables at its label
    const bool leads_forwards = frame_.labels.count(token.symbol) == 0;
    if (leads_forwards && frame_.gotos.size() < kMaxOpenGotos) frame_.gotos[token.symbol] |= ids;
  }
  ++frame_.jump_count;
  frame_.is_reached = false;
}

void Interpreter::return_statement(const Node& statement) {
  const Deciders deciders{deciding_ids(frame_), frame_.conditions.arguments};
  const Deciders so_far = frame_.early_returns.value_or(Deciders{}) | deciders;
  if (statement.has_children()) {
    const Value value = evaluate_as(statement.last(), *frame_.result_type);
    frame_.result = frame_.result ? either(*frame_.result, value, so_far) : value;
  }
  if (frame_.open_branches > 0) frame_.early_returns = so_far;
  frame_.last_return = &statement.token();
  note_return(statement.token(), deciders.ids);
  frame_.is_reached = false;
}

void Interpreter::guard(const Node& statement) {
  const Guard guard = *as_guard(statement.token());
  const Ids ids = kAllDims >> (3 - guard.dims);
  if (statement.has_children()) bind(*statement.last().entity, {unknown_in(ids)});
  if (!guard.masks) note_return(statement.token(), ids);
}

// A value that one trip leaves is seen by the next, so the loop is walked until a pass changes
// nothing. Only that last pass is tallied.
void Interpreter::loop(const Node& statement) {
  const Variables::Mark scope = variables_.mark();
  const bool is_for_loop = statement.is(Syntax::for_loop);
  if (is_for_loop) execute(statement.first());
  const Variables::Mark start = variables_.mark();
  const bool repeats = may_repeat(statement);
  const double trips = is_for_loop ? trips_of(statement) : repeats ? kUnknownTrips : 1;
  const Deciders outer = frame_.conditions;
  frame_.conditions.ids |= frame_.jumps.breaks | frame_.jumps.continues;
  const Ids outer_breaks = std::exchange(frame_.jumps.breaks, {});
  const Ids outer_continues = std::exchange(frame_.jumps.continues, {});
  const unsigned jumps_before = frame_.jump_count;

  if (repeats) tally_.mark_serial();
  const Tally tally_before = tally_;
  for (unsigned pass = 1;; ++pass) {
    const Variables::Mark before_pass = variables_.mark();
    const bool have_more_left = one_trip(statement, trips);
    if (!repeats || (!variables_.merge_since(before_pass, {}) && !have_more_left)) break;
    if (pass == kMaxPasses) {
      lose_track();
      break;
    }
    tally_ = tally_before;
  }

  // Work-items go through the trips side by side, but may leave the loop after different ones.
  if (repeats || frame_.jump_count != jumps_before) {
    variables_.merge_since(start, {frame_.jumps.breaks});
  }
  frame_.jumps.breaks = outer_breaks;
  frame_.jumps.continues = outer_continues;
  frame_.conditions = outer;
  variables_.end_scope(scope);
}

// Returns whether work-items may be missing from the next trip that were there for this one.
bool Interpreter::one_trip(const Node& loop, double trips) {
  const Node& condition = condition_of(loop);
  const auto test = [&] {
    if (condition.is_expression()) frame_.jumps.breaks |= blurred(evaluate(condition)).ids();
  };
  const bool is_do_loop = loop.is(Syntax::do_loop);
  if (!is_do_loop) test();
  const Jumps at_start = frame_.jumps;

  const Variables::Mark body = variables_.mark();
  const double outer_repeats = tally_.repeats();
  tally_.set_repeats(outer_repeats * trips);
  ++frame_.open_branches;
  execute(is_do_loop ? loop.first() : loop.last());
  --frame_.open_branches;
  tally_.set_repeats(outer_repeats);
  frame_.is_reached = true;
  const Ids continues = std::exchange(frame_.jumps.continues, {});
  if (continues.any()) variables_.merge_since(body, {continues});

  if (loop.is(Syntax::for_loop)) execute(*condition.next());
  if (is_do_loop) test();
  return frame_.jumps.breaks != at_start.breaks || frame_.jumps.returns != at_start.returns;
}

// Takes one step of a for loop to see how its counter moves. The counter is no constant afterwards,
// which saves most loops a pass.
double Interpreter::trips_of(const Node& loop) {
  const Node& condition = condition_of(loop);
  const Token& comparison = condition.token();
  const bool is_inclusive = comparison.is("<=") || comparison.is(">=");
  const bool compares =
      is_inclusive || comparison.is("<") || comparison.is(">") || comparison.is("!=");
  if (!condition.is(Syntax::binary) || !compares || !condition.first().is(Syntax::name)) {
    return kUnknownTrips;
  }

  const Tally tally_before = tally_;
  const Variables::Mark start = variables_.mark();
  const std::optional<double> first = scalar_of(evaluate(condition.first())).number();
  const std::optional<double> bound = scalar_of(evaluate(condition.last())).number();
  execute(*condition.next());
  const std::optional<double> second = scalar_of(evaluate(condition.first())).number();
  variables_.merge_since(start, {});
  tally_ = tally_before;

  if (!first || !bound || !second || first == second) return kUnknownTrips;
  const double steps = (*bound - *first) / (*second - *first);
  return std::max(is_inclusive ? std::floor(steps) + 1 : std::ceil(steps), 1.0);
}

}  // namespace ndfit::source::interpreter
