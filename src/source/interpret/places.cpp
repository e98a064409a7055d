// The interpreter's part that finds, reads and writes variables, memory and their parts.
#include "source/interpret/interpreter.hpp"
#include "source/parse/queries.hpp"

namespace ndfit::source::interpreter {
namespace {

using Kind = Type::Kind;

// The address of a variable's cell, counted from `start`.
Scalar cell_after(Scalar start, std::size_t cells) {
  if (start.constant) *start.constant += static_cast<std::int64_t>(cells);
  return start;
}

// Some part of what lies at the address.
Scalar somewhere_in(Scalar address) {
  address.constant.reset();
  return address;
}

}  // namespace

Interpreter::Place Interpreter::locate(const Node& node) {
  const Nesting nesting(depth_, 2 * kMaxNesting);
  const Type& type = *node.type;
  switch (node.syntax) {
    case Syntax::name: {
      const Entity& entity = *node.entity;
      Scalar address;
      if (entity.qualifiers.space == AddressSpace::local) address.target = kLocalMemory;
      if (!entity.is_private_variable()) return pointee(address, type);
      // A jump may have led past its declaration.
      address = constant(0);
      address.target =
          entity.index < frame_.variables.size() ? frame_.variables[entity.index] : kLostTarget;
      const bool has_own_size = !type.is_known() && variables_.holds(address);
      return {address, has_own_size ? variables_.cells_of(address) : type.scalars};
    }
    case Syntax::dereference: return pointee(scalar_of(evaluate(node.last())), type);
    case Syntax::index: return element(node);
    case Syntax::member: return member(node);
    case Syntax::compound_literal:
      return {variables_.add(type.scalars, initial_value(node.last(), type)), type.scalars};
    default: {
      // A value gets a variable with no name, so that its parts are found like any other's.
      const Value value = evaluate(node);
      const std::size_t cells = type.is_known() ? type.scalars : value.size();
      return {variables_.add(cells, value), cells};
    }
  }
}

Interpreter::Place Interpreter::pointee(const Scalar& address, const Type& type) {
  if (!type.is_known()) return {somewhere_in(address)};
  return {address, type.scalars, /*lanes=*/{}, type.size};
}

Interpreter::Place Interpreter::element(const Node& node) {
  const bool is_reversed = node.last().type->is_address();  // as in 1[p]
  const Node& base = is_reversed ? node.last() : node.first();
  const Node& index = is_reversed ? node.first() : node.last();
  if (base.type->is(Kind::vector)) {
    const Place whole = locate(base);
    const Scalar lane = scalar_of(evaluate(index));
    if (lane.number() >= 0) return part_of(whole, {static_cast<std::size_t>(*lane.number())});
    return {chosen_by(somewhere_in(whole.address), Deciders::of(lane))};
  }
  if (!base.type->is_address()) lose_track();
  const Scalar start = scalar_of(evaluate(base));
  const Scalar address = advanced(start, *node.type, scalar_of(evaluate(index)));
  if (variables_.holds(address)) tally_.count(1);
  return pointee(address, *node.type);
}

Interpreter::Place Interpreter::member(const Node& node) {
  const Type& type = *node.last().type;
  Place whole = locate(node.last());
  if (!type.is(Kind::record)) return part_of(whole, swizzled_lanes(node.token().text, whole.cells));
  const Member* found = type.find_member(node.token().symbol);
  const bool has_own_cells = found != nullptr && !type.record->is_union && found->type->is_known();
  whole.address =
      has_own_cells ? cell_after(whole.address, found->first_scalar) : somewhere_in(whole.address);
  whole.cells = node.type->scalars;
  return whole;
}

Interpreter::Place Interpreter::part_of(Place whole, const std::vector<std::size_t>& lanes) {
  std::vector<std::size_t> cells;
  for (const std::size_t lane : lanes) {
    if (lane < whole.cells) cells.push_back(whole.lanes.empty() ? lane : whole.lanes[lane]);
  }
  if (cells.empty() || cells.size() != lanes.size()) {
    return {somewhere_in(whole.address), 1, /*lanes=*/{}, whole.element_bytes};
  }
  return {whole.address, cells.size(), cells, whole.element_bytes};
}

// Memory holds the same for all who read it at one address.
Value Interpreter::load(const Place& place) {
  if (!variables_.holds(place.address)) {
    count_access(place, /*is_store=*/false);
    return {unknown_in(place.address.ids())};
  }
  if (place.cells > kMaxCells) return {variables_.read(somewhere_in(place.address))};
  Value value(place.cells);
  for (std::size_t i = 0; i < place.cells; ++i) {
    value[i] = variables_.read(cell_after(place.address, place.lanes.empty() ? i : place.lanes[i]));
  }
  return value;
}

void Interpreter::store(const Place& place, const Value& value) {
  if (!variables_.holds(place.address)) return count_access(place, /*is_store=*/true);
  if (place.cells > kMaxCells) return variables_.write(somewhere_in(place.address), blurred(value));
  for (std::size_t i = 0; i < place.cells; ++i) {
    variables_.write(cell_after(place.address, place.lanes.empty() ? i : place.lanes[i]),
                     value.size() == place.cells ? value[i] : scalar_of(value));
  }
}

void Interpreter::count_access(const Place& place, bool is_store) {
  tally_.count(1);
  if (place.address.target == kLocalMemory) return;
  if (place.address.target != kGlobalMemory) return lose_track();
  add_access(place.address, static_cast<double>(place.element_bytes.value_or(1)), is_store);
}

void Interpreter::add_access(const Scalar& address, double element_bytes, bool is_store) {
  ParameterSet conditions;
  for (const Frame* frame = &frame_; frame != nullptr; frame = frame->caller) {
    conditions |= frame->conditions.arguments;
  }
  tally_.add_access(address, element_bytes, is_store, conditions);
}

}  // namespace ndfit::source::interpreter
