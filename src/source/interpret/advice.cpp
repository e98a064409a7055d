#include "source/interpret/advice.hpp"

#include "source/analyze/grid_stride.hpp"
#include "source/interpret/interpret.hpp"
#include "source/parse/queries.hpp"

namespace ndfit::source {
namespace {

// The interpreter may visit each of a kernel's own nodes this often. Beyond that, for deep loops
// and for calls, the kernels of a program share a reserve, of which each may take a part.
constexpr std::size_t kStepsPerNode = 8;
constexpr std::size_t kReservedSteps = 400000;
constexpr std::size_t kReservedStepsPerKernel = 100000;

// A program whose trees are kept for the order in memory holds about 100 bytes for each token.
constexpr std::size_t kMaxKeptTokens = 250000;

void add_local_memory(const Tree& kernel, KernelScan& scan) {
  Bytes bytes = 0;
  for (const Node& node : kernel.nodes) {
    if (!node.is(Syntax::declarator)) continue;
    if (node.entity->kind == Entity::Kind::parameter) {
      scan.takes_local_memory =
          scan.takes_local_memory || node.type->target.space == AddressSpace::local;
    } else if (node.entity->kind == Entity::Kind::variable &&
               node.qualifiers.space == AddressSpace::local && node.type->is_exact) {
      bytes = sum(bytes, node.type->size);
    }
  }
  scan.local_mem_bytes = bytes.value_or(0);
}

class Adviser {
 public:
  Adviser(const TranslationUnit& unit, const Program& program) : unit_(unit), program_(program) {
    for (const Function& function : program.functions) {
      for (const std::vector<const Tree*>& trees : function.definitions) {
        if (!function.is_kernel) helpers_trees_ = std::max(helpers_trees_, trees.size());
      }
    }
  }

  void add(const Function& kernel, bool has_collective, const std::shared_ptr<const void>& owner,
           KernelScan& scan) {
    const Tree& tree = *kernel.definitions.front().front();
    const std::size_t steps = steps_for(tree);
    Behaviour behaviour = run({tree});
    if (!behaviour.divergence && has_collective && !unit_.serves_launches) {
      behaviour.divergence = divergence_in_other_configurations(kernel);
    }
    scan.work = behaviour.work;
    if (behaviour.divergence) scan.warnings.push_back(*behaviour.divergence);
    scan.id_limits = std::move(behaviour.id_limits);
    if (const Extent local = required_local(tree); volume(local) != 0) scan.required_local = local;
    if (!unit_.serves_launches) add_local_memory(tree, scan);
    scan.grid_stride_line = find_grid_stride_loop(tree);

    const bool may_be_reshaped = !scan.safety.sees_groups || scan.safety.guarded_dims != 0;
    const bool is_small =
        std::max(unit_.token_count(), program_.kept_token_count) <= kMaxKeptTokens;
    if (behaviour.order_arguments.any() &&
        (!unit_.serves_launches || (may_be_reshaped && is_small))) {
      scan.memory_order = memory_order(tree, behaviour.order_arguments, steps, owner);
    }
  }

 private:
  std::size_t borrowed_steps() const { return std::min(reserve_, kReservedStepsPerKernel); }
  std::size_t steps_for(const Tree& kernel) const {
    return kStepsPerNode * kernel.nodes.size() + borrowed_steps();
  }

  Behaviour run(const Launch& launch) {
    Budget budget(steps_for(launch.kernel));
    Behaviour behaviour = interpret(launch, unit_, program_, budget);
    reserve_ -= borrowed_steps() - std::min(borrowed_steps(), budget.left());
    return behaviour;
  }

  // Each tree of the kernel and of its helpers is walked at least once.
  std::optional<Finding> divergence_in_other_configurations(const Function& kernel) {
    for (const std::vector<const Tree*>& trees : kernel.definitions) {
      const bool has_walked_first = &trees == &kernel.definitions.front();
      for (std::size_t i = has_walked_first ? 1 : 0; i < std::max(trees.size(), helpers_trees_);
           ++i) {
        if (auto found = run({*trees[i % trees.size()], {}, i}).divergence) return found;
      }
    }
    return std::nullopt;
  }

  std::shared_ptr<MemoryOrder> memory_order(const Tree& kernel, ParameterSet deciding,
                                            std::size_t steps,
                                            const std::shared_ptr<const void>& owner) const {
    auto order = std::make_shared<MemoryOrder>();
    order->deciding = deciding;
    for (const Node* parameter : parameters_of(kernel)) {
      order->parameters.push_back({std::string(parameter->token().text),
                                   integer_name(*parameter->type),
                                   parameter->type->size.value_or(0)});
    }
    order->with = [owner, &unit = unit_, &program = program_, &kernel, deciding,
                   steps](const std::vector<std::string>& values) {
      Launch launch{kernel};
      for (std::size_t i = 0; i < std::min(values.size(), deciding.size()); ++i) {
        launch.values.push_back(deciding[i] ? values[i] : "");
      }
      Budget budget(steps);
      const Behaviour behaviour = interpret(launch, unit, program, budget);
      MemoryOrder::Result result{behaviour.work, behaviour.order_arguments & deciding};
      result.work.has_order_from_arguments = true;
      return result;
    };
    return order;
  }

  const TranslationUnit& unit_;
  const Program& program_;
  std::size_t helpers_trees_ = 1;  // The most that one overload has.
  std::size_t reserve_ = kReservedSteps;
};

}  // namespace

void add_advice(const TranslationUnit& unit, const Program& program, const CallGraph& graph,
                const std::shared_ptr<const void>& owner, std::vector<KernelScan>& scans) {
  Adviser adviser(unit, program);
  for (const Function& function : program.functions) {
    if (!function.is_kernel || function.definitions.empty()) continue;
    const bool has_collective = graph.of(function)[Feature::collective] != nullptr;
    adviser.add(function, has_collective, owner, scans[function.index]);
  }
}

}  // namespace ndfit::source
