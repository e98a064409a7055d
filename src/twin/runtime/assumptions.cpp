#include "twin/runtime/assumptions.hpp"

#include <algorithm>
#include <functional>

namespace ndfit::runtime {
namespace {

// Each change may cost a build, so after this many no constant is left.
constexpr unsigned kMostChangesOfConstants = 3;

// A null buffer, local memory and a sampler lead to none.
bool may_lead_to_memory(const Argument& argument, const source::ArgumentAccess& access) {
  if (!access.reads && !access.writes) return false;
  if (argument.resource) return argument.resource->kind != Resource::Kind::sampler;
  return argument.bytes.find_first_not_of('\0') != std::string::npos;
}

}  // namespace

twin::Constants constants_of(const ArgumentList& arguments) {
  twin::Constants values(std::min(arguments.size(), source::kMaxFollowedParameters));
  std::transform(arguments.begin(), arguments.begin() + static_cast<std::ptrdiff_t>(values.size()),
                 values.begin(), std::mem_fn(&Argument::integer));
  return values;
}

std::uint64_t with_values(std::uint64_t set, const twin::Constants& values,
                          const ArgumentList& arguments) {
  std::uint64_t same = 0;
  for (std::size_t i = 0; i < std::min(values.size(), arguments.size()); ++i) {
    if (has_parameter(set, i) && arguments[i].integer() == values[i]) same |= std::uint64_t{1} << i;
  }
  return same;
}

std::uint64_t overlapping(const ArgumentList& arguments,
                          const std::vector<source::ArgumentAccess>& accesses) {
  constexpr std::uint64_t kAll = ~std::uint64_t{0};
  if (accesses.size() != arguments.size()) return kAll;
  struct Memory {
    const Resource::Place* place;
    std::size_t position;
  };
  std::array<Memory, source::kMaxFollowedParameters>
      all;  // NOLINT(*-member-init): only `count` are read
  std::size_t count = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!may_lead_to_memory(arguments[i], accesses[i])) continue;
    const Resource* resource = arguments[i].resource.get();
    if (resource == nullptr || !resource->place) return kAll;
    all.at(count++) = {&*resource->place, i};
  }

  std::uint64_t found = 0;
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; accesses[all[a].position].writes && b < count; ++b) {
      if (a == b || !all[a].place->overlaps(*all[b].place)) continue;
      found |= std::uint64_t{1} << all[a].position | std::uint64_t{1} << all[b].position;
    }
  }
  return found;
}

// A driver aligns what it allocates for the largest of OpenCL C's types.
bool are_aligned(std::uint64_t set, const ArgumentList& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!has_parameter(set, i)) continue;
    const Resource* memory = arguments[i].resource.get();
    if (memory != nullptr && memory->place && memory->place->begin % kAssumedAlignment != 0)
      return false;
  }
  return true;
}

Assumptions assumptions_for(const model::Safety& safety,
                            const std::vector<source::ArgumentAccess>& accesses,
                            const ArgumentList& arguments, const Range& range) {
  const std::uint64_t apart = safety.may_assume.restricted & ~overlapping(arguments, accesses);
  return safety.may_assume & Assumptions{apart, ~std::uint64_t{0}, !is_set(range.offset),
                                         are_aligned(apart, arguments)};
}

void SteadyFacts::add(const Assumptions& now, const ArgumentList& arguments, const Range& range,
                      const Extent& given_local) {
  if (!range_) {
    assumptions_ = now;
    constants_ = constants_of(arguments);
    range_ = range;
    given_local_ = given_local;
  }
  const bool is_same_range =
      range.size == range_->size && range.dims == range_->dims && given_local == given_local_;
  const Assumptions before = assumptions_;
  assumptions_ = before & now &
                 Assumptions{now.restricted, with_values(before.constant, constants_, arguments),
                             is_same_range, now.are_aligned};
  if (assumptions_.without_restrict() != before.without_restrict() &&
      ++changes_of_constants_ > kMostChangesOfConstants) {
    assumptions_ = assumptions_.without_constants();
  }
}

}  // namespace ndfit::runtime
