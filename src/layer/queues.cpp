#include "layer/queues.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/device_query.hpp"

namespace ndfit::layer {
namespace {

constexpr cl_command_queue_properties kProfiling = CL_QUEUE_PROFILING_ENABLE;

// With its closing zero. Empty if the program gave NULL.
PropertyList copy_of(const cl_queue_properties* list) {
  if (list == nullptr) return {};
  const cl_queue_properties* end = list;
  while (*end != 0) end += 2;
  return {list, end + 1};
}

// The place of the value of CL_QUEUE_PROPERTIES, which is added if the list lacks it.
std::size_t place_of_flags(PropertyList& list) {
  if (list.empty()) list.push_back(0);
  std::size_t key = 0;
  while (list[key] != 0 && list[key] != CL_QUEUE_PROPERTIES) key += 2;
  if (list[key] == 0) list.insert(list.end() - 1, {CL_QUEUE_PROPERTIES, 0});
  return key + 1;
}

}  // namespace

const model::Driver* Queues::driver_of(cl_device_id device) const noexcept {
  if (mode_ == nullptr) return nullptr;
  return runtime::or_else([&] { return runtime::query_device(cl_, device).driver; },
                          []() -> const model::Driver* { return nullptr; });
}

Queues::Treatment Queues::treatment_of(const model::Driver* driver,
                                       cl_command_queue_properties asked) const {
  if (driver == nullptr || (asked & (kProfiling | CL_QUEUE_ON_DEVICE)) != 0) return Treatment::none;
  if (mode_->times) return Treatment::shown;
  if (driver->can_switch_profiling && !mode_->traces) return Treatment::switched;
  // A plain report must not make the program slower.
  return driver->profiling_is_free || mode_->needs_times ? Treatment::hidden : Treatment::none;
}

// `create` makes the queue, with profiling added if it is given true.
template <typename Create>
cl_command_queue Queues::create_with(cl_device_id device, cl_command_queue_properties properties,
                                     Create create, std::optional<PropertyList> asked) {
  const model::Driver* driver = driver_of(device);
  const Treatment treatment = treatment_of(driver, properties);
  if (treatment == Treatment::hidden || treatment == Treatment::shown) {
    if (cl_command_queue queue = create(/*adds_profiling=*/true)) {
      runtime::Owned owner(queue, cl_.clReleaseCommandQueue);
      const bool is_hidden = treatment == Treatment::hidden;
      add(queue, driver, is_hidden ? Queue::Clock::hidden : Queue::Clock::own,
          is_hidden ? std::move(asked) : std::nullopt);
      return owner.give_up();
    }
  }
  // If that failed, the program gets the driver's answer to its own call.
  cl_command_queue queue = create(/*adds_profiling=*/false);
  const auto clock = treatment == Treatment::switched ? Queue::Clock::switched : Queue::Clock::own;
  if (queue != nullptr) runtime::quietly([&] { add(queue, driver, clock, std::nullopt); });
  return queue;
}

void Queues::add(cl_command_queue handle, const model::Driver* driver, Queue::Clock clock,
                 std::optional<PropertyList> asked) {
  const auto queue = std::make_shared<Queue>();
  queue->clock = clock;
  queue->driver = driver;
  queue->asked = std::move(asked);
  objects_.add(handle, queue);
  const std::lock_guard lock(mutex_);
  released_.erase(std::remove(released_.begin(), released_.end(), handle), released_.end());
}

bool Queues::release(cl_command_queue queue) noexcept {
  const bool has_clock = clock_of(queue) != Queue::Clock::own;
  if (!objects_.release(queue)) return false;
  const std::lock_guard lock(mutex_);
  if (has_clock) runtime::quietly([&] { released_.push_back(queue); });
  if (released_.size() > most_released_) released_.pop_front();
  return true;
}

void Queues::forget_released_queues() {
  const std::lock_guard lock(mutex_);
  most_released_ = 0;
  released_.clear();
}

Queue::Clock Queues::clock_of(cl_command_queue queue) const {
  if (mode_ == nullptr) return Queue::Clock::own;
  if (const auto known = objects_.find<Queue>(queue)) return known->clock;
  const std::lock_guard lock(mutex_);
  const bool was_hidden = std::find(released_.begin(), released_.end(), queue) != released_.end();
  return was_hidden ? Queue::Clock::hidden : Queue::Clock::own;
}

cl_command_queue Queues::create(cl_context context, cl_device_id device,
                                cl_command_queue_properties properties, cl_int* code) noexcept {
  const auto create = [&](bool adds_profiling) {
    return cl_.clCreateCommandQueue(context, device, properties | (adds_profiling ? kProfiling : 0),
                                    code);
  };
  return runtime::or_else([&] { return create_with(device, properties, create, std::nullopt); },
                          [&] { return create(/*adds_profiling=*/false); });
}

cl_command_queue Queues::create_from_list(cl_context context, cl_device_id device,
                                          const cl_queue_properties* list, cl_int* code) noexcept {
  PropertyList timed;
  const auto create = [&](bool adds_profiling) {
    return cl_.clCreateCommandQueueWithProperties(context, device,
                                                  adds_profiling ? timed.data() : list, code);
  };
  return runtime::or_else(
      [&] {
        timed = copy_of(list);
        const std::size_t flags = place_of_flags(timed);
        const cl_command_queue_properties properties = timed[flags];
        timed[flags] |= kProfiling;
        return create_with(device, properties, create, copy_of(list));
      },
      [&] { return create(/*adds_profiling=*/false); });
}

cl_int Queues::info(cl_command_queue queue, cl_command_queue_info key, std::size_t size,
                    void* value, std::size_t* size_ret) const noexcept try {
  const auto known = key == CL_QUEUE_PROPERTIES_ARRAY ? objects_.find<Queue>(queue) : nullptr;
  const auto asked = known ? known->asked : std::nullopt;
  if (asked) {
    // A driver from before OpenCL 3.0 refuses the query.
    std::size_t bytes = 0;
    if (const cl_int code = cl_.clGetCommandQueueInfo(queue, key, 0, nullptr, &bytes)) return code;
    bytes = asked->size() * sizeof(cl_queue_properties);
    if (value != nullptr && size < bytes) return CL_INVALID_VALUE;
    if (value != nullptr && bytes != 0) std::memcpy(value, asked->data(), bytes);
    if (size_ret != nullptr) *size_ret = bytes;
    return CL_SUCCESS;
  }
  const cl_int code = cl_.clGetCommandQueueInfo(queue, key, size, value, size_ret);
  if (code == CL_SUCCESS && key == CL_QUEUE_PROPERTIES && value != nullptr &&
      clock_of(queue) != Queue::Clock::own) {
    cl_command_queue_properties properties = 0;
    std::memcpy(&properties, value, sizeof properties);
    properties &= ~kProfiling;
    std::memcpy(value, &properties, sizeof properties);
  }
  return code;
} catch (const std::bad_alloc&) {
  return CL_OUT_OF_HOST_MEMORY;
}

cl_int Queues::set_property(cl_command_queue queue, cl_command_queue_properties properties,
                            cl_bool is_on, cl_command_queue_properties* old_properties) noexcept {
  const cl_int code = cl_.clSetCommandQueueProperty(queue, properties, is_on, old_properties);
  const auto known = objects_.find<Queue>(queue);
  if (code != CL_SUCCESS || !known || known->clock == Queue::Clock::own) return code;
  if (old_properties != nullptr) *old_properties &= ~kProfiling;
  if ((properties & kProfiling) != 0)
    known->clock = Queue::Clock::own;  // The program has taken over.
  return code;
}

bool Queues::hides_times_of(cl_event event) const noexcept {
  return mode_ != nullptr && clock_of(runtime::queue_of(cl_, event)) != Queue::Clock::own;
}

bool Queues::hides_a_mismatch(Queue::Clock recorded, cl_command_queue other) const {
  auto* const device = runtime::device_of(cl_, other);
  return (recorded == Queue::Clock::hidden) != (clock_of(other) == Queue::Clock::hidden) &&
         runtime::query_device(cl_, device).driver->compares_queue_properties;
}

}  // namespace ndfit::layer
