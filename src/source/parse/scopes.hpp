// What each name stands for at the parser's place. At file scope that can differ between
// configurations.
#pragma once

#include "source/parse/tree.hpp"
#include "source/preprocess/configurations.hpp"

namespace ndfit::source {

class Scopes {
 public:
  explicit Scopes(Configurations& configurations) : configurations_(configurations) {}

  /// Zero at file scope.
  std::size_t depth() const { return starts_.size(); }
  void open() { starts_.push_back(local_names_.size()); }

  void close() {
    for (; local_names_.size() > starts_.back(); local_names_.pop_back()) {
      bindings_[local_names_.back()].pop_back();
    }
    starts_.pop_back();
  }

  /// The entity is borrowed.
  void declare(Symbol name, const Entity& entity) {
    if (name >= bindings_.size()) bindings_.resize(name + 1);
    const bool holds_everywhere = depth() > 0 || configurations_.current().empty();
    bindings_[name].push_back(
        {&entity, depth(), holds_everywhere ? Condition() : Condition{configurations_.current()}});
    if (depth() > 0) local_names_.push_back(name);
  }

  /// Null if the name is not declared in the current configuration, at `min_depth` or deeper. It
  /// may ask questions.
  const Entity* find(Symbol name, std::size_t min_depth = 0) const {
    if (!is_declared_in_some_configuration(name)) return nullptr;
    for (auto binding = bindings_[name].rbegin(); binding != bindings_[name].rend(); ++binding) {
      if (binding->depth < min_depth) break;
      if (binding->only_where.empty() || configurations_.holds(binding->only_where))
        return binding->entity;
    }
    return nullptr;
  }

  bool is_declared_in_some_configuration(Symbol name) const {
    return name < bindings_.size() && !bindings_[name].empty();
  }

 private:
  struct Binding {
    const Entity* entity;
    std::size_t depth;
    Condition only_where;  // empty if it holds in every configuration
  };

  Configurations& configurations_;
  std::vector<std::vector<Binding>> bindings_;  // by symbol, the innermost last
  std::vector<Symbol> local_names_;
  std::vector<std::size_t> starts_;  // for each open scope, its first index in local_names_
};

}  // namespace ndfit::source
