#include "runtime/settings.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <sstream>

#include "runtime/log.hpp"
#include "system/folders.hpp"

namespace ndfit::runtime {
namespace {

namespace fs = std::filesystem;

// In lower case, and with no space around it.
std::string word_in(const char* variable) {
  std::string value = environment(variable);
  value.resize(value.find_last_not_of(" \t\r") + 1);
  value.erase(0, value.find_first_not_of(" \t"));
  for (char& c : value) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return value;
}

bool is_switched_on(const char* variable, bool if_unset = false) {
  static constexpr std::array kOff{"0", "no", "off", "false"};
  const std::string value = word_in(variable);
  return value.empty() ? if_unset : std::find(kOff.begin(), kOff.end(), value) == kOff.end();
}

void read_twins(Settings& settings) {
  static constexpr std::array kOn{"", "1", "yes", "on", "true"};
  std::string word = word_in("NDFIT_TWINS");
  std::replace(word.begin(), word.end(), '_', '-');
  const std::size_t plus = std::min(word.rfind("+constants"), word.size());
  settings.forces_constants = word.substr(plus) == "+constants";
  const std::string form = settings.forces_constants ? word.substr(0, plus) : word;
  settings.forced_form = twin_form_named(form).value_or(TwinForm::none);
  if (form == "always" || settings.forced_form != TwinForm::none) {
    settings.twins = TwinUse::always;
  } else if (!is_switched_on("NDFIT_TWINS", /*if_unset=*/true)) {
    settings.twins = TwinUse::never;
  } else if (std::find(kOn.begin(), kOn.end(), word) == kOn.end()) {
    settings.unknown_twins_word = word;
  }
}

void read_max_launch(Settings& settings) {
  constexpr double kLeastMs = 0.1;
  if (!is_switched_on(kMaxLaunchVariable)) return;
  std::istringstream text(word_in(kMaxLaunchVariable));
  text.imbue(std::locale::classic());
  double ms = 0;
  std::string rest;
  text >> ms;
  std::getline(text >> std::ws, rest);
  if (ms >= kLeastMs && (rest.empty() || rest == "ms")) {
    settings.max_launch_ms = ms;
  } else {
    settings.unreadable_max_launch = text.str();
    if (settings.log) log_line(std::string(kMaxLaunchVariable) + " is no number of milliseconds");
  }
}

fs::path own_folder_in(const fs::path& base) { return base.empty() ? base : base / "ndfit"; }

}  // namespace

Settings Settings::from_environment() {
  Settings settings;
  settings.disabled = is_switched_on("NDFIT_DISABLE");
  settings.log = is_switched_on("NDFIT_LOG");
  settings.may_use_history = is_switched_on("NDFIT_LEARN", /*if_unset=*/true);
  settings.overrides_local = is_switched_on(kOverrideVariable);
  read_twins(settings);
  read_max_launch(settings);
  settings.store_folder = system::path_in_environment("NDFIT_STORE");
  if (settings.store_folder.empty()) {
    settings.store_folder = own_folder_in(system::user_data_folder());
  }
  if (const fs::path cache = own_folder_in(system::user_cache_folder()); !cache.empty()) {
    settings.known_binaries_folder = cache / "binaries";
  }
  settings.only_observes = is_switched_on(kObserveVariable);
  settings.ledger_path = environment(kLedgerVariable);
  settings.layers = environment(kLayersVariable);
  return settings;
}

std::string drivers_build_options() {
  std::string options;
  for (const char* variable :
       {"POCL_EXTRA_BUILD_FLAGS", "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND",
        "OCLGRIND_BUILD_OPTIONS", "IGC_ExtraOCLOptions"}) {
    options += ' ' + environment(variable);
  }
  return options;
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace ndfit::runtime
