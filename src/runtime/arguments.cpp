#include "runtime/arguments.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

namespace ndfit::runtime {
namespace {

void* pointer_in(const std::string& bytes) {
  void* pointer = nullptr;
  std::memcpy(&pointer, bytes.data(), sizeof pointer);
  return pointer;
}

template <typename Integer>
std::int64_t integer_in(const std::string& bytes) {
  Integer value = 0;
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

}  // namespace

// An image may have more bytes than its size says, between its rows.
Resource::Place Resource::Place::of(const OpenCl& cl, cl_mem memory, const Place* parent) {
  const auto ask = [&](auto value, cl_mem_info key) {
    return query<decltype(value)>(cl.clGetMemObjectInfo, memory, key);
  };
  Place place{memory};
  if (parent != nullptr) {
    place = *parent;
  } else if ((ask(cl_mem_flags{}, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) != 0) {
    place = {nullptr, ask(std::uintptr_t{}, CL_MEM_HOST_PTR)};
  }
  if (ask(cl_mem_object_type{}, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER) return place;
  place.begin += ask(std::size_t{}, CL_MEM_OFFSET);
  place.end = place.begin + ask(std::size_t{}, CL_MEM_SIZE);
  return place;
}

std::int64_t Argument::integer() const {
  switch (kind == Kind::value && !resource ? size : 0) {
    case 1: return integer_in<std::int8_t>(bytes);
    case 2: return integer_in<std::int16_t>(bytes);
    case 4: return integer_in<std::int32_t>(bytes);
    case 8: return integer_in<std::int64_t>(bytes);
    default: return 0;
  }
}

Argument Argument::of(std::size_t size, const void* value, std::shared_ptr<Resource> resource) {
  if (value == nullptr) return {Kind::null, size};
  return {Kind::value, size, {static_cast<const char*>(value), size}, std::move(resource)};
}

cl_int Argument::set_on(const OpenCl& cl, cl_kernel kernel, cl_uint index) const {
  if (kind == Kind::svm_pointer) {
    return cl.clSetKernelArgSVMPointer(kernel, index, pointer_in(bytes));
  }
  return cl.clSetKernelArg(kernel, index, size, kind == Kind::value ? bytes.data() : nullptr);
}

cl_mem Argument::memory() const {
  const bool is_memory = resource && resource->kind != Resource::Kind::sampler;
  return is_memory ? static_cast<cl_mem>(pointer_in(bytes)) : nullptr;
}

planner::Integers integers_of(const ArgumentList& list,
                              const std::vector<bool>& is_floating_point) {
  planner::Integers integers;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const Argument& argument = list[i];
    if (argument.kind != Argument::Kind::value || argument.resource) continue;
    if (i < is_floating_point.size() && is_floating_point[i]) continue;
    for (std::size_t at = 0; at < argument.size; at += sizeof(std::int32_t)) {
      std::int32_t word = 0;
      std::memcpy(&word, &argument.bytes[at], std::min(sizeof word, argument.size - at));
      integers.add(word);
    }
  }
  return integers;
}

void Arguments::set(cl_uint index, Argument argument) {
  const std::lock_guard lock(mutex_);
  if (index < list_.size()) list_[index] = std::move(argument);
}

bool Arguments::are_complete() const {
  const std::lock_guard lock(mutex_);
  return !is_lost_ && std::all_of(list_.begin(), list_.end(), std::mem_fn(&Argument::can_be_set));
}

std::unique_ptr<Arguments> Arguments::clone() const {
  auto other = std::make_unique<Arguments>(copy());
  other->is_lost_ = is_lost_.load();
  return other;
}

}  // namespace ndfit::runtime
