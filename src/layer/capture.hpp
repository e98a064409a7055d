// For `ndfit run --export`, it keeps what is needed to repeat a launch outside of its program.
#pragma once

#include <mutex>
#include <unordered_map>

#include "ledger/ledger.hpp"
#include "runtime/kernel_record.hpp"

namespace ndfit::layer {

/// Sources are written when they are built. Launches go to the ledger, since none may wait for a
/// disk. It may be used from any thread.
class Capture {
 public:
  Capture(const runtime::OpenCl& cl, ledger::Ledger& ledger)
      : cl_(cl), ledger_(ledger), folder_(ledger.mode.capture_folder.get()) {}

  /// A failure shows only in the missing files.
  void write_program(const source::Sources& sources, std::uint64_t digest) const noexcept;

  /// For the first launch at each size.
  void note_launch(const runtime::FoundKernel& found, const runtime::Call& call);

 private:
  static constexpr std::size_t kSizesPerKernel = 8;

  ledger::CapturedArgument captured(const runtime::Argument& argument) const;

  const runtime::OpenCl& cl_;
  ledger::Ledger& ledger_;
  std::filesystem::path folder_;
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, std::size_t> size_counts_;
};

}  // namespace ndfit::layer
