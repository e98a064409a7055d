// The launches that the driver refused, and why.
#include <fmt/format.h>

#include <map>

#include "advice/legality.hpp"
#include "running/report.hpp"
#include "text/numbers.hpp"

namespace ndfit::analyzer {
namespace {

struct LaunchError {
  cl_int code;
  const char* name;
  const char* meaning = "";  // Only for an error that has nothing to do with the local size.
};

#define NDFIT_NAMED(code) code, #code
constexpr LaunchError kLaunchErrors[] = {
    {NDFIT_NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
     "The device had no room for a buffer or image."},
    {NDFIT_NAMED(CL_OUT_OF_RESOURCES)},
    {NDFIT_NAMED(CL_OUT_OF_HOST_MEMORY)},
    {NDFIT_NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET)},
    {NDFIT_NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED)},
    {NDFIT_NAMED(CL_INVALID_VALUE)},
    {NDFIT_NAMED(CL_INVALID_CONTEXT),
     "The queue, the kernel and the events are not of one context."},
    {NDFIT_NAMED(CL_INVALID_COMMAND_QUEUE), "The queue's handle is not valid."},
    {NDFIT_NAMED(CL_INVALID_MEM_OBJECT)},
    {NDFIT_NAMED(CL_INVALID_IMAGE_SIZE)},
    {NDFIT_NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
     "The program is not built for the queue's device."},
    {NDFIT_NAMED(CL_INVALID_KERNEL), "The kernel's handle is not valid."},
    {NDFIT_NAMED(CL_INVALID_KERNEL_ARGS), "An argument of the kernel was never set."},
    {NDFIT_NAMED(CL_INVALID_WORK_DIMENSION), "The number of dimensions must be 1, 2 or 3."},
    {NDFIT_NAMED(CL_INVALID_WORK_GROUP_SIZE)},
    {NDFIT_NAMED(CL_INVALID_WORK_ITEM_SIZE)},
    {NDFIT_NAMED(CL_INVALID_GLOBAL_OFFSET)},
    {NDFIT_NAMED(CL_INVALID_EVENT_WAIT_LIST),
     "The wait list has a bad event, or the wrong length."},
    {NDFIT_NAMED(CL_INVALID_OPERATION)},
    {NDFIT_NAMED(CL_INVALID_GLOBAL_WORK_SIZE), "The global size is missing, zero or too large."},
};
#undef NDFIT_NAMED

LaunchError error_of(cl_int code) {
  for (const LaunchError& error : kLaunchErrors) {
    if (error.code == code) return error;
  }
  return {code, "an error of the driver's own"};
}

bool would_be_mended(const planner::Request& request) {
  model::Kernel kernel = request.kernel;
  kernel.max_tuned_items = 0;  // The refusal shows that the stated limit is the true one.
  planner::Request strict{request.device, kernel, request.range, request.options};
  strict.overrides_local = true;
  const std::optional<Extent> local = planner::mended_local(strict);
  return local && divides(*local, request.range.size);
}

void explain(ReportRefusal& refusal) {
  const ledger::Refusal& known = *refusal.first;
  refusal.cause = error_of(known.code).meaning;
  if (known.kernel_id == 0 || !runtime::may_blame_local_size(known.code)) return;

  const model::Device device = known.device.get();
  planner::Request request{device, known.facts, known.range};
  if (!planner::is_plannable(request)) return;
  request.options.local = known.given_local;
  if (known.is_local_given && volume(known.given_local) == 0) {
    refusal.cause = "The local size has a zero.";
  } else if (known.facts.local_mem_bytes > device.local_mem_bytes) {
    refusal.cause =
        fmt::format("The kernel needs {} bytes of local memory, and the device has {}.",
                    with_commas(known.facts.local_mem_bytes), with_commas(device.local_mem_bytes));
  } else if (const auto problem = find_problem(request, /*was_refused=*/true)) {
    refusal.cause = "The local size " + problem->limit + '.';
    refusal.legal_local = problem->legal_local;
    refusal.would_be_mended = would_be_mended(request);
  } else if (known.code == CL_OUT_OF_RESOURCES) {
    refusal.cause =
        "It keeps every limit that the driver states. A smaller group, or less local memory, may "
        "help. Some drivers also give this error after an earlier kernel has crashed.";
  }
}

}  // namespace

const char* ReportRefusal::error_name() const { return error_of(first->code).name; }

std::string ReportRefusal::title() const {
  const unsigned dims = first->range.dims;
  std::string text = first->kernel_id != 0 ? first->kernel.get() : "An unknown kernel";
  if (dims != 0) {
    text += fmt::format(" over {} with local size {}", size_text(first->range),
                        first->is_local_given ? to_text(first->given_local, dims) : "NULL");
  }
  return fmt::format("{}: {} ({}), {}", text, error_name(), first->code,
                     launches == 1 ? "once" : counted(launches, "time"));
}

std::string ReportRefusal::explanation() const {
  std::string text = cause;
  const model::Kernel& facts = first->facts;
  const bool has_required_local = is_set(facts.required_local);
  if (legal_local) {
    const bool may_take_null = !facts.safety.sees_groups && !has_required_local;
    text += fmt::format(" A local size of {} is legal{}.", to_text(*legal_local, first->range.dims),
                        may_take_null ? ", and so is NULL, which lets ndfit choose" : "");
  } else if (has_required_local && !divides(facts.required_local, first->range.size)) {
    text += " The range must be a multiple of the required size.";
  }
  if (would_be_mended) {
    text += " With --override-local it would run.";
  } else if (legal_local && facts.safety.sees_groups && !has_required_local) {
    text += fmt::format(" But the kernel may count on its local size ({}), so check that first.",
                        first->finding.get());
  }
  return text;
}

std::vector<ReportRefusal> explained_refusals(const ledger::Ledger& ledger) {
  std::vector<ReportRefusal> refusals;
  std::map<ledger::Refusal::Key, std::size_t> places;
  for (const ledger::Refusal& each : ledger.refusals) {
    if (each.launches == 0) continue;
    const auto [place, is_new] = places.try_emplace(each.key(), refusals.size());
    if (is_new) explain(refusals.emplace_back(ReportRefusal{&each}));
    refusals[place->second].launches += each.launches;
  }
  return refusals;
}

}  // namespace ndfit::analyzer
