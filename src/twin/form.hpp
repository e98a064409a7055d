// The ways in which a kernel's twin can run a launch. docs/reference/tuning.md describes each.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ndfit {

enum class TwinForm : std::uint8_t {
  none,     ///< The kernel itself runs.
  copy,     ///< It has the driver's own ids and groups, so it can only be specialised.
  guarded,  ///< One work-item for each thread, on a padded range.
  // The others are the looping forms, in which a thread runs several work-items: those that the
  // name counts, or else all of one of the plan's groups. At first, it runs one after the other.
  items_2,
  items_4,
  items_8,
  tiles,
  // These run them in step: each pass of a loop is made by all of them, before the next.
  passes,
  passes_4,
  passes_8,
};

inline constexpr std::array kTwinForms{TwinForm::copy,    TwinForm::guarded,  TwinForm::items_2,
                                       TwinForm::items_4, TwinForm::items_8,  TwinForm::tiles,
                                       TwinForm::passes,  TwinForm::passes_4, TwinForm::passes_8};

/// Stored results hold these names, so never change one.
constexpr const char* name(TwinForm form) {
  constexpr std::array kNames{"none",    "copy",  "guarded", "items-2",  "items-4",
                              "items-8", "tiles", "passes",  "passes-4", "passes-8"};
  return kNames.at(static_cast<std::size_t>(form));
}

constexpr std::optional<TwinForm> twin_form_named(std::string_view text) {
  for (const TwinForm form : kTwinForms) {
    if (text == name(form)) return form;
  }
  return std::nullopt;
}

/// One, unless the form's name says otherwise.
constexpr unsigned items_per_thread(TwinForm form) {
  switch (form) {
    case TwinForm::items_2: return 2;
    case TwinForm::items_4:
    case TwinForm::passes_4: return 4;
    case TwinForm::items_8:
    case TwinForm::passes_8: return 8;
    default: return 1;
  }
}

/// Then the driver gets groups of one, and the plan's local size is only an argument.
constexpr bool has_one_thread_per_group(TwinForm form) {
  return form == TwinForm::tiles || form == TwinForm::passes;
}

constexpr bool is_looping(TwinForm form) { return form > TwinForm::guarded; }
constexpr bool is_in_step(TwinForm form) { return form >= TwinForm::passes; }

/// On a CPU, the variables of the work-items that run in step take at most this much of a stack.
inline constexpr std::size_t kMostBytesInStep = std::size_t{256} << 10;
/// And those of one work-item may take this much, on any device.
inline constexpr std::size_t kMostPrivateBytesInStep = kMostBytesInStep / 8;

inline constexpr std::size_t kAssumedAlignment = 16;

/// What a specialised twin tells the compiler. Each set has a bit for each of the kernel's first
/// parameters.
struct Assumptions {
  bool any() const { return *this != Assumptions(); }
  bool has_constants() const { return constant != 0 || has_constant_range; }
  Assumptions without_constants() const { return {restricted, 0, false, are_aligned}; }
  Assumptions without_restrict() const { return {0, constant, has_constant_range}; }
  Assumptions without_alignment() const { return {restricted, constant, has_constant_range}; }

  Assumptions operator&(const Assumptions& other) const {
    const std::uint64_t both = restricted & other.restricted;
    return {both, constant & other.constant, has_constant_range && other.has_constant_range,
            both != 0 && are_aligned && other.are_aligned};
  }
  bool operator==(const Assumptions& other) const {
    return restricted == other.restricted && constant == other.constant &&
           has_constant_range == other.has_constant_range && are_aligned == other.are_aligned;
  }
  bool operator!=(const Assumptions& other) const { return !(*this == other); }

  std::uint64_t restricted = 0;  ///< Buffers that overlap no other argument.
  std::uint64_t constant = 0;    ///< Integers whose values are written into the twin.
  /// So are the global size and any given local size, and there is no offset.
  bool has_constant_range = false;
  bool are_aligned = false;  ///< Each restricted buffer starts at a multiple of kAssumedAlignment.
};

constexpr bool has_parameter(std::uint64_t set, std::size_t position) {
  return position < 64 && (set >> position & 1) != 0;
}

}  // namespace ndfit
