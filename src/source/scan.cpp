// The stages of a scan, in order.
#include "source/scan.hpp"

#include <algorithm>

#include "source/analyze/grid_stride.hpp"
#include "source/analyze/hidden_pointers.hpp"
#include "source/analyze/verdict.hpp"
#include "source/hints.hpp"
#include "source/link/routines.hpp"
#include "source/parse/reader.hpp"
#include "source/preprocess/compiler_macros.hpp"
#include "source/spirv/reader.hpp"
#include "twin/obstacles.hpp"

namespace ndfit::source {
namespace {

// The hints may read this many tokens, and as many again as the program has.
constexpr std::size_t kBaseHintBudget = 200000;

class Scanner {
 public:
  explicit Scanner(const Input& input) : input_(input) {}

  Part run_on_part() {
    is_part_ = true;
    ProgramScan scan = run();
    Part part{{}, /*has_followed_calls=*/true, /*obstacle=*/{}, scan.digest};
    within_limits(
        [&] { part.routines = routines_of(std::move(scan.functions), unit_, program_, *reach_); });
    part.obstacle = unit_.obstacle;
    part.keeps_state = program_.shared_variable.has_value();
    part.has_relaxed_maths = unit_.has_relaxed_maths();
    return part;
  }

  ProgramScan run() {
    within_limits([&] {
      digest_.take_program();
      preprocessor_.run();
    });
    read_program(unit_, preprocessor_, program_);
    within_limits([&] { check_some_world_builds(); });
    // Once the unit has an obstacle, Reach spends nothing, so the second try cannot fail.
    within_limits([&] { reach_.emplace(unit_, program_, is_part_); });
    if (!reach_) reach_.emplace(unit_, program_, is_part_);

    result_.may_hide_pointers = may_hide_pointers(unit_);
    result_.functions.reserve(program_.functions.size());
    for (const Function& function : program_.functions) {
      result_.functions.push_back(judge(function, unit_, program_, *reach_));
      result_.functions.back().is_kernel = false;
    }
    allow_twins(unit_, preprocessor_.macros(), program_, *reach_, result_.functions);
    add_advice();
    result_.digest = digest_.value();
    result_.non_uniform_groups = options_.non_uniform_groups;
    result_.unlisted.reason =
        unit_.obstacle.value_or(Finding{Cause::unlisted_name, "", input_.path});
    return std::move(result_);
  }

 private:
  void within_limits(const std::function<void()>& stage) {
    try {
      stage();
    } catch (const TooComplex& limit) {
      unit_.give_up({Cause::too_complex, std::string(limit.what), input_.path, 1});
      program_.is_complete = false;
    }
  }

  // If none does, and yet the driver built the program, then the scan has misread it.
  void check_some_world_builds() {
    if (unit_.obstacle || !unit_.worlds.implies({}, unit_.unbuildable)) return;
    for (const Declaration& declaration : program_.declarations) {
      for (const auto& [feature, cause, place] : declaration.evidence) {
        if (feature == Feature::opaque) unit_.give_up(unit_.finding(cause, place));
      }
    }
    unit_.give_up({Cause::not_understood, "the program", input_.path, 1});
  }

  void add_advice() {
    Hints hints(program_.definitions, kBaseHintBudget + unit_.token_count());
    for (const Definition& definition : program_.definitions) {
      const Symbol name = unit_.intern(definition.name->text);
      const auto index = program_.function_indices.find(name);
      if (index == program_.function_indices.end()) continue;
      KernelScan& kernel = result_.functions[index->second];
      if (const Token* early = return_before_barrier(definition, unit_, program_, *reach_)) {
        kernel.warnings.push_back(unit_.finding(Cause::return_before_barrier, *early));
      }
      if (!definition.is_kernel || kernel.is_kernel) continue;
      kernel.is_kernel = true;
      kernel.required_local = required_local(definition);
      kernel.work = hints.work_of(definition);
      kernel.grid_stride_line = find_grid_stride_loop(definition);
    }
  }

  const Input& input_;
  bool is_part_ = false;
  const BuildOptions options_{input_.options};
  Unit unit_{input_, options_};
  ProgramDigest digest_{unit_};
  Preprocessor preprocessor_{unit_, digest_};
  Program program_;
  std::optional<Reach> reach_;
  ProgramScan result_;
};

}  // namespace

const KernelScan& ProgramScan::find(std::string_view name) const {
  const auto found = std::find_if(functions.begin(), functions.end(),
                                  [&](const KernelScan& kernel) { return kernel.name == name; });
  if (found != functions.end()) return *found;
  return starts_with(name, kPoclPrefix) ? find(name.substr(kPoclPrefix.size())) : unlisted;
}

ProgramScan scan(const Input& input) {
  if (is_spirv(input.text)) return link({std::make_shared<Part>(read_spirv(input))});
  return Scanner(input).run();
}

Part scan_part(const Input& input) {
  return is_spirv(input.text) ? read_spirv(input) : Scanner(input).run_on_part();
}

}  // namespace ndfit::source
