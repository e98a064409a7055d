// The OpenCL functions that move memory, as the report counts them.
#include <tuple>

#include "layer/layer.hpp"

namespace ndfit::layer {
namespace {

using ledger::Direction;
using ledger::Transfer;
using runtime::OpenCl;
using std::size_t;

// OpenCL's functions carry no context.
Layer* layer = nullptr;

bool has_succeeded(cl_int code) { return code == CL_SUCCESS; }
bool has_succeeded(const void* mapped) { return mapped != nullptr; }

template <auto kSlot>
struct Hook;

template <typename Result, typename... Rest,
          Result (CL_API_CALL* OpenCl::*kSlot)(cl_command_queue, Rest...)>
struct Hook<kSlot> {
  /// `describer` takes the function's arguments after the queue.
  static void install(OpenCl& table, Transfer (*describer)(Rest...)) {
    describe = describer;
    inner = std::exchange(table.*kSlot, call);
  }

  static Result CL_API_CALL call(cl_command_queue queue, Rest... rest) {
    cl_event*& event = std::get<cl_event*&>(std::tie(rest...));
    Result result{};
    const auto enqueue = [&](cl_event* place) {
      event = place;
      result = inner(queue, rest...);
      return has_succeeded(result);
    };
    layer->transfers->record(queue, describe(rest...), event, std::cref(enqueue));
    layer->recorder->timer.collect();
    return result;
  }

  static inline Transfer (*describe)(Rest...) = nullptr;
  static inline Result(CL_API_CALL* inner)(cl_command_queue, Rest...) = nullptr;
};

// A region has three sizes. The driver has an error for NULL.
size_t volume_of(const size_t* region) {
  return region != nullptr ? volume({region[0], region[1], region[2]}) : 0;
}

size_t bytes_of(cl_mem image, const size_t* region) {
  return volume_of(region) *
         runtime::query_or_zero<size_t>(layer->next.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
}

using Place = const size_t*;

template <Direction kDirection>
constexpr auto kOfBuffer =
    [](cl_mem, cl_bool is_blocking, size_t /*offset*/, size_t bytes, auto...) {
      return Transfer{kDirection, bytes, is_blocking != 0};
    };

template <Direction kDirection>
constexpr auto kOfRectangle =
    [](cl_mem, cl_bool is_blocking, Place, Place, const size_t* region, auto...) {
      return Transfer{kDirection, volume_of(region), is_blocking != 0};
    };

template <Direction kDirection>
constexpr auto kOfImage =
    [](cl_mem image, cl_bool is_blocking, Place, const size_t* region, auto...) {
      return Transfer{kDirection, bytes_of(image, region), is_blocking != 0};
    };

using T = OpenCl;

void hook_reads_and_writes(OpenCl& table) {
  Hook<&T::clEnqueueReadBuffer>::install(table, kOfBuffer<Direction::to_host>);
  Hook<&T::clEnqueueWriteBuffer>::install(table, kOfBuffer<Direction::to_device>);
  Hook<&T::clEnqueueReadBufferRect>::install(table, kOfRectangle<Direction::to_host>);
  Hook<&T::clEnqueueWriteBufferRect>::install(table, kOfRectangle<Direction::to_device>);
  Hook<&T::clEnqueueReadImage>::install(table, kOfImage<Direction::to_host>);
  Hook<&T::clEnqueueWriteImage>::install(table, kOfImage<Direction::to_device>);
}

Transfer on_device(size_t bytes) { return {Direction::on_device, bytes}; }

void hook_copies_and_fills(OpenCl& table) {
  Hook<&T::clEnqueueCopyBuffer>::install(table, [](cl_mem, cl_mem, size_t, size_t, size_t bytes,
                                                   auto...) { return on_device(bytes); });
  Hook<&T::clEnqueueCopyBufferRect>::install(
      table, [](cl_mem, cl_mem, Place, Place, const size_t* region, auto...) {
        return on_device(volume_of(region));
      });
  Hook<&T::clEnqueueCopyImage>::install(
      table, [](cl_mem image, cl_mem, Place, Place, const size_t* region, auto...) {
        return on_device(bytes_of(image, region));
      });
  Hook<&T::clEnqueueCopyImageToBuffer>::install(
      table, [](cl_mem image, cl_mem, Place, const size_t* region, auto...) {
        return on_device(bytes_of(image, region));
      });
  Hook<&T::clEnqueueCopyBufferToImage>::install(
      table, [](cl_mem, cl_mem image, size_t, Place, const size_t* region, auto...) {
        return on_device(bytes_of(image, region));
      });
  Hook<&T::clEnqueueFillBuffer>::install(
      table,
      [](cl_mem, const void*, size_t, size_t, size_t bytes, auto...) { return on_device(bytes); });
  Hook<&T::clEnqueueFillImage>::install(
      table, [](cl_mem image, const void*, Place, const size_t* region, auto...) {
        return on_device(bytes_of(image, region));
      });
  Hook<&T::clEnqueueSVMMemFill>::install(
      table, [](void*, const void*, size_t, size_t bytes, auto...) { return on_device(bytes); });
}

// The bytes of a mapping count once, but its time may be spent at either end. A copy of shared
// virtual memory counts here too, since its pointers do not say where they lie.
void hook_mappings(OpenCl& table) {
  Hook<&T::clEnqueueMapBuffer>::install(
      table, [](cl_mem, cl_bool is_blocking, cl_map_flags, size_t, size_t bytes, auto...) {
        return Transfer{Direction::mapped, bytes, is_blocking != 0};
      });
  Hook<&T::clEnqueueMapImage>::install(table, [](cl_mem image, cl_bool is_blocking, cl_map_flags,
                                                 Place, const size_t* region, auto...) {
    return Transfer{Direction::mapped, bytes_of(image, region), is_blocking != 0};
  });
  const auto of_svm = [](cl_bool is_blocking, auto, auto, size_t bytes, auto...) {
    return Transfer{Direction::mapped, bytes, is_blocking != 0};
  };
  Hook<&T::clEnqueueSVMMap>::install(table, of_svm);
  Hook<&T::clEnqueueSVMMemcpy>::install(table, of_svm);
  const auto of_no_bytes = [](auto...) { return Transfer{Direction::mapped}; };
  Hook<&T::clEnqueueUnmapMemObject>::install(table, of_no_bytes);
  Hook<&T::clEnqueueSVMUnmap>::install(table, of_no_bytes);
}

}  // namespace

void hook_transfers(OpenCl& table, Layer& new_layer) {
  layer = &new_layer;
  hook_reads_and_writes(table);
  hook_copies_and_fills(table);
  hook_mappings(table);
}

}  // namespace ndfit::layer
