// A launch that the driver refused, in the form in which it lies in the ledger.
#pragma once

#include <atomic>
#include <tuple>

#include "ledger/device_record.hpp"
#include "runtime/call.hpp"
#include "runtime/kernel_record.hpp"

namespace ndfit::layer {

struct Refusal {
  /// Refusals with one key are counted together.
  using Key = std::tuple<std::uint64_t, cl_int, Extent, Extent>;
  Key key() const { return {kernel_id, code, range.size, given_local}; }

  /// With no record, only the call and the error are known.
  void write(const runtime::KernelRecord* record, const runtime::Call& call, cl_int error);

  Text<128> kernel;
  Text<192> finding;  ///< The reason for the verdict, with its line.
  std::uint64_t kernel_id = 0;
  model::Kernel facts;
  Range range;  ///< It has no dimensions if the call's arguments make no sense.
  Extent given_local{};
  bool is_local_given = false;
  cl_int code = CL_SUCCESS;
  DeviceRecord device;

  std::atomic<std::uint64_t> launches{0};  ///< Zero until the rest is written.
};

}  // namespace ndfit::layer
