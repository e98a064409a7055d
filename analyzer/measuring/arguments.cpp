#include "measuring/arguments.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "input/data/data_file.hpp"
#include "input/error.hpp"
#include "measuring/images.hpp"
#include "measuring/values.hpp"
#include "source/digest.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

using Space = Parameter::Space;

// Each written buffer ends in a canary of these bytes, which catches a kernel that writes too far.
// One that is only read ends in as many zeros, which are harmless as indices and counts.
constexpr std::size_t kCanaryBytes = 65536;
constexpr unsigned char kCanary = 0x25;

constexpr Extent kOrigin{0, 0, 0};

bool names_file(const std::string& text) { return !text.empty() && text[0] == '@'; }

// Floats lie between 0 and 1. A struct stays zero, since its fields' types are not known.
Bytes random_elements(const Parameter& parameter, std::size_t length, double integer_limit) {
  Bytes bytes(length * parameter.element_bytes());
  if (parameter.is_struct) return bytes;
  const Scalar& scalar = *parameter.scalar;
  const double limit = scalar.is_float ? 1 : std::min(scalar.most, integer_limit);
  std::minstd_rand random(source::digest(parameter.name));
  for (std::size_t at = 0; at < bytes.size(); at += scalar.bytes) {
    scalar.store(static_cast<double>(random()) * (limit / std::minstd_rand::modulus), &bytes[at]);
  }
  return bytes;
}

// A struct's fields are not known. Four bytes pass as floats that differ by rounding only if both
// are of a size that floats commonly have, which integers below 800 million are not.
bool are_close_structs(const Bytes& a, const Bytes& b, std::size_t struct_bytes) {
  constexpr double kLeastCommonFloat = 1e-9;
  const Scalar& as_float = *find_number_type("float")->scalar;
  if (struct_bytes % as_float.bytes != 0) return false;
  for (std::size_t at = 0; at < a.size(); at += as_float.bytes) {
    if (std::memcmp(&a[at], &b[at], as_float.bytes) == 0) continue;
    const double smaller =
        std::min(std::abs(as_float.load(&a[at])), std::abs(as_float.load(&b[at])));
    if (!(smaller >= kLeastCommonFloat) || !as_float.are_close(&a[at], &b[at])) return false;
  }
  return true;
}

// The range's extents. Neural-network libraries fold three into a 2-D image of X*Y by Z.
Extent default_image_size(const Parameter& image, const Range& range) {
  const auto& [x, y, z] = range.size;
  if (dimensions_of(image) == 1) return {x * y * z, 1, 1};
  return dimensions_of(image) == 2 && range.dims == 3 ? Extent{x * y, z, 1} : range.size;
}

// An array has its slowest index first, and may have the channels last.
Extent take_image_shape(Parameter& image, const DataFile& file) {
  std::vector<std::size_t> shape = *file.shape;
  const unsigned dimensions = dimensions_of(image);
  if (shape.size() == dimensions) shape.push_back(1);
  const std::size_t channels = shape.empty() ? 0 : shape.back();
  const bool are_channels_right = image.has_own_type
                                      ? channels == image.components
                                      : channels == 1 || channels == 2 || channels == 4;
  if (shape.size() != dimensions + 1 || !are_channels_right || file.scalar == nullptr) {
    refuse("{} has the shape ({}), but an {} needs numbers in {} dimensions and then {} channels",
           file.context, fmt::join(*file.shape, ", "), image.built_in_type, dimensions,
           image.has_own_type ? std::to_string(image.components) : "1, 2 or 4");
  }
  if (!image.has_own_type) {
    // No image has channels of 8 bytes, which are NumPy's default, so those are converted.
    const bool wants_floats = image.scalar->is_float;
    const bool suits =
        file.scalar->is_float ? wants_floats : !wants_floats || file.scalar->bytes < 4;
    if (suits && file.scalar->bytes < 8) image.scalar = file.scalar;
    image.width = image.components = channels;
    image.has_own_type = true;
  }
  Extent size{1, 1, 1};
  std::reverse_copy(shape.begin(), shape.end() - 1, size.begin());
  return size;
}

std::string option_needed_for(const Parameter& parameter) {
  if (parameter.space == Space::local) return fmt::format("--arg {}=LENGTH", parameter.name);
  if (!parameter.is_struct) return fmt::format("--arg {}=VALUE", parameter.name);
  return fmt::format("--arg '{0}=TYPE:VALUE;TYPE:VALUE' (or {0}=@FILE with its {1} bytes)",
                     parameter.name, parameter.element_bytes());
}

}  // namespace

Variables variables_of(const Range& range, const std::vector<Parameter>& parameters,
                       Assignments given, const Assignments& macros) {
  const auto extent = [&](unsigned d) { return static_cast<double>(range.size[d]); };
  Variables variables;
  variables.macros = macros;
  variables.of_range = {{"N", extent(0) * extent(1) * extent(2)},
                        {"X", extent(0)},
                        {"Y", extent(1)},
                        {"Z", extent(2)}};
  for (const Parameter& parameter : parameters) {
    if (parameter.space == Space::value)
      variables.parameters[parameter.name] = given[parameter.name];
  }
  return variables;
}

std::vector<std::string> caveats_about_data(const std::vector<Parameter>& parameters,
                                            const Workload& workload) {
  auto given = assignments(workload.arguments, "--arg");
  std::vector<std::string> structs;
  std::vector<std::string> indices;
  for (const Parameter& each : parameters) {
    if (each.space != Space::buffer || names_file(given[each.name])) continue;
    const bool may_be_index = !each.scalar->is_float && each.scalar->bytes >= sizeof(cl_int);
    if (each.is_struct) structs.push_back(each.name);
    if (may_be_index && !each.is_written && workload.integers_below.empty())
      indices.push_back(each.name);
  }
  std::vector<std::string> caveats;
  if (!structs.empty()) {
    caveats.push_back(
        fmt::format("The structs in {} are all zeros. For real data, add --arg {}=@FILE.",
                    fmt::join(structs, ", "), structs[0]));
  }
  if (!indices.empty()) {
    caveats.push_back(
        fmt::format("The integers in {} are random. If they are offsets or indices, these times "
                    "may be far from "
                    "those of real data; add --arg {}=@FILE, with a raw or .npy file.",
                    fmt::join(indices, ", "), indices[0]));
  }
  return caveats;
}

Arguments::Arguments(const host::Session& session, const std::vector<Parameter>& parameters,
                     const Workload& workload, const Assignments& macros, const Range& range)
    : session_(session) {
  auto given = assignments(workload.arguments, "--arg");
  variables_ = variables_of(range, parameters, given, macros);
  std::vector<std::string> names;
  names.reserve(parameters.size());
  for (const Parameter& parameter : parameters) names.push_back(parameter.name);
  refuse_unknown_names(given, names);
  std::vector<std::string> missing;
  for (const Parameter& parameter : parameters) {
    const std::string& text = given[parameter.name];
    arguments_.push_back({parameter, text});
    const bool has_default = parameter.space != Space::value && parameter.space != Space::local;
    if (text.empty() && !has_default) missing.push_back(option_needed_for(parameter));
    if (parameter.space == Space::buffer && !parameter.has_own_type && !names_file(text)) {
      missing.push_back(fmt::format("--type {0}=TYPE (or --arg {0}=@FILE)", parameter.name));
    }
    if (parameter.space == Space::local && !parameter.has_own_type) {
      missing.push_back(fmt::format("--type {}=TYPE", parameter.name));
    }
  }
  if (!missing.empty()) {
    refuse(
        "the kernel needs {} (an expression may use N, X, Y, Z and other parameters, and a local "
        "length L)",
        fmt::join(missing, " "));
  }

  std::size_t shortest_length = kNoLimit;
  for (Argument& argument : arguments_) {
    if (argument.is_image()) size_up_image(argument, range);
    if (argument.parameter.space != Space::buffer) continue;
    size_up_buffer(argument);
    shortest_length = std::min(shortest_length, argument.length);
  }
  // By default, integers are good indices into every buffer, and those of an image are colours.
  const bool has_limit = !workload.integers_below.empty();
  const double integer_limit = has_limit
                                   ? evaluate("--ints-below", workload.integers_below, variables_)
                                   : static_cast<double>(shortest_length);
  if (integer_limit < 1) refuse("--ints-below must be 1 or more");
  constexpr double kColours = 256;

  for (Argument& argument : arguments_) {
    const Parameter& parameter = argument.parameter;
    if (argument.length != 0 && argument.bytes.empty()) {
      const double limit = argument.is_image() && !has_limit ? kColours : integer_limit;
      argument.bytes = random_elements(parameter, argument.length, limit);
    }
    switch (parameter.space) {
      case Space::value: argument.bytes = make_value(parameter, argument.text, variables_); break;
      case Space::sampler:
        argument.sampler = create_sampler(session, parameter.name, argument.text);
        break;
      case Space::buffer: make_buffer(argument); break;
      case Space::image:
        if (!parameter.is_written) break;
        argument.initial_contents = create_image(session, parameter, argument.image_size);
        write(argument, argument.initial_contents.get());
        break;
      case Space::local:
      case Space::pipe: break;
    }
  }
}

void Arguments::check_size(const Parameter& parameter, double elements) const {
  const auto limit = runtime::query<cl_ulong>(
      clGetDeviceInfo, session_.device(),
      parameter.space == Space::local ? CL_DEVICE_LOCAL_MEM_SIZE : CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  const double bytes = elements * static_cast<double>(parameter.element_bytes());
  if (bytes > static_cast<double>(limit)) {
    refuse("'{}' would take {:.0f} bytes, but the device allows {}", parameter.name, bytes, limit);
  }
}

std::size_t Arguments::length_of(const Argument& argument, const Variables& variables) const {
  const Parameter& parameter = argument.parameter;
  const double length = std::ceil(evaluate(
      "--arg " + parameter.name, argument.text.empty() ? "range.N" : argument.text, variables));
  if (length < 1) refuse("--arg {}: a length must be 1 or more, not {}", parameter.name, length);
  check_size(parameter, length);
  return static_cast<std::size_t>(length);
}

void Arguments::size_up_buffer(Argument& argument) const {
  Parameter& parameter = argument.parameter;
  if (!names_file(argument.text)) {
    argument.length = length_of(argument, variables_);
    return;
  }
  DataFile file("--arg " + parameter.name, argument.text.substr(1));
  if (!parameter.has_own_type && file.scalar != nullptr) parameter.scalar = file.scalar;
  argument.bytes = std::move(file).elements_for(parameter);
  argument.length = argument.bytes.size() / parameter.element_bytes();
  check_size(parameter, static_cast<double>(argument.length));
}

// The text is a size, "@FILE", or both.
void Arguments::size_up_image(Argument& argument, const Range& range) const {
  Parameter& image = argument.parameter;
  Extent& size = argument.image_size = default_image_size(image, range);
  const std::size_t at_sign = argument.text.find('@');
  const bool has_size = !argument.text.empty() && at_sign != 0;
  if (has_size) size = parse_image_size(image, argument.text.substr(0, at_sign), variables_);
  if (at_sign != std::string::npos) {
    DataFile file("--arg " + image.name, argument.text.substr(at_sign + 1));
    if (file.shape) {
      const Extent own_size = take_image_shape(image, file);
      if (!has_size) size = own_size;
    }
    argument.bytes = std::move(file).elements_for(image);
  }
  check_size(image, static_cast<double>(size[0]) * static_cast<double>(size[1]) *
                        static_cast<double>(size[2]));
  argument.length = volume(size);
  if (!argument.bytes.empty() && argument.bytes.size() != argument.length * image.element_bytes()) {
    refuse(
        "--arg {0}: the file has {1} pixels of {2} bytes, which is not {3}; give --arg "
        "{0}=SIZE@FILE, or --type {0}=TYPE",
        image.name, argument.bytes.size() / image.element_bytes(), image.element_bytes(),
        to_text(size, dimensions_of(image)));
  }
  argument.memory = create_image(session_, image, size);
}

void Arguments::make_buffer(Argument& argument) const {
  const Parameter& parameter = argument.parameter;
  const Bytes canary(parameter.is_constant ? 0 : kCanaryBytes, parameter.is_written ? kCanary : 0);
  argument.memory = session_.buffer(argument.bytes.size() + canary.size());
  if (!canary.empty()) session_.write(argument.memory.get(), canary, argument.bytes.size());
  if (parameter.is_written) argument.initial_contents = session_.buffer(argument.bytes);
}

runtime::ArgumentList Arguments::list(std::size_t items_per_group) const {
  Variables variables = variables_;
  variables.of_range["L"] = static_cast<double>(items_per_group);
  runtime::ArgumentList list;
  const auto add_handle = [&](const void* handle, runtime::Resource::Kind kind) {
    // Each argument has memory of its own.
    const auto resource =
        std::make_shared<runtime::Resource>(kind, runtime::Resource::Place{/*allocation=*/handle});
    list.push_back(runtime::Argument::of(sizeof handle, &handle, resource));
  };
  for (const Argument& argument : arguments_) {
    if (argument.memory.get() != nullptr) {
      add_handle(argument.memory.get(), runtime::Resource::Kind::memory);
    } else if (argument.sampler.get() != nullptr) {
      add_handle(argument.sampler.get(), runtime::Resource::Kind::sampler);
    } else if (argument.parameter.space == Space::value) {
      list.push_back(runtime::Argument::of(argument.bytes.size(), argument.bytes.data()));
    } else {
      const std::size_t bytes = length_of(argument, variables) * argument.parameter.element_bytes();
      list.push_back(runtime::Argument::of(bytes, nullptr));
    }
  }
  return list;
}

void Arguments::set(cl_kernel kernel, std::size_t items_per_group) const {
  const runtime::ArgumentList values = list(items_per_group);
  for (cl_uint i = 0; i < values.size(); ++i) {
    const Parameter& parameter = arguments_[i].parameter;
    const cl_int code = values[i].set_on(runtime::loader(), kernel, i);
    if (code != CL_SUCCESS) refuse("the driver refused '{}' with error {}", parameter.name, code);
  }
}

void Arguments::write(const Argument& argument, cl_mem memory) const {
  if (!argument.is_image()) return session_.write(memory, argument.bytes);
  runtime::check(clEnqueueWriteImage(session_.queue(), memory, CL_TRUE, kOrigin.data(),
                                     argument.image_size.data(), 0, 0, argument.bytes.data(), 0,
                                     nullptr, nullptr));
}

void Arguments::upload() const {
  for (const Argument& argument : arguments_) {
    if (argument.memory.get() != nullptr) write(argument, argument.memory.get());
  }
}

void Arguments::restore() const {
  for (const Argument& argument : arguments_) {
    if (!argument.parameter.is_written) continue;
    cl_mem from = argument.initial_contents.get();
    cl_mem to = argument.memory.get();
    runtime::check(argument.is_image()
                       ? clEnqueueCopyImage(session_.queue(), from, to, kOrigin.data(),
                                            kOrigin.data(), argument.image_size.data(), 0, nullptr,
                                            nullptr)
                       : clEnqueueCopyBuffer(session_.queue(), from, to, 0, 0,
                                             argument.bytes.size(), 0, nullptr, nullptr));
  }
  session_.finish();
}

void Arguments::download(Outputs& outputs) const {
  outputs.resize(arguments_.size());
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    const Argument& argument = arguments_[i];
    if (!argument.parameter.is_written) continue;
    outputs[i].resize(argument.bytes.size());
    if (argument.is_image()) {
      runtime::check(clEnqueueReadImage(session_.queue(), argument.memory.get(), CL_TRUE,
                                        kOrigin.data(), argument.image_size.data(), 0, 0,
                                        outputs[i].data(), 0, nullptr, nullptr));
    } else {
      session_.read(argument.memory.get(), outputs[i]);
    }
  }
}

Agreement Arguments::compare(const Outputs& a, const Outputs& b) const {
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    if (a[i] == b[i]) continue;
    const Parameter& parameter = arguments_[i].parameter;
    if (parameter.is_struct) {
      if (!are_close_structs(a[i], b[i], parameter.element_bytes())) return Agreement::different;
      continue;
    }
    for (std::size_t at = 0; at < a[i].size(); at += parameter.scalar->bytes) {
      if (!parameter.scalar->are_close(&a[i][at], &b[i][at])) return Agreement::different;
    }
  }
  return a == b ? Agreement::identical : Agreement::close;
}

void Arguments::check_ends() const {
  Bytes canary(kCanaryBytes);
  for (const Argument& argument : arguments_) {
    if (!argument.parameter.is_written || argument.is_image()) continue;
    session_.read(argument.memory.get(), canary, argument.bytes.size());
    if (canary == Bytes(kCanaryBytes, kCanary)) continue;
    refuse("the kernel wrote past the {1} elements of '{0}'; lengthen it with --arg {0}=LENGTH",
           argument.parameter.name, argument.length);
  }
}

std::size_t Arguments::buffer_bytes() const {
  std::size_t bytes = 0;
  for (const Argument& argument : arguments_) {
    if (argument.memory.get() != nullptr) bytes += argument.bytes.size();
  }
  return bytes;
}

}  // namespace ndfit::analyzer
