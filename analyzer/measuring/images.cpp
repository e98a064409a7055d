#include "measuring/images.hpp"

#include <cmath>
#include <set>

#include "input/error.hpp"
#include "input/kernels/host_tokens.hpp"
#include "measuring/values.hpp"
#include "source/word_list.hpp"
#include "text/strings.hpp"

namespace ndfit::analyzer {
namespace {

struct ImageKind {
  std::string_view name;
  cl_mem_object_type type;
  unsigned dimensions;
};

constexpr ImageKind kKinds[] = {
    {"image1d_t", CL_MEM_OBJECT_IMAGE1D, 1},
    {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1},
    {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D, 2},
    {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D, 3},
};

struct ChannelType {
  std::string_view scalar;
  cl_channel_type as_integers;  // Zero where there is none.
  cl_channel_type as_floats;
};

constexpr ChannelType kChannelTypes[] = {
    {"char", CL_SIGNED_INT8, CL_SNORM_INT8},
    {"uchar", CL_UNSIGNED_INT8, CL_UNORM_INT8},
    {"short", CL_SIGNED_INT16, CL_SNORM_INT16},
    {"ushort", CL_UNSIGNED_INT16, CL_UNORM_INT16},
    {"int", CL_SIGNED_INT32, 0},
    {"uint", CL_UNSIGNED_INT32, 0},
    {"half", 0, CL_HALF_FLOAT},
    {"float", 0, CL_FLOAT},
};

struct PixelFunctions {
  PixelUse use;
  std::string_view names;
  const char* default_scalar;
};

constexpr PixelFunctions kPixelFunctions[] = {
    {PixelUse::floats, "read_imagef write_imagef", "float"},
    {PixelUse::halves, "read_imageh write_imageh", "half"},
    {PixelUse::signed_integers, "read_imagei write_imagei", "int"},
    {PixelUse::unsigned_integers, "read_imageui write_imageui", "uchar"},
};

const ImageKind& kind_of(const Parameter& image) {
  for (const ImageKind& kind : kKinds) {
    if (kind.name == image.built_in_type) return kind;
  }
  refuse("'{}' is of type {}, which ndfit cannot fill; use 'ndfit run' on the real program",
         image.name, image.built_in_type);
}

// A call that names the image decides. A helper or a macro may hide that, and then the calls of the
// whole file decide if they are all of one kind.
const PixelFunctions& functions_for(const Parameter& image, const std::string& kernel,
                                    const host_source::Tokens& tokens) {
  std::size_t start = 0;
  while (start < tokens.size()) {
    const std::size_t name = host_source::kernel_name_after(tokens, start);
    if (name != 0 && tokens[name].is(kernel)) break;
    ++start;
  }
  std::set<const PixelFunctions*> seen;
  for (std::size_t step = 0; step < tokens.size(); ++step) {
    const std::size_t i = (start + step) % tokens.size();
    for (const PixelFunctions& functions : kPixelFunctions) {
      if (!source::lists(functions.names, tokens[i].spelling)) continue;
      if (i + 2 < tokens.size() && tokens[i + 2].is(image.name)) return functions;
      seen.insert(&functions);
    }
  }
  return seen.size() == 1 ? **seen.begin() : kPixelFunctions[0];
}

std::string pixel_name(const Parameter& image) {
  return image.scalar->name + (image.components > 1 ? std::to_string(image.components) : "");
}

cl_image_format format_of(const Parameter& image) {
  const bool is_used_as_floats =
      image.pixel_use == PixelUse::floats || image.pixel_use == PixelUse::halves;
  cl_image_format format{};
  for (const ChannelType& type : kChannelTypes) {
    if (type.scalar != image.scalar->name) continue;
    // Where only one of the two exists, the user knows better than the search of the source.
    const bool as_floats = type.as_integers == 0 || (is_used_as_floats && type.as_floats != 0);
    format.image_channel_data_type = as_floats ? type.as_floats : type.as_integers;
  }
  if (image.components == 1) format.image_channel_order = CL_R;
  if (image.components == 2) format.image_channel_order = CL_RG;
  if (image.components == 4) format.image_channel_order = CL_RGBA;
  if (format.image_channel_order == 0 || format.image_channel_data_type == 0) {
    refuse("no image has pixels of the type {}; add --type {}=TYPE, such as float4, half4 or uchar",
           pixel_name(image), image.name);
  }
  return format;
}

}  // namespace

std::vector<std::string> image_types() {
  std::vector<std::string> names;
  for (const ImageKind& kind : kKinds) names.emplace_back(kind.name);
  return names;
}

void choose_pixels(std::vector<Parameter>& parameters, const std::string& kernel,
                   const std::string& source) {
  host_source::Tokens tokens;
  for (Parameter& image : parameters) {
    if (image.space != Parameter::Space::image) continue;
    // Without its '#', the body of a macro is searched too.
    if (tokens.empty()) tokens = host_source::lex(replaced(source, "#", " "));
    const PixelFunctions& functions = functions_for(image, kernel, tokens);
    image.pixel_use = functions.use;
    if (!image.has_own_type) image.scalar = find_number_type(functions.default_scalar)->scalar;
  }
}

unsigned dimensions_of(const Parameter& image) { return kind_of(image).dimensions; }

Extent parse_image_size(const Parameter& image, const std::string& text,
                        const Variables& variables) {
  const bool is_plain = text.find_first_not_of("0123456789xX ") == std::string::npos &&
                        std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  const auto parts = is_plain ? split(lower_case(text), 'x') : split_list(text);
  if (parts.size() != dimensions_of(image)) {
    refuse("--arg {}: an {} has {} extents, as in {}", image.name, image.built_in_type,
           dimensions_of(image),
           std::array{"4096 or 2*N", "640x480 or 2*X,Y",
                      "64x64x8 or X,Y,4"}[dimensions_of(image) - 1]);
  }
  constexpr double kLargestExtent = 1 << 30;
  Extent size{1, 1, 1};
  for (std::size_t d = 0; d < parts.size(); ++d) {
    const double extent = std::ceil(evaluate("--arg " + image.name, parts[d], variables));
    if (extent < 1 || extent > kLargestExtent) {
      refuse("--arg {}: no image has an extent of {}", image.name, extent);
    }
    size[d] = static_cast<std::size_t>(extent);
  }
  return size;
}

host::Owned<cl_mem> create_image(const host::Session& session, const Parameter& image,
                                 const Extent& size) {
  if (runtime::query<cl_bool>(clGetDeviceInfo, session.device(), CL_DEVICE_IMAGE_SUPPORT) == 0) {
    refuse("'{}' is an image, and this device has none", image.name);
  }
  const ImageKind& kind = kind_of(image);
  const cl_image_format format = format_of(image);
  cl_image_desc description{};
  description.image_type = kind.type;
  description.image_width = size[0];
  description.image_height = kind.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : size[1];
  description.image_depth = kind.type == CL_MEM_OBJECT_IMAGE3D ? size[2] : 1;
  description.image_array_size = size[kind.dimensions - 1];
  host::Owned<cl_mem> storage;  // The image keeps it alive.
  if (kind.type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    storage = session.buffer(size[0] * image.element_bytes());
    description.buffer = storage.get();
  }
  cl_int code = CL_SUCCESS;
  host::Owned<cl_mem> made(
      clCreateImage(session.context(), image.is_written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY,
                    &format, &description, nullptr, &code),
      clReleaseMemObject);
  if (code == CL_IMAGE_FORMAT_NOT_SUPPORTED || code == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR) {
    refuse("the device has no {} with pixels of the type {}; choose another with --type {}=TYPE",
           kind.name, pixel_name(image), image.name);
  }
  if (code != CL_SUCCESS) {
    refuse("the device cannot make an {} of {} (error {}); give its size with --arg {}=SIZE",
           kind.name, to_text(size, kind.dimensions), code, image.name);
  }
  return made;
}

host::Owned<cl_sampler> create_sampler(const host::Session& session, const std::string& name,
                                       const std::string& words) {
  const std::map<std::string, cl_addressing_mode> modes{
      {"none", CL_ADDRESS_NONE},
      {"clamp", CL_ADDRESS_CLAMP},
      {"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},
      {"repeat", CL_ADDRESS_REPEAT},
      {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT}};
  cl_bool is_normalized = CL_FALSE;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP_TO_EDGE;
  cl_filter_mode filter = CL_FILTER_NEAREST;
  for (std::string word : split_list(replaced(replaced(lower_case(words), "|", ","), "-", "_"))) {
    for (const char* prefix : {"clk_", "cl_", "address_", "filter_"})
      word = replaced(word, prefix, "");
    if (modes.count(word) != 0) {
      addressing = modes.at(word);
    } else if (word == "linear" || word == "nearest") {
      filter = word == "linear" ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
    } else if (source::lists("normalized normalized_coords_true normalized_coords_false", word)) {
      is_normalized = word != "normalized_coords_false" ? CL_TRUE : CL_FALSE;
    } else if (!word.empty()) {
      refuse(
          "--arg {}: '{}' is not one of nearest, linear, normalized, none, clamp, clamp_to_edge, "
          "repeat and mirrored_repeat",
          name, word);
    }
  }
  const bool repeats = addressing == CL_ADDRESS_REPEAT || addressing == CL_ADDRESS_MIRRORED_REPEAT;
  if (repeats && is_normalized == CL_FALSE) {
    refuse("--arg {}: a sampler repeats only with normalized coordinates; add 'normalized'", name);
  }
  cl_int code = CL_SUCCESS;
  host::Owned<cl_sampler> sampler(
      clCreateSampler(session.context(), is_normalized, addressing, filter, &code),
      clReleaseSampler);
  if (code != CL_SUCCESS) refuse("the driver refused the sampler '{}' with error {}", name, code);
  return sampler;
}

}  // namespace ndfit::analyzer
