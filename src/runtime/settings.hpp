// Every environment variable that the library and the layer read. They are read here, once, and
// the result is passed to whatever needs it.
#pragma once

#include <filesystem>
#include <string>

#include "twin/form.hpp"

namespace ndfit::runtime {

inline constexpr const char* kOverrideVariable = "NDFIT_OVERRIDE_LOCAL";
inline constexpr const char* kMaxLaunchVariable = "NDFIT_MAX_LAUNCH_MS";

// `ndfit run` sets these three for the layer. They are not for users.
inline constexpr const char* kLedgerVariable = "NDFIT_RUN_LEDGER";
inline constexpr const char* kLayersVariable = "NDFIT_RUN_LAYERS";
inline constexpr const char* kObserveVariable = "NDFIT_RUN_OBSERVE";

enum class TwinUse { never, where_stored, always };

struct Settings {
  static Settings from_environment();

  bool allows_twins() const { return twins != TwinUse::never && !disabled && !only_observes; }

  /// NDFIT_DISABLE: make plain calls only.
  bool disabled = false;

  /// NDFIT_LOG: print each new decision on stderr.
  bool log = false;

  /// NDFIT_LEARN, which is on unless it is switched off: to save compiles, a launch's shape may
  /// depend on the sizes that came before it.
  bool may_use_history = true;

  /// NDFIT_OVERRIDE_LOCAL: where a kernel cannot see its groups, a given local size is only a
  /// suggestion.
  bool overrides_local = false;

  /// NDFIT_TWINS, which is a switch that is on unless it is switched off, or "always", or a form's
  /// name.
  TwinUse twins = TwinUse::where_stored;
  /// With `always`, none stands for the forms that suit the device.
  TwinForm forced_form = TwinForm::none;
  bool forces_constants = false;
  std::string unknown_twins_word{};  ///< Set if it is none of these. It then counts as on.

  /// NDFIT_MAX_LAUNCH_MS: longer launches are sliced. Zero if there is no limit.
  double max_launch_ms = 0;
  std::string unreadable_max_launch{};  ///< Set if the variable is no time. There is then no limit.

  /// No variable sets this, but `ndfit run --compare` does: reshaped launches take turns with
  /// launches as written.
  bool compares = false;

  /// NDFIT_STORE, or else ndfit's folder in XDG_DATA_HOME, or on Windows in LOCALAPPDATA: where
  /// tuned results are kept. If it is empty, there are none.
  std::filesystem::path store_folder{};

  /// In XDG_CACHE_HOME, which is where programs keep their binaries too: where `ndfit run` keeps
  /// the source of each binary. If it is empty, none is kept.
  std::filesystem::path known_binaries_folder{};

  /// NDFIT_RUN_OBSERVE: the layer leaves the shape of OpenCL's own calls alone. It is not kept in
  /// the ledger, because a process may outlive that.
  bool only_observes = false;

  /// NDFIT_RUN_LEDGER: the file in which the layer counts launches for the report.
  std::string ledger_path{};

  /// NDFIT_RUN_LAYERS: a copy of OPENCL_LAYERS, which some loaders damage.
  std::string layers{};
};

/// The build options that drivers take from the environment. Unlike the settings, they are read at
/// each build, as the drivers read them.
std::string drivers_build_options();

/// Empty if the variable is not set.
std::string environment(const char* name);

}  // namespace ndfit::runtime
