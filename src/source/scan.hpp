// Reads a program's source and gives each kernel its verdict. The scan proves by recognising: it
// preprocesses and parses the source, and whatever it does not understand allows nothing.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/kernel.hpp"

namespace ndfit::source {

/// Past these limits, which count the included files too, every verdict is unknown.
inline constexpr std::size_t kMaxSourceBytes = std::size_t{16} << 20;
inline constexpr unsigned kMaxIncludeDepth = 64;
inline constexpr unsigned kMaxFiles = 1024;
/// Of macros in the arguments of macros, and of brackets and statements.
inline constexpr unsigned kMaxNesting = 128;
/// The ways in which compilers' own macros may vary one declaration.
inline constexpr unsigned kMaxConfigurations = 256;
/// Macros may expand to about this many tokens, and to kStepsPerByte more for each byte of source.
inline constexpr std::size_t kBaseSteps = 6000000;
inline constexpr std::size_t kStepsPerByte = 4;

/// A set of a function's parameters, by position. Of later ones nothing is known.
inline constexpr std::size_t kMaxFollowedParameters = 64;
using ParameterSet = std::bitset<kMaxFollowedParameters>;

enum class Cause : std::uint8_t {
  // The causes of a verdict.
  ids_only,
  guard,
  uses,
  may_write_struct,
  may_wait,
  pasting,
  undefined_function,
  undeclared_name,
  not_understood,
  error_directive,
  no_source,
  unknown_binary,
  linked_program,
  released_program,
  unlisted_name,
  missing_include,
  computed_include,
  changed_include,
  too_large,
  too_deep,
  too_complex,
  odd_text,
  unknown_option,
  // The causes of a warning.
  return_before_barrier,
  return_before_collective,
  divergent_barrier,
  narrow_id,
  misplaced_guard,
  guard_defeated,
  uncertain_range,
  // Of there being no twin of some form, beside those of a verdict.
  keeps_state,
  varies_between_builds,
  clashes_with_twin,
  varying_text,
  late_pragma,
  volatile_access,
  relaxed_maths,
  constant_variable,
  no_loop,
  leaves_loop,
  cannot_take_apart,
};

struct Finding {
  Cause cause = Cause::no_source;
  std::string subject{};  ///< The name, file or option concerned.
  std::string file{};
  unsigned line = 0;
  /// Empty if it holds for every compiler. Otherwise such as "cl_khr_fp64 is defined".
  std::string condition{};
  std::size_t offset = 0;  ///< In bytes, from the start of the file.
  unsigned column = 0;     ///< The scan leaves this to whoever shows the finding. Zero if unknown.
};

/// The position of NDFIT_RANGE, which may differ between compilers.
struct RangeIndex {
  std::vector<unsigned> positions;

  /// Whether it is certain that a build whose last parameter has this position has NDFIT_RANGE
  /// there.
  bool operator==(unsigned last) const {
    return std::find(positions.begin(), positions.end(), last) != positions.end();
  }
};

/// What a kernel may do to the memory or the image of one argument.
struct ArgumentAccess {
  bool reads = true;
  bool writes = true;
};

/// A global id that the kernel keeps in a type that holds only so many work-items.
struct IdLimit {
  unsigned dim = 0;
  std::uint64_t items = 0;
  Finding place;
};

/// The order in which a kernel walks memory, where the values of some arguments decide it.
struct MemoryOrder {
  struct Parameter {
    std::string name;
    std::string integer_type;  ///< Such as "uint2". Empty for any other type.
    std::size_t bytes = 0;
  };

  struct Result {
    model::Work work;
    ParameterSet missing;  ///< Those whose values could still settle the order.
  };

  std::vector<Parameter> parameters;
  ParameterSet deciding;
  /// Takes the bytes of each argument, by position, and reads only those that decide. It may be
  /// called from any thread, and needs a stack as large as the scan does.
  std::function<Result(const std::vector<std::string>& values)> with;
};

struct KernelScan {
  std::string name;
  bool is_kernel = true;  ///< False for what looks like a helper function.
  model::Safety safety;
  model::Work work;
  std::shared_ptr<const MemoryOrder> memory_order;  ///< Null if no argument could improve `work`.
  /// These three are for the advisor. A launch asks the driver.
  Extent required_local{0, 0, 0};
  std::size_t local_mem_bytes = 0;  ///< Of the variables that it declares.
  bool takes_local_memory = false;
  RangeIndex range_index;
  /// For each parameter, whether it is certain to be a half, float or double, or a vector of them,
  /// that is passed by value. It is empty where the parameters are not known.
  std::vector<bool> is_floating_point;
  /// For each parameter, as far as it is known. It is proven for every compiler.
  std::vector<ArgumentAccess> accesses;
  bool polls = false;  ///< It reaches Feature::polls, so a loop that calls it may wait.
  Finding definition;  ///< The place of its name.
  Finding reason;
  /// If one of these limits its verdict: the names that its program lacks, as
  /// it would the macros that its build is given.
  std::vector<std::string> undeclared_names;
  bool reads_ids = false;  ///< It reaches a work-item function.
  Finding twin_obstacle;   ///< What rules out the first form of twin that `safety` does not allow.
  std::vector<std::string> parameter_names;  ///< Set if it allows any.
  std::vector<Finding> warnings;
  std::vector<IdLimit> id_limits;
  unsigned grid_stride_line = 0;  ///< Of a loop that steps by the global size, if it has one.
};

struct Parsed;

struct ProgramScan {
  std::vector<KernelScan> functions;     ///< In the order of the source.
  KernelScan unlisted;                   ///< Stands for any other name, and is always unknown.
  bool non_uniform_groups = false;       ///< The build options allow a short last group.
  bool arm_non_uniform_groups = false;   ///< The same, on a device with Arm's extension.
  bool may_hide_pointers = true;         ///< See analyze/arguments.hpp.
  std::uint64_t digest = 0;              ///< Of the tokens of all files, and the options.
  std::shared_ptr<const Parsed> parsed;  ///< Null unless the input asked to keep the trees.
  /// The text of each macro of the source and the options, as Macros::text_of gives it. There are
  /// none if the scan serves launches.
  std::map<std::string, std::string> macros;

  const KernelScan& find(std::string_view name) const;
};

/// Returns a file's text, or nothing if there is no such file.
using ReadFile = std::function<std::optional<std::string>(const std::string& path)>;

struct Input {
  std::string text;
  std::string path{};  ///< Empty for a string that was handed to the driver.
  std::vector<std::string> options{};
  ReadFile read_file{};
  /// The id of the driver whose compiler reads the source. Empty if it could be any.
  std::string driver{};
  /// The extensions that every device of the program lists.
  std::vector<std::string> extensions{};
  /// Then it spares the work that only `check` and `advise` have a use for.
  bool serves_launches = false;
  bool keeps_trees = false;  ///< So that twins can be written from the result.
};

/// Takes time in proportion to the size of the source.
ProgramScan scan(const Input& input);

/// Splits a string of build options into words. Quotes stay in place.
std::vector<std::string> split_options(std::string_view options);

/// "uses barrier", without the place.
std::string describe(const Finding& finding);

}  // namespace ndfit::source
