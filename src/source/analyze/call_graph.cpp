#include "source/analyze/call_graph.hpp"

#include <algorithm>

#include "source/preprocess/compiler_macros.hpp"

namespace ndfit::source {
namespace {

// The search for a condition is only for a message, and must not make the scan slower than linear.
constexpr std::size_t kMaxConditionSteps = 64;

// An answer that `configuration` has and `other` has the opposite of.
std::optional<Answer> difference(const Configuration& configuration, const Configuration& other) {
  const auto [mine, theirs] =
      std::mismatch(configuration.begin(), configuration.end(), other.begin(), other.end());
  const bool is_opposite =
      mine != configuration.end() && theirs != other.end() && mine->question == theirs->question;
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

CallGraph::CallGraph(TranslationUnit& unit, const Program& program, Summaries& summaries,
                     bool is_part)
    : unit_(unit),
      program_(program),
      all_(summaries),
      is_part_(is_part),
      vertices_(summaries_.size() + program.functions.size()) {
  for (const Function& function : program.functions) {
    std::set<unsigned>& positions = range_parameters_.emplace_back();
    for (const std::size_t declaration : function.declarations) {
      if (declaration >= summaries_.size()) continue;
      const std::vector<unsigned>& own = summaries_[declaration].range_parameters;
      positions.insert(own.begin(), own.end());
    }
  }
  for (std::size_t i = 0; i < summaries_.size(); ++i) add_declaration(i);
  for (const Function& function : program.functions) {
    check_function(function);
    Vertex& vertex = vertices_[vertex_of(function)];
    for (const std::size_t declaration : function.declarations) {
      if (is_built(declaration)) vertex.uses.push_back(declaration);
    }
    vertex.call_count = vertex.uses.size();
  }
  for (std::size_t i = 0; i < vertices_.size(); ++i) {
    for (const std::size_t used : vertices_[i].uses) vertices_[used].users.push_back(i);
  }
  for (std::size_t i = 0; i < kFeatureCount; ++i) {
    const auto feature = static_cast<Feature>(i);
    if (feature == Feature::waits) find_loops_that_call_a_poll();
    propagate(feature);
  }
  add_up_callees();
}

// A function that is defined under another symbol's name could replace any function.
void CallGraph::check_function(const Function& function) {
  if (function.defined.empty()) return;
  if (function.label) unit_.give_up(unit_.finding(Cause::uses, *function.label));
  if (is_driver_symbol(function.name.text)) {
    unit_.give_up(unit_.finding(Cause::not_understood, function.name));
  }
}

void CallGraph::add_declaration(std::size_t index) {
  Summary& declaration = summaries_[index];
  Vertex& vertex = vertices_[index];
  has_configurations_ = has_configurations_ || !declaration.configuration.empty();
  for (const Call& call : declaration.calls) {
    const Function* callee = program_.find_function(call.name.symbol);
    check_call(declaration, call, callee);
    if (callee != nullptr) vertex.uses.push_back(vertex_of(*callee));
  }
  vertex.call_count = vertex.uses.size();
  vertex.uses.insert(vertex.uses.end(), declaration.needs.begin(), declaration.needs.end());
  for (const Evidence& evidence : declaration.evidence)
    vertex.features[evidence.feature] = &evidence;
}

// If no configuration builds there is an obstacle, and the function's parameters still count. A
// declaration at which the scan met a limit has no summary.
bool CallGraph::is_built(std::size_t declaration) const {
  if (declaration >= summaries_.size()) return false;
  return unit_.obstacle ||
         !unit_.configurations.implies(summaries_[declaration].configuration, unit_.unbuildable);
}

void CallGraph::check_call(Summary& caller, const Call& call, const Function* callee) {
  if (callee != nullptr) {
    if (callee->label) caller.note(Feature::opaque, *callee->label);
    for (const unsigned position : range_parameters_[callee->index]) {
      if (call.range_argument != position) caller.note(Feature::foreign_range, call.name);
    }
  }
  const BuiltIn& built_in = unit_.built_in(call.name.symbol);
  if (built_in.role == Role::function) return;

  // Where the program does not define a function, or only overloads it, the driver's may be called.
  const bool is_defined =
      callee != nullptr &&
      (unit_.obstacle ||
       unit_.configurations.implies(caller.configuration, callee->defined, unit_.unbuildable));
  if (built_in.feature && (!is_defined || callee->is_overloadable)) {
    caller.note(*built_in.feature, call.name);
  } else if (is_part_ && caller.has_body && callee != nullptr && callee->defined.empty()) {
    left_to_linker_.insert(call.name.symbol);
  } else if (!is_defined && !lacks_only_usual_compiler(caller, call, callee)) {
    if (callee == nullptr) all_.note_undeclared(call.name.text);
    caller.note(Feature::opaque, call.name,
                callee != nullptr ? Cause::undefined_function : Cause::undeclared_name);
  }
}

// Take a helper under "#if __OPENCL_VERSION__ >= 110". An older compiler fails on the call, for it
// has no built-in that newer ones lack. Under an extension's or a vendor's macro, or in the branch
// for older compilers, the helper may well stand in for a built-in.
bool CallGraph::lacks_only_usual_compiler(const Summary& caller, const Call& call,
                                          const Function* callee) {
  const bool is_usually_defined = callee == nullptr ? call.name.is_usually_macro
                                                    : unit_.configurations.implies_if_usual(
                                                          caller.configuration, callee->defined);
  return is_usually_defined && !looks_like_a_compilers_name(call.name.text);
}

void CallGraph::propagate(Feature feature) {
  std::vector<std::size_t> reached;
  for (std::size_t i = 0; i < vertices_.size(); ++i) {
    if (vertices_[i].features[feature] != nullptr) reached.push_back(i);
  }
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const std::size_t user : vertices_[reached[i]].users) {
      if (vertices_[user].features[feature] != nullptr) continue;
      vertices_[user].features[feature] = vertices_[reached[i]].features[feature];
      reached.push_back(user);
    }
  }
}

void CallGraph::find_loops_that_call_a_poll() {
  static_assert(Feature::polls < Feature::waits, "Polls must have been propagated by now.");
  for (std::size_t i = 0; i < summaries_.size(); ++i) {
    const Summary& declaration = summaries_[i];
    const Evidence*& waits = vertices_[i].features[Feature::waits];
    for (const Call& call : declaration.calls) {
      if (!call.loop || waits != nullptr) continue;
      const Function* callee = program_.find_function(call.name.symbol);
      if (callee != nullptr && of(*callee)[Feature::polls] != nullptr) {
        waits = &declaration.loops[*call.loop];
      }
    }
  }
}

// A vertex is finished when all that it calls is. So one that leads to recursion never is: it keeps
// no bound, and may touch the memory of every argument.
void CallGraph::add_up_callees() {
  std::vector<std::size_t> waiting_for(vertices_.size());
  std::vector<std::vector<std::size_t>> callers(vertices_.size());
  std::vector<std::size_t> ready;
  for (std::size_t i = 0; i < vertices_.size(); ++i) {
    waiting_for[i] = vertices_[i].call_count;
    for (std::size_t j = 0; j < vertices_[i].call_count; ++j)
      callers[vertices_[i].uses[j]].push_back(i);
    if (waiting_for[i] == 0) ready.push_back(i);
  }
  while (!ready.empty()) {
    const std::size_t index = ready.back();
    ready.pop_back();
    if (index < summaries_.size()) {
      add_up_declaration(vertices_[index], summaries_[index]);
    } else {
      add_up_function(vertices_[index]);
    }
    for (const std::size_t caller : callers[index]) {
      if (--waiting_for[caller] == 0) ready.push_back(caller);
    }
  }
}

// Any of its bodies may be the one that runs. Past its parameters, as in "...", nothing is
// followed.
void CallGraph::add_up_function(Vertex& function) {
  function.bytes = 0;
  function.accesses = {};
  for (const std::size_t index : function.uses) {
    function.bytes = larger(function.bytes, vertices_[index].bytes);
    if (!summaries_[index].has_body) continue;
    const ParameterSet unnamed = ParameterSet().set() << summaries_[index].parameter_count;
    function.accesses.read |= vertices_[index].accesses.read | unnamed;
    function.accesses.written |= vertices_[index].accesses.written | unnamed;
  }
}

// PoCL inlines every call, so each call adds its callee's variables again.
void CallGraph::add_up_declaration(Vertex& vertex, const Summary& summary) {
  vertex.bytes = summary.private_bytes;
  for (std::size_t i = 0; i < vertex.call_count; ++i) {
    vertex.bytes = sum(vertex.bytes, vertices_[vertex.uses[i]].bytes);
  }
  vertex.accesses = summary.argument_use.own;
  for (const auto& [name, position, parameters] : summary.argument_use.passings) {
    const Function* callee = program_.find_function(name);
    const bool is_built_in = unit_.built_in(name).role == Role::function;
    if (is_built_in && callee == nullptr) continue;
    const bool is_followed =
        callee != nullptr && callee->has_body && position < kMaxFollowedParameters;
    if (!is_followed || accesses_of(*callee).read[position]) vertex.accesses.read |= parameters;
    if (!is_followed || accesses_of(*callee).written[position]) {
      vertex.accesses.written |= parameters;
    }
  }
}

std::vector<const Summary*> CallGraph::bodies_of(const Function& function) const {
  std::vector<const Summary*> bodies;
  for (const std::size_t index : vertices_[vertex_of(function)].uses) {
    if (summaries_[index].has_body) bodies.push_back(&summaries_[index]);
  }
  return bodies;
}

// Follows the calls towards the evidence, until a function has it in one configuration and not in
// another.
std::string CallGraph::condition_of(const Function& function, Feature feature) const {
  if (!has_configurations_) return {};
  const Evidence* const evidence = of(function)[feature];
  std::size_t index = vertex_of(function);
  for (std::size_t steps = 0; steps < kMaxConditionSteps;) {
    const std::vector<std::size_t>& uses = vertices_[index].uses;
    steps += uses.size();
    if (uses.size() > kMaxConfigurations) break;
    const auto next = std::find_if(uses.begin(), uses.end(), [&](std::size_t used) {
      return vertices_[used].features[feature] == evidence;
    });
    if (next == uses.end()) break;
    for (const std::size_t other : uses) {
      const bool is_rival = index >= summaries_.size() &&
                            vertices_[other].features[feature] == nullptr &&
                            summaries_[other].has_body;
      if (!is_rival) continue;
      const auto answer =
          difference(summaries_[*next].configuration, summaries_[other].configuration);
      if (answer) return unit_.configurations.describe(*answer);
    }
    index = *next;
  }
  return {};
}

}  // namespace ndfit::source
