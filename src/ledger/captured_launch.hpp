// A launch's arguments, in the form in which they lie in the ledger.
#pragma once

#include <ndfit/plan.hpp>

#include <atomic>
#include <cstdint>

#include "ledger/text.hpp"

namespace ndfit::ledger {

struct CapturedArgument {
  std::size_t bytes = 0;         ///< Zero if clSetKernelArg never set it.
  std::size_t buffer_bytes = 0;  ///< If its value is the handle of a buffer, that buffer's size.
  std::array<unsigned char, 128> value{};  ///< As much of it as fits.
};

struct CapturedLaunch {
  static constexpr std::size_t kMostArguments = 48;

  Text<256> kernel;
  Text<256> device;
  Text<24> program;  ///< The digest of its source, which names its folder.
  std::uint64_t kernel_id = 0;
  Range range;
  Extent given_local{};
  std::array<CapturedArgument, kMostArguments> arguments{};
  std::atomic<bool> is_complete{false};
};

/// The files in a captured program's folder. The second has an option on each line, and names the
/// folders of includes relative to its own.
inline constexpr const char* kCapturedSource = "program.cl";
inline constexpr const char* kCapturedOptions = "options.txt";

}  // namespace ndfit::ledger
