// Where a twin that runs work-items in step keeps their variables, at one point of the kernel.
// The work-items that a thread runs together are its lanes.
#pragma once

#include <map>

#include "twin/printer.hpp"

namespace ndfit::twin {

struct Value {
  enum class Kind {
    shared,    ///< All lanes have the same, so one variable holds it.
    computed,  ///< It follows from the ids, so the vectorizer sees how it moves from lane to lane.
    stored,    ///< It is in an array, with an element for each lane.
  };

  bool operator==(const Value& other) const { return kind == other.kind && start == other.start; }

  Kind kind = Kind::stored;
  /// For a computed one, an expression that reads nothing which can change. If the kernel assigns
  /// to the variable, a shared offset is added to that.
  std::string start{};
};

/// By the entity's index. A variable that is not here lives inside one lane's plain code.
using Values = std::map<std::size_t, Value>;

class Variables {
 public:
  /// What is known of a variable throughout the kernel.
  struct Facts {
    std::string name;  ///< In the twin. The names of its type, array and offset begin with it.
    bool is_assigned = false;  ///< It may change after its declaration.
    bool has_address = false;  ///< It may change through a pointer, so it is always stored.
  };

  /// The lanes differ only in their ids of the dimension `along`. The printer is borrowed.
  Variables(const Printer& printer, unsigned along);

  const Facts& facts(std::size_t index) const { return facts_[index]; }

  /// Null unless this name stands for a variable that is in `values`.
  const Value* value_of(const source::Node& node) const;

  /// The expression for the variable in the current lane. `keep` gets the name of each shared
  /// variable in it that can change, and may give another name for the same value.
  using Keep = std::function<std::string(const std::string& name)>;
  std::string read(std::size_t index, const Keep& keep = {}) const;

  /// The text for the token of a name or a declarator, if that is one of the kernel's variables,
  /// or for a whole element that is held.
  std::optional<std::string> spelling(const source::Node& node, const Keep& keep = {}) const;

  /// Those in `values` that this code may change.
  std::vector<std::size_t> changed_in(const std::vector<const source::Node*>& code) const;

  /// Whether this code does the same in every lane, and changes nothing but shared variables.
  bool is_uniform(const source::Node& code) const;

  /// Whether this expression is cheap, and has the same value whenever it is evaluated again.
  bool is_computable(const source::Node& expression) const;

  Values values;
  std::uint64_t held = 0;  ///< The parameters of which the lanes now hold an element each.

 private:
  bool is_pure(const source::Node& call) const;
  bool reads_lane(const source::Node& call) const;

  const Printer& printer_;
  unsigned along_;
  std::vector<Facts> facts_;
  source::NodeMap<bool> is_number_;
};

}  // namespace ndfit::twin
