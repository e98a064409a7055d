// A parsed program: its types, entities and functions, and the trees that are kept.
#pragma once

#include <deque>

#include "source/parse/tree.hpp"
#include "source/preprocess/configurations.hpp"

namespace ndfit::source {

/// All that has one name, with its overloads.
struct Function {
  Token name;
  std::size_t index = 0;                    ///< Among the program's functions.
  std::vector<std::size_t> declarations{};  ///< The numbers of its trees at file scope.
  /// For each overload, its trees in the first few configurations. A proof may use them only
  /// once it has seen that all others are alike.
  std::vector<std::vector<const Tree*>> definitions{};
  Condition defined{};  ///< Where it has a body.
  const Type* result = nullptr;
  std::optional<Token> label{};       ///< An asm label, which gives it another name for the linker.
  ParameterSet pointer_parameters{};  ///< In any overload.
  bool is_overloadable = false;
  bool is_kernel = false;  ///< A prototype may say so where the definition does not.
  bool has_body = false;   ///< In a configuration that may build.
};

struct Program {
  Types types;
  std::deque<Entity> file_entities;
  std::deque<Entity> local_entities;
  std::deque<Function> functions;  ///< In the order of the source.
  std::unordered_map<Symbol, std::size_t> function_indices;
  std::deque<Tree> kept_trees;
  std::deque<Tokens> merged_tokens;
  std::size_t tree_count = 0;
  std::size_t kept_token_count = 0;  ///< Of the kept trees, after their macros are expanded.
  /// False if the scan stopped at a limit, so that a function may have unseen definitions.
  bool is_complete = true;

  Function& function_for(const Token& name) {
    const auto [known, is_new] = function_indices.try_emplace(name.symbol, functions.size());
    if (is_new) functions.push_back({name, known->second});
    return functions[known->second];
  }

  const Function* find_function(Symbol name) const {
    const auto known = function_indices.find(name);
    return known != function_indices.end() ? &functions[known->second] : nullptr;
  }
};

}  // namespace ndfit::source
