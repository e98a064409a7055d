// One kernel at one size, and the ways to launch it that are timed against each other.
#pragma once

#include <functional>
#include <map>

#include "benchmarks.hpp"
#include "reference_shapes.hpp"

namespace ndfit::bench {

enum class Pace { one_by_one, in_batches };
inline constexpr std::array kPaces{Pace::one_by_one, Pace::in_batches};

enum class Contender {
  null,
  null_again,  ///< It shows the noise.
  estimate,
  tuned,      ///< NULL through the layer, after a tuning run.
  guarded,    ///< The estimate for the kernel with ndfit's guard.
  textbook,   ///< Padded to 256 or 16x16, with a guard written by hand.
  arrayfire,  ///< Padded by ArrayFire's rule.
  searched,
};

/// Milliseconds for one launch, for the contenders that took part.
using Times = std::map<Contender, double>;

/// A workload's builds. Those with guards are null unless padding is compared.
struct Builds {
  host::Owned<cl_kernel> plain;
  host::Owned<cl_kernel> by_hand;
  host::Owned<cl_kernel> guarded;
};

class Case {
 public:
  /// The references are borrowed.
  Case(const Rig& rig, const Workload& workload, const Builds& builds, const Range& range,
       const ShapeOptions& options);

  const Plan& estimate() const { return estimate_; }

  /// Runs every shape once, so that the driver compiles it.
  void compile() const;

  /// Shortens the search's list to its fastest shapes.
  void prepare();

  /// Times all contenders in turns. Returns the search's winner too, in words.
  std::pair<Times, std::string> race(Pace pace) const;

 private:
  using Launch = std::function<void()>;

  Plan estimate_for(cl_kernel kernel) const;
  std::map<Contender, tuning::Contender> fixed_contenders(Pace pace) const;
  tuning::Contender through_layer(Pace pace) const;
  tuning::Contender past_layer(Pace pace, Launch launch) const;
  tuning::Contender past_layer(Pace pace, const Shape& shape) const;
  void enqueue(cl_kernel kernel, const Piece& piece, bool has_local) const;
  std::vector<Shape> fastest_first(Pace pace, const tuning::Effort& effort, bool is_listed) const;
  int launches_in(Pace pace) const;

  const Rig& rig_;
  const Builds& builds_;
  Range range_;
  const ShapeOptions& options_;
  const runtime::OpenCl& driver_;
  host::Owned<cl_command_queue> queue_;  ///< The layer has never seen it.
  Plan estimate_;
  std::vector<Shape> shapes_;
};

}  // namespace ndfit::bench
