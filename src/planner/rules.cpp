#include "planner/rules.hpp"

#include <algorithm>
#include <cstdint>

namespace ndfit::planner {
namespace {

// Kernels that use their group are commonly written for a power of two up to this size, with a
// fixed local array or a halving loop. The caller can raise it with max_items_per_group.
constexpr std::size_t kCustomaryGroupItems = 256;

// The scan bounds the variables that the source declares. The compiler adds its own, and the
// driver needs some of the stack too, so a group may fill only this part of it.
constexpr std::size_t kStackShareDivisor = 2;

std::size_t max_id(const model::Device& device) {
  return device.address_bits < std::numeric_limits<std::size_t>::digits
             ? (std::size_t{1} << device.address_bits) - 1
             : kNoLimit;
}

// Padding must not push an id past a signed or unsigned 32-bit limit that the range keeps, since
// kernels hold ids in such types. Beyond them the guard's 32-bit comparison would be wrong.
std::size_t max_padded_size(std::size_t offset, std::size_t size, std::size_t device_limit) {
  for (const std::size_t limit : {std::size_t{INT32_MAX}, std::size_t{UINT32_MAX}}) {
    if (offset + size <= limit) return std::min(limit, device_limit) - offset;
  }
  return size;
}

// A masked kernel has barriers and lets the work-items of the padding take part. It was written for
// ndfit, and counts on small powers of two even if ndfit is disabled or the scan proved nothing.
bool is_masked(const model::Safety& safety) {
  return safety.sees_groups && !safety.only_waits &&
         (safety.takes_range || safety.guarded_dims > 0);
}

bool is_enabled(const Request& request) {
  return !request.disabled || is_masked(request.kernel.safety);
}

bool has_misjudged_guard(const Request& request) {
  return request.kernel.safety.guard_has_two_branches && request.device.misjudges_guards();
}

// How many leading dimensions may be padded.
unsigned paddable_dims(const Request& request) {
  const model::Safety& safety = request.kernel.safety;
  // A guarded kernel counts on being padded to a kept local size, so that stays when disabled.
  if (!is_enabled(request) && !is_set(kept_local(request))) return 0;
  if (has_misjudged_guard(request)) return 0;
  const bool caller_vouches = request.options.guards_itself && !safety.sees_padding;
  return caller_vouches ? 3 : safety.guarded_dims;
}

Extent max_padded_sizes(const Request& request) {
  const Range& range = request.range;
  const bool has_kept_local = is_set(kept_local(request));
  Extent sizes = range.size;
  for (unsigned d = 0; d < paddable_dims(request); ++d) {
    // Padding a dimension of 1 gains nothing, unless a local size demands it.
    if (range.size[d] > 1 || has_kept_local) {
      sizes[d] = max_padded_size(range.offset[d], range.size[d], max_id(request.device));
    }
  }
  return sizes;
}

std::size_t items_that_the_driver_allows(const Request& request) {
  const model::Kernel& kernel = request.kernel;
  const std::size_t kernel_limit =
      std::max(kernel.max_items_per_group, request.is_tuned ? kernel.max_tuned_items : 0);
  return std::min({request.device.max_items_per_group, kernel_limit, model::kMaxGroupItems});
}

std::size_t items_that_the_caller_allows(const Request& request) {
  if (request.options.max_items_per_group != 0) return request.options.max_items_per_group;
  return request.kernel.safety.sees_groups ? kCustomaryGroupItems : kNoLimit;
}

std::size_t items_that_fit_local_memory(const Request& request) {
  const std::size_t bytes_per_item = request.options.local_mem_bytes_per_item;
  if (bytes_per_item == 0) return kNoLimit;
  const std::size_t total = request.device.local_mem_bytes;
  return (total - std::min(total, request.kernel.local_mem_bytes)) / bytes_per_item;
}

// A CPU driver keeps the private memory of a whole group on one thread's stack, and crashes if it
// does not fit. Its own figure for that memory is wrong, so the bound comes from the source.
std::size_t items_that_fit_the_stack(const Request& request) {
  const model::Device& device = request.device;
  if (!device.driver->keeps_private_memory_on_stack) return kNoLimit;
  if (const auto bytes = request.kernel.safety.private_bytes) {
    return device.stack_bytes / kStackShareDivisor / std::max<std::size_t>(*bytes, 1);
  }
  // With no bound, a group is safe if the caller names its size or the plain call would get it.
  if (request.options.max_items_per_group != 0) return kNoLimit;
  if (is_set(request.options.local)) return volume(request.options.local);
  if (!device.driver->null_rule_verified || !is_plannable(request)) return 1;
  return volume(device.driver->null_rule(device, request.kernel, request.range,
                                         model::divisors_of(request.range, device)));
}

std::size_t max_group_items(const Request& request) {
  const std::size_t limit =
      std::min({items_that_the_driver_allows(request), items_that_the_caller_allows(request),
                items_that_fit_local_memory(request), items_that_fit_the_stack(request)});
  return std::max<std::size_t>(limit, 1);
}

bool may_replace_local(const Request& request) {
  const bool is_permitted =
      request.overrides_local || (request.is_tuned && request.tuning_may_replace_local);
  return is_permitted && !request.disabled && !request.kernel.safety.sees_groups;
}

// Whether the guard lets the range be padded to the given local size in every ragged dimension.
bool guard_covers_given_local(const Request& request) {
  const unsigned covered = has_misjudged_guard(request) ? 0 : request.kernel.safety.guarded_dims;
  for (unsigned d = covered; d < 3; ++d) {
    if (request.range.size[d] % request.options.local[d] != 0) return false;
  }
  return true;
}

// A twin holds ids in ints, and counts past the end of the range by up to a group's work-items.
bool fits_a_twins_launch(const Range& range) {
  constexpr std::size_t kRoom =
      std::size_t{INT32_MAX} - 2 * model::kMaxGroupItems * items_per_thread(TwinForm::items_8);
  for (unsigned d = 0; d < 3; ++d) {
    if (range.offset[d] > kRoom || range.size[d] > kRoom - range.offset[d]) return false;
  }
  return true;
}

bool is_given_local_legal(Request request) {
  const Extent& local = request.options.local;
  request.is_tuned = true;  // The caller's size is legal up to the kernel's true limit.
  if (volume(local) == 0 || volume(local) > items_that_the_driver_allows(request)) return false;
  for (unsigned d = 0; d < 3; ++d) {
    if (local[d] > request.device.max_items_per_dim[d]) return false;
  }
  const bool may_be_ragged = model::allows_non_uniform_groups(request.device, request.kernel);
  return may_be_ragged || guard_covers_given_local(request);
}

// It only ever shrinks the given size, so a group needs no more of anything than the caller's did.
Extent nearest_legal_local(const Request& request) {
  // A size that the driver never allows cannot have been tried, so it does not vouch for the stack.
  Request limits = request;
  if (volume(request.options.local) > items_that_the_driver_allows(request)) {
    limits.options.local = {};
  }
  Extent local{};
  std::size_t room = max_group_items(limits);
  for (unsigned d = 0; d < 3; ++d) {
    const std::size_t limit = std::min(room, request.device.max_items_per_dim[d]);
    local[d] = std::max<std::size_t>(std::min(request.options.local[d], limit), 1);
    while (request.range.size[d] % local[d] != 0) --local[d];
    room /= local[d];
  }
  return local;
}

// The twin shows the kernel the groups that it was launched with. Those must be known, unless it
// cannot see them, and legal, since the driver is no longer there to refuse them.
bool has_known_groups(const Request& request) {
  const Extent written = written_local(request);
  if (!is_set(written)) return !request.kernel.safety.sees_groups;
  const Extent& required = request.kernel.required_local;
  for (unsigned d = 0; d < 3; ++d) {
    if (written[d] > request.device.max_items_per_dim[d]) return false;
  }
  // Without its local size, a kernel that requires one is refused by some drivers.
  return is_set(request.options.local) && (!is_set(required) || required == written) &&
         volume(written) <= items_that_the_driver_allows(request) &&
         divides(written, request.range.size);
}

// In step, a variable may have two more copies than there are work-items.
std::size_t threads_that_fit_the_stack(const Request& request, TwinForm form) {
  return items_that_fit_the_stack(request) / (items_per_thread(form) + (is_in_step(form) ? 2 : 0));
}

bool has_stack_for(const Request& request, TwinForm form) {
  if (is_in_step(form) &&
      request.kernel.safety.private_bytes.value_or(kNoLimit) > kMostPrivateBytesInStep)
    return false;
  if (form == TwinForm::passes)
    return 2 * kMostBytesInStep <= request.device.stack_bytes / kStackShareDivisor;
  return items_per_thread(form) == 1 || threads_that_fit_the_stack(request, form) > 0;
}

// A twin runs in one piece, and any but a copy may be padded.
void set_rules_of_twin(const Request& request, Rules& rules) {
  const Range& range = request.range;
  const TwinForm form = request.twin_form;
  rules.may_choose = may_have_twin(request, form);
  rules.may_pad = rules.may_choose && form != TwinForm::copy;
  rules.max_items =
      std::min(items_that_the_driver_allows(request), threads_that_fit_the_stack(request, form));
  if (form == TwinForm::copy)
    rules.max_items = std::max(rules.max_items, volume(request.options.local));
  if (has_one_thread_per_group(form)) rules.max_items = model::kMaxGroupItems;
  rules.max_items = std::max<std::size_t>(rules.max_items, 1);
  rules.max_padded = range.size;
  for (unsigned d = 0; rules.may_pad && d < range.dims; ++d) {
    if (range.size[d] > 1) rules.max_padded[d] += rules.max_items - 1;
  }
}

}  // namespace

Request normalized(Request request) {
  const bool has_local = is_set(request.options.local);
  for (unsigned d = request.range.dims; d < 3; ++d) {
    request.range.size[d] = 1;
    request.range.offset[d] = 0;
    if (has_local) request.options.local[d] = 1;
  }
  return request;
}

bool is_plannable(const Request& request) {
  const Range& range = request.range;
  const std::size_t limit = max_id(request.device);
  for (unsigned d = 0; d < 3; ++d) {
    if (range.size[d] == 0 || range.size[d] > limit || range.offset[d] > limit - range.size[d]) {
      return false;
    }
  }
  const bool overflows = volume(range.size) == kNoLimit && range.dims > 1;
  const bool has_empty_local = is_set(request.options.local) && volume(request.options.local) == 0;
  return range.dims >= 1 && range.dims <= 3 && !overflows && !has_empty_local;
}

bool constrains(const Options& options) {
  return options.power_of_two || options.max_items_per_group != 0 ||
         options.local_mem_bytes_per_item != 0;
}

Extent written_local(const Request& request) {
  return is_set(request.options.local) ? request.options.local : request.kernel.required_local;
}

Extent kept_local(const Request& request) {
  const Extent& given = request.options.local;
  // A ragged size is kept, because the launch as written is then the padded or non-uniform one.
  const bool is_a_suggestion = may_replace_local(request) &&
                               !is_set(request.kernel.required_local) && volume(given) != 0 &&
                               divides(given, request.range.size);
  return is_a_suggestion ? Extent{} : written_local(request);
}

std::optional<Extent> mended_local(const Request& raw_request) {
  const Request request = normalized(raw_request);
  const Extent& given = request.options.local;
  const Extent& required = request.kernel.required_local;
  const bool has_range = is_plannable({request.device, request.kernel, request.range});
  if (!request.overrides_local || request.disabled || !has_range) return std::nullopt;

  // Any kernel may be given its required size for NULL, since it can run in no other.
  if (is_set(required)) return is_set(given) ? std::nullopt : std::optional(required);
  if (!is_set(given) || !may_replace_local(request) || is_given_local_legal(request)) {
    return std::nullopt;
  }
  return nearest_legal_local(request);
}

bool is_binding(const Request& request) {
  return request.kernel.safety.sees_groups || constrains(request.options);
}

bool may_be_binding(const LaunchPlan& plan) {
  // These are the reasons that a kernel which sees its groups can be given.
  for (const Reason reason : {Reason::constrained, Reason::group_dependent, Reason::unknown_kernel,
                              Reason::required_size, Reason::local_size_given, Reason::disabled}) {
    if (plan.reason == reason) return true;
  }
  return constrains(plan.options);
}

bool may_tune(const Request& raw_request) {
  Request request = normalized(raw_request);
  request.is_tuned = true;
  return is_plannable(request) && !request.disabled && !request.kernel.safety.sees_groups &&
         !is_set(kept_local(request));
}

bool may_have_twin(const Request& raw_request, TwinForm form) {
  const Request request = normalized(raw_request);
  const model::Safety& safety = request.kernel.safety;
  if (!safety.allows(form) || safety.takes_range || request.disabled || !is_plannable(request) ||
      !fits_a_twins_launch(request.range)) {
    return false;
  }
  // A caller's limits are promises about the kernel itself.
  if (constrains(request.options)) return false;
  if (is_set(request.options.local) && !request.tuning_may_replace_local &&
      !request.overrides_local)
    return false;
  return has_known_groups(request) && has_stack_for(request, form);
}

Rules::Rules(const Request& request)
    : max_padded(max_padded_sizes(request)),
      may_pad(paddable_dims(request) > 0),
      max_items(max_group_items(request)) {
  if (request.twin_form != TwinForm::none) {
    set_rules_of_twin(request, *this);
    return;
  }
  if (is_set(kept_local(request))) return;
  const model::Safety& safety = request.kernel.safety;
  const bool expects_customary_groups = is_masked(safety) || (may_pad && safety.sees_groups);
  const bool is_free = is_enabled(request) && !safety.sees_groups;

  must_choose = constrains(request.options) || expects_customary_groups;
  power_of_two = request.options.power_of_two || expects_customary_groups;
  may_choose = must_choose || is_free;
  may_split = is_free && safety.verdict == Verdict::splittable && request.device.honours_offsets();
  may_be_non_uniform = is_free && model::allows_non_uniform_groups(request.device, request.kernel);
}

std::size_t tile_items(const Extent& local, const Extent& halo, unsigned dims) {
  Extent tile = local;
  for (unsigned d = 0; d < dims; ++d) tile[d] += 2 * std::min(halo[d], kNoLimit / 4);
  return volume(tile);
}

bool fits(const Request& request, const Rules& rules, const Piece& piece) {
  const model::Driver& driver = *request.device.driver;
  const std::size_t items = volume(piece.local);
  if (items == 0 || items > rules.max_items) return false;
  // As with any limit, one work-item is allowed where nothing fits, and the driver then refuses it.
  if (request.halo && items > 1 &&
      tile_items(piece.local, *request.halo, request.range.dims) >
          items_that_fit_local_memory(request)) {
    return false;
  }
  const Extent groups = groups_per_dim(piece);
  for (unsigned d = 0; d < 3; ++d) {
    const bool moved = piece.offset[d] != request.range.offset[d];
    if (piece.local[d] > request.device.max_items_per_dim[d] ||
        (rules.power_of_two && !is_power_of_two(piece.local[d])) ||
        (d >= request.range.dims && piece.local[d] != 1) ||
        piece.global[d] > driver.max_global_size || groups[d] > driver.max_groups_per_dim[d] ||
        (moved && piece.offset[d] > driver.max_offset)) {
      return false;
    }
  }
  return volume(groups) != 0 && volume(groups) <= driver.max_groups;
}

}  // namespace ndfit::planner
