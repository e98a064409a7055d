// Builds and times the benchmark's kernels.
#pragma once

#include <ndfit/plan.hpp>

#include <vector>

#include "host/session.hpp"
#include "model/devices/device.hpp"
#include "tuning/timing.hpp"
#include "workloads.hpp"

namespace ndfit::bench {

/// After NULL's long launch at a prime, whatever comes next finds the caches cold.
inline tuning::Contender second_of_two(const tuning::Contender& run) {
  return [run] {
    run();
    return run();
  };
}

/// The driver's functions, past any layer. Every ICD object starts with its driver's table.
inline const runtime::OpenCl& driver_of(void* object) {
  return **static_cast<const runtime::OpenCl* const*>(object);
}

bool has_layer();

/// A device with buffers that are large enough for every size.
class Rig {
 public:
  Rig();

  host::Owned<cl_kernel> build(const Workload& workload, Guard guard) const;
  void set_arguments(cl_kernel kernel, const Range& range, Extra extra = Extra::none) const;

  /// From the first enqueue until the queue is empty.
  template <typename Enqueue>
  double time_ms(Enqueue enqueue) const {
    return tuning::wall_ms([&] {
      enqueue();
      session.finish();
    });
  }

  /// Gives `ndfit run --tune` enough launches with NULL to think the size worth a search.
  void launch_for_tuning(cl_kernel kernel, const Range& range) const;

  double driver_ms(cl_kernel kernel, const Range& range) const;
  double past_layer_ms(cl_kernel kernel, const Range& range) const;
  double ndfit_ms(cl_kernel kernel, const Range& range) const;
  double pieces_ms(cl_kernel kernel, unsigned dims, const std::vector<Piece>& pieces) const;

  host::Session session;
  model::Device device;

 private:
  std::array<host::Owned<cl_mem>, 3> buffers_;
  std::array<host::Owned<cl_mem>, 2> images_;  ///< Null if the device has no images.
};

}  // namespace ndfit::bench
