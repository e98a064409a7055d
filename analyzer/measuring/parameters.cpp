#include "measuring/parameters.hpp"

#include <algorithm>

#include "input/error.hpp"
#include "source/preprocess/compiler_macros.hpp"
#include "source/word_list.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

using Space = Parameter::Space;

void set_elements(Parameter& parameter, const std::string& type) {
  const auto number = find_number_type(type);
  if (!number) {
    refuse(
        "'{}' is of type {}, which ndfit does not know; add --type '{}=TYPE', with a scalar or "
        "vector type of the same size",
        parameter.name, type, parameter.space == Space::image ? parameter.name : parameter.type);
  }
  parameter.scalar = number->scalar;
  parameter.width = number->width();
  parameter.components = number->components;
}

std::string element_type(std::string type) {
  for (const char* access : {"__read_only ", "__write_only ", "__read_write "}) {
    type = replaced(type, access, "");  // Some compilers leave it in an image's type.
  }
  return replaced(trimmed(replaced(type, "*", "")), "unsigned ", "u");
}

Parameter read_parameter(cl_kernel kernel, cl_uint index) {
  Parameter parameter;
  parameter.name = runtime::query_text(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
  // PoCL renames a parameter that has the name of a built-in function, such as step.
  if (source::starts_with(parameter.name, source::kPoclPrefix)) {
    parameter.name.erase(0, source::kPoclPrefix.size());
  }
  parameter.declared_type =
      runtime::query_text(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  parameter.type = parameter.built_in_type = element_type(parameter.declared_type);

  const auto address = runtime::query<cl_kernel_arg_address_qualifier>(
      clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  const auto qualifiers = runtime::query<cl_kernel_arg_type_qualifier>(
      clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
  const auto access = runtime::query<cl_kernel_arg_access_qualifier>(
      clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
  parameter.space = (qualifiers & CL_KERNEL_ARG_TYPE_PIPE) != 0 ? Space::pipe
                    : address == CL_KERNEL_ARG_ADDRESS_PRIVATE  ? Space::value
                    : address == CL_KERNEL_ARG_ADDRESS_LOCAL    ? Space::local
                                                                : Space::buffer;
  parameter.is_written =
      address == CL_KERNEL_ARG_ADDRESS_GLOBAL && (qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0;
  parameter.is_constant = address == CL_KERNEL_ARG_ADDRESS_CONSTANT;
  if (access == CL_KERNEL_ARG_ACCESS_READ_ONLY) parameter.image_access = "__read_only";
  if (access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY) parameter.image_access = "__write_only";
  if (access == CL_KERNEL_ARG_ACCESS_READ_WRITE) parameter.image_access = "__read_write";
  return parameter;
}

}  // namespace

Assignments assignments(const std::vector<std::string>& words, const char* option) {
  Assignments values;
  for (const std::string& word : words) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) refuse("{} {} lacks an '=' and a value", option, word);
    values[trimmed(word.substr(0, equals))] = trimmed(word.substr(equals + 1));
  }
  return values;
}

void refuse_unknown_names(const Assignments& arguments, const std::vector<std::string>& names) {
  for (const auto& [name, expression] : arguments) {
    if (std::find(names.begin(), names.end(), name) != names.end()) continue;
    refuse("--arg {}: the kernel has no such parameter; it has ({})", name, fmt::join(names, ", "));
  }
}

std::vector<Parameter> read_parameters(cl_kernel kernel) {
  std::vector<Parameter> parameters(
      runtime::query<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
  for (cl_uint i = 0; i < parameters.size(); ++i) parameters[i] = read_parameter(kernel, i);
  return parameters;
}

void resolve_type(Parameter& parameter, const Assignments& types) {
  if (parameter.space == Space::pipe) {
    refuse("'{}' is a pipe, which ndfit cannot fill; use 'ndfit run' on the real program",
           parameter.name);
  }
  const auto alias = [&](const std::string& name) {
    const auto found = types.find(name);
    return found != types.end() ? lower_case(found->second) : "";
  };
  const std::string own_alias = alias(parameter.name);
  if (!alias(parameter.type).empty()) parameter.built_in_type = alias(parameter.type);
  const std::string& type = parameter.built_in_type;

  if (source::lists("image1d_* image2d_* image3d_*", type)) {
    parameter.space = Space::image;
    parameter.is_written = parameter.image_access != "__read_only";
    parameter.has_own_type = !own_alias.empty();
    set_elements(parameter, parameter.has_own_type ? own_alias : "float4");
  } else if (!own_alias.empty()) {
    set_elements(parameter, own_alias);
  } else if (type.empty()) {
    set_elements(parameter, "uchar");
    parameter.is_struct = true;
    parameter.width = parameter.components = std::max<std::size_t>(parameter.struct_bytes, 1);
  } else if (type == "sampler_t" || type == "void") {
    set_elements(parameter, "uchar");
    parameter.has_own_type = false;
    if (type == "sampler_t") {
      parameter.space = Space::sampler;
      parameter.is_written = false;
    }
  } else {
    set_elements(parameter, type);
  }
}

}  // namespace ndfit::analyzer
