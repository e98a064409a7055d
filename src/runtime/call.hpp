#pragma once

#include <ndfit/plan.hpp>

#include <algorithm>

#include "model/extent.hpp"
#include "runtime/opencl.hpp"

namespace ndfit::runtime {

/// Whether a launch that got this error might have run with another local size.
inline bool may_blame_local_size(cl_int code) {
  return code == CL_OUT_OF_RESOURCES || code == CL_INVALID_WORK_GROUP_SIZE ||
         code == CL_INVALID_WORK_ITEM_SIZE;
}

/// The arguments of clEnqueueNDRangeKernel.
struct Call {
  cl_command_queue queue;
  cl_kernel kernel;
  cl_uint dims = 0;
  const std::size_t* offset = nullptr;
  const std::size_t* global = nullptr;
  const std::size_t* local = nullptr;
  cl_uint wait_count = 0;
  const cl_event* wait_list = nullptr;
  cl_event* event = nullptr;

  cl_int make(const OpenCl& cl) const {
    return cl.clEnqueueNDRangeKernel(queue, kernel, dims, offset, global, local, wait_count,
                                     wait_list, event);
  }

  /// The same call over one piece, which must outlive the result.
  Call over(const Piece& piece) const {
    Call call = *this;
    const bool has_offset = piece.offset != Extent{};
    call.offset = has_offset ? piece.offset.data() : nullptr;
    call.global = piece.global.data();
    call.local = piece.local.data();
    return call;
  }

  /// If the arguments contradict each other, a range with no dimensions, which cannot be planned.
  Range range() const {
    Range range;
    const bool is_sound =
        dims <= 3 && global != nullptr && (wait_count == 0) == (wait_list == nullptr);
    range.dims = is_sound ? dims : 0;
    std::copy_n(global, range.dims, range.size.begin());
    if (offset != nullptr) std::copy_n(offset, range.dims, range.offset.begin());
    if (local != nullptr && std::count(local, local + range.dims, 0) != 0) range.dims = 0;
    return range;
  }

  /// The range, even if the local size has a zero.
  Range range_alone() const {
    Call call = *this;
    call.local = nullptr;
    return call.range();
  }

  /// A hash of the sizes and of `seed`, which is never zero unless they cannot be read.
  std::uint64_t fingerprint(std::uint64_t seed) const {
    if (dims > 3 || global == nullptr) return 0;
    std::uint64_t hash = mixed(seed, {dims, local != nullptr ? 1U : 0U, 0});
    for (cl_uint d = 0; d < dims; ++d) {
      hash = mixed(hash,
                   {global[d], local != nullptr ? local[d] : 0, offset != nullptr ? offset[d] : 0});
    }
    return hash | 1;
  }

  Options options() const {
    Options options;
    if (local == nullptr || dims > 3) return options;
    options.local = {1, 1, 1};
    std::copy_n(local, dims, options.local.begin());
    return options;
  }
};

}  // namespace ndfit::runtime
