// Each driver's quirks and overheads, with the evidence for them.
#include <array>

#include "model/devices/device.hpp"
#include "model/drivers/null_rules.hpp"

namespace ndfit::model {
namespace {

constexpr std::size_t kInt32Max = 0x7fffffff;
constexpr std::size_t kUint32Max = 0xffffffff;

// An unknown driver is held to the strictest limits of the known ones. The overheads are those
// measured on an H100: a prime range runs in 0.6 ns a group on 132 units, and a second launch adds
// 5 us to a tiny range but 2 us to one that is still running when it is enqueued.
constexpr Driver gpu(std::string_view id, NullRule rule) {
  Driver driver{id, rule};
  driver.max_offset = kInt32Max;
  driver.max_groups_per_dim = {kInt32Max, 65535, 65535};
  driver.enqueue_ns = 5200;
  driver.gap_ns = 1200;
  driver.group_ns = 79;
  driver.timing_ns = 45000;  // On an H200, with the switching of profiling on and off.
  return driver;
}

// Measured on an H200: from an offset of 2^31 on, ids are wrong and no error is returned. The group
// limits are the hardware's, as given in NVIDIA's CCCL.
constexpr Driver nvidia() {
  Driver driver = gpu("nvidia", nvidia_rule);
  driver.max_kernel_items = 256;  // though it runs larger groups that a caller asks for
  driver.least_gain = std::optional(1.2);
  driver.gains_from_alignment = true;  // Measured: 1.1 to 2 times, in matrix products.
  driver.can_switch_profiling = true;  // Seen on driver 580, in 0.1 to 8 us.
  driver.too_many_groups = TooManyGroups::is_refused;  // As its users report.
  driver.null_search_ns = nvidia_search_ns;
  driver.honours_offsets = true;
  driver.null_rule_verified = true;
  return driver;
}

// A dispatch packet holds each dimension in 32 bits, but RDNA4 hands a wavefront its group ids in y
// and z in 16 bits each, and wraps with no error. The runtime passes offsets as hidden arguments.
// It checks a group against the kernel's limit alone, which a required size lifts to the hardware's
// (clEnqueueNDRangeKernel in ROCm's cl_execute.cpp). The overheads are assumed.
constexpr Driver amd() {
  Driver driver = gpu("amd", amd_rule);
  driver.max_groups_per_dim[0] = kUint32Max;
  driver.max_global_size = kUint32Max;
  driver.too_many_groups = TooManyGroups::runs_wrongly;
  driver.runs_larger_required_groups = true;
  driver.honours_offsets = true;
  return driver;
}

constexpr Driver honouring_offsets(Driver driver) {
  driver.honours_offsets = true;
  return driver;
}

// clvk runs OpenCL on Vulkan, where the local size is a constant of a pipeline, so each shape is
// compiled anew. The time for that was never measured, and PoCL's stands in.
// It builds every program with clspv's -global-offset, and its recorded conformance runs pass both
// tests of offsets.
constexpr Driver clvk() {
  Driver driver = gpu("clvk", clvk_rule);
  driver.honours_offsets = true;
  driver.compile_ms = 60;
  return driver;
}

// PoCL's scheduler counts groups in 32 bits. Overheads measured on PoCL 3.1 and 7.1 with two cores.
constexpr Driver cpu(std::string_view id, NullRule rule) {
  Driver driver{id, rule};
  driver.max_groups = kUint32Max;
  driver.keeps_private_memory_on_stack = true;  // Seen on PoCL, and assumed of the others.
  driver.enqueue_ns = 2000;
  driver.gap_ns = 4000;
  driver.group_ns = 13;
  driver.timing_ns = 2000;
  driver.remainders_go_first = true;  // They run while the other cores wake.
  return driver;
}

// PoCL builds machine code for each local size, in 30 to 400 ms. A group that holds padding takes
// the guard's masked path, which measured 3 to 9 times slower. Its compiler makes different code
// for each local size, and which is faster can depend on the data: one shape took 1.5 times as long
// as another on a noisy image, and less on a smooth one. So only a large gain is believed.
constexpr Driver pocl() {
  Driver driver = cpu("pocl", pocl_rule);
  driver.null_rule_verified = true;
  driver.honours_offsets = true;
  driver.cancelling_needs_events = true;             // Seen on PoCL 3.1.
  driver.misjudges_guards_from = std::optional(7U);  // Seen on 7.1, and not on 3.1 or 6.0.
  driver.least_gain = std::optional(1.6);
  driver.profiling_is_free = true;  // Under 0.2 us a launch.
  driver.submits_when_ready = true;
  driver.compares_queue_properties = true;  // Seen on PoCL 3.1 and 7.1.
  driver.compile_ms = 60;
  driver.padded_groups_are_scalar = true;
  driver.images_are_scalar = true;  // FFmpeg's filters took the same time in rows of 1 and of 1024.
  return driver;
}

// Measured on Intel's CPU runtime 2026 with two cores. For a kernel that indexes [x * h + y] it
// suggests groups along y.
constexpr Driver intel_cpu() {
  Driver driver = cpu("intel-cpu", intel_cpu_rule);
  driver.null_rule_verified = true;
  driver.honours_offsets = true;
  driver.picks_inner_dim = true;
  driver.profiling_is_free = true;
  driver.least_gain = std::optional(1.6);
  driver.group_ns = 26;
  return driver;
}

// Rusticl on the CPU, checked on Mesa 25.0 and 26.2. It reports 8 compute units on any machine, so
// its costs count as unmeasured. On two cores a group took 22 ns of a launch, and a small launch up
// to 0.4 ms on Mesa 25 and 0.07 ms on Mesa 26.
constexpr Driver llvmpipe(std::string_view id, NullRule rule, double gap_ns) {
  Driver driver = cpu(id, rule);
  driver.null_rule_verified = true;
  driver.honours_offsets = true;
  driver.masks_lanes = true;
  driver.enqueue_ns = 10000;
  driver.gap_ns = gap_ns;
  driver.group_ns = 22 * 8;
  return driver;
}

// The simulator. The tests see it run offsets. Nobody runs it for speed, and a changed launch is
// what there is to check, so any gain will do.
constexpr Driver oclgrind() {
  Driver driver = cpu("oclgrind", greedy_rule);
  driver.honours_offsets = true;
  driver.least_gain = std::optional(1.02);
  driver.profiling_is_free = true;
  return driver;
}

// Its rule for NULL is not known.
constexpr Driver unknown(Driver driver) {
  driver.null_rule_is_known = false;
  return driver;
}

// Its vendor publishes neither the driver nor its rule for NULL.
constexpr Driver closed_gpu(std::string_view id) { return unknown(gpu(id, greedy_rule)); }

constexpr std::array kDrivers{
    nvidia(),
    amd(),
    // Intel's compute runtime patches offsets into a kernel's cross-thread data.
    honouring_offsets(gpu("intel-gpu", intel_gpu_rule)),
    // Rusticl passes offsets as a hidden argument. Its rule for NULL changed in Mesa 26.2.
    honouring_offsets(gpu("mesa", mesa_rule)),
    honouring_offsets(gpu("mesa-26", mesa_26_rule)),
    clvk(),
    // Its own table of conformance results has the test of offsets as failed.
    gpu("vc4cl", vc4cl_rule),
    // OpenCL requires offsets since 1.1, and test_global_work_offsets.cpp of the conformance suite
    // tries them in x, y and z. MACE knows these three vendors' GPUs by name, and slices its
    // launches by offsets on all of them.
    honouring_offsets(closed_gpu("mali")),
    honouring_offsets(closed_gpu("adreno")),
    honouring_offsets(closed_gpu("powervr")),
    // Miners pass their nonce as the offset, and pools accept their results from an M1 (XMRig) and
    // from a Mac's Radeon (DiabloMiner).
    honouring_offsets(closed_gpu("apple")),
    closed_gpu("generic-gpu"),
    pocl(),
    intel_cpu(),
    llvmpipe("llvmpipe", mesa_rule, /*gap_ns=*/400000),
    llvmpipe("llvmpipe-26", mesa_26_rule, /*gap_ns=*/70000),
    oclgrind(),
    unknown(cpu("generic-cpu", greedy_rule)),
};

}  // namespace

const Driver* find_driver(std::string_view id) {
  for (const Driver& driver : kDrivers) {
    if (driver.id == id) return &driver;
  }
  return nullptr;
}

}  // namespace ndfit::model
