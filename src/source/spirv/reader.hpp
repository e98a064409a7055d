// Reads a SPIR-V module. Like the scan of source, it proves by recognising: a kernel that can reach
// an instruction, a built-in or a decoration that is not known here has no verdict.
#pragma once

#include "source/link/link.hpp"

namespace ndfit::source {

/// Whether the bytes start as a SPIR-V module does, in either byte order.
bool is_spirv(std::string_view bytes);

/// The module is the input's text. Time and memory are in proportion to its size.
Part read_spirv(const Input& input);

}  // namespace ndfit::source
