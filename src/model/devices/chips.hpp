// Tells a GPU's chip family from the name that a driver, or a person, gives it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ndfit::model {

enum class Vendor { other, amd, intel, arm, qualcomm, apple, broadcom };

struct Chip {
  Vendor vendor;
  std::string_view family;
  bool is_guess = false;  ///< The chip is not known, and this is the nearest family.
};

inline constexpr Chip kUnknownChip{Vendor::other, "generic-gpu", /*is_guess=*/true};

/// `vendor_id` is CL_DEVICE_VENDOR_ID, or 0 if there is none.
Chip find_chip(std::string_view name, unsigned vendor_id);

/// The runs of letters and digits in a name, in lower case.
std::vector<std::string> words_of_name(std::string_view name);

}  // namespace ndfit::model
