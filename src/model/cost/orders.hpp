// The orders in which a kernel may walk memory, where the scan could not follow its ids.
#pragma once

#include <string>

#include "model/kernel.hpp"

namespace ndfit::model {

bool has_unknown_strides(const Work& work);

/// A letter for each dimension along which some access is contiguous, such as "x" or "xy".
std::string contiguous_dims(const Work& work);

/// The kernel as it would be if its unknown strides made `dim` the contiguous dimension.
Kernel contiguous_along(Kernel kernel, unsigned dim);

/// One kernel with certain strides for each order that is possible. A kernel that the scan followed
/// has just one. Allocates nothing.
class Orders {
 public:
  static constexpr unsigned kMost = 3;

  Orders(const Kernel& kernel, const Range& range);

  unsigned size() const { return count_; }
  const Kernel& operator[](unsigned order) const { return kernels_[order]; }
  const Kernel* begin() const { return kernels_.data(); }
  const Kernel* end() const { return kernels_.data() + count_; }

 private:
  std::array<Kernel, kMost> kernels_;
  unsigned count_ = 0;
};

}  // namespace ndfit::model
