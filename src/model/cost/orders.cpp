#include "model/cost/orders.hpp"

#include <algorithm>

namespace ndfit::model {
namespace {

bool has(const Strides& strides, Stride stride) {
  return std::find(strides.begin(), strides.end(), stride) != strides.end();
}

bool walk_alike(const Work& a, const Work& b) {
  return std::equal(
      a.accesses.begin(), a.accesses.end(), b.accesses.begin(),
      [](const Access& x, const Access& y) { return x.count == 0 || x.strides == y.strides; });
}

}  // namespace

bool has_unknown_strides(const Work& work) {
  return std::any_of(work.accesses.begin(), work.accesses.end(), [](const Access& access) {
    return access.count != 0 && has(access.strides, Stride::unknown);
  });
}

std::string contiguous_dims(const Work& work) {
  std::string letters;
  for (unsigned d = 0; d < 3; ++d) {
    const auto is_unit = [&](const Access& access) { return access.strides[d] == Stride::unit; };
    if (std::any_of(work.accesses.begin(), work.accesses.end(), is_unit)) letters += "xyz"[d];
  }
  return letters;
}

Kernel contiguous_along(Kernel kernel, unsigned dim) {
  for (Access& access : kernel.work.accesses) {
    Strides& strides = access.strides;
    if (strides[dim] == Stride::unknown && !has(strides, Stride::unit)) strides[dim] = Stride::unit;
    std::replace(strides.begin(), strides.end(), Stride::unknown, Stride::far);
  }
  return kernel;
}

// A kernel whose loads and stores differ in order costs about the mean of two pure orders, so it
// needs no entry of its own.
Orders::Orders(const Kernel& kernel, const Range& range) {
  for (unsigned d = 0; d < std::min(range.dims, kMost); ++d) {
    if (range.size[d] <= 1) continue;
    kernels_[count_] = contiguous_along(kernel, d);
    const Work& work = kernels_[count_].work;
    if (std::none_of(begin(), end(), [&](const Kernel& k) { return walk_alike(k.work, work); })) {
      ++count_;
    }
  }
  if (count_ == 0) kernels_[count_++] = contiguous_along(kernel, 0);
}

}  // namespace ndfit::model
