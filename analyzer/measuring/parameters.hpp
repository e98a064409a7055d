// A kernel's parameters, as its driver reports them.
#pragma once

#include <map>

#include "measuring/scalars.hpp"
#include "runtime/opencl.hpp"

namespace ndfit::analyzer {

/// What a kernel's read_image and write_image calls take a pixel for.
enum class PixelUse { floats, halves, signed_integers, unsigned_integers };

struct Parameter {
  enum class Space { value, buffer, local, image, sampler, pipe };

  std::size_t element_bytes() const { return scalar->bytes * width; }

  std::string name;
  std::string declared_type;  ///< As the driver spells it.
  std::string type;           ///< As --type names it, without a star.
  Space space = Space::value;
  bool is_written = false;
  bool is_constant = false;  ///< It is in constant memory, of which there is little.
  std::string image_access;  ///< Such as "__read_only", for an image.

  // What the type stands for. Only probe_types() can tell that of a typedef or a struct.
  std::string built_in_type;  ///< Such as "float4" or "image2d_t". Empty for a struct or a union.
  std::size_t struct_bytes = 0;

  // An element, or an image's pixel. That of a struct is its bytes.
  const Scalar* scalar = nullptr;
  std::size_t width = 1;       ///< Scalars in an element. A float3 takes up four.
  std::size_t components = 1;  ///< A float3 has three.
  bool is_struct = false;
  bool has_own_type = true;  ///< False for a void* or an image that --type does not name.
  PixelUse pixel_use = PixelUse::floats;
};

using Assignments = std::map<std::string, std::string>;

/// Splits each "NAME=TEXT" of an option.
Assignments assignments(const std::vector<std::string>& words, const char* option);

/// `names` are those of the kernel's parameters.
void refuse_unknown_names(const Assignments& arguments, const std::vector<std::string>& names);

/// Of a kernel built with -cl-kernel-arg-info. Their elements are not yet set.
std::vector<Parameter> read_parameters(cl_kernel kernel);

/// Sets the parameter's elements, or refuses a type that ndfit cannot fill. `types` is --type.
void resolve_type(Parameter& parameter, const Assignments& types);

}  // namespace ndfit::analyzer
