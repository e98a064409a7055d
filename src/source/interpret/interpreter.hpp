// The walk behind interpret(). It enters every branch that may run, follows calls, and repeats a
// loop until no variable changes. Its parts lie in the files that are named below.
//
// Its rule is to fail towards unknown. An operation that it does not follow makes the steps of its
// operands' ids unknown, and code that it cannot follow makes all of the kernel's strides unknown.
#pragma once

#include <map>
#include <set>

#include "source/interpret/tally.hpp"
#include "source/interpret/variables.hpp"
#include "source/parse/queries.hpp"

namespace ndfit::source::interpreter {

class Interpreter {
 public:
  Interpreter(const Launch& launch, const TranslationUnit& unit, const Program& program,
              Budget& budget)
      : launch_(launch), unit_(unit), program_(program), budget_(budget) {}

  Behaviour run() &&;

 private:
  // An object, before it is read or written.
  struct Place {
    Scalar address;
    std::size_t cells = 1;
    std::vector<std::size_t> lanes{};  // The cells that a swizzle picks. Empty for all, in order.
    Bytes element_bytes{};             // Of the element in memory that this is a part of.
  };

  // The ids that have decided which work-items have left the code ahead.
  struct Jumps {
    void add(const Jumps& other);

    std::array<const Token*, kIdCount> returns{};  // For each id, the first return.
    Ids breaks;
    Ids continues;
  };

  struct Switch {
    Variables::Mark start;
    // Set if the selector is a constant: its label, or null if it has none.
    std::optional<const Node*> chosen;
  };

  // The state of one call of a function.
  struct Frame {
    std::vector<Target> variables;  // by the entity's index
    const Frame* caller = nullptr;
    Deciders conditions;  // Of the branches and loops around the current statement.
    unsigned open_branches = 0;
    bool is_reached = true;
    Jumps jumps;
    unsigned jump_count = 0;      // Of all but returns.
    std::map<Symbol, Ids> gotos;  // Those whose label is still to come.
    std::set<Symbol> labels;
    std::optional<Switch> in_switch;
    const Token* last_return = nullptr;
    const Type* result_type = nullptr;
    std::optional<Value> result;
    std::optional<Deciders> early_returns;
  };

  // statements.cpp
  void execute(const Node& statement);
  void execute_block(const Node& block);
  void declare(const Node& declarator);
  void bind(const Entity& entity, const Value& value);
  void if_chain(const Node& statement);
  void branch(const Node& arm, const Deciders& deciders);
  void switch_statement(const Node& statement);
  void label(const Node& node);
  void jump(const Node& statement);
  void return_statement(const Node& statement);
  void guard(const Node& statement);
  void loop(const Node& statement);
  double trips_of(const Node& loop);
  bool one_trip(const Node& loop, double trips);

  // warnings.cpp
  static Ids deciding_ids(const Frame& frame);
  void note_return(const Token& place, Ids ids);
  void check_all_arrive(const Token& function);
  void check_id_fits(const Value& value, const Node& place, const Type& type);

  // expressions.cpp
  Value evaluate(const Node& node);
  Value evaluate_as(const Node& node, const Type& type);
  Value maybe_evaluate(const Node& node, const Deciders& deciders);
  Value initial_value(const Node& initializer, const Type& type);
  Value binary_chain(const Node& node);
  Value binary(const Node& node, std::string_view operation, const Value& left, const Value& right);
  Value assignment(const Node& node);
  Value conditional(const Node& node);
  Value vector_literal(const Node& node);

  // groups.cpp
  std::optional<Scalar> aligned_with_groups(std::string_view operation, const Scalar& left,
                                            const Scalar& right) const;

  // places.cpp
  Place locate(const Node& node);
  Place element(const Node& node);
  Place member(const Node& node);
  static Place pointee(const Scalar& address, const Type& type);
  static Place part_of(Place whole, const std::vector<std::size_t>& lanes);
  Value load(const Place& place);
  void store(const Place& place, const Value& value);
  void count_access(const Place& place, bool is_store);
  void add_access(const Scalar& address, double element_bytes, bool is_store);

  // calls.cpp
  Value call(const Node& node);
  Value call_own(const Function& function, const Node& node, const std::vector<Value>& arguments);
  Value enter(const Tree& function, const std::vector<Value>& arguments);
  Value vector_access(const Node& node, const std::vector<Value>& arguments, bool is_store);
  Value image_access(const Node& node, const std::vector<Value>& arguments, bool is_store);
  Value unfollowed_call(const Node& node, const std::vector<Value>& arguments);

  // Says that some code had an effect that was not followed, so that no stride is certain.
  void lose_track() { has_followed_all_ = false; }

  const Launch& launch_;
  const TranslationUnit& unit_;
  const Program& program_;
  Budget& budget_;
  const Extent required_local_ = required_local(launch_.kernel);
  const std::vector<std::size_t> required_sub_group_ =
      attribute_arguments(launch_.kernel, "intel_reqd_sub_group_size");
  const std::size_t steps_for_the_kernel_ = budget_.left() / 2;
  Variables variables_{budget_};
  Tally tally_;
  Frame frame_;
  Value last_value_{Scalar{}};  // Of a statement in "({ ... })".
  unsigned depth_ = 0;
  bool has_followed_all_ = true;
  std::optional<Finding> divergence_;
  std::vector<IdLimit> id_limits_;
};

}  // namespace ndfit::source::interpreter
