// The syntax tree of one declaration at file scope. Every node has its place in the source, every
// expression its type, and every name the entity that it stands for. All analyses read this tree.
//
// The nodes lie in one array, each right after its last descendant. So a loop over the array meets
// operands before their operator, and a backward loop meets parents first. Prefer these loops to
// recursion, which needs a limit: generated code has sums of thousands of terms, and their trees
// are as deep.
#pragma once

#include "source/parse/types.hpp"
#include "source/scan.hpp"

namespace ndfit::source {

/// What a declared name stands for.
struct Entity : QualifiedType {
  enum class Kind : std::uint8_t { variable, parameter, enumerator, type, function };

  Kind kind = Kind::variable;
  bool outlives_launch = false;  ///< It is at file scope, or static.
  Constant value{};
  Type* record = nullptr;  ///< Of a tag, whose type a later definition completes.
  /// At file scope, the number of its tree. Otherwise its place among the entities of its function,
  /// where the parameters come first.
  std::size_t index = 0;
  bool is_at_file_scope = false;

  /// Whether each work-item has one of its own.
  bool is_private_variable() const {
    return kind <= Kind::parameter && !outlives_launch && qualifiers.space == AddressSpace::unnamed;
  }
};

/// Each comment lists the children. Those in brackets may be missing.
enum class Syntax : std::uint8_t {
  // Declarations.
  function,     ///< [type], [type], a declarator for each parameter, the body.
  declaration,  ///< [type], declarators.
  declarator,   ///< [type], [initializer]. It declares `entity`.
  type,         ///< Whatever stands in specifiers, a declarator or a type's name. None of it runs.
  type_name,    ///< A typedef's name or a tag.
  word,         ///< A keyword or another built-in name that has a Feature, such as `local`.
  attribute,    ///< [arguments].
  asm_label,
  initializer_list,  ///< Items, each of which may be a designation.
  designation,       ///< Designators, the item.
  designator,        ///< [index], [last index]. With none, its token names a member.

  // Statements.
  block,                 ///< Statements.
  merged_branch,         ///< Statements that only some compilers see.
  empty,                 ///< A lone semicolon, or a missing part of a for loop.
  expression_statement,  ///< An expression, whose value is thrown away.
  value_statement,       ///< An expression in a GNU "({ ... })", whose value it may be.
  labeled,               ///< Labels, a statement.
  label,                 ///< [value], [last value]. Its token is `case`, `default` or a name.
  if_statement,          ///< A condition and a statement for each "if" of a chain, [else].
  switch_statement,      ///< The selector, the body.
  for_loop,              ///< The start, the condition, the step as a statement, the body.
  while_loop,            ///< The condition, the body.
  do_loop,               ///< The body, the condition.
  return_statement,      ///< [value].
  jump,                  ///< Its token is `break`, `continue`, or the label of a goto.
  guard,                 ///< NDFIT_GUARD, or NDFIT_MASK with the declarator of its variable.

  // Expressions. An operator is their token.
  literal,
  string,
  name,               ///< Of a variable or an enumerator.
  built_in_constant,  ///< Such as true or M_PI.
  function_name,
  undeclared,  ///< A name that means nothing, where a value or a type should be.
  unary,       ///< The operand of + - ~ or !.
  dereference,
  address,
  increment,       ///< The operand of ++ or --, before or after it.
  binary,          ///< Left, right.
  assignment,      ///< The target, the value. The operator may be one such as +=.
  conditional,     ///< The condition, [if true], if false.
  comma,           ///< Two or more operands.
  index,           ///< What stands before the brackets, and what stands in them.
  member,          ///< A record or a vector. Its token is the selector. "p->m" is read as "(*p).m".
  call,            ///< The function's name, the arguments.
  cast,            ///< The type, the operand.
  vector_literal,  ///< The type, two or more parts.
  compound_literal,  ///< The type, an initializer list.
  measure,  ///< The type or expression of sizeof and its like. For offsetof, the type and any
            ///< indices.
  generic_selection,     ///< The selector, and then types and choices.
  statement_expression,  ///< A block.
  guard_size,            ///< The argument of ndfit_global_size.

  not_understood,  ///< What was read before its token, and the words after it.
};

class Node;

/// Nodes that lie side by side.
struct Nodes {
  const Node* begin() const { return first; }
  const Node* end() const { return last; }

  const Node* first;
  const Node* last;
};

class Node {
 public:
  /// Goes from a node to its later siblings.
  class Siblings {
   public:
    explicit Siblings(const Node* node) : node_(node) {}

    Siblings begin() const { return *this; }
    static Siblings end() { return Siblings(nullptr); }
    const Node& operator*() const { return *node_; }
    void operator++() { node_ = node_->next(); }
    bool operator!=(const Siblings& other) const { return node_ != other.node_; }

   private:
    const Node* node_;
  };

  bool is(Syntax other) const { return syntax == other; }
  bool is_loop() const { return syntax >= Syntax::for_loop && syntax <= Syntax::do_loop; }
  bool is_expression() const { return syntax >= Syntax::literal && syntax <= Syntax::guard_size; }

  /// Its operator, name or keyword.
  const Token& token() const { return first_token_[token_offset_]; }
  /// All that it was read from, with any parentheses around it.
  Span tokens() const { return {first_token_, first_token_ + token_count_}; }

  /// Null for the root.
  const Node* parent() const { return to_parent_ != 0 ? this + to_parent_ : nullptr; }
  /// Null for a last child.
  const Node* next() const { return to_parent_ > 1 ? this + to_sibling_ : nullptr; }

  bool has_children() const { return size_ > 1; }
  Siblings children() const { return Siblings(has_children() ? &first() : nullptr); }
  std::size_t child_count() const;
  /// These need the child to exist.
  const Node& first() const { return *(&last() - last().to_sibling_); }
  const Node& second() const { return *(&first() + first().to_sibling_); }
  const Node& last() const { return this[-1]; }
  bool is_first_child() const { return parent()->subtree().first == subtree().first; }

  /// Its descendants, and then itself.
  Nodes subtree() const { return {this + 1 - size_, this + 1}; }
  std::size_t size() const { return size_; }

  const Type* type = nullptr;      ///< Of an expression, a declarator or a type. Otherwise unknown.
  const Entity* entity = nullptr;  ///< For a guard, the range that it reads.
  Syntax syntax = Syntax::empty;
  Qualifiers qualifiers;  ///< Of the object that an expression stands for.

 private:
  friend class TreeBuilder;

  std::uint32_t size_ = 1;
  std::uint32_t to_parent_ = 0;
  std::uint32_t to_sibling_ = 0;  // On to the next, or from the last back to the first.
  const Token* first_token_ = nullptr;
  std::uint32_t token_count_ = 0;
  std::int32_t token_offset_ = 0;
};

struct Function;

/// One declaration at file scope, as it reads in one configuration.
struct Tree {
  const Node& root() const { return nodes.back(); }

  std::vector<Node> nodes;
  Tokens own_tokens;            ///< Holds its tokens, unless they lie in one piece in a file.
  std::size_t number = 0;       ///< Counts the trees of the program.
  bool is_understood = true;    ///< No node is undeclared or not_understood.
  bool is_unbuildable = false;  ///< It shows that its configuration does not compile.

  /// The rest is of the function that it defines, if any, even where that is not understood.
  Function* function = nullptr;
  bool is_kernel = false;
  bool is_static = false;
  Span parameter_tokens;  ///< With the parentheses.
  std::size_t parameter_count = 0;
};

/// A value for each node of a tree.
template <typename Value>
class NodeMap {
 public:
  explicit NodeMap(const Tree& tree) : first_(tree.nodes.data()), values_(tree.nodes.size()) {}

  decltype(auto) operator[](const Node& node) { return values_[&node - first_]; }
  decltype(auto) operator[](const Node& node) const { return values_[&node - first_]; }

 private:
  const Node* first_;
  std::vector<Value> values_;
};

/// Appends nodes to a tree, from the leaves up. A reference that it gives lasts until the next
/// node.
class TreeBuilder {
 public:
  /// Where a node begins.
  struct Mark {
    std::size_t node;
    const Token* token;
  };

  explicit TreeBuilder(std::vector<Node>& nodes) : nodes_(nodes) {}

  /// Adds a node whose children are all the trees since the mark, and whose tokens end at `end`.
  Node& add(const Mark& mark, const Token* end, Syntax syntax, const Token& token);

  /// Makes the last node's tokens take in the parentheses around it.
  void widen_last(Span tokens);

 private:
  std::vector<Node>& nodes_;
};

}  // namespace ndfit::source
