// What each function can reach through any chain of calls and uses, in any world.
#pragma once

#include <array>

#include "source/parse/program.hpp"
#include "source/translation_unit.hpp"

namespace ndfit::source {

class Features {
 public:
  /// Null if the feature cannot be reached.
  const Evidence*& operator[](Feature feature) { return all_[static_cast<std::size_t>(feature)]; }
  const Evidence* operator[](Feature feature) const {
    return all_[static_cast<std::size_t>(feature)];
  }

  /// Whether any feature is present through which code could learn an id or a size.
  bool sees_launch() const;

  /// The evidence for the first of `features` that is present.
  const Evidence* first_of(std::initializer_list<Feature> features) const;

 private:
  std::array<const Evidence*, kFeatureCount> all_{};
};

class Reach {
 public:
  /// Adds evidence to the program for each call that leads nowhere. In a part of a program, a
  /// function that is only declared is left for the linker to find.
  Reach(Unit& unit, Program& program, bool is_part);

  bool is_left_to_linker(Symbol function) const { return left_to_linker_.count(function) != 0; }

  const Features& of(const Function& function) const { return nodes_[node_of(function)].features; }

  /// Its declarations that have a body, but for those in worlds that do not build.
  std::vector<const Declaration*> bodies_of(const Function& function) const;

  /// Its variables, with those of each call that it makes.
  Bytes private_bytes_of(const Function& function) const { return nodes_[node_of(function)].bytes; }

  /// In words, what must hold of the compiler for the function to reach a feature. Often empty.
  std::string condition_of(const Function& function, Feature feature) const;

 private:
  // A declaration or a function. A function uses its declarations.
  struct Node {
    Features features;
    std::vector<std::size_t> uses;  // one for each call, and then one for each need
    std::size_t call_count = 0;
    std::vector<std::size_t> users;
    Bytes bytes;
  };

  std::size_t node_of(const Function& function) const {
    return program_.declarations.size() + program_.function_indices.at(function.name.symbol);
  }
  void check_function(const Function& function);
  void add_declaration(std::size_t index);
  void check_call(Declaration& caller, const Call& call, const Function* callee);
  bool lacks_only_usual_compiler(const Declaration& caller, const Call& call,
                                 const Function* callee);
  void propagate(Feature feature);
  void find_loops_that_call_a_poll();
  void add_up_bytes();

  Unit& unit_;
  Program& program_;
  bool is_part_;
  std::unordered_set<Symbol> left_to_linker_;
  std::vector<Node> nodes_;
  std::vector<bool> is_built_;  // by declaration
  bool has_worlds_ = false;     // Some declaration depends on the compiler.
};

}  // namespace ndfit::source
