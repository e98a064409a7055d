// A launch that the driver refused, in the form in which it lies in the ledger.
#pragma once

#include <atomic>
#include <tuple>

#include "ledger/snapshot.hpp"
#include "runtime/call.hpp"

namespace ndfit::ledger {

/// Its kernel is not described if a handle was invalid.
struct Refusal : KernelSnapshot {
  /// Refusals with one key are counted together.
  using Key = std::tuple<std::uint64_t, cl_int, Extent, Extent>;
  Key key() const { return {kernel_id, code, range.size, given_local}; }

  std::uint64_t kernel_id = 0;
  Range range;  ///< It has no dimensions if the call's arguments make no sense.
  Extent given_local{};
  bool is_local_given = false;
  cl_int code = CL_SUCCESS;

  std::atomic<std::uint64_t> launches{0};  ///< Zero until the rest is written.
};

}  // namespace ndfit::ledger
