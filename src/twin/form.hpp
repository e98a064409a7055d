// The ways in which a kernel's twin can run a launch. docs/twins.md describes each.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ndfit {

enum class TwinForm : std::uint8_t {
  none,     ///< The kernel itself runs.
  guarded,  ///< One work-item for each thread, on a padded range.
  // The others are the looping forms, in which a thread runs several work-items.
  items_2,
  items_4,
  items_8,
  tiles,   ///< One thread runs all the work-items of one of the plan's groups.
  passes,  ///< The same, but one pass of the kernel's grid-stride loop at a time.
};

inline constexpr std::array kTwinForms{TwinForm::guarded, TwinForm::items_2, TwinForm::items_4,
                                       TwinForm::items_8, TwinForm::tiles,   TwinForm::passes};

/// Stored results hold these names, so never change one.
constexpr const char* name(TwinForm form) {
  constexpr std::array kNames{"none",    "guarded", "items-2", "items-4",
                              "items-8", "tiles",   "passes"};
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
    case TwinForm::items_4: return 4;
    case TwinForm::items_8: return 8;
    default: return 1;
  }
}

/// Then the driver gets groups of one, and the plan's local size is only an argument.
constexpr bool has_one_thread_per_group(TwinForm form) {
  return form == TwinForm::tiles || form == TwinForm::passes;
}

constexpr bool is_looping(TwinForm form) { return form > TwinForm::guarded; }

}  // namespace ndfit
