// The walker's part that follows calls, both of the program's functions and of built-in ones.
#include <array>
#include <utility>

#include "source/built_ins.hpp"
#include "source/hint_walker.hpp"

namespace ndfit::source::hints {
namespace {

// About the length of the polynomial behind sin, exp and the like.
constexpr double kLibraryCallOperations = 20;

// An image is taken for rows of pixels. These stand for its real sizes, which need only keep
// their order: x is the contiguous coordinate, and the others are far.
constexpr std::array<double, 3> kImageStepBytes{4, 0x1p14, 0x1p26};

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool is_library_call(std::string_view name) {
  static constexpr std::array<std::string_view, 12> kStems{
      "sin", "cos", "tan", "asin", "acos", "atan", "exp", "log", "pow", "erf", "fmod", "cbrt"};
  return std::any_of(kStems.begin(), kStems.end(),
                     [&](std::string_view stem) { return starts_with(name, stem); });
}

// Strides matter among the work-items of one group. There a local id moves as the global id does,
// and the group's id and all sizes stay as they are.
Number queried(std::string_view name, const std::vector<Value>& arguments) {
  if (name == "get_global_id" || name == "get_local_id") {
    const auto dim = arguments.empty() ? std::nullopt : number_of(arguments[0]).constant;
    if (!dim) return unknown_in(kAllIds);
    return *dim >= 0 && *dim < 3 ? global_id(static_cast<unsigned>(*dim)) : constant(0);
  }
  if (name == "get_global_linear_id" || name == "get_local_linear_id") {
    const Number extent;
    const Number row = applied("+", applied("*", global_id(2), extent), global_id(1));
    return applied("+", applied("*", row, extent), global_id(0));
  }
  if (starts_with(name, "get_sub_group")) return unknown_in(kAllIds);
  Ids ids;
  for (const Value& argument : arguments) ids |= ids_of(blurred(argument));
  return unknown_in(ids);
}

// The built-in functions that keep a step, at least away from a border.
std::optional<Value> arithmetic(std::string_view name, const std::vector<Value>& arguments) {
  if (arguments.size() == 1 &&
      is_one_of(name, {"abs", "fabs", "floor", "ceil", "round", "rint", "trunc"})) {
    return either(arguments[0], Value{});
  }
  if (arguments.size() == 2) {
    const Value& a = arguments[0];
    const Value& b = arguments[1];
    if (name == "mul24") return applied("*", a, b);
    if (is_one_of(name, {"min", "max", "fmin", "fmax"})) return either(a, b);
  }
  if (arguments.size() == 3) {
    const Value& a = arguments[0];
    const Value& b = arguments[1];
    const Value& c = arguments[2];
    if (is_one_of(name, {"mad24", "mad", "fma"})) return applied("+", applied("*", a, b), c);
    if (name == "clamp") return either(either(a, b), c);
    if (name == "select") return either(a, b, ids_of(blurred(c)));
  }
  return std::nullopt;
}

}  // namespace

Value Walker::call(std::string_view name, const std::vector<Value>& arguments) {
  if (const auto own = functions_.find(name); own != functions_.end()) {
    if (own->second.size() == 1) return run(*own->second[0], arguments);
    // Any of the overloads could be the one.
    const Variables::Mark start = variables_.mark();
    Number result;
    for (const Definition* overload : own->second) {
      if (cursor_.at_end()) break;
      result = mixed(result, blurred(run(*overload, arguments)));
      variables_.merge_since(start, {});
    }
    return {&opaque_type(), {result}};
  }
  if (starts_with(name, "get_") || name == "ndfit_global_size") {
    return integer(queried(name, arguments));
  }

  if (is_library_call(name)) tally_.mark_serial();
  tally_.count(is_library_call(name) ? kLibraryCallOperations : 1);
  if (auto value = arithmetic(name, arguments)) return *value;
  if (auto value = conversion(name, arguments)) return *value;
  if (auto value = vector_access(name, arguments)) return *value;
  if (auto value = image_access(name, arguments)) return *value;
  if (auto value = atomic_access(name, arguments)) return *value;
  return unfollowed_call(arguments);
}

Value Walker::run(const Definition& function, const std::vector<Value>& arguments) {
  const Cursor::Level level(cursor_);
  const Span after_call = cursor_.position();
  const Variables::Mark start = variables_.mark();
  const std::size_t callers_first = variables_.set_first_visible(start.variables);
  Frame caller = std::exchange(frame_, {});

  cursor_.move_to(function.parameters);
  parameters(arguments);
  cursor_.move_to(function.body);
  statement();
  // What it wrote through pointers after an early return may not have been written.
  if (frame_.returns_early) variables_.merge_since(start, frame_.returns);

  variables_.end_scope(start);
  variables_.set_first_visible(callers_first);
  cursor_.move_to(after_call);
  return std::exchange(frame_, std::move(caller)).returned.value_or(Value{});
}

// Such as `convert_int2_sat_rte(p)`.
std::optional<Value> Walker::conversion(std::string_view name,
                                        const std::vector<Value>& arguments) {
  constexpr std::string_view kPrefix = "convert_";
  if (!starts_with(name, kPrefix) || arguments.size() != 1) return std::nullopt;
  name.remove_prefix(kPrefix.size());
  const Type* type = types_.find(name.substr(0, name.find('_')));
  if (type == nullptr) return std::nullopt;
  return converted(arguments[0], *type);
}

// Such as `vload4(offset, pointer)` and `vstore_half2_rte(data, offset, pointer)`.
std::optional<Value> Walker::vector_access(std::string_view name,
                                           const std::vector<Value>& arguments) {
  const bool is_store = starts_with(name, "vstore");
  if (!is_store && !starts_with(name, "vload")) return std::nullopt;
  if (arguments.size() != (is_store ? 3 : 2) || !arguments.back().type->is_pointer()) {
    return std::nullopt;
  }
  const Value& pointer = arguments.back();
  if (pointer.type->element->cells != 1) return std::nullopt;
  const Value& offset = arguments[arguments.size() - 2];
  const std::size_t lanes = split_lanes(name.substr(0, name.find("_rt"))).second;
  const Value count = integer(constant(static_cast<double>(lanes)));

  Place place = pointee(applied("+", pointer, applied("*", offset, count)));
  place.value = {&types_.vector_of(place.type(), lanes)};
  if (place.element_bytes) *place.element_bytes *= static_cast<double>(lanes);
  if (!is_store) return load(place);
  store(place, arguments[0]);
  return Value{};
}

// Such as `read_imagef(image, sampler, at)`, where the sampler may be left out, and
// `write_imagef(image, at, color)`.
std::optional<Value> Walker::image_access(std::string_view name,
                                          const std::vector<Value>& arguments) {
  const bool is_store = starts_with(name, "write_image");
  if ((!is_store && !starts_with(name, "read_image")) || arguments.size() < 2) return std::nullopt;
  const bool has_sampler = !is_store && arguments.size() > 2 && !arguments[1].type->is_vector();
  const Value& at = arguments[has_sampler ? 2 : 1];

  Number address;
  for (std::size_t lane = 0; lane < std::min(at.type->cells, kImageStepBytes.size()); ++lane) {
    address = applied("+", address, applied("*", at.cell(lane), constant(kImageStepBytes[lane])));
  }
  tally_.count(1);
  tally_.add_access(address, kImageStepBytes[0], is_store);
  tally_.mark_image_access(is_store);
  return Value{&opaque_type(), {unknown_in(ids_of(address))}};
}

// Its result differs between work-items even where they share the address.
std::optional<Value> Walker::atomic_access(std::string_view name,
                                           const std::vector<Value>& arguments) {
  if (!starts_with(name, "atom") || arguments.empty() || !arguments[0].type->is_pointer()) {
    return std::nullopt;
  }
  Value result = integer(unknown_in(kAllIds));
  store(pointee(arguments[0]), result);
  return result;
}

// Any argument may reach the result, and whatever lies behind a pointer may be read and written.
Value Walker::unfollowed_call(const std::vector<Value>& arguments) {
  Ids ids;
  std::vector<Place> reached;
  for (const Value& argument : arguments) {
    ids |= ids_of(blurred(argument));
    if (!argument.type->is_pointer()) continue;
    Number somewhere = unknown_in(ids_of(number_of(argument)));
    somewhere.target = number_of(argument).target;
    ids |= ids_of(blurred(load(reached.emplace_back(Place{Value{}, somewhere}))));
  }
  Value result{&opaque_type(), {unknown_in(ids)}};
  for (const Place& place : reached) store(place, result);
  return result;
}

}  // namespace ndfit::source::hints
