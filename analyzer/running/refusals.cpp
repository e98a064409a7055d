#include "running/refusals.hpp"

#include <fmt/format.h>

#include <map>

#include "advice/legality.hpp"
#include "text/numbers.hpp"

namespace ndfit::analyzer {
namespace {

// For the errors that have nothing to do with the local size.
std::string meaning_of(cl_int code) {
  switch (code) {
    case CL_INVALID_KERNEL_ARGS: return "An argument of the kernel was never set.";
    case CL_INVALID_KERNEL: return "The kernel's handle is not valid.";
    case CL_INVALID_COMMAND_QUEUE: return "The queue's handle is not valid.";
    case CL_INVALID_CONTEXT: return "The queue, the kernel and the events are not of one context.";
    case CL_INVALID_PROGRAM_EXECUTABLE: return "The program is not built for the queue's device.";
    case CL_INVALID_WORK_DIMENSION: return "The number of dimensions must be 1, 2 or 3.";
    case CL_INVALID_GLOBAL_WORK_SIZE: return "The global size is missing, zero or too large.";
    case CL_INVALID_EVENT_WAIT_LIST: return "The wait list has a bad event, or the wrong length.";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "The device had no room for a buffer or image.";
    default: return "";
  }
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
  const layer::Refusal& known = *refusal.first;
  refusal.cause = meaning_of(known.code);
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
  } else if (const auto problem = find_cause_of_refusal(request)) {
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

std::string ReportRefusal::title() const {
  const unsigned dims = first->range.dims;
  std::string text = first->kernel_id != 0 ? first->kernel.get() : "An unknown kernel";
  if (dims != 0) {
    text += fmt::format(" over {} with local size {}", size_text(first->range),
                        first->is_local_given ? to_text(first->given_local, dims) : "NULL");
  }
  return fmt::format("{}: {}, {}", text, error_text(first->code),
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

std::vector<ReportRefusal> explained_refusals(const layer::Ledger& ledger) {
  std::vector<ReportRefusal> refusals;
  std::map<layer::Refusal::Key, std::size_t> places;
  for (const layer::Refusal& each : ledger.refusals) {
    if (each.launches == 0) continue;
    const auto [place, is_new] = places.try_emplace(each.key(), refusals.size());
    if (is_new) explain(refusals.emplace_back(ReportRefusal{&each}));
    refusals[place->second].launches += each.launches;
  }
  return refusals;
}

}  // namespace ndfit::analyzer
