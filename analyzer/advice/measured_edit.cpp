#include "advice/measured_edit.hpp"

#include <fmt/format.h>

#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

std::string form_text(const planner::Choice& choice, const Range& range) {
  const TwinForm form = choice.twin_form;
  return fmt::format("{} work-items in each thread{} (see 'ndfit twin FILE --form {} --dims {}{}')",
                     has_one_thread_per_group(form) ? to_text(choice.local, range.dims)
                                                    : std::to_string(items_per_thread(form)),
                     is_in_step(form) ? ", in step" : "", name(form), range.dims,
                     choice.assumptions.restricted != 0 ? " --restrict" : "");
}

}  // namespace

std::string describe(const ledger::MeasuredEdit& edit, const Range& range) {
  const auto& [local, form, assumed] = edit.choice;
  std::vector<std::string> parts;
  if (is_looping(form)) parts.push_back(form_text(edit.choice, range));
  if (is_set(local) && !has_one_thread_per_group(form)) {
    const bool needs_guard = !is_looping(form) && !divides(local, range.size);
    // With no twin, what was timed may be a split.
    const char* rest = form == TwinForm::none ? ", with the rest in a further launch or padded"
                                              : " on a padded range, with a guard";
    parts.push_back("local size " + to_text(local, range.dims) + (needs_guard ? rest : ""));
  }
  if (assumed.restricted != 0) {
    parts.push_back("`restrict` on " + listed(split(edit.restricted.get(), ',')));
    if (assumed.are_aligned)
      parts.back() += fmt::format(", with `__builtin_assume` that they are aligned to {} bytes",
                                  kAssumedAlignment);
  }
  std::vector<std::string> constants = without_empty(split(edit.constants.get(), ','));
  if (assumed.has_constant_range) constants.emplace_back("the launch's sizes");
  if (!constants.empty()) parts.push_back("constants for " + listed(constants));
  return fmt::format("{}: {:.1f} times{}", fmt::join(parts, "; "), edit.speedup,
                     assumed.restricted != 0 ? ", if those buffers never overlap" : "");
}

}  // namespace ndfit::analyzer
