#include "twin/rewrite.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "model/divisors.hpp"
#include "source/parse/queries.hpp"
#include "twin/in_step.hpp"
#include "twin/launch.hpp"
#include "twin/lines.hpp"

namespace ndfit::twin {
namespace {

using namespace source;

// One pass of this many lanes covers a page or so, so that a CPU's prefetcher gets going. On PoCL,
// 1024 were 1.2 times as fast as 128 or 4096.
constexpr std::size_t kMostLanesInStep = 1024;

const Tree& tree_of(const Function& function) { return *function.definitions.at(0).at(0); }

// Each is followed by a comma, since the twin's own come after them.
std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += item + ", ";
  return text;
}

std::string literal_of(std::int64_t value) {
  if (value >= -INT32_MAX && value <= INT32_MAX) return std::to_string(value);
  return std::to_string(static_cast<std::uint64_t>(value)) + "UL";
}

class Writer {
 public:
  Writer(const ProgramScan& scan, const Function& kernel, const Spec& spec,
         const Constants& constants)
      : scan_(scan),
        safety_(scan.functions[kernel.index].safety),
        spec_(spec),
        constants_(constants),
        kernel_(tree_of(kernel)),
        printer_(scan, kernel_, answers()) {
    for (const Node* parameter : parameters_)
      arguments_.append(parameter->token().text).append(", ");
  }

  std::string run() const {
    std::vector<const Tree*> helpers;
    if (answers() == Printer::Answers::all) helpers = helpers_with_ids();
    std::string text = undefinitions(helpers) +
                       filled(lines::kAnswers, {{"@dims", std::to_string(spec_.dims)},
                                                {"@along", along_},
                                                {"@lanes", std::to_string(lane_count())}});
    for (const Tree* helper : helpers) text += header_of_copy(*helper) + ";\n";
    for (const Tree* helper : helpers) {
      text += header_of_copy(*helper) + ' ' +
              Printer(scan_, *helper, answers()).text(helper->root().last().tokens());
    }
    if (is_looping(spec_.form)) text += functions_of_a_thread();
    return indented(text + header() + " {\n" + known_values() + body() + "}\n");
  }

 private:
  Printer::Answers answers() const {
    if (spec_.form != TwinForm::copy) return Printer::Answers::all;
    return spec_.assumptions.has_constant_range ? Printer::Answers::sizes : Printer::Answers::none;
  }

  // A thread's stack must hold an element of each variable for each lane, and the answer to each
  // test.
  std::size_t lane_count() const {
    if (!has_one_thread_per_group(spec_.form)) return items_per_thread(spec_.form);
    if (!is_in_step(spec_.form)) return model::kMaxGroupItems;
    std::size_t bytes = 1;
    for (const Node& node : kernel_.nodes) {
      if (node.is(Syntax::declarator)) bytes += node.type->size.value_or(0);
      if (node.is_loop() || node.is(Syntax::if_statement))
        bytes += sizeof(int) * (node.child_count() / 2);
    }
    return floor_power_of_two(
        std::clamp(kMostBytesInStep / bytes, std::size_t{1}, kMostLanesInStep));
  }

  // All that the kernel can reach. Each gets a copy that takes the work-item as a parameter.
  std::vector<const Tree*> helpers_with_ids() const {
    std::vector<const Tree*> reached{&kernel_};
    std::set<const Function*> known;
    for (std::size_t i = 0; i < reached.size(); ++i) {
      for (const Node& node : reached[i]->nodes) {
        const Function* helper =
            node.is(Syntax::function_name) ? printer_.helper_with_ids(node) : nullptr;
        if (helper != nullptr && known.insert(helper).second) reached.push_back(&tree_of(*helper));
      }
    }
    return {reached.begin() + 1, reached.end()};
  }

  // The tokens are expanded already. The program may have made macros of them further down.
  std::string undefinitions(std::vector<const Tree*> trees) const {
    trees.push_back(&kernel_);
    std::set<std::string_view> names;
    for (const Tree* tree : trees) {
      for (const Token& token : tree->root().tokens()) {
        if (token.is_name() && scan_.parsed->macro_names.count(token.symbol) != 0)
          names.insert(token.text);
      }
    }
    for (const std::string_view component : {"x", "y", "z", "w"}) {
      const auto symbol = scan_.parsed->unit.find_symbol(component);
      if (symbol && scan_.parsed->macro_names.count(*symbol) != 0) names.insert(component);
    }
    std::string text;
    for (const std::string_view name : names) text.append("#undef ").append(name).append("\n");
    return text;
  }

  // Its attributes are dropped, since some are only for a kernel and others forbid inlining.
  std::string header_of_copy(const Tree& helper) const {
    const Printer printer(scan_, helper, Printer::Answers::none);
    const Span tokens = helper.root().tokens();
    const Token& name = helper.root().token();
    std::string text = filled("$inline ");
    for (std::size_t i = 0; &tokens[i] != &name; ++i) {
      if (is_attribute(tokens[i].text)) {
        i = tokens.past_group(i + 1) - 1;
      } else if (!lists("static inline __inline __inline__ kernel __kernel", tokens[i].text)) {
        text.append(tokens[i].text).append(" ");
      }
    }
    text += filled("$of_item_@name($Item $item", {{"@name", name.text}});
    for (const Node* parameter : parameters_of(helper))
      text += ", " + printer.text(parameter->tokens());
    return text + ')';
  }

  std::string functions_of_a_thread() const {
    InStep run{{}, filled(lines::kOneAfterTheOther, {{"@arguments", arguments_}})};
    for (const Node* parameter : parameters_)
      run.parameters.push_back(printer_.text(parameter->tokens()));
    const bool is_tile = has_one_thread_per_group(spec_.form);
    std::string text;
    if (!is_tile || !is_in_step(spec_.form)) {
      text = filled("$inline void $one_item(@parameters$Item $item) ",
                    {{"@parameters", listed(run.parameters)}}) +
             printer_.text(kernel_.root().last().tokens());
    }
    if (is_in_step(spec_.form))
      run = in_step(printer_, spec_.along, is_tile ? Parting::in_runs : Parting::alone,
                    spec_.assumptions.restricted);
    const std::string each_lane = filled(!is_tile              ? lines::kEachLaneUnrolled
                                         : safety_.sees_groups ? lines::kEachLaneByGroups
                                                               : lines::kEachLane);
    return text + filled(lines::kRun, {{"@each_lane", each_lane},
                                       {"@parameters", listed(run.parameters)},
                                       {"@body", run.body}});
  }

  // Only a copy has the kernel's groups, which its attributes may speak of.
  std::string attributes() const {
    std::string text;
    const Span tokens(kernel_.root().tokens().begin(), kernel_.root().last().tokens().begin());
    for (std::size_t i = 0; spec_.form == TwinForm::copy && i < tokens.size(); ++i) {
      const bool is_of_parameter = &tokens[i] > kernel_.parameter_tokens.begin() &&
                                   &tokens[i] < kernel_.parameter_tokens.end();
      if (is_of_parameter || !is_attribute(tokens[i].text)) continue;
      text += printer_.text(tokens.up_to(tokens.past_group(i + 1)).from(i)) + ' ';
    }
    return text;
  }

  std::string header() const {
    std::string text = "__kernel " + attributes() + "void " + kernel_name(spec_.form) + '(';
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      std::string name(parameters_[i]->token().text);
      if (has_parameter(spec_.assumptions.constant, i)) name.insert(0, filled("$given_"));
      if (has_parameter(spec_.assumptions.restricted, i)) name.insert(0, " __restrict ");
      text += printer_.text(parameters_[i]->tokens(), [&](const Node& node) {
        return &node == parameters_[i] ? std::optional(name) : std::nullopt;
      }) + ", ";
    }
    for (std::string_view numbers = lines::kNumbers; !numbers.empty();) {
      text += filled("\nint @n0, int @n1, int @n2,", {{"@n", filled(take_word(numbers))}});
    }
    text.back() = ')';
    return text;
  }

  std::string known_values() const {
    std::string text;
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      if (spec_.assumptions.are_aligned && has_parameter(spec_.assumptions.restricted, i)) {
        text += filled(lines::kAligned, {{"@name", parameters_[i]->token().text},
                                         {"@bytes", std::to_string(kAssumedAlignment)}});
      }
      if (!has_parameter(spec_.assumptions.constant, i)) continue;
      text +=
          printer_.text(parameters_[i]->tokens()) + " = " + literal_of(constants_.at(i)) + ";\n";
    }
    for (unsigned d = 0; d < 3; ++d) {
      const auto set = [&](const char* number, std::size_t value) {
        text += filled(number) + std::to_string(d) + " = " + std::to_string(value) + ";\n";
      };
      if (d >= spec_.dims || is_set(spec_.size)) {
        set("$size_", d < spec_.dims ? spec_.size[d] : 1);
        set("$offset_", 0);
      }
      if (d >= spec_.dims || is_set(spec_.groups))
        set("$group_size_", d < spec_.dims ? spec_.groups[d] : 1);
    }
    return text;
  }

  std::string body() const {
    if (is_looping(spec_.form)) {
      return filled(has_one_thread_per_group(spec_.form) ? lines::kTile : lines::kSeveralItems,
                    {{"@arguments", arguments_}, {"@along", along_}});
    }
    // Only a kernel's outermost block may declare local or constant memory.
    const Span block = kernel_.root().last().tokens();
    return filled(spec_.form == TwinForm::copy ? lines::kCopy : lines::kGuarded) +
           printer_.text(block.up_to(block.size() - 1).from(1));
  }

  const ProgramScan& scan_;
  const model::Safety& safety_;
  const Spec& spec_;
  const Constants& constants_;
  const Tree& kernel_;
  const Printer printer_;
  const std::vector<const Node*> parameters_ = parameters_of(kernel_);
  const std::string along_ = std::to_string(spec_.along);
  std::string arguments_;
};

}  // namespace

Spec Spec::of(const LaunchPlan& plan, const model::Safety& safety) {
  Spec spec{plan.twin_form, plan.range.dims, dimension_of_lanes(plan), plan.assumptions};
  if (!plan.assumptions.has_constant_range) return spec;
  spec.size = plan.range.size;
  if (safety.sees_groups) spec.groups = groups_as_written(plan);
  return spec;
}

std::string kernel_name(TwinForm form) {
  std::string text = std::string(lines::kPrefix) + name(form);
  std::replace(text.begin(), text.end(), '-', '_');
  return text;
}

std::string source_of(const ProgramScan& scan, std::string_view kernel, const Spec& spec,
                      const Constants& constants) {
  const KernelScan& facts = scan.find(kernel);
  if (!facts.safety.allows(spec.form) ||
      (spec.assumptions & facts.safety.may_assume) != spec.assumptions) {
    throw std::runtime_error("its source does not allow it");
  }
  const Parsed& parsed = *scan.parsed;
  const Function& function = parsed.program.functions.at(&facts - scan.functions.data());
  return parsed.unit.main_file().text + std::string(lines::kStart) +
         Writer(scan, function, spec, constants).run();
}

}  // namespace ndfit::twin
