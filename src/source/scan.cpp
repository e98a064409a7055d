// The stages of a scan, in order: tokenize, preprocess, parse, analyze and interpret.
#include "source/scan.hpp"

#include <algorithm>

#include "source/analyze/verdict.hpp"
#include "source/interpret/advice.hpp"
#include "source/link/part.hpp"
#include "source/parse/reader.hpp"
#include "source/parsed.hpp"
#include "source/preprocess/compiler_macros.hpp"
#include "source/spirv/reader.hpp"
#include "twin/obstacles.hpp"

namespace ndfit::source {
namespace {

class Scanner {
 public:
  Scanner(const Input& input, bool is_part) : input_(input), is_part_(is_part) {}

  Part run_on_part() {
    ProgramScan scan = run();
    Part part{{}, /*has_followed_calls=*/true, /*obstacle=*/{}, scan.digest};
    within_limits([&] {
      part.functions = functions_of_part(std::move(scan.functions), unit_, program_, *graph_);
    });
    part.obstacle = unit_.obstacle;
    part.keeps_state = summaries_.shared_variable.has_value();
    part.has_relaxed_maths = unit_.has_relaxed_maths();
    return part;
  }

  ProgramScan run() {
    within_limits([&] {
      digest_.take_program();
      preprocessor_.run();
    });
    twin::Obstacles twin_obstacles(unit_);
    read_program(unit_, preprocessor_, program_, [&](const Tree& tree) {
      summaries_.add(tree, unit_, program_);
      twin_obstacles.take(tree);
    });
    within_limits([&] { check_some_configuration_builds(); });
    // Once the unit has an obstacle, the graph spends nothing, so the second try cannot fail.
    within_limits([&] { graph_.emplace(unit_, program_, summaries_, is_part_); });
    if (!graph_) graph_.emplace(unit_, program_, summaries_, is_part_);

    ProgramScan result;
    result.functions.reserve(program_.functions.size());
    for (const Function& function : program_.functions) {
      result.functions.push_back(judge(function, unit_, program_, summaries_, *graph_));
      result.functions.back().definition = unit_.finding(Cause::uses, function.name.site());
    }
    add_advice(unit_, program_, *graph_, parsed_, result.functions);
    twin_obstacles.allow_twins(preprocessor_.macros(), program_, summaries_, *graph_,
                               result.functions);
    result.may_hide_pointers = summaries_.may_hide_pointers || unit_.obstacle;
    result.digest = digest_.value();
    result.non_uniform_groups = unit_.options.non_uniform_groups;
    result.arm_non_uniform_groups = unit_.options.arm_non_uniform_groups;
    result.unlisted.reason =
        unit_.obstacle.value_or(Finding{Cause::unlisted_name, "", input_.path});
    if (input_.keeps_trees) result.parsed = kept_trees();
    for (Symbol name = 1; !input_.serves_launches && name < unit_.names().size(); ++name) {
      if (auto text = preprocessor_.macros().text_of(name))
        result.macros.emplace(unit_.names()[name], std::move(*text));
    }
    return result;
  }

 private:
  std::shared_ptr<const Parsed> kept_trees() {
    for (Symbol symbol = 1; symbol < unit_.names().size(); ++symbol) {
      if (preprocessor_.macros().mentions(symbol)) parsed_->macro_names.insert(symbol);
    }
    return parsed_;
  }

  void within_limits(const std::function<void()>& stage) {
    try {
      stage();
    } catch (const TooComplex& limit) {
      unit_.give_up({Cause::too_complex, std::string(limit.what), input_.path, 1});
      program_.is_complete = false;
    }
  }

  // If none does, and yet the driver built the program, then the scan has misread it.
  void check_some_configuration_builds() {
    if (unit_.obstacle || !unit_.configurations.implies({}, unit_.unbuildable)) return;
    for (const Summary& summary : summaries_.of_trees) {
      for (const auto& [feature, cause, place] : summary.evidence) {
        if (feature == Feature::opaque) unit_.give_up(unit_.finding(cause, place));
      }
    }
    unit_.give_up({Cause::not_understood, "the program", input_.path, 1});
  }

  const Input& input_;
  const bool is_part_;
  const std::shared_ptr<Parsed> parsed_ = std::make_shared<Parsed>(input_);
  TranslationUnit& unit_ = parsed_->unit;
  Program& program_ = parsed_->program;
  ProgramDigest digest_{unit_};
  Preprocessor preprocessor_{unit_, digest_};
  Summaries summaries_;
  std::optional<CallGraph> graph_;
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
  return Scanner(input, /*is_part=*/false).run();
}

Part scan_part(const Input& input) {
  return is_spirv(input.text) ? read_spirv(input) : Scanner(input, /*is_part=*/true).run_on_part();
}

}  // namespace ndfit::source
