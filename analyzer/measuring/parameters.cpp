#include "measuring/parameters.hpp"

#include "input/error.hpp"
#include "source/preprocess/compiler_macros.hpp"
#include "source/word_list.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

using Space = Parameter::Space;
using Aliases = std::map<std::string, std::string>;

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

bool is_image_type(const std::string& type) {
  return source::starts_with(type, "image") && type.size() > 2 &&
         type.substr(type.size() - 2) == "_t" &&
         source::lists("1 2 3", type.substr(std::string_view("image").size(), 1));
}

void set_type(Parameter& parameter, const Aliases& aliases, const TypeMeanings& meanings) {
  const auto alias = [&](const std::string& name) {
    const auto found = aliases.find(name);
    return found != aliases.end() ? lower_case(found->second) : "";
  };
  const std::string own_alias = alias(parameter.name);
  std::string type = alias(parameter.type);
  const auto meaning = meanings.find(parameter.type);
  if (type.empty()) type = meaning != meanings.end() ? meaning->second.built_in : parameter.type;

  if (is_image_type(type)) {
    parameter.space = Space::image;
    parameter.image_type = type;
    parameter.has_own_type = !own_alias.empty();
    set_elements(parameter, parameter.has_own_type ? own_alias : "float4");
  } else if (!own_alias.empty()) {
    set_elements(parameter, own_alias);
  } else if (type.empty()) {
    set_elements(parameter, "uchar");
    parameter.is_struct = true;
    parameter.width = parameter.components = std::max<std::size_t>(meaning->second.bytes, 1);
  } else if (type == "sampler_t" || type == "void") {
    set_elements(parameter, "uchar");
    parameter.has_own_type = false;
    if (type == "sampler_t") parameter.space = Space::sampler;
  } else {
    set_elements(parameter, type);
  }
}

}  // namespace

std::map<std::string, std::string> assignments(const std::vector<std::string>& words,
                                               const char* option) {
  std::map<std::string, std::string> values;
  for (const std::string& word : words) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) refuse("{} {} lacks an '=' and a value", option, word);
    values[trimmed(word.substr(0, equals))] = trimmed(word.substr(equals + 1));
  }
  return values;
}

std::string parameter_name(cl_kernel kernel, cl_uint index) {
  const auto name = runtime::query_text(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
  // PoCL renames a parameter that has the name of a built-in function, such as step.
  const bool is_renamed = source::starts_with(name, source::kPoclPrefix);
  return is_renamed ? name.substr(source::kPoclPrefix.size()) : name;
}

std::string element_type(cl_kernel kernel, cl_uint index) {
  std::string type =
      runtime::query_text(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  for (const char* access : {"__read_only ", "__write_only ", "__read_write "}) {
    type = replaced(type, access, "");  // Some compilers leave it in an image's type.
  }
  return replaced(trimmed(replaced(type, "*", "")), "unsigned ", "u");
}

bool is_known_type(const std::string& type) { return find_number_type(type).has_value(); }

std::vector<Parameter> read_parameters(cl_kernel kernel, cl_uint count,
                                       const std::vector<std::string>& types,
                                       const TypeMeanings& meanings) {
  const Aliases aliases = assignments(types, "--type");
  std::vector<Parameter> parameters(count);
  for (cl_uint i = 0; i < count; ++i) {
    Parameter& parameter = parameters[i];
    parameter.name = parameter_name(kernel, i);
    parameter.type = element_type(kernel, i);
    const auto address = runtime::query<cl_kernel_arg_address_qualifier>(
        clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    const auto qualifiers = runtime::query<cl_kernel_arg_type_qualifier>(
        clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER);
    if ((qualifiers & CL_KERNEL_ARG_TYPE_PIPE) != 0) {
      refuse("'{}' is a pipe, which ndfit cannot fill; use 'ndfit run' on the real program",
             parameter.name);
    }
    parameter.space = address == CL_KERNEL_ARG_ADDRESS_PRIVATE ? Space::value
                      : address == CL_KERNEL_ARG_ADDRESS_LOCAL ? Space::local
                                                               : Space::buffer;
    set_type(parameter, aliases, meanings);
    if (parameter.space == Space::image) {
      parameter.is_written = runtime::query<cl_kernel_arg_access_qualifier>(
                                 clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER) !=
                             CL_KERNEL_ARG_ACCESS_READ_ONLY;
    } else if (parameter.space == Space::buffer) {
      parameter.is_written =
          address == CL_KERNEL_ARG_ADDRESS_GLOBAL && (qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0;
      parameter.is_constant = address == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    }
  }
  return parameters;
}

}  // namespace ndfit::analyzer
