#include "advice/measured_edit.hpp"

#include <fmt/format.h>

#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

std::string form_text(TwinForm form) {
  const std::string items = has_one_thread_per_group(form)
                                ? "a tile of work-items"
                                : fmt::format("{} work-items", items_per_thread(form));
  return fmt::format("{} in each thread{}, as 'ndfit twin --form {}' writes it", items,
                     is_in_step(form) ? ", inside its loops" : "", name(form));
}

}  // namespace

std::string describe(const ledger::MeasuredEdit& edit, const Range& range) {
  const auto& [local, form, assumed] = edit.choice;
  std::vector<std::string> parts;
  if (is_looping(form)) parts.push_back(form_text(form));
  if (is_set(local)) {
    parts.push_back(fmt::format(
        "{} {}{}", has_one_thread_per_group(form) ? "tiles of" : "local size",
        to_text(local, range.dims),
        is_looping(form) || divides(local, range.size) ? "" : " on a padded range, with a guard"));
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
