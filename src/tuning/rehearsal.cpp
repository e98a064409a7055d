#include "tuning/rehearsal.hpp"

#include <random>

#include "planner/planner.hpp"
#include "tuning/obstacle.hpp"

namespace ndfit::tuning {
namespace {

using runtime::create;
using runtime::OpenCl;
using runtime::Owned;
using runtime::query;

Owned<cl_command_queue> queue_beside(const OpenCl& cl, cl_command_queue queue) {
  return create(cl.clReleaseCommandQueue, cl.clCreateCommandQueue,
                query<cl_context>(cl.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT),
                runtime::device_of(cl, queue), 0);
}

// Another thread may launch the program's own kernel object meanwhile, so that keeps its arguments.
Owned<cl_kernel> kernel_beside(const OpenCl& cl, cl_kernel kernel, const std::string& name) {
  try {
    return create(cl.clReleaseKernel, cl.clCreateKernel,
                  query<cl_program>(cl.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM), name.c_str());
  } catch (const runtime::ClError& error) {
    // Intel's CPU runtime forgets a released program, but it can clone a kernel.
    if (error.code != CL_INVALID_PROGRAM || cl.clCloneKernel == nullptr) throw;
    return create(cl.clReleaseKernel, cl.clCloneKernel, kernel);
  }
}

// Each word is a float between 1 and 2 of either sign, and any two make a double of modest size.
Owned<cl_mem> random_floats_like(const OpenCl& cl, cl_mem buffer) {
  const auto bytes = query<std::size_t>(cl.clGetMemObjectInfo, buffer, CL_MEM_SIZE);
  std::vector<std::uint32_t> words(ceil_div(bytes, sizeof(std::uint32_t)));
  std::mt19937 random(static_cast<std::uint32_t>(std::hash<cl_mem>()(buffer)));
  for (std::uint32_t& word : words) word = 0x3F800000U | (random() & 0x807FFFFFU);
  return create(cl.clReleaseMemObject, cl.clCreateBuffer,
                query<cl_context>(cl.clGetMemObjectInfo, buffer, CL_MEM_CONTEXT),
                CL_MEM_COPY_HOST_PTR, bytes, words.data());
}

}  // namespace

Rehearsal::Rehearsal(runtime::Launcher& launcher, std::shared_ptr<runtime::KernelRecord> record,
                     cl_command_queue queue, cl_kernel kernel,
                     const runtime::ArgumentList& arguments, const planner::Request& request)
    : launcher_(launcher),
      request_(request),
      originals_(arguments),
      as_written_(planner::plain(request)),
      queue_(queue_beside(cl_, queue)),
      copies_(cl_, queue_.get(), arguments, record->accesses),
      kernel_(kernel_beside(cl_, kernel, record->name)),
      arguments_(copies_.arguments()),
      found_{std::move(record), &arguments_} {
  for (cl_uint i = 0; i < arguments.size(); ++i) {
    runtime::check(copies_.arguments()[i].set_on(cl_, kernel_.get(), i));
  }
  as_written_ms_ = run_as_written_ms();
  copies_.expect_this_output();
}

double Rehearsal::run_as_written_ms() {
  const auto ms = run_ms(as_written_);
  if (!ms) throw Obstructed(Obstacle::refused);
  return *ms;
}

// The first run may have waited for a compile.
double Rehearsal::as_written_ms() {
  repeats_itself();
  return as_written_ms_;
}

bool Rehearsal::repeats_itself() {
  if (!repeats_) {
    as_written_ms_ = std::min(as_written_ms_, run_as_written_ms());
    repeats_ = has_expected_output(Compare::every_byte);
  }
  return *repeats_;
}

bool Rehearsal::rounds_differently(const LaunchPlan& plan) try {
  const model::Safety& safety = request_.kernel.safety;
  if (!safety.twin_may_round_differently || safety.harmless_floats == 0) return false;
  std::map<cl_mem, Owned<cl_mem>> buffers;
  runtime::ArgumentList arguments = originals_;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    cl_mem original = arguments[i].memory();
    if (original == nullptr || !has_parameter(safety.harmless_floats, i)) continue;
    if (buffers.count(original) == 0) buffers[original] = random_floats_like(cl_, original);
    cl_mem buffer = buffers[original].get();
    arguments[i] =
        runtime::Argument::of(sizeof(cl_mem), static_cast<const void*>(&buffer),
                              std::make_shared<runtime::Resource>(runtime::Resource::Kind::memory));
  }
  Rehearsal other(launcher_, found_.record, queue_.get(), kernel_.get(), arguments, request_);
  return other.run_ms(plan) && !other.has_expected_output(Compare::every_byte);
} catch (const std::exception&) {
  return false;  // There is no room for a second set of buffers.
}

// Each run starts from the same data. A second run on the first one's output is one that the
// program may never make, and could overflow a list that the kernel appends to.
std::optional<double> Rehearsal::run_ms(const LaunchPlan& plan) {
  runtime::Twins* twins = found_.record->twins.get();
  if (plan.on_twin() && (twins == nullptr || twins->find_or_build(plan, arguments_) == nullptr)) {
    return std::nullopt;
  }
  const Range& range = plan.range;
  const runtime::Call call{
      queue_.get(),      kernel_.get(),
      range.dims,        is_set(range.offset) ? range.offset.data() : nullptr,
      range.size.data(), is_set(plan.options.local) ? plan.options.local.data() : nullptr};
  copies_.restore();
  cl_int code = CL_SUCCESS;
  const double ms = wall_ms([&] {
    runtime::LaunchResult unused;
    code = launcher_.enqueue(found_, call, plan, runtime::Launcher::Fallback::none, unused);
    runtime::check(cl_.clFinish(queue_.get()));
  });
  launcher_.events().release_finished();
  return code == CL_SUCCESS ? std::optional(ms) : std::nullopt;
}

}  // namespace ndfit::tuning
