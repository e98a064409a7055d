// Finds what would make a twin compute something else than its kernel. A twin is a second build of
// the program, with the lines of lines.hpp before and after it.
#pragma once

#include "source/analyze/call_graph.hpp"
#include "source/preprocess/macros.hpp"

namespace ndfit::twin {

class Obstacles {
 public:
  explicit Obstacles(const source::TranslationUnit& unit) : unit_(unit) {}

  /// Give it every tree of the program.
  void take(const source::Tree& tree);

  /// Sets what each function's `safety` says of twins, and the facts that a twin is written from.
  /// `scans` has the verdict of each of the program's functions.
  void allow_twins(const source::Macros& macros, const source::Program& program,
                   const source::Summaries& summaries, const source::CallGraph& graph,
                   std::vector<source::KernelScan>& scans);

 private:
  // Each is set if all the kernel's definitions agree on it.
  struct Kernel {
    std::optional<Signature> signature;
    std::optional<EditSites> edit_sites;
  };

  const source::TranslationUnit& unit_;
  std::unordered_map<const source::Function*, Kernel> kernels_;
  std::unordered_set<source::Symbol> called_;
  std::optional<source::Token> quoted_work_item_function_;  // A string with get_global_id in it.
  bool has_uncalled_work_item_function_ = false;            // As in "(get_global_id)(0)".
  bool has_atomics_ = false;
};

}  // namespace ndfit::twin
