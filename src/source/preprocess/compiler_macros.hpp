// Which macros a driver's compiler may define before it reads the program.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace ndfit::source {

enum class Predefined : std::uint8_t { never, maybe, always };

/// `driver` is an id of model/drivers/drivers.cpp. An empty or unlisted one could be any driver.
bool may_be_pocl(std::string_view driver);

Predefined is_predefined(std::string_view name, std::string_view driver);

/// Whether the driver is certain to define an extension's name for a device that lists it. The
/// reverse is never certain: a compiler for SPIR defines extensions that the device lacks.
bool has_macro(std::string_view extension, std::string_view driver);

/// The value that a compiler for the newest language and a little-endian device gives to a macro of
/// the version or the byte order. Nothing for any other name.
std::optional<int> usual_value(std::string_view name);

/// Whether a compiler could have a type, constant or function of this name that the scan does not
/// list.
bool looks_like_a_compilers_name(std::string_view name);

/// For a vendor's macro, a driver that is known not to define it.
std::optional<std::string_view> driver_without(std::string_view name);

/// Whether some compiler is known to define it, as opposed to its spelling being reserved.
bool is_known_compiler_macro(std::string_view name);

/// Such as __UTIL_H__. It is reserved, but so many headers use its like that a compiler cannot.
bool names_a_header(std::string_view name);

/// __LINE__ and the like.
bool varies_by_place(std::string_view name);

/// PoCL defines each built-in function's name as a macro, which puts this before it.
inline constexpr std::string_view kPoclPrefix = "_cl_";
bool may_be_renamed(std::string_view name, std::string_view driver);

/// Whether the compiler may put a text of its own in place of the name, other than by renaming it.
bool may_be_replaced(std::string_view name, std::string_view driver);

/// Whether a driver's header, which is read after the build options, may define the name again.
bool may_override_option(std::string_view name, std::string_view driver);

}  // namespace ndfit::source
