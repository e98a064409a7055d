#pragma once

#include <filesystem>
#include <set>

#include "ledger/ledger.hpp"
#include "running/janitor.hpp"

namespace ndfit::analyzer {

/// The temporary files through which the processes of a run report to `ndfit run`. They go with
/// it even if it is killed. If its janitor is killed too, the user's next run removes them.
class RunFolder {
 public:
  explicit RunFolder(const layer::Mode& mode);

  /// Sets this process's environment so that whatever it executes gets the layer.
  void prepare_environment(const std::string& program, bool with_adapter) const;

  const layer::Ledger& ledger() const { return *ledger_; }

  /// The program's own loaders that are known to ignore layers, and that get no adapter.
  std::set<std::string> loaders() const { return unadapted_loaders_; }

 private:
  std::filesystem::path path_;
  system::Descriptor lock_;  // While it is held, no other run takes the folder for abandoned.
  Janitor janitor_;
  layer::Ledger* ledger_ = nullptr;
  mutable std::set<std::string> unadapted_loaders_;
};

}  // namespace ndfit::analyzer
