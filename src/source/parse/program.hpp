// What the parser learns of a program: its declarations, what each uses, and its functions.
#pragma once

#include <deque>

#include "source/analyze/guard.hpp"
#include "source/parse/outline.hpp"
#include "source/parse/types.hpp"
#include "source/preprocess/configurations.hpp"
#include "twin/edit_sites.hpp"

namespace ndfit::source {

struct Evidence {
  Feature feature = Feature::opaque;
  Cause cause = Cause::uses;
  Token place;  ///< Its text is the subject.
};

/// Any mention of a function counts as a call.
struct Call {
  Token name;
  std::optional<unsigned> range_argument{};  ///< The position at which it passes ndfit_range.
};

/// The calls that one loop repeats, as positions among those of its function.
struct Loop {
  Evidence evidence;  ///< It counts if one of the calls polls.
  std::size_t first_call = 0;
  std::size_t end_call = 0;
};

/// One declaration at file scope, as it reads in one world.
struct Declaration {
  World world;
  std::vector<Evidence> evidence;  ///< The first for each feature.
  std::vector<Call> calls;
  std::vector<Loop> loops;         ///< No call is in two of them.
  std::vector<std::size_t> needs;  ///< The declarations of the types and variables that it uses.
  Bytes own_bytes = 0;             ///< Of a function's parameters, variables and temporaries.

  bool has_body = false;
  std::size_t parameter_count = 0;
  bool ends_with_range = false;
  std::optional<GuardLine> guard;

  void note(Feature feature, Cause cause, const Token& place) {
    for (const Evidence& known : evidence) {
      if (known.feature == feature) return;
    }
    evidence.push_back({feature, cause, place});
  }
};

/// All that has one name, with its overloads.
struct Function {
  Token name;
  std::vector<std::size_t> declarations{};
  Condition defined{};  ///< Where it has a body.
  const Type* result = nullptr;
  bool returns_volatile = false;  ///< As a pointer to a volatile object does.
  bool is_overloadable = false;
  bool is_kernel = false;        ///< A prototype may say so where the definition does not.
  std::optional<Token> label{};  ///< An asm label, which gives it another name for the linker.
  std::vector<unsigned> range_parameters{};  ///< The positions at which it takes ndfit_range.
  /// Set if it is a kernel, and each of its definitions has this one.
  std::optional<Signature> signature{};
  std::optional<EditSites> edit_sites{};  ///< Likewise.
  std::vector<bool> is_floating_point{};  ///< By parameter. Empty if its definitions differ in it.
};

struct Program {
  std::deque<Declaration> declarations;
  std::deque<Function> functions;  ///< In the order of the source.
  std::unordered_map<Symbol, std::size_t> function_indices;

  /// Each function's definition in one world, for what is only advice. No verdict rests on these.
  std::vector<Definition> definitions;
  std::deque<Tokens> kept_tokens;
  /// False if the scan stopped at a limit, so that a function may have unseen definitions.
  bool is_complete = true;

  std::optional<Token> shared_variable;            ///< One that can change, and outlives a launch.
  std::optional<Token> quoted_work_item_function;  ///< A string with get_global_id in it, say.
  bool has_uncalled_work_item_function = false;    ///< As in "(get_global_id)(0)".

  Function& function_for(const Token& name) {
    const auto [known, is_new] = function_indices.try_emplace(name.symbol, functions.size());
    return is_new ? functions.emplace_back(Function{name}) : functions[known->second];
  }

  const Function* find_function(Symbol name) const {
    const auto known = function_indices.find(name);
    return known != function_indices.end() ? &functions[known->second] : nullptr;
  }
};

}  // namespace ndfit::source
