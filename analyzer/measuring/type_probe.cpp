#include "measuring/type_probe.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "measuring/images.hpp"
#include "measuring/timer_check.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

struct ProbedType {
  cl_uint bytes;
  cl_uint candidate;  // One more than the position of the candidate that it is, or zero.
};

std::vector<std::string> candidates_for(const Parameter& parameter) {
  if (!parameter.image_access.empty()) return image_types();
  std::vector<std::string> names{"sampler_t"};
  for (const Scalar& scalar : all_scalars()) {
    for (const char* width : {"", "2", "3", "4", "8", "16"}) {
      names.push_back(std::string(scalar.name) + width);
    }
  }
  return names;
}

// A compiler has these types only with their extensions.
std::string condition_for(const std::string& candidate) {
  if (candidate.rfind("double", 0) == 0) return "defined(cl_khr_fp64)";
  return candidate != "half" && candidate.rfind("half", 0) == 0 ? "defined(cl_khr_fp16)" : "1";
}

std::string statements_for(const Parameter& parameter, std::size_t position) {
  const bool typedef_has_star = parameter.space != Parameter::Space::value &&
                                parameter.image_access.empty() &&
                                !contains(parameter.declared_type, "*");
  const std::string type =
      typedef_has_star ? fmt::format("__typeof__(*({})0)", parameter.type) : parameter.type;
  std::string text = fmt::format("ndfit_answers[{}] = (uint2)(sizeof({}), 0\n", position,
                                 parameter.image_access.empty() ? type : "int");
  const auto candidates = candidates_for(parameter);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    text += fmt::format("#if {}\n+ (__builtin_types_compatible_p({}, {} {}) ? {} : 0)\n#endif\n",
                        condition_for(candidates[i]), type, parameter.image_access, candidates[i],
                        i + 1);
  }
  return text + ");\n";
}

std::string source_for(const std::vector<Parameter*>& parameters) {
  std::string text = "\n\n";
  for (const char* extension : {"cl_khr_fp64", "cl_khr_fp16"}) {
    text += fmt::format("#ifdef {0}\n#pragma OPENCL EXTENSION {0} : enable\n#endif\n", extension);
  }
  text += "__kernel void ndfit_probe(__global uint2* ndfit_answers) {\n";
  for (std::size_t i = 0; i < parameters.size(); ++i) text += statements_for(*parameters[i], i);
  return text + "}\n";
}

bool is_built_in(const std::string& type) {
  const auto images = image_types();
  return find_number_type(type) || type == "void" || type == "sampler_t" ||
         std::find(images.begin(), images.end(), type) != images.end();
}

}  // namespace

void probe_types(const host::Session& session, std::vector<Parameter>& parameters,
                 const Assignments& types, const BuildWith& build) try {
  std::vector<Parameter*> unknown;
  for (Parameter& each : parameters) {
    if (!is_built_in(each.type) && types.count(each.type) == 0) unknown.push_back(&each);
  }
  if (unknown.empty()) return;
  const auto program = build(source_for(unknown));
  const auto probe = host::create_kernel(program.get(), "ndfit_probe");
  const auto buffer = session.buffer(unknown.size() * sizeof(ProbedType));
  host::set_arguments(probe.get(), buffer.get());
  launch_and_wait(session.queue(), probe.get(), 1, 1);
  const auto answers = session.read<ProbedType>(buffer.get());

  for (std::size_t i = 0; i < unknown.size(); ++i) {
    Parameter& parameter = *unknown[i];
    const auto candidates = candidates_for(parameter);
    const auto [bytes, candidate] = answers[i];
    if (candidate > candidates.size() || (candidate == 0 && !parameter.image_access.empty()))
      continue;
    parameter.built_in_type = candidate != 0 ? candidates[candidate - 1] : "";
    parameter.struct_bytes = bytes;
  }
} catch (const host::BuildError&) {
  return;  // resolve_type() then asks for --type.
}

}  // namespace ndfit::analyzer
