// The interpreter's part for calls, both of the program's functions and of built-in ones.
#include <utility>

#include "source/interpret/interpreter.hpp"
#include "source/parse/queries.hpp"

namespace ndfit::source::interpreter {
namespace {

using Kind = Type::Kind;

// About the length of the polynomial behind each of these.
constexpr double kLibraryCallOperations = 20;
constexpr std::string_view kLibraryCalls =
    "sin* cos* tan* asin* acos* atan* exp* log* pow* erf* fmod cbrt";

// Such a function may do no more than wrap a barrier or an id.
constexpr std::size_t kNodesOfAShortCall = 64;

// An image is taken for rows of pixels. These stand for its real sizes, which need only keep
// their order: x is the contiguous coordinate, and the others are far.
constexpr std::array<std::int64_t, 3> kImageStepBytes{4, 1 << 14, 1 << 26};

// Strides matter among the work-items of one group. There a local id moves as the global id does.
Scalar id_along(unsigned dim, bool is_global) {
  Scalar id;
  id.steps[dim] = {Step::Kind::constant, /*is_exact=*/true, is_global, /*factors=*/0, /*length=*/1};
  id.alignment = {Alignment::Kind::id, static_cast<std::uint8_t>(dim)};
  return id;
}

// The answer of a function whose name starts with "get_". Sizes and the group's id are uniform.
Scalar queried(std::string_view name, const Scalar& argument) {
  const auto dim = argument.number();
  const bool has_dim = dim >= 0 && dim < 3;
  Scalar answer = chosen_by({}, {argument.ids()});
  if (name == "get_global_id" || name == "get_local_id") {
    if (!dim) return chosen_by({}, {kAllDims, argument.arguments});
    return has_dim ? id_along(static_cast<unsigned>(*dim), name == "get_global_id") : constant(0);
  }
  if (name == "get_global_linear_id" || name == "get_local_linear_id") {
    const bool is_global = name == "get_global_linear_id";
    const Scalar row = applied("+", applied("*", id_along(2, false), {}), id_along(1, false));
    return applied("+", applied("*", row, {}), id_along(0, is_global));
  }
  if (name == "get_sub_group_id") return unknown_in(Ids().set(kSubGroupId));
  if (name == "get_sub_group_size" || name == "get_max_sub_group_size") {
    answer.alignment.kind = Alignment::Kind::sub_group_size;
  } else if (starts_with(name, "get_sub_group")) {
    return unknown_in(kAllDims);
  } else if (has_dim && lists("get_local_size get_enqueued_local_size get_global_size", name)) {
    answer.alignment = {Alignment::Kind::group_size, static_cast<std::uint8_t>(*dim)};
  } else if (has_dim && name == "get_group_id") {
    answer.alignment = {Alignment::Kind::group_id, static_cast<std::uint8_t>(*dim)};
  }
  return answer;
}

// Some functions of a group or a sub-group give all of it one answer, whatever their arguments.
Scalar collective_result(std::string_view name) {
  if (lists("work_group_all work_group_any work_group_broadcast work_group_reduce_* async_*",
            name)) {
    return {};
  }
  const bool is_one_for_sub_group = lists(
      "sub_group_all sub_group_any sub_group_broadcast* sub_group_reduce_* sub_group_ballot", name);
  return unknown_in(is_one_for_sub_group ? Ids().set(kSubGroupId) : kAllDims);
}

// The built-in functions that keep a step, at least away from a border.
std::optional<Value> arithmetic(std::string_view name, const std::vector<Value>& arguments) {
  if (arguments.size() == 1 && lists("abs fabs floor ceil round rint trunc", name)) {
    return either(arguments[0], {Scalar{}});
  }
  if (arguments.size() == 2) {
    const Value& a = arguments[0];
    const Value& b = arguments[1];
    if (name == "mul24") return applied("*", a, b);
    if (name == "__builtin_expect") return a;
    if (lists("min max fmin fmax", name)) return either(a, b);
  }
  if (arguments.size() == 3) {
    const Value& a = arguments[0];
    const Value& b = arguments[1];
    const Value& c = arguments[2];
    if (lists("mad24 mad fma", name)) return applied("+", applied("*", a, b), c);
    if (name == "clamp") return either(either(a, b), c);
    if (name != "select") return std::nullopt;
    if (const auto fixed = c.size() == 1 ? c[0].number() : std::nullopt) return *fixed != 0 ? b : a;
    return either(a, b, Deciders::of(blurred(c)));
  }
  return std::nullopt;
}

}  // namespace

Value Interpreter::call(const Node& node) {
  std::vector<Value> arguments;
  for (const Node& argument : arguments_of(node)) arguments.push_back(evaluate(argument));
  const Token& name = node.token();
  const BuiltIn& built_in = unit_.built_in(name.symbol);
  const Function* function = program_.find_function(name.symbol);
  if (function != nullptr && !function->definitions.empty()) {
    return call_own(*function, node, arguments);
  }
  if (starts_with(name.text, "get_") && built_in.family != Family::image_query) {
    return {queried(name.text, arguments.empty() ? Scalar{} : scalar_of(arguments[0]))};
  }

  const bool is_library_call = built_in.family == Family::other && lists(kLibraryCalls, name.text);
  if (is_library_call) tally_.mark_serial();
  tally_.count(is_library_call ? kLibraryCallOperations : 1);
  if (built_in.feature == Feature::collective) {
    check_all_arrive(name);
    unfollowed_call(node, arguments);
    return {collective_result(name.text)};
  }
  if (arguments.empty()) return {Scalar{}};
  switch (built_in.family) {
    case Family::conversion:
      check_id_fits(arguments[0], node, *node.type);
      return converted(arguments[0], *node.last().type, *node.type);
    case Family::vector_load: return vector_access(node, arguments, /*is_store=*/false);
    case Family::vector_store: return vector_access(node, arguments, /*is_store=*/true);
    case Family::image_read: return image_access(node, arguments, /*is_store=*/false);
    case Family::image_write: return image_access(node, arguments, /*is_store=*/true);
    case Family::atomic: {
      // Its result differs between work-items even where they share the address.
      const Type& address = *node.second().type;
      Value result{unknown_in(kAllDims)};
      if (address.is_address()) store(pointee(scalar_of(arguments[0]), *address.element), result);
      return result;
    }
    default:
      if (auto value = arithmetic(name.text, arguments)) return *value;
      return unfollowed_call(node, arguments);
  }
}

// Any of the overloads with this many parameters could be the one.
Value Interpreter::call_own(const Function& function, const Node& node,
                            const std::vector<Value>& arguments) {
  const Variables::Mark start = variables_.mark();
  std::optional<Value> result;
  for (const std::vector<const Tree*>& trees : function.definitions) {
    budget_.spend();
    const Tree* overload = trees[launch_.configuration % trees.size()];
    if (overload->parameter_count != arguments.size()) continue;
    if (budget_.left() < steps_for_the_kernel_ &&
        (frame_.caller->caller != nullptr || overload->nodes.size() > kNodesOfAShortCall)) {
      lose_track();
      continue;
    }
    const std::vector<const Node*> parameters = parameters_of(*overload);
    std::vector<Value> given;
    for (const Node& argument : arguments_of(node)) {
      const std::size_t position = given.size();
      check_id_fits(arguments[position], argument, *parameters[position]->type);
      given.push_back(converted(arguments[position], *argument.type, *parameters[position]->type));
    }
    const Value own = enter(*overload, given);
    result = result ? Value{mixed(blurred(*result), blurred(own))} : own;
    if (function.definitions.size() > 1) variables_.merge_since(start, {});
  }
  return result ? *result : unfollowed_call(node, arguments);
}

Value Interpreter::enter(const Tree& function, const std::vector<Value>& arguments) {
  const Nesting nesting(depth_, 2 * kMaxNesting);
  const Variables::Mark start = variables_.mark();
  Frame caller = std::exchange(frame_, {});
  frame_.caller = &caller;
  frame_.result_type = function.root().type->element;
  for (const Node* parameter : parameters_of(function)) {
    bind(*parameter->entity, arguments[parameter->entity->index]);
  }
  execute(function.root().last());
  // What it wrote through pointers after an early return may not have been written.
  if (frame_.early_returns) variables_.merge_since(start, *frame_.early_returns);
  variables_.end_scope(start);
  return std::exchange(frame_, std::move(caller)).result.value_or(Value{Scalar{}});
}

// Such as `vload4(offset, pointer)` and `vstore_half2_rte(data, offset, pointer)`.
Value Interpreter::vector_access(const Node& node, const std::vector<Value>& arguments,
                                 bool is_store) {
  const Type& pointer = *node.last().type;
  if (arguments.size() != (is_store ? 3 : 2) || !pointer.is_address()) {
    return unfollowed_call(node, arguments);
  }
  const std::size_t lanes = unit_.built_in(node.token().symbol).layout.lanes;
  const Scalar offset = scalar_of(arguments[arguments.size() - 2]);
  const Scalar first = applied("*", offset, constant(static_cast<std::int64_t>(lanes)));
  const Place place{advanced(scalar_of(arguments.back()), *pointer.element, first), lanes,
                    /*lanes=*/{}, product(pointer.element->size, lanes)};
  if (!is_store) return load(place);
  store(place, arguments[0]);
  return {Scalar{}};
}

// Such as `read_imagef(image, sampler, at)`, where the sampler may be left out, and
// `write_imagef(image, at, color)`.
Value Interpreter::image_access(const Node& node, const std::vector<Value>& arguments,
                                bool is_store) {
  if (arguments.size() < 2) return unfollowed_call(node, arguments);
  std::vector<const Type*> types;
  for (const Node& argument : arguments_of(node)) types.push_back(argument.type);
  const bool has_sampler = !is_store && arguments.size() > 2 && !types[1]->is(Kind::vector);
  const Value& at = arguments[has_sampler ? 2 : 1];
  const std::size_t lanes = std::max(at.size(), types[has_sampler ? 2 : 1]->scalars);

  Scalar address;
  for (std::size_t lane = 0; lane < std::min(lanes, kImageStepBytes.size()); ++lane) {
    const Scalar& coordinate = at[std::min(lane, at.size() - 1)];
    address = applied("+", address, applied("*", coordinate, constant(kImageStepBytes[lane])));
  }
  tally_.count(1);
  add_access(address, kImageStepBytes[0], is_store);
  tally_.mark_image_access(is_store);
  return {unknown_in(address.ids())};
}

// Any argument may reach the result, and whatever lies behind a pointer may be read and written.
Value Interpreter::unfollowed_call(const Node& node, const std::vector<Value>& arguments) {
  Ids ids;
  std::vector<Place> reached;
  auto value = arguments.begin();
  for (const Node& argument : arguments_of(node)) {
    const Scalar scalar = scalar_of(*value++);
    ids |= scalar.ids();
    if (!argument.type->is_address()) continue;
    Scalar somewhere = unknown_in(scalar.ids());
    somewhere.target = scalar.target;
    ids |= blurred(load(reached.emplace_back(Place{somewhere}))).ids();
  }
  Value result{unknown_in(ids)};
  for (const Place& place : reached) store(place, result);
  return result;
}

}  // namespace ndfit::source::interpreter
