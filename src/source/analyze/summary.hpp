// What a verdict needs to know of one tree. A declaration has a tree in each configuration, and
// only their summaries are kept.
#pragma once

#include "source/analyze/arguments.hpp"
#include "source/parse/guard_macros.hpp"
#include "source/parse/program.hpp"
#include "source/translation_unit.hpp"

namespace ndfit::source {

struct Evidence {
  Feature feature = Feature::opaque;
  Cause cause = Cause::uses;
  Token place;  ///< Its text is the subject.
};

/// Any mention of a function counts as a call.
struct Call {
  Token name;
  std::optional<unsigned> range_argument{};  ///< The position at which it passes ndfit_range.
  std::optional<unsigned> loop{};            ///< The position of a loop that repeats it.
};

struct Summary {
  void note(Feature feature, const Token& place, Cause cause = Cause::uses);

  Configuration configuration;
  std::vector<Evidence> evidence;  ///< The first for each feature.
  std::vector<Call> calls;
  std::vector<Evidence> loops;     ///< Each counts if a call in it polls.
  std::vector<std::size_t> needs;  ///< The trees of the types and variables that it uses.

  /// The rest is of the function that it defines.
  bool has_body = false;
  bool is_static = false;
  bool ends_with_range = false;
  std::size_t parameter_count = 0;
  std::vector<unsigned> range_parameters;  ///< The positions at which it takes ndfit_range.
  std::vector<bool> is_floating_point;     ///< By parameter.
  std::optional<Guard> guard;              ///< Set if the function starts with it.
  Bytes private_bytes = 0;                 ///< Without those of the functions that it calls.
  ArgumentUse argument_use;
  ParameterSet plain_values;  ///< The parameters that lead to no memory.
};

/// Those of all the trees of a program, and what holds of it as a whole.
struct Summaries {
  void add(const Tree& tree, TranslationUnit& unit, const Program& program);
  void note_undeclared(std::string_view name);

  std::deque<Summary> of_trees;
  std::optional<Token> shared_variable;  ///< One that can change, and outlives a launch.
  bool may_hide_pointers = false;
  std::vector<std::string> undeclared_names;
};

}  // namespace ndfit::source
