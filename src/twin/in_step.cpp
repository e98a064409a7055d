#include "twin/in_step.hpp"

#include <utility>

#include "source/parse/queries.hpp"
#include "twin/lines.hpp"
#include "twin/plain_code.hpp"
#include "twin/sums_in_buffers.hpp"

namespace ndfit::twin {
namespace {

using namespace source;
using Indices = std::vector<std::size_t>;

// A loop's body is written this many times at most, to find which variables need an array.
constexpr unsigned kMostDrafts = 4;

class Writer {
 public:
  Writer(const Printer& kernel, unsigned along, Parting parting, std::uint64_t restricted)
      : kernel_(kernel), variables_(kernel, along), parting_(parting), restricted_(restricted) {}

  InStep run() {
    InStep result;
    for (const Node* parameter : parameters_of(kernel_.function())) {
      result.parameters.push_back(code_.text_of(*parameter));
      code_.add_parameter(*parameter);
    }
    add(steps_of(kernel_.function()));
    result.body = code_.take();
    return result;
  }

 private:
  // Code that is written but not yet placed, with the values that it leaves.
  struct Draft {
    std::string text;
    Values values;
  };

  void add(const Steps& steps) {
    for (const Step& step : steps) {
      switch (step.kind) {
        case Step::Kind::plain: code_.add(step); break;
        case Step::Kind::branch: add_branch(step); break;
        case Step::Kind::loop: add_loop(step); break;
      }
    }
  }

  // Nothing may be waiting in `code_`. The current values stay as they are.
  template <typename Write>
  Draft draft(Write write) {
    Values before = variables_.values;
    write();
    return {code_.take(), std::exchange(variables_.values, std::move(before))};
  }

  std::string finished(const Draft& part, const Indices& stored) {
    const auto store = [&] {
      variables_.values = part.values;
      code_.store(stored);
    };
    return part.text + draft(store).text;
  }

  // The text with which one lane runs the steps by itself.
  std::string alone(const Steps& steps) {
    std::string text;
    for (const Step& step : steps) {
      if (step.kind == Step::Kind::plain) {
        text += code_.text_of(step);
        continue;
      }
      const std::string first = alone(step.first);
      const std::string second = alone(step.second);
      text +=
          filled(step.kind == Step::Kind::branch      ? lines::kBranch
                 : step.nodes[0]->is(Syntax::do_loop) ? lines::kDoLoop
                                                      : lines::kWhileLoop,
                 {{"@condition", condition_text(step)}, {"@first", first}, {"@second", second}});
    }
    return text;
  }

  std::string condition_text(const Step& step) const {
    return step.condition != nullptr ? code_.text_of(*step.condition) : "1";
  }

  bool is_uniform_test(const Step& step) const {
    return step.condition == nullptr || variables_.is_uniform(*step.condition);
  }

  // Each lane notes its answer in the array `test`, and they count those that say yes.
  void add_test(const Step& step, const std::string& test) {
    code_.store(variables_.changed_in({step.condition}));
    code_.add_declaration(filled(lines::kCount, {{"@test", test}}));
    code_.add_to_each_lane(
        filled(lines::kTest, {{"@test", test}, {"@condition", condition_text(step)}}));
  }

  std::string name_of_test(const Step& step) const {
    return filled("$test_") + std::to_string(step.condition - kernel_.function().nodes.data());
  }

  void add_branch(const Step& step) {
    const bool is_uniform = is_uniform_test(step);
    const std::string test = name_of_test(step);
    if (!is_uniform) {
      code_.add_declaration(filled(lines::kAnswersOfLanes, {{"@test", test}}));
      add_test(step, test);
    }
    const std::string before = code_.take();
    const Draft yes = draft([&] { add(step.first); });
    const Draft no = draft([&] { add(step.second); });

    Indices stored;
    Values after = variables_.values;
    for (const std::size_t index : variables_.changed_in(step.nodes)) {
      const Value& value = yes.values.at(index);
      after[index] = is_uniform && value == no.values.at(index) ? value : Value();
      if (after[index].kind == Value::Kind::stored) stored.push_back(index);
    }
    const std::string first = finished(yes, stored);
    const std::string second = finished(no, stored);
    const std::string text =
        is_uniform
            ? filled(lines::kBranch,
                     {{"@condition", condition_text(step)}, {"@first", first}, {"@second", second}})
            : parted(step, stored, first, second);
    code_.add_shared(before + text);
    variables_.values = std::move(after);
  }

  // A branch that the lanes may not agree on, with its two sides.
  std::string parted(const Step& step, const Indices& changed, const std::string& first,
                     const std::string& second) {
    const std::string test = name_of_test(step);
    if (parting_ == Parting::alone) {
      const Draft mixed = draft([&] {
        code_.store(changed);
        const std::string yes = alone(step.first);
        const std::string no = alone(step.second);
        code_.add_to_each_lane(
            filled(lines::kBranch,
                   {{"@condition", test + filled("[$lane]")}, {"@first", yes}, {"@second", no}}));
      });
      return filled(
          lines::kBranchOfAllOrEach,
          {{"@test", test}, {"@first", first}, {"@second", second}, {"@mixed", mixed.text}});
    }
    // Each run of lanes starts from the same shared values.
    std::string save;
    std::string restore;
    for (const std::size_t index : changed) {
      const Value::Kind kind = variables_.values.at(index).kind;
      if (kind == Value::Kind::stored) continue;
      const std::string name =
          variables_.facts(index).name + (kind == Value::Kind::computed ? "_offset" : "");
      save += filled("__typeof__(@name) @name_saved = @name;\n", {{"@name", name}});
      restore += filled("@name = @name_saved;\n", {{"@name", name}});
    }
    return filled(lines::kBranchInRuns, {{"@test", test},
                                         {"@save", save},
                                         {"@restore", restore},
                                         {"@first", first},
                                         {"@second", second}});
  }

  // One pass of a loop, and whether the lanes may leave it at different times.
  struct Pass {
    std::string loop() const { return "for (;;) {\n" + draft.text + "}\n"; }

    Draft draft;
    bool may_part = false;
  };

  // The lanes leave the pass with the values that they came with, or else `unfit` lists those that
  // need an array for that.
  Pass pass_of(const Step& loop, const Indices& changed, Indices& unfit) {
    const Values head = variables_.values;
    const auto return_to_head = [&] {
      for (const std::size_t index : changed) {
        if (head.at(index).kind == Value::Kind::stored) code_.store({index});
        if (!(variables_.values.at(index) == head.at(index))) unfit.push_back(index);
      }
    };
    bool may_part = false;
    const auto test = [&] {
      may_part = !is_uniform_test(loop);
      if (may_part) add_test(loop, name_of_test(loop));
      code_.add_shared(may_part ? filled(lines::kLeaveUnlessAll, {{"@test", name_of_test(loop)}})
                                : "if (!(" + condition_text(loop) + ")) break;\n");
      return_to_head();
    };
    Draft text = draft([&] {
      const bool tests_last = loop.nodes[0]->is(Syntax::do_loop);
      if (!tests_last) test();
      add(loop.first);
      add(loop.second);
      return_to_head();
      if (tests_last) test();
    });
    return {std::move(text), may_part};
  }

  // A loop that all lanes leave together. If it makes no pass, its sums must not be touched.
  std::string with_sums_held(const Step& loop, const Indices& changed, const Pass& pass) {
    if (loop.condition == nullptr || loop.nodes[0]->is(Syntax::do_loop) ||
        !variables_.changed_in({loop.condition}).empty()) {
      return pass.loop();
    }
    const std::uint64_t held_before = variables_.held;
    const auto sums =
        sums_in_buffers(kernel_, variables_, *loop.nodes[0], restricted_ & ~held_before);
    if (sums.empty()) return pass.loop();

    std::string stores;
    for (const Node* sum : sums) {
      const std::string element = code_.text_of(*sum);
      variables_.held |= std::uint64_t{1} << sum->first().entity->index;
      code_.add_declaration(
          filled(lines::kHeldElement, {{"@buffer", code_.text_of(sum->first())}}));
      code_.add_to_each_lane(code_.text_of(*sum) + " = " + element + ";\n");
      stores += element + " = " + code_.text_of(*sum) + ";\n";
    }
    std::string text = "if (" + condition_text(loop) + ") {\n" + code_.take();
    Indices unfit;
    text += pass_of(loop, changed, unfit).loop();
    variables_.held = held_before;
    code_.add_to_each_lane(stores);
    return text + code_.take() + "}\n";
  }

  // The lanes go on in step while all of them pass the test. Then each finishes the loop alone.
  void add_loop(const Step& loop) {
    // The first clause of a for loop is a step of its own.
    std::vector<const Node*> repeated;
    for (const Node& part : loop.nodes[0]->children()) repeated.push_back(&part);
    if (loop.nodes[0]->is(Syntax::for_loop)) repeated.erase(repeated.begin());
    const Indices changed = variables_.changed_in(repeated);

    std::string before = code_.take();
    Pass pass;
    for (unsigned drafts = 1;; ++drafts) {
      Indices unfit;
      pass = pass_of(loop, changed, unfit);
      if (unfit.empty()) break;
      code_.store(drafts + 1 < kMostDrafts ? unfit : changed);
      before += code_.take();
    }
    if (!pass.may_part) return code_.add_shared(before + with_sums_held(loop, changed, pass));

    before += filled(lines::kAnswersOfLanes, {{"@test", name_of_test(loop)}});
    code_.add_shared(before + pass.loop());
    code_.store(changed);
    const std::string first = alone(loop.first);
    const std::string second = alone(loop.second);
    code_.add_to_each_lane(
        "if (" + name_of_test(loop) + filled("[$lane]) ") +
        filled(lines::kDoLoop,
               {{"@condition", condition_text(loop)}, {"@first", first}, {"@second", second}}));
  }

  const Printer& kernel_;
  Variables variables_;
  PlainCode code_{kernel_, variables_};
  Parting parting_;
  std::uint64_t restricted_;
};

}  // namespace

InStep in_step(const Printer& kernel, unsigned along, Parting parting, std::uint64_t restricted) {
  return Writer(kernel, along, parting, restricted).run();
}

}  // namespace ndfit::twin
