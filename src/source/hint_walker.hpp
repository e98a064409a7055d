// Walks a kernel as one work-item would run it, but with values that say only how they move with
// the global ids. It enters every branch and follows calls. It is a recursive-descent parser of
// OpenCL C whose parts lie in the files named below, and it builds no tree.
//
// Its rule is to fail towards unknown. An operation that it does not follow makes the steps of its
// operands' ids unknown, and code that it cannot read makes all of the kernel's strides unknown.
#pragma once

#include <functional>

#include "source/hint_tally.hpp"
#include "source/hint_variables.hpp"
#include "source/parse/outline.hpp"

namespace ndfit::source::hints {

/// An expression's result before it is read. It has an address if it can be assigned to.
struct Place {
  Value value;  ///< With an address, only its type counts.
  std::optional<Number> address{};
  std::vector<std::size_t> lanes{};  ///< The cells that a swizzle picks. Empty for all, in order.
  std::optional<double> element_bytes{};  ///< Of the element in memory that this is a part of.

  const Type& type() const { return *value.type; }
};

class Walker {
 public:
  /// Reads the declarations between the functions. The definitions are borrowed.
  explicit Walker(const std::vector<Definition>& definitions);

  /// Takes what it uses from `budget`.
  model::Work walk(const Definition& kernel, std::size_t& budget);

 private:
  /// What comes before the declared names: `local const float`.
  struct Specifiers {
    const Type* type = nullptr;
    bool is_typedef = false;
    bool is_local = false;
    bool is_constant = false;
  };

  /// One declared name, with its stars and brackets applied.
  struct Declarator {
    std::string_view name;
    const Type* type = nullptr;
  };

  /// The state of one call of a function.
  struct Frame {
    Ids conditions;  ///< The ids that the conditions around the current statement depend on.
    Ids breaks;      ///< Those that decide a break or a continue in the current loop.
    Ids returns;     ///< Those that decide a return.
    unsigned break_count = 0;
    bool returns_early = false;
    unsigned open_branches = 0;
    std::optional<Variables::Mark> switch_start;
    std::optional<Value> returned;
  };

  // hint_declarations.cpp
  void file_scope(Span tokens);
  bool starts_type(std::size_t ahead);
  bool starts_declaration();
  void declaration();
  void declare(const Specifiers& specified, Declarator declared);
  void parameters(const std::vector<Value>& arguments);
  Specifiers specifiers();
  const Type& record();
  Declarator declarator(const Type& base);
  const Type& array_suffixes(const Type& element);
  const Type& type_name();
  Value initializer(const Type& type);
  void skip_attributes();

  // hint_statements.cpp
  void statement();
  void block();
  void if_statement();
  void branch(Ids deciders);
  bool skip_statement();
  void switch_statement();
  void case_label();
  void return_statement();
  void for_loop();
  void while_loop();
  void do_loop();
  double trips_of_for_loop();
  void loop_body(double trips, Ids deciders);
  void repeat_until_settled(const std::function<Ids()>& one_pass);
  Number condition_up_to(std::string_view end);

  // hint_expressions.cpp
  Place expression();
  Place assignment();
  Place conditional();
  Place binary(int least_precedence);
  Value loop_bound();
  Place unary();
  Place cast();
  Place size_of();
  Place postfix(Place place);
  Place primary();
  Value update(const Place& place, std::string_view op, const Value& operand);
  std::vector<Value> arguments();

  // hint_places.cpp
  Value load(const Place& place);
  void store(const Place& place, const Value& value);
  void count_access(const Place& place, bool is_store);
  Place pointee(const Value& pointer);
  Place element(const Place& place, const Value& index);
  Place member(Place place, std::string_view name);
  Place swizzle(Place place, const std::vector<std::size_t>& lanes);
  Place with_address(const Place& place);
  Value address_of(const Place& place);

  // hint_calls.cpp
  Value call(std::string_view name, const std::vector<Value>& arguments);
  Value run(const Definition& function, const std::vector<Value>& arguments);
  std::optional<Value> conversion(std::string_view name, const std::vector<Value>& arguments);
  std::optional<Value> vector_access(std::string_view name, const std::vector<Value>& arguments);
  std::optional<Value> image_access(std::string_view name, const std::vector<Value>& arguments);
  std::optional<Value> atomic_access(std::string_view name, const std::vector<Value>& arguments);
  Value unfollowed_call(const std::vector<Value>& arguments);

  std::unordered_map<std::string_view, std::vector<const Definition*>> functions_;
  Types types_;
  Cursor cursor_;
  Variables variables_{cursor_};
  Tally tally_;
  Frame frame_;
};

}  // namespace ndfit::source::hints
