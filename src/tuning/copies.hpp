// Copies of the buffers and images that a launch may write. They overlap just as the originals do,
// and the originals are only ever read.
#pragma once

#include <map>

#include "model/extent.hpp"
#include "runtime/arguments.hpp"
#include "source/scan.hpp"
#include "tuning/search.hpp"

namespace ndfit::tuning {

class Copies {
 public:
  /// The table and the queue are borrowed. `accesses` may be shorter than the arguments. Throws
  /// Obstructed or ClError.
  Copies(const runtime::OpenCl& cl, cl_command_queue queue, const runtime::ArgumentList& originals,
         const std::vector<source::ArgumentAccess>& accesses);

  /// The originals, with the copies in their places.
  const runtime::ArgumentList& arguments() const { return arguments_; }

  /// Gives the copies their first contents again, and waits for that.
  void restore();

  /// Call this once, after the first launch. Its output is the one that later launches must give.
  void expect_this_output();

  /// Whether that output is more than one value over and over, as from input that is all zeros.
  bool expect_varied_output() const;

  bool have_expected_output(Compare which);

 private:
  struct Span {
    std::size_t begin;
    std::size_t end;
  };

  /// A buffer or an image that is not a view of another.
  struct Allocation {
    cl_mem original;
    bool is_written = false;
    cl_mem copy = nullptr;
    Extent pixels{};  ///< Zeros for a buffer.
    std::size_t bytes = 0;
    std::vector<char> expected{};
    /// It holds every byte that a launch has changed, so only it needs to be restored. A kernel may
    /// use a small part of a large pool.
    Span changed{};
  };

  template <typename Value>
  Value info(cl_mem memory, cl_mem_info key) const {
    return runtime::query<Value>(cl_.clGetMemObjectInfo, memory, key);
  }
  template <typename Value>
  Value image_info(cl_mem image, cl_image_info key) const {
    return runtime::query<Value>(cl_.clGetImageInfo, image, key);
  }

  bool is_image(cl_mem memory) const;
  Allocation& allocation_of(cl_mem memory);
  void check_room() const;
  void check_host_memory() const;
  cl_mem copy_of(cl_mem original);
  runtime::Owned<cl_mem> image_like(cl_mem original, cl_mem buffer) const;
  void read(const Allocation& allocation, std::size_t at, std::size_t bytes, char* to) const;

  /// Calls `visit` with the place, the bytes and the length of each page of the span that is not as
  /// expected.
  template <typename Visit>
  void find_differences(Allocation& allocation, Span span, Visit visit);

  const runtime::OpenCl& cl_;
  cl_command_queue queue_;
  std::vector<Allocation> allocations_;
  std::map<cl_mem, runtime::Owned<cl_mem>> copies_;  // By their originals.
  runtime::ArgumentList arguments_;
  std::vector<char> scratch_;
};

}  // namespace ndfit::tuning
