// What each name stands for at the parser's place. At file scope that can differ between worlds.
#pragma once

#include "source/parse/types.hpp"
#include "source/preprocess/configurations.hpp"

namespace ndfit::source {

struct Entity {
  enum class Sort : std::uint8_t { value, type, function };

  Sort sort = Sort::value;
  const Type* type = nullptr;
  Constant value{};
  Type* record = nullptr;  ///< Of a tag, whose type a later definition completes.
  bool is_shared = false;  ///< A type in an address space other than private.
  bool is_const = false;
  bool is_volatile =
      false;  ///< It is, or leads to, a volatile or atomic object that is not private.
  bool is_struct_argument = false;  ///< A kernel's, of which the driver may make too few copies.
  std::optional<std::size_t> declaration{};  ///< Set at file scope.
};

class Scopes {
 public:
  explicit Scopes(Worlds& worlds) : worlds_(worlds) {}

  /// Zero at file scope.
  std::size_t depth() const { return starts_.size(); }
  void open() { starts_.push_back(local_names_.size()); }

  void close() {
    for (; local_names_.size() > starts_.back(); local_names_.pop_back()) {
      bindings_[local_names_.back()].pop_back();
    }
    starts_.pop_back();
  }

  void declare(Symbol name, const Entity& entity) {
    if (name >= bindings_.size()) bindings_.resize(name + 1);
    const bool holds_everywhere = depth() > 0 || worlds_.current().empty();
    bindings_[name].push_back(
        {entity, depth(), holds_everywhere ? Condition() : Condition{worlds_.current()}});
    if (depth() > 0) local_names_.push_back(name);
  }

  /// Null if the name is not declared in the current world, at `min_depth` or deeper. It may ask
  /// questions. The next declaration invalidates the result.
  const Entity* find(Symbol name, std::size_t min_depth = 0) const {
    if (!is_declared_in_some_world(name)) return nullptr;
    for (auto binding = bindings_[name].rbegin(); binding != bindings_[name].rend(); ++binding) {
      if (binding->depth < min_depth) break;
      if (binding->only_where.empty() || worlds_.holds(binding->only_where))
        return &binding->entity;
    }
    return nullptr;
  }

  bool is_declared_in_some_world(Symbol name) const {
    return name < bindings_.size() && !bindings_[name].empty();
  }

 private:
  struct Binding {
    Entity entity;
    std::size_t depth;
    Condition only_where;  // empty if it holds in every world
  };

  Worlds& worlds_;
  std::vector<std::vector<Binding>> bindings_;  // by symbol, the innermost last
  std::vector<Symbol> local_names_;
  std::vector<std::size_t> starts_;  // for each open scope, its first index in local_names_
};

}  // namespace ndfit::source
