// Turns the arguments that a launch had into options of `ndfit measure`.
#pragma once

#include <string>
#include <vector>

#include "input/files.hpp"
#include "ledger/captured_launch.hpp"
#include "measuring/parameters.hpp"

namespace ndfit::analyzer {

struct ExportedArguments {
  std::vector<std::string> options;  ///< The words for the command, not yet quoted.
  Json values = Json::array();       ///< An object for each parameter.
  std::string obstacle;              ///< Why `measure` cannot run the kernel, or empty.
};

/// The parameters' types must have been probed.
ExportedArguments export_arguments(std::vector<Parameter> parameters,
                                   const ledger::CapturedLaunch& launch);

}  // namespace ndfit::analyzer
