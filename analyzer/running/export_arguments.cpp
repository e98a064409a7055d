#include "running/export_arguments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "input/error.hpp"
#include "model/extent.hpp"

namespace ndfit::analyzer {
namespace {

using ledger::CapturedArgument;

// For a struct that is passed by value. Unsigned integers of the same size carry its bytes exactly.
std::string stand_in_for(const std::string& type, std::size_t bytes) {
  switch (bytes) {
    case 1: return "uchar";
    case 2: return "ushort";
    case 4: return "uint";
    case 8:
    case 16:
    case 32:
    case 64: return fmt::format("uint{}", bytes / sizeof(cl_uint));
    default: refuse("no scalar or vector has the {} bytes of the type {}", bytes, type);
  }
}

// For --type.
Assignments stand_in_types(const std::vector<Parameter>& parameters,
                           const ledger::CapturedLaunch& launch) {
  Assignments stand_ins;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const std::string& type = parameters[i].type;
    const std::string& meaning = parameters[i].built_in_type;
    if (meaning.rfind("image", 0) == 0 || meaning == "sampler_t")
      refuse("it takes an image or a sampler");
    if (find_number_type(meaning)) continue;
    // `measure` finds the size of a struct by itself, and fills a buffer of them with zeros.
    if (parameters[i].space == Parameter::Space::value) {
      stand_ins[type] = stand_in_for(type, launch.arguments[i].bytes);
    } else if (!meaning.empty()) {
      stand_ins.try_emplace(type, "uchar");
    }
  }
  return stand_ins;
}

// What follows "NAME=" in --arg: a value, or a length.
std::string argument_text(const Parameter& parameter, const CapturedArgument& argument) {
  if (parameter.space != Parameter::Space::value) {
    const bool is_local = parameter.space == Parameter::Space::local;
    const std::size_t bytes = is_local ? argument.bytes : argument.buffer_bytes;
    if (bytes == 0) refuse("'{}' was NULL, or not a buffer of a known size", parameter.name);
    return std::to_string(ceil_div(bytes, parameter.element_bytes()));
  }
  if (argument.bytes != parameter.element_bytes()) {
    refuse("the value of '{}' was not seen", parameter.name);
  }
  const Scalar& scalar = *parameter.scalar;
  std::vector<std::string> parts;
  parts.reserve(parameter.width);
  for (std::size_t i = 0; i < parameter.width; ++i) {
    parts.push_back(scalar.text(&argument.value[i * scalar.bytes]));
  }
  return fmt::format("{}", fmt::join(parts, ";"));
}

// It holds the bytes, so it is complete even where `measure` cannot use them.
Json value_json(const Parameter& parameter, const CapturedArgument& argument) {
  Json json{{"name", parameter.name}, {"type", parameter.declared_type}};
  if (parameter.space == Parameter::Space::value) {
    const auto* end = argument.value.begin() + std::min(argument.bytes, argument.value.size());
    json["hex"] = fmt::format("{:02x}", fmt::join(argument.value.begin(), end, ""));
  } else if (argument.buffer_bytes != 0) {
    json["buffer_bytes"] = argument.buffer_bytes;
  }
  return json;
}

}  // namespace

ExportedArguments export_arguments(std::vector<Parameter> parameters,
                                   const ledger::CapturedLaunch& launch) {
  ExportedArguments all;
  if (!parameters.empty() && parameters.back().name == "ndfit_range") parameters.pop_back();
  for (std::size_t i = 0; i < std::min(parameters.size(), launch.arguments.size()); ++i) {
    all.values.push_back(value_json(parameters[i], launch.arguments[i]));
  }
  try {
    if (parameters.size() > launch.arguments.size())
      refuse("it has over {} parameters", launch.arguments.size());
    const Assignments types = stand_in_types(parameters, launch);
    for (const auto& [type, stand_in] : types) {
      all.options.insert(all.options.end(), {"--type", fmt::format("{}={}", type, stand_in)});
    }
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      resolve_type(parameters[i], types);
      const std::string text = argument_text(parameters[i], launch.arguments[i]);
      all.options.insert(all.options.end(), {"--arg", parameters[i].name + '=' + text});
    }
    // The program's data is not kept, and zeros are the safest stand-in for indices and counts.
    all.options.insert(all.options.end(), {"--ints-below", "1"});
  } catch (const std::runtime_error& error) {
    all.obstacle = error.what();
  }
  return all;
}

}  // namespace ndfit::analyzer
