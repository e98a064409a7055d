#include "source/interpret/tally.hpp"

#include <algorithm>
#include <cmath>

namespace ndfit::source::interpreter {
namespace {

using model::Access;
using model::Stride;
using model::Strides;

// Loops whose bounds are unknown multiply quickly, and past this the guess means nothing.
constexpr double kMaxRepeats = 1e6;

// A step of a few elements, as over a pixel's channels, or of one cache line leaves no line unused.
constexpr double kFewElements = 4;
constexpr double kCacheLineBytes = 64;

// A constant step this long is far, whatever the other ids do. A shorter one may well be the
// shortest step that the address has.
constexpr double kAlwaysFarBytes = 1024;

// The shortest constant step, if it is short enough to be a unit stride.
std::optional<double> unit_step_bytes(const Scalar& address, double element_bytes) {
  std::optional<double> shortest;
  const double limit = std::max(kCacheLineBytes, kFewElements * element_bytes);
  for (const Step& step : address.steps) {
    const double bytes = std::abs(step.length);
    if (step.kind == Step::Kind::constant && bytes <= shortest.value_or(limit)) shortest = bytes;
  }
  return shortest;
}

Stride stride_of(const Step& step, std::optional<double> unit_bytes, bool moves_alone) {
  const double bytes = std::abs(step.length);
  switch (step.kind) {
    case Step::Kind::none: return Stride::none;
    case Step::Kind::constant:
      if (unit_bytes) return bytes <= kFewElements * *unit_bytes ? Stride::unit : Stride::far;
      return moves_alone || bytes >= kAlwaysFarBytes ? Stride::far : Stride::unknown;
    case Step::Kind::multiple: return unit_bytes ? Stride::far : Stride::unknown;
    default: break;
  }
  return Stride::unknown;
}

bool is_shorter(const Step& a, const Step& b) {
  return a.factors != b.factors ? a.factors < b.factors : std::abs(a.length) < std::abs(b.length);
}

bool has_unknown_step(const Scalar& address) {
  return std::any_of(address.steps.begin(), address.steps.end(),
                     [](const Step& step) { return !step.is_followed(); });
}

Access access_at(const Scalar& address, double element_bytes) {
  std::optional<double> unit_bytes = unit_step_bytes(address, element_bytes);
  Access access;
  access.is_spaced = unit_bytes && *unit_bytes != element_bytes;
  // A step of several elements leaves gaps, which an id that was not followed may fill.
  if (unit_bytes > element_bytes && has_unknown_step(address)) unit_bytes.reset();
  for (unsigned d = 0; d < 3; ++d) {
    access.strides[d] = stride_of(address.steps[d], unit_bytes, address.ids().count() == 1);
  }
  // The model reads these strides as z, y, x in order. It has no word for `(y * w + x) * c + z`.
  if (access.strides == Strides{Stride::far, Stride::far, Stride::unit} &&
      is_shorter(address.steps[0], address.steps[1])) {
    access.strides[0] = access.strides[1] = Stride::unknown;
  }
  return access;
}

// Adds `access` to `slot`. They keep only the strides on which they agree.
void absorb(Access& slot, const Access& access) {
  for (unsigned d = 0; d < 3; ++d) {
    if (slot.strides[d] != access.strides[d]) slot.strides[d] = Stride::unknown;
  }
  slot.is_store = slot.is_store || access.is_store;
  slot.is_spaced = slot.is_spaced || access.is_spaced;
  slot.count += access.count;
  slot.sites += access.sites;
}

// The dimensions along which some access has this stride.
Ids dims_with(const model::Work& work, Stride stride) {
  Ids dims;
  for (const Access& access : work.accesses) {
    for (unsigned d = 0; d < 3; ++d) dims[d] = dims[d] || access.strides[d] == stride;
  }
  return dims;
}

}  // namespace

Tally::Tally() {
  work_.operations = 0;
  work_.is_serial = false;
  work_.accesses = {};
}

void Tally::set_repeats(double repeats) { repeats_ = std::min(repeats, kMaxRepeats); }

void Tally::add_access(Scalar address, double element_bytes, bool is_store,
                       ParameterSet conditions) {
  // It is up to the driver which work-items share a sub-group.
  if (address.ids()[kSubGroupId]) address = unknown_in(kAllDims);
  if (address.ids().none()) return;
  Access access = access_at(address, element_bytes);
  access.is_store = is_store;
  access.count = repeats_;
  const auto suits = [&](const Access& slot) {
    return slot.count == 0 || (slot.strides == access.strides && slot.is_store == is_store);
  };
  auto* const slot = std::find_if(work_.accesses.begin(), work_.accesses.end() - 1, suits);
  if (slot->count == 0) {
    *slot = access;
  } else {
    absorb(*slot, access);
  }

  const auto is_multiple = [](const Step& step) { return step.kind == Step::Kind::multiple; };
  Addresses& addresses = addresses_[slot - work_.accesses.begin()];
  const auto is_unknown = [](const Step& step) { return step.kind == Step::Kind::unknown; };
  if (std::none_of(address.steps.begin(), address.steps.end(), is_unknown)) {
    addresses.arguments |= address.arguments;
  }
  addresses.are_lone_multiples =
      addresses.are_lone_multiples && slot->strides == access.strides &&
      address.ids().count() == 1 &&
      std::any_of(address.steps.begin(), address.steps.end(), is_multiple);
  conditions_ |= conditions;
}

Behaviour Tally::result(bool has_followed_all) const {
  Behaviour result;
  model::Work& work = result.work = work_;
  work.operations = std::max(work.operations, 1.0);
  const model::Work nothing_known;
  if (!has_followed_all) {
    work.operations = std::max(work.operations, nothing_known.operations);
    work.is_serial = true;
    work.accesses = nothing_known.accesses;
    Access& loads = work.accesses[0];
    Access& stores = work.accesses[1];
    for (const Access& seen : work_.accesses) (seen.is_store ? stores : loads).count += seen.count;
    return result;
  }
  if (work.accesses[0].count == 0) {
    work.accesses = nothing_known.accesses;
    return result;
  }

  // In a matrix product, c[y * n + x] shows that y counts rows. So it does in a[y * m + k].
  const Ids contiguous = dims_with(work, Stride::unit);
  const Ids rows = contiguous.any() ? dims_with(work, Stride::far) & ~contiguous : Ids();
  for (std::size_t i = 0; i < work.accesses.size(); ++i) {
    for (unsigned d = 0; d < 3; ++d) {
      Stride& stride = work.accesses[i].strides[d];
      if (stride != Stride::unknown) continue;
      if (rows[d] && addresses_[i].are_lone_multiples) {
        stride = Stride::far;
      } else {
        result.order_arguments |= addresses_[i].arguments;
      }
    }
  }
  if (contiguous.count() > 1 || result.order_arguments.any()) result.order_arguments |= conditions_;
  // With one dimension there is no order.
  if ((contiguous | dims_with(work, Stride::unknown) | dims_with(work, Stride::far)).count() < 2)
    result.order_arguments = {};
  return result;
}

}  // namespace ndfit::source::interpreter
