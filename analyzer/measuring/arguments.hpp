// Values, buffers, images and samplers for a kernel's parameters at one size.
#pragma once

#include <ndfit/plan.hpp>

#include "host/session.hpp"
#include "input/expression.hpp"
#include "input/options.hpp"
#include "measuring/parameters.hpp"
#include "runtime/arguments.hpp"

namespace ndfit::analyzer {

/// N, X, Y and Z, the parameters that are passed by value, and the macros. `given` is --arg.
Variables variables_of(const Range& range, const std::vector<Parameter>& parameters,
                       Assignments given, const Assignments& macros);

/// A sentence on each kind of made-up data that may keep a kernel from doing its real work.
std::vector<std::string> caveats_about_data(const std::vector<Parameter>& parameters,
                                            const Workload& workload);

/// Between the outputs of two launches.
enum class Agreement {
  identical,
  close,         ///< Only floating-point values differ, and by no more than rounding.
  unrepeatable,  ///< Two launches of one shape differ too.
  by_group,      ///< They differ, as the results of a kernel that sees its groups may.
  different,
};

class Arguments {
 public:
  /// The session must outlive this.
  Arguments(const host::Session& session, const std::vector<Parameter>& parameters,
            const Workload& workload, const Assignments& macros, const Range& range);

  /// Local memory may depend on the group's size.
  runtime::ArgumentList list(std::size_t items_per_group) const;
  void set(cl_kernel kernel, std::size_t items_per_group) const;

  /// Gives every buffer and image its first contents.
  void upload() const;

  /// The same for those that the kernel can write to, from copies on the device. A kernel that
  /// works in place might otherwise find its work already done.
  void restore() const;

  /// One entry for each parameter, empty unless the kernel can write to it.
  using Outputs = std::vector<Bytes>;
  void download(Outputs& outputs) const;

  /// Identical, close or different.
  Agreement compare(const Outputs& a, const Outputs& b) const;

  /// Throws if the kernel wrote past the end of a buffer.
  void check_ends() const;

  std::size_t buffer_bytes() const;
  const Variables& variables() const { return variables_; }

 private:
  struct Argument {
    Parameter parameter;  // A file may change the type of an image's pixels.
    std::string text;     // From --arg, or empty.
    Bytes bytes{};
    std::size_t length = 0;  // In elements or pixels.
    Extent image_size{};
    host::Owned<cl_mem> memory{};
    host::Owned<cl_mem> initial_contents{};
    host::Owned<cl_sampler> sampler{};

    bool is_image() const { return parameter.space == Parameter::Space::image; }
  };

  void check_size(const Parameter& parameter, double elements) const;
  std::size_t length_of(const Argument& argument, const Variables& variables) const;
  void size_up_buffer(Argument& argument) const;
  void size_up_image(Argument& argument, const Range& range) const;
  void make_buffer(Argument& argument) const;
  void write(const Argument& argument, cl_mem memory) const;

  const host::Session& session_;
  Variables variables_;
  std::vector<Argument> arguments_;
};

}  // namespace ndfit::analyzer
