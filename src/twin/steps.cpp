#include "twin/steps.hpp"

#include <algorithm>

#include "source/parse/queries.hpp"

namespace ndfit::twin {
namespace {

using namespace source;
using Statements = std::vector<const Node*>;

// What lies deeper counts as plain code. A loop's body is written again for each loop around it.
constexpr unsigned kMaxLoopDepth = 4;
constexpr unsigned kMaxDepth = 24;

bool is_braced(const Node& node) { return node.is(Syntax::block) && node.token().is("{"); }

Statements statements_in(const Node& node) {
  if (!is_braced(node)) return {&node};
  Statements all;
  for (const Node& child : node.children()) all.push_back(&child);
  return all;
}

// As in "if (i >= n) return;".
bool is_early_exit(const Node& node) {
  if (!node.is(Syntax::if_statement) || node.child_count() != 2) return false;
  const Node* last = &node.last();
  while (is_braced(*last) && last->has_children()) last = &last->last();
  return last->is(Syntax::return_statement) || last->is(Syntax::jump);
}

class Sorter {
 public:
  explicit Sorter(const Tree& kernel) : holds_(kernel) {
    for (const Node& node : kernel.nodes) holds_[node] = contents_of(node);
  }

  Steps run(const Node& body) {
    Steps steps;
    if (holds_[body].loop) add_all(statements_in(body), {}, steps);
    return has_found_loop_ ? steps : Steps();
  }

 private:
  struct Contents {
    bool leaves() const { return returns || continues; }

    bool returns = false;
    bool breaks = false;  // These two count jumps that lead out of the node.
    bool continues = false;
    bool loop = false;  // One that can run in step, and that only blocks, ifs and such loops hold.
  };

  struct Depth {
    unsigned loops = 0;
    unsigned all = 0;
  };

  Contents contents_of(const Node& node) const {
    Contents all{node.is(Syntax::return_statement),
                 node.is(Syntax::jump) && node.token().is("break"),
                 node.is(Syntax::jump) && node.token().is("continue")};
    for (const Node& child : node.children()) {
      const Contents& part = holds_[child];
      all = {all.returns || part.returns, all.breaks || part.breaks,
             all.continues || part.continues, all.loop || part.loop};
    }
    if (node.is_loop()) {
      all.loop = !all.returns && !all.breaks && (all.loop || may_repeat(node));
      all.breaks = all.continues = false;
    } else if (!is_braced(node) && !node.is(Syntax::if_statement)) {
      all.loop = false;
    }
    if (node.is(Syntax::switch_statement)) all.breaks = false;
    return all;
  }

  // If one of the statements may leave, then nothing runs after them that it would not skip.
  void add_all(const Statements& all, Depth depth, Steps& steps) {
    const auto is_stepped = [&](const Node* node) {
      return holds_[*node].loop && depth.all < kMaxDepth && depth.loops < kMaxLoopDepth;
    };
    const auto end_of_stepped = std::find_if(all.rbegin(), all.rend(), is_stepped).base();
    for (auto each = all.begin(); each != all.end(); ++each) {
      const Node& node = **each;
      const bool leaves = holds_[node].leaves();
      if (leaves && each < end_of_stepped && is_early_exit(node)) {
        steps.push_back(early_exit({each, all.end()}, depth));
        return;
      }
      if (leaves && (each + 1 != all.end() || !is_stepped(&node))) {
        steps.push_back({Step::Kind::plain, {each, all.end()}, /*jumps=*/true});
        return;
      }
      if (is_stepped(&node)) {
        add_stepped(node, depth, steps);
      } else if (each != all.begin() && !is_stepped(each[-1])) {
        steps.back().nodes.push_back(&node);
      } else {
        steps.push_back({Step::Kind::plain, {&node}});
      }
    }
    if (end_of_stepped != all.end()) steps.back().ends_scope = true;
  }

  Steps nested(const Statements& all, Depth depth) {
    Steps steps;
    add_all(all, {depth.loops, depth.all + 1}, steps);
    return steps;
  }

  void add_stepped(const Node& node, Depth depth, Steps& steps) {
    if (node.is(Syntax::if_statement)) return steps.push_back(branch(node.first(), depth));
    if (!node.is_loop()) return add_all(statements_in(node), {depth.loops, depth.all + 1}, steps);

    has_found_loop_ = true;
    const Node& condition = condition_of(node);
    Step loop{Step::Kind::loop, {&node}};
    loop.condition = condition.is(Syntax::empty) ? nullptr : &condition;
    const Node& body = node.is(Syntax::do_loop) ? node.first() : node.last();
    loop.first = nested(statements_in(body), {depth.loops + 1, depth.all});
    if (node.is(Syntax::for_loop)) {
      steps.push_back({Step::Kind::plain, {&node.first()}});
      loop.second = {{Step::Kind::plain, {condition.next()}}};
    }
    steps.push_back(std::move(loop));
  }

  // One "if" of a chain, with the rest of the chain as its "else".
  Step branch(const Node& condition, Depth depth) {
    Step step{Step::Kind::branch, {condition.parent()}};
    step.condition = &condition;
    step.first = nested(statements_in(*condition.next()), depth);
    const Node* rest = condition.next()->next();
    if (rest != nullptr && rest->is_expression()) {
      step.second.push_back(branch(*rest, {depth.loops, depth.all + 1}));
    } else if (rest != nullptr) {
      step.second = nested(statements_in(*rest), depth);
    }
    return step;
  }

  // The statements after the first are its "else".
  Step early_exit(const Statements& all, Depth depth) {
    Step step = branch(all.front()->first(), depth);
    step.nodes = all;
    step.second = nested({all.begin() + 1, all.end()}, depth);
    return step;
  }

  NodeMap<Contents> holds_;
  bool has_found_loop_ = false;
};

bool is_obstacle(const Node& node) {
  switch (node.syntax) {
    // An object that has no name cannot be kept from one step to the next.
    case Syntax::compound_literal: return !node.type->is_arithmetic();
    case Syntax::statement_expression:
    case Syntax::merged_branch: return true;
    case Syntax::attribute: return attribute_name(node.token()) != "opencl_unroll_hint";
    case Syntax::label: return !node.token().is("case") && !node.token().is("default");
    case Syntax::return_statement: return node.has_children();
    case Syntax::declaration: return !node.has_children() || !node.last().is(Syntax::declarator);
    case Syntax::declarator: {
      // A twin spells out the length that an initializer has set, so it must be certain.
      const bool has_open_length = (&node.token())[1].is("[") && (&node.token())[2].is("]");
      return !node.entity->is_private_variable() || !node.type->size ||
             (has_open_length && !node.type->is_exact);
    }
    case Syntax::if_statement: return node.child_count() > 2 * std::size_t{kMaxDepth};
    default: return false;
  }
}

}  // namespace

const Token* find_obstacle_to_steps(const Tree& kernel) {
  const Node& body = kernel.root().last();
  for (const Node& node : body.subtree()) {
    if (is_obstacle(node)) return &node.token();
  }
  // A declaration is written once for each of its names, so it must not define a type.
  const Span tokens = body.tokens();
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].is_name()) continue;
    const bool has_body = tokens[i + 1].is("{") || tokens[i + 2].is("{");
    if (tokens[i].is("__auto_type") || (has_body && lists("struct union enum", tokens[i].text))) {
      return &tokens[i];
    }
  }
  return nullptr;
}

Steps steps_of(const Tree& kernel) { return Sorter(kernel).run(kernel.root().last()); }

}  // namespace ndfit::twin
