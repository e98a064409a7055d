// A driver reports a typedef or a struct only by its name. To learn what that stands for, the
// program is built again with a kernel that asks the compiler.
#pragma once

#include <functional>

#include "host/session.hpp"
#include "measuring/parameters.hpp"

namespace ndfit::analyzer {

/// Builds the user's program with more source after it.
using BuildWith = std::function<host::Owned<cl_program>(const std::string& more_source)>;

/// Sets `built_in_type` and `struct_bytes` where a parameter's type is not built in, and `types`,
/// which is --type, does not name it. They stay as they are if the compiler cannot answer.
void probe_types(const host::Session& session, std::vector<Parameter>& parameters,
                 const Assignments& types, const BuildWith& build);

}  // namespace ndfit::analyzer
