#pragma once

#include <filesystem>

#include "ledger/ledger.hpp"
#include "running/cleanup_guard.hpp"

namespace ndfit::analyzer {

/// The temporary files through which the processes of a run report to `ndfit run`. They go with
/// it even if it is killed. If the helper that cleans up is killed too, the user's next run removes
/// them.
class RunFolder {
 public:
  explicit RunFolder(const ledger::Mode& mode);

  ledger::Ledger& ledger() const { return *ledger_; }
  std::filesystem::path ledger_path() const;

 private:
  std::filesystem::path path_;
  system::Descriptor lock_;  // While it is held, no other run takes the folder for abandoned.
  CleanupGuard cleanup_;
  ledger::Ledger* ledger_ = nullptr;
};

}  // namespace ndfit::analyzer
