#include "source/analyze/call_graph.hpp"

#include <algorithm>

#include "source/preprocess/compiler_macros.hpp"
#include "twin/obstacles.hpp"

namespace ndfit::source {
namespace {

// The search for a condition is only for a message, and must not make the scan slower than linear.
constexpr std::size_t kMaxConditionSteps = 64;

// An answer that `world` has and `other` has the opposite of.
std::optional<Answer> difference(const World& world, const World& other) {
  const auto [mine, theirs] = std::mismatch(world.begin(), world.end(), other.begin(), other.end());
  const bool is_opposite =
      mine != world.end() && theirs != other.end() && mine->question == theirs->question;
  return is_opposite ? std::optional(*mine) : std::nullopt;
}

}  // namespace

bool Features::sees_launch() const {
  return std::any_of(all_.begin(), all_.begin() + static_cast<std::size_t>(Feature::prints),
                     [](const Evidence* evidence) { return evidence != nullptr; });
}

const Evidence* Features::first_of(std::initializer_list<Feature> features) const {
  for (const Feature feature : features) {
    if ((*this)[feature] != nullptr) return (*this)[feature];
  }
  return nullptr;
}

Reach::Reach(Unit& unit, Program& program, bool is_part)
    : unit_(unit),
      program_(program),
      is_part_(is_part),
      nodes_(program.declarations.size() + program.functions.size()),
      is_built_(program.declarations.size(), true) {
  for (std::size_t i = 0; i < program.declarations.size(); ++i) add_declaration(i);
  for (const Function& function : program.functions) {
    check_function(function);
    Node& node = nodes_[node_of(function)];
    for (const std::size_t declaration : function.declarations) {
      if (is_built_[declaration]) node.uses.push_back(declaration);
    }
    node.call_count = node.uses.size();
  }
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    for (const std::size_t used : nodes_[i].uses) nodes_[used].users.push_back(i);
  }
  for (std::size_t i = 0; i < kFeatureCount; ++i) {
    const auto feature = static_cast<Feature>(i);
    if (feature == Feature::waits) find_loops_that_call_a_poll();
    propagate(feature);
  }
  add_up_bytes();
}

// A function that is defined under another symbol's name could replace any function.
void Reach::check_function(const Function& function) {
  if (function.defined.empty()) return;
  if (function.label) unit_.give_up(unit_.finding(Cause::uses, *function.label));
  if (is_driver_symbol(function.name.text)) {
    unit_.give_up(unit_.finding(Cause::not_understood, function.name));
  }
}

void Reach::add_declaration(std::size_t index) {
  Declaration& declaration = program_.declarations[index];
  Node& node = nodes_[index];
  has_worlds_ = has_worlds_ || !declaration.world.empty();
  for (const Call& call : declaration.calls) {
    const Function* callee = program_.find_function(call.name.symbol);
    check_call(declaration, call, callee);
    if (is_work_item_function(call.name.text))
      declaration.note(Feature::work_item, Cause::uses, call.name);
    if (call.name.is("printf")) declaration.note(Feature::prints, Cause::uses, call.name);
    if (callee != nullptr) node.uses.push_back(node_of(*callee));
  }
  node.call_count = node.uses.size();
  node.uses.insert(node.uses.end(), declaration.needs.begin(), declaration.needs.end());
  for (const Evidence& evidence : declaration.evidence) node.features[evidence.feature] = &evidence;
  // If no world builds there is an obstacle, and the function's parameters still count.
  is_built_[index] = unit_.obstacle || !unit_.worlds.implies(declaration.world, unit_.unbuildable);
}

void Reach::check_call(Declaration& caller, const Call& call, const Function* callee) {
  if (callee != nullptr) {
    if (callee->label) caller.note(Feature::opaque, Cause::uses, *callee->label);
    for (const unsigned position : callee->range_parameters) {
      if (call.range_argument != position)
        caller.note(Feature::foreign_range, Cause::uses, call.name);
    }
  }
  const BuiltIn& built_in = unit_.built_in(call.name.symbol);
  if (built_in.role == Role::function) return;

  // Where the program does not define a function, or only overloads it, the driver's may be called.
  const bool is_defined =
      callee != nullptr &&
      (unit_.obstacle || unit_.worlds.implies(caller.world, callee->defined, unit_.unbuildable));
  if (built_in.feature && (!is_defined || callee->is_overloadable)) {
    caller.note(*built_in.feature, Cause::uses, call.name);
  } else if (is_part_ && caller.has_body && callee != nullptr && callee->defined.empty()) {
    left_to_linker_.insert(call.name.symbol);
  } else if (!is_defined && !lacks_only_usual_compiler(caller, call, callee)) {
    caller.note(Feature::opaque,
                callee != nullptr ? Cause::undefined_function : Cause::undeclared_name, call.name);
  }
}

// Take a helper under "#if __OPENCL_VERSION__ >= 110". An older compiler fails on the call, for it
// has no built-in that newer ones lack. Under an extension's or a vendor's macro, or in the branch
// for older compilers, the helper may well stand in for a built-in.
bool Reach::lacks_only_usual_compiler(const Declaration& caller, const Call& call,
                                      const Function* callee) {
  const bool is_usually_defined =
      callee == nullptr ? call.name.is_usually_macro
                        : unit_.worlds.implies_if_usual(caller.world, callee->defined);
  return is_usually_defined && !looks_like_a_compilers_name(call.name.text);
}

void Reach::propagate(Feature feature) {
  std::vector<std::size_t> reached;
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    if (nodes_[i].features[feature] != nullptr) reached.push_back(i);
  }
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const std::size_t user : nodes_[reached[i]].users) {
      if (nodes_[user].features[feature] != nullptr) continue;
      nodes_[user].features[feature] = nodes_[reached[i]].features[feature];
      reached.push_back(user);
    }
  }
}

void Reach::find_loops_that_call_a_poll() {
  static_assert(Feature::polls < Feature::waits, "Polls must have been propagated by now.");
  for (std::size_t i = 0; i < program_.declarations.size(); ++i) {
    const Declaration& declaration = program_.declarations[i];
    const Evidence*& waits = nodes_[i].features[Feature::waits];
    for (const Loop& loop : declaration.loops) {
      for (std::size_t call = loop.first_call; call < loop.end_call && waits == nullptr; ++call) {
        const Function* callee = program_.find_function(declaration.calls[call].name.symbol);
        if (callee != nullptr && of(*callee)[Feature::polls] != nullptr) waits = &loop.evidence;
      }
    }
  }
}

// PoCL inlines every call, so each call adds its callee's variables again. A node is finished when
// all that it calls is, so one that leads to recursion never is, and keeps no bound.
void Reach::add_up_bytes() {
  std::vector<std::size_t> waiting_for(nodes_.size());
  std::vector<std::vector<std::size_t>> callers(nodes_.size());
  std::vector<std::size_t> ready;
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    waiting_for[i] = nodes_[i].call_count;
    for (std::size_t j = 0; j < nodes_[i].call_count; ++j) callers[nodes_[i].uses[j]].push_back(i);
    if (waiting_for[i] == 0) ready.push_back(i);
  }
  while (!ready.empty()) {
    const std::size_t index = ready.back();
    ready.pop_back();
    Node& node = nodes_[index];
    const bool is_function = index >= program_.declarations.size();
    node.bytes = is_function ? 0 : program_.declarations[index].own_bytes;
    for (std::size_t j = 0; j < node.call_count; ++j) {
      const Bytes used = nodes_[node.uses[j]].bytes;
      node.bytes = is_function ? larger(node.bytes, used) : sum(node.bytes, used);
    }
    for (const std::size_t caller : callers[index]) {
      if (--waiting_for[caller] == 0) ready.push_back(caller);
    }
  }
}

std::vector<const Declaration*> Reach::bodies_of(const Function& function) const {
  std::vector<const Declaration*> bodies;
  for (const std::size_t index : nodes_[node_of(function)].uses) {
    if (program_.declarations[index].has_body) bodies.push_back(&program_.declarations[index]);
  }
  return bodies;
}

// Follows the calls towards the evidence, until a function has it in one world and not in another.
std::string Reach::condition_of(const Function& function, Feature feature) const {
  if (!has_worlds_) return {};
  const Evidence* const evidence = of(function)[feature];
  std::size_t index = node_of(function);
  for (std::size_t steps = 0; steps < kMaxConditionSteps;) {
    const std::vector<std::size_t>& uses = nodes_[index].uses;
    steps += uses.size();
    if (uses.size() > kMaxWorlds) break;
    const auto next = std::find_if(uses.begin(), uses.end(), [&](std::size_t used) {
      return nodes_[used].features[feature] == evidence;
    });
    if (next == uses.end()) break;
    for (const std::size_t other : uses) {
      const bool is_rival = index >= program_.declarations.size() &&
                            nodes_[other].features[feature] == nullptr &&
                            program_.declarations[other].has_body;
      if (!is_rival) continue;
      const auto answer =
          difference(program_.declarations[*next].world, program_.declarations[other].world);
      if (answer) return unit_.worlds.describe(*answer);
    }
    index = *next;
  }
  return {};
}

}  // namespace ndfit::source
