#include "measuring/workbench.hpp"

#include <ctime>

#include "advice/legality.hpp"
#include "input/error.hpp"
#include "input/size.hpp"
#include "measuring/images.hpp"
#include "measuring/type_probe.hpp"
#include "measuring/watchdog.hpp"
#include "runtime/settings.hpp"
#include "text/numbers.hpp"
#include "tuning/timing.hpp"

namespace ndfit::analyzer {

Workbench::Workbench(const Workload& workload)
    : workload_(workload),
      file_(workload.kernel.path, workload.kernel.flags),
      name_(file_.kernel(workload.kernel.name).name),
      target_(find_installed_target(workload.device)),
      session_(target_.installed),
      timed_queue_(session_.another_queue(CL_QUEUE_PROFILING_ENABLE)) {
  file_.scan_for(target_.facts.driver->id);
  rebuild();
  parameters_ = read_parameters(handle_.get());
  if (kernel().range_argument) parameters_.resize(*kernel().range_argument);
  const std::string& choice = workload.kernel.name;
  const Assignments types = assignments(workload.types, "--type");
  probe_types(session_, parameters_, types,
              [&](const std::string& more) { return file_.build(session_, choice, "-w", more); });
  for (Parameter& parameter : parameters_) resolve_type(parameter, types);
  choose_pixels(
      parameters_, name_,
      fmt::format("{}\n{}\n{}", file_.text(choice), fmt::join(workload.kernel.flags.defines, "\n"),
                  workload.kernel.flags.others));
  false_time_ = find_false_time(session_, timed_queue());
}

void Workbench::rebuild() {
  build_ms_ = tuning::wall_ms([&] {
    program_ = file_.build(session_, workload_.kernel.name, "-cl-kernel-arg-info");
    handle_ = host::create_kernel(program_.get(), name_);
  });
  record_ = std::make_shared<runtime::KernelRecord>(
      runtime::loader(), handle_.get(), target_.installed,
      std::make_shared<model::Device>(target_.facts), file_.scan(workload_.kernel.name),
      store::Results(runtime::Settings::from_environment().store_folder));
}

void Workbench::allow_twins() {
  const std::string& choice = workload_.kernel.name;
  const runtime::Twins::Original original{session_.context(),
                                          target_.installed,
                                          std::string(target_.facts.driver->id),
                                          std::make_shared<source::Sources>(file_.sources(choice)),
                                          name_,
                                          kernel().facts.safety,
                                          kernel().store_key};
  record_->twins = std::make_shared<runtime::Twins>(host::functions(), original, /*logs=*/false);
}

bool Workbench::uses_doubles() const {
  return std::any_of(parameters_.begin(), parameters_.end(), [](const Parameter& parameter) {
    return parameter.scalar->is_float && parameter.scalar->bytes == 8;
  });
}

std::vector<std::string> Workbench::caveats() const {
  std::vector<std::string> all = caveats_about_data(parameters_, workload_);
  if (false_time_) {
    all.push_back(
        fmt::format("This device's timer is false: it gave {:.3g} ms for a launch that took {} ms. "
                    "So all times "
                    "here are by the host's clock, and include the cost of a launch.",
                    false_time_->device_ms, rounded(false_time_->host_ms)));
  }
  return all;
}

planner::Request Workbench::request(const Range& range) const {
  const model::Kernel& facts = kernel().facts;
  planner::Request request{target_.facts, facts, range};
  if (!planner::is_plannable(request)) refuse("the size is too large for the device's ids");
  request.options.local =
      workload_.local.empty() ? facts.required_local : parse_local(workload_.local, range);
  const auto problem = is_set(request.options.local) ? find_problem(request) : std::nullopt;
  const bool can_pad = facts.safety.verdict == Verdict::guarded;
  if (problem && (!problem->padding_mends_it || !can_pad)) {
    refuse("the local size {}, which would give {}", problem->limit, problem->error);
  }
  return request;
}

Arguments Workbench::arguments(const Range& range) const {
  return {session_, parameters_, workload_, file_.scan(workload_.kernel.name).macros, range};
}

LaunchTime Workbench::run(cl_command_queue queue, const Arguments& arguments,
                          const LaunchPlan& plan, cl_event* event) {
  cl_kernel handle = handle_.get();
  arguments.set(handle, volume(plan.local));
  const std::size_t* local = is_set(plan.options.local) ? plan.options.local.data() : nullptr;
  const runtime::Call call{queue, handle, plan.range.dims, nullptr, plan.range.size.data(),
                           local, 0,      nullptr,         event};

  arguments.restore();
  const Watchdog watchdog(workload_.timeout_s);
  const std::clock_t cpu_start = std::clock();
  const double launch_ms = tuning::wall_ms([&] {
    runtime::LaunchResult result;
    if (const cl_int code =
            launcher_.enqueue({record_}, call, plan, runtime::Launcher::Fallback::none, result)) {
      refuse("the driver refused groups of {} with error {}", to_text(plan.local, plan.range.dims),
             code);
    }
    if (const cl_int code = clFinish(queue))
      refuse("the kernel crashed (error {}): {}", code, kLengthHint);
  });
  return {launch_ms, 1e3 * static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC};
}

LaunchTime Workbench::launch(const Arguments& arguments, const LaunchPlan& plan) {
  return run(session_.queue(), arguments, plan, nullptr);
}

double Workbench::kernel_ms(const Arguments& arguments, const LaunchPlan& plan) {
  if (false_time_) return launch(arguments, plan).launch_ms;
  cl_event event = nullptr;
  run(timed_queue(), arguments, plan, &event);
  const host::Owned<cl_event> owner(event, clReleaseEvent);
  return static_cast<double>(launcher_.events().duration_ns(event)) / 1e6;
}

Arguments::Outputs Workbench::outputs(const Arguments& arguments, const LaunchPlan& plan) {
  arguments.upload();
  launch(arguments, plan);
  arguments.check_ends();
  Arguments::Outputs outputs;
  arguments.download(outputs);
  return outputs;
}

std::unique_ptr<tuning::Rehearsal> Workbench::rehearsal(const runtime::ArgumentList& arguments,
                                                        const planner::Request& request) {
  return std::make_unique<tuning::Rehearsal>(launcher_, record_, session_.queue(), handle_.get(),
                                             arguments, request);
}

}  // namespace ndfit::analyzer
