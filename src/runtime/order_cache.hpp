// The order in which a kernel walks memory, where its arguments decide it. The scan's interpreter
// finds it, and this remembers it for the first sets of their values.
#pragma once

#include <mutex>

#include "runtime/arguments.hpp"
#include "source/scan.hpp"

namespace ndfit::runtime {

/// It may be used from any thread.
class OrderCache {
 public:
  explicit OrderCache(std::shared_ptr<const source::MemoryOrder> order)
      : order_(std::move(order)) {}

  /// Stands for the values of the arguments that decide. It is never zero, and allocates nothing.
  std::uint64_t key_of(const Arguments& arguments) const;

  /// To find an order takes as long as many small launches. So with `may_give_up`, a kernel whose
  /// values keep changing gets nothing for the later ones.
  std::optional<model::Work> work_with(const Arguments& arguments, bool may_give_up);

 private:
  std::optional<model::Work> find(std::uint64_t key) const;

  std::shared_ptr<const source::MemoryOrder> order_;
  std::mutex mutex_;
  std::vector<std::pair<std::uint64_t, model::Work>> known_;
};

}  // namespace ndfit::runtime
