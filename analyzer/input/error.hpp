#pragma once

#include <fmt/format.h>

#include <stdexcept>

namespace ndfit::analyzer {

/// Its message is one line that names the cause, in words for the user.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> format, Values&&... values) {
  throw Error(fmt::format(format, std::forward<Values>(values)...));
}

}  // namespace ndfit::analyzer
