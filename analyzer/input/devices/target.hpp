// The device that a command is about.
#pragma once

#include <vector>

#include "model/devices/device.hpp"
#include "runtime/opencl.hpp"

namespace ndfit::analyzer {

struct Target {
  /// What is assumed, guessed or unknown of the device's own figures, whatever runs on it.
  std::vector<std::string> caveats() const;

  std::string id;  ///< What --device takes.
  model::Device facts;
  std::string source;                ///< Of the figures.
  cl_device_id installed = nullptr;  ///< Null for a built-in or saved device.
  std::vector<std::string> notes{};  ///< Sentences on what had to be assumed or chosen.
};

/// This loads no driver.
std::vector<Target> builtin_targets();

/// GPUs come first. Their ids are their positions.
std::vector<Target> installed_targets();

/// By built-in id, name or family, by a saved file or one of clinfo's, by an installed device's
/// position or part of its name, or else by another name for a built-in chip. An empty name means
/// the first installed device.
Target find_target(const std::string& name);

/// The same, but only an installed device will do.
Target find_installed_target(const std::string& name);

}  // namespace ndfit::analyzer
