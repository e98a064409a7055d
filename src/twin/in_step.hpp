// Writes a kernel's body so that one thread runs several work-items in step: each loop goes
// outside, and a loop over the work-items goes inside it, where the compiler can vectorize it.
//
// OpenCL allows any interleaving of work-items that do not meet, and each keeps its own order.
#pragma once

#include "twin/printer.hpp"

namespace ndfit::twin {

/// What becomes of lanes that take different branches.
enum class Parting {
  in_runs,  ///< Neighbours that agree go on in step.
  alone,    ///< Each goes on alone. Then the lanes are always the same, and can be in registers.
};

/// A function's parameters and its body. They need the definitions that lines.hpp lists.
struct InStep {
  std::vector<std::string> parameters;
  std::string body;
};

/// The scan must allow the kernel to run in step. Its lanes lie along this dimension.
/// `restricted` has the parameters that overlap no other.
InStep in_step(const Printer& kernel, unsigned along, Parting parting, std::uint64_t restricted);

}  // namespace ndfit::twin
