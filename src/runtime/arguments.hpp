// The one record of the arguments that a program has set on a kernel, since OpenCL has no way to
// read them back. Twins, rehearsals, stored results and exports all read it.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "planner/conditions.hpp"
#include "runtime/opencl.hpp"

namespace ndfit::runtime {

/// A buffer, an image or a sampler. It holds no reference.
struct Resource {
  enum class Kind {
    memory,
    shared_memory,  ///< With graphics or another interface, so it cannot simply be copied.
    sampler,
  };

  /// Where its bytes lie.
  struct Place {
    /// A view has a parent, whose own place is given. Throws ClError.
    static Place of(const OpenCl& cl, cl_mem memory, const Place* parent);

    bool overlaps(const Place& other) const {
      return allocation == other.allocation && begin < other.end && other.begin < end;
    }

    const void* allocation = nullptr;  ///< Null for the host's own memory.
    std::uintptr_t begin = 0;
    std::uintptr_t end = UINTPTR_MAX;
  };

  explicit Resource(Kind own_kind, std::optional<Place> own_place = {})
      : kind(own_kind), place(own_place) {}

  const Kind kind;
  const std::optional<Place> place;  ///< Unset if it is not known.
  /// A kernel may go on running with a released buffer that it never reads, or that its driver
  /// keeps alive. To set that handle again could crash.
  std::atomic<bool> is_released{false};
};

struct Argument {
  enum class Kind {
    unknown,  ///< It was never set, or its last setting failed.
    value,
    null,  ///< A size with no value.
    svm_pointer,
  };

  /// As clSetKernelArg takes it.
  static Argument of(std::size_t size, const void* value, std::shared_ptr<Resource> resource = {});

  bool operator==(const Argument& other) const {
    return kind == other.kind && size == other.size && bytes == other.bytes &&
           resource == other.resource;
  }

  bool can_be_set() const { return kind != Kind::unknown && !(resource && resource->is_released); }
  cl_int set_on(const OpenCl& cl, cl_kernel kernel, cl_uint index) const;

  /// Null unless it is a buffer or an image.
  cl_mem memory() const;

  /// Its value as a signed integer. Zero if it is a handle, or has no integer's size.
  std::int64_t integer() const;

  Kind kind = Kind::unknown;
  std::size_t size = 0;
  std::string bytes{};                   ///< Of the value, or of the SVM pointer itself.
  std::shared_ptr<Resource> resource{};  ///< Set if the value is its handle.
};

using ArgumentList = std::vector<Argument>;

/// `is_floating_point` may be shorter than the list.
planner::Integers integers_of(const ArgumentList& list, const std::vector<bool>& is_floating_point);

/// One kernel object's arguments, less NDFIT_RANGE. It may be used from any thread.
class Arguments {
 public:
  explicit Arguments(ArgumentList list) : list_(std::move(list)) {}

  void set(cl_uint index, Argument argument);

  /// The kernel has something set that is not an argument, so they are never complete again.
  void lose_track() { is_lost_ = true; }

  /// Whether another kernel object can be given all that this one has.
  bool are_complete() const;

  /// Calls `reader` with the list, which does not change meanwhile.
  template <typename Reader>
  auto read(Reader reader) const {
    const std::lock_guard lock(mutex_);
    return reader(list_);
  }

  ArgumentList copy() const {
    return read([](const ArgumentList& list) { return list; });
  }

  std::unique_ptr<Arguments> clone() const;

 private:
  mutable std::mutex mutex_;
  ArgumentList list_;
  std::atomic<bool> is_lost_{false};
};

}  // namespace ndfit::runtime
