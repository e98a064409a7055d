// Turns the arguments that a launch had into options of `ndfit measure`.
#pragma once

#include <string>
#include <vector>

#include "input/files.hpp"
#include "ledger/captured_launch.hpp"
#include "runtime/opencl.hpp"

namespace ndfit::analyzer {

struct ExportedArguments {
  std::vector<std::string> options;  ///< The words for the command, not yet quoted.
  Json values = Json::array();       ///< An object for each parameter.
  std::string obstacle;              ///< Why `measure` cannot run the kernel, or empty.
};

/// `kernel` is the launch's own, built again with -cl-kernel-arg-info.
ExportedArguments export_arguments(cl_kernel kernel, const ledger::CapturedLaunch& launch);

}  // namespace ndfit::analyzer
