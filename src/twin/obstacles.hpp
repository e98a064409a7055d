// Finds which forms of twin would compute the same as their kernel, and what they may assume.
#pragma once

#include "source/analyze/call_graph.hpp"
#include "source/preprocess/macros.hpp"

namespace ndfit::twin {

class Obstacles {
 public:
  explicit Obstacles(const source::TranslationUnit& unit) : unit_(unit) {}

  /// Give it every tree of the program, before that is kept.
  void take(const source::Tree& tree);

  /// Sets what each function's scan says of twins. `scans` has the verdict of each of the program's
  /// functions.
  void allow_twins(const source::Macros& macros, const source::Program& program,
                   const source::Summaries& summaries, const source::CallGraph& graph,
                   std::vector<source::KernelScan>& scans) const;

 private:
  const source::TranslationUnit& unit_;
  /// For each function so far, whether all of its definitions are the same as its first kept one.
  std::unordered_map<const source::Function*, bool> has_one_text_;
};

}  // namespace ndfit::twin
