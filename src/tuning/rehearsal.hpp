// Runs one launch in any shape, on copies of its data, with a queue and a kernel object of its own.
#pragma once

#include "runtime/launcher.hpp"
#include "tuning/copies.hpp"
#include "tuning/search.hpp"

namespace ndfit::tuning {

class Rehearsal final : public Runner {
 public:
  /// Makes the copies, and runs the launch as written on them. All that was enqueued before it must
  /// have ended. The launcher is borrowed, and so are the request's device and kernel. Throws
  /// Obstructed or ClError.
  Rehearsal(runtime::Launcher& launcher, std::shared_ptr<runtime::KernelRecord> record,
            cl_command_queue queue, cl_kernel kernel, const runtime::ArgumentList& arguments,
            const planner::Request& request);

  double as_written_ms() override;
  bool repeats_itself() override;
  std::optional<double> run_ms(const LaunchPlan& plan) override;
  bool has_expected_output(Compare which) override { return copies_.have_expected_output(which); }
  bool rounds_differently(const LaunchPlan& plan) override;

  bool has_varied_output() const { return copies_.expect_varied_output(); }

 private:
  double run_as_written_ms();

  runtime::Launcher& launcher_;
  const runtime::OpenCl& cl_ = launcher_.table();
  const planner::Request request_;
  const runtime::ArgumentList originals_;
  const LaunchPlan as_written_;
  runtime::Owned<cl_command_queue> queue_;
  Copies copies_;
  runtime::Owned<cl_kernel> kernel_;
  runtime::Arguments arguments_;
  const runtime::FoundKernel found_;
  double as_written_ms_ = 0;
  std::optional<bool> repeats_;
};

}  // namespace ndfit::tuning
