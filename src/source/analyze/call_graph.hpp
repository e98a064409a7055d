// What each function can reach through any chain of calls and uses, in any configuration.
#pragma once

#include <array>
#include <set>

#include "source/analyze/summary.hpp"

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

class CallGraph {
 public:
  /// Adds evidence to the summaries for each call that leads nowhere. In a part of a program, a
  /// function that is only declared is left for the linker to find.
  CallGraph(TranslationUnit& unit, const Program& program, Summaries& summaries, bool is_part);

  bool is_part() const { return is_part_; }
  bool is_left_to_linker(Symbol function) const { return left_to_linker_.count(function) != 0; }

  const Features& of(const Function& function) const {
    return vertices_[vertex_of(function)].features;
  }

  /// Whether any of its bodies has a parameter with the name of the range.
  bool takes_range(const Function& function) const {
    return !range_parameters_[function.index].empty();
  }

  /// Its declarations that have a body, but for those in configurations that do not build.
  std::vector<const Summary*> bodies_of(const Function& function) const;

  /// Its variables, with those of each call that it makes.
  Bytes private_bytes_of(const Function& function) const {
    return vertices_[vertex_of(function)].bytes;
  }

  /// What it does to the memory of its arguments, itself or through any call.
  const ReadsAndWrites& accesses_of(const Function& function) const {
    return vertices_[vertex_of(function)].accesses;
  }

  /// In words, what must hold of the compiler for the function to reach a feature. Often empty.
  std::string condition_of(const Function& function, Feature feature) const;

 private:
  // A declaration or a function. A function uses its declarations.
  struct Vertex {
    Features features;
    std::vector<std::size_t> uses;  // one for each call, and then one for each need
    std::size_t call_count = 0;
    std::vector<std::size_t> users;
    Bytes bytes;
    ReadsAndWrites accesses{ParameterSet().set(), ParameterSet().set()};
  };

  std::size_t vertex_of(const Function& function) const {
    return summaries_.size() + function.index;
  }
  void check_function(const Function& function);
  void add_declaration(std::size_t index);
  void check_call(Summary& caller, const Call& call, const Function* callee);
  bool lacks_only_usual_compiler(const Summary& caller, const Call& call, const Function* callee);
  void propagate(Feature feature);
  void find_loops_that_call_a_poll();
  void add_up_callees();
  void add_up_function(Vertex& function);
  void add_up_declaration(Vertex& vertex, const Summary& summary);
  bool is_built(std::size_t declaration) const;

  TranslationUnit& unit_;
  const Program& program_;
  Summaries& all_;
  std::deque<Summary>& summaries_ = all_.of_trees;
  bool is_part_;
  std::unordered_set<Symbol> left_to_linker_;
  std::vector<Vertex> vertices_;
  std::vector<std::set<unsigned>> range_parameters_;  // by function, of all its bodies
  bool has_configurations_ = false;                   // Some declaration depends on the compiler.
};

}  // namespace ndfit::source
