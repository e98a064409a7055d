// The stages of a scan, in order: tokenize, preprocess, parse, analyze and interpret.
#include "source/scan.hpp"

#include <algorithm>

#include "source/analyze/grid_stride.hpp"
#include "source/analyze/verdict.hpp"
#include "source/interpret/interpret.hpp"
#include "source/link/part.hpp"
#include "source/parse/queries.hpp"
#include "source/parse/reader.hpp"
#include "source/preprocess/compiler_macros.hpp"
#include "source/spirv/reader.hpp"
#include "twin/obstacles.hpp"

namespace ndfit::source {
namespace {

// The interpreter may visit each of a kernel's own nodes this often. Beyond that, for deep loops
// and for calls, the kernels of a program share a reserve, of which each may take a part.
constexpr std::size_t kStepsPerNode = 8;
constexpr std::size_t kReservedSteps = 400000;
constexpr std::size_t kReservedStepsPerKernel = 100000;

// A program whose trees are kept for the order in memory holds about 100 bytes for each token.
constexpr std::size_t kMaxKeptTokens = 250000;

// All that a tree points into. It outlives the scan if a kernel's order in memory needs it.
struct Parsed {
  explicit Parsed(const Input& input) : options(input.options), unit(input, options) {}

  const BuildOptions options;
  TranslationUnit unit;
  Program program;
};

std::size_t local_mem_bytes_of(const Tree& kernel) {
  Bytes bytes = 0;
  for (const Node& node : kernel.nodes) {
    const bool is_variable =
        node.is(Syntax::declarator) && node.entity->kind == Entity::Kind::variable;
    if (is_variable && node.qualifiers.space == AddressSpace::local && node.type->is_exact) {
      bytes = sum(bytes, node.type->size);
    }
  }
  return bytes.value_or(0);
}

std::string integer_name(const Type& type) {
  const Type& lane = type.lane();
  if (!lane.is(Type::Kind::integer)) return "";
  const char* stem = lane.size == 1U   ? "char"
                     : lane.size == 2U ? "short"
                     : lane.size == 4U ? "int"
                                       : "long";
  return (lane.is_unsigned ? "u" : "") +
         (stem + (&lane != &type ? std::to_string(type.scalars) : ""));
}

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
      KernelScan& kernel =
          result.functions.emplace_back(judge(function, unit_, program_, summaries_, *graph_));
      if (kernel.is_kernel && !function.definitions.empty()) {
        add_advice(*function.definitions.front(), kernel);
      }
    }
    twin_obstacles.allow_twins(preprocessor_.macros(), program_, summaries_, *graph_,
                               result.functions);
    result.may_hide_pointers = summaries_.may_hide_pointers || unit_.obstacle;
    result.digest = digest_.value();
    result.non_uniform_groups = unit_.options.non_uniform_groups;
    result.unlisted.reason =
        unit_.obstacle.value_or(Finding{Cause::unlisted_name, "", input_.path});
    return result;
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
  void check_some_configuration_builds() {
    if (unit_.obstacle || !unit_.configurations.implies({}, unit_.unbuildable)) return;
    for (const Summary& summary : summaries_.of_trees) {
      for (const auto& [feature, cause, place] : summary.evidence) {
        if (feature == Feature::opaque) unit_.give_up(unit_.finding(cause, place));
      }
    }
    unit_.give_up({Cause::not_understood, "the program", input_.path, 1});
  }

  void add_advice(const Tree& tree, KernelScan& kernel) {
    const std::size_t borrowed = std::min(reserve_, kReservedStepsPerKernel);
    const std::size_t steps = kStepsPerNode * tree.nodes.size() + borrowed;
    Budget budget(steps);
    Behaviour behaviour = interpret(tree, unit_, program_, budget);
    reserve_ -= borrowed - std::min(borrowed, budget.left());

    kernel.work = behaviour.work;
    if (behaviour.divergence) kernel.warnings.push_back(*behaviour.divergence);
    kernel.id_limits = std::move(behaviour.id_limits);
    kernel.required_local = required_local(tree);
    kernel.local_mem_bytes = local_mem_bytes_of(tree);
    kernel.grid_stride_line = find_grid_stride_loop(tree);
    const bool may_be_reshaped = !kernel.safety.sees_groups || kernel.safety.guarded_dims != 0;
    if (may_be_reshaped && behaviour.order_arguments.any() &&
        unit_.token_count() <= kMaxKeptTokens) {
      kernel.memory_order = memory_order(tree, behaviour.order_arguments, steps);
    }
  }

  std::shared_ptr<MemoryOrder> memory_order(const Tree& kernel, ArgumentSet deciding,
                                            std::size_t steps) const {
    auto order = std::make_shared<MemoryOrder>();
    for (const Node* parameter : parameters_of(kernel)) {
      const std::size_t position = order->parameters.size();
      order->parameters.push_back(
          {std::string(parameter->token().text), position < deciding.size() && deciding[position],
           integer_name(*parameter->type), parameter->type->size.value_or(0)});
    }
    order->work_with = [parsed = parsed_, &kernel, deciding,
                        steps](std::vector<std::string> values) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (i >= deciding.size() || !deciding[i]) values[i].clear();
      }
      Budget budget(steps);
      return interpret(kernel, parsed->unit, parsed->program, budget, values).work;
    };
    return order;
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
  std::size_t reserve_ = kReservedSteps;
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
