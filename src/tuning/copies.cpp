#include "tuning/copies.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "tuning/obstacle.hpp"

namespace ndfit::tuning {
namespace {

using runtime::check;
using runtime::create;
using runtime::query;

constexpr Extent kOrigin{};

// A buffer is read in parts of the first size, and compared in pages of the second.
constexpr std::size_t kPartBytes = std::size_t{16} << 20;
constexpr std::size_t kPageBytes = 4096;

// The device holds the originals, the copies and the program's other data. The host holds the
// expected output, and on a CPU all of those too.
constexpr std::size_t kShareOfDeviceDivisor = 3;
constexpr std::size_t kShareOfHostDivisor = 6;

// These decide where a driver puts memory, and so how fast it is.
constexpr cl_mem_flags kKeptFlags =
    CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | CL_MEM_ALLOC_HOST_PTR;

// Which of an image's lengths count its pixels, in the order in which a copy takes them.
std::vector<cl_image_info> lengths_of(cl_mem_object_type type) {
  switch (type) {
    case CL_MEM_OBJECT_IMAGE1D_ARRAY: return {CL_IMAGE_WIDTH, CL_IMAGE_ARRAY_SIZE};
    case CL_MEM_OBJECT_IMAGE2D: return {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY: return {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_ARRAY_SIZE};
    case CL_MEM_OBJECT_IMAGE3D: return {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH};
    default: return {CL_IMAGE_WIDTH};
  }
}

}  // namespace

Copies::Copies(const runtime::OpenCl& cl, cl_command_queue queue,
               const runtime::ArgumentList& originals,
               const std::vector<source::ArgumentAccess>& accesses)
    : cl_(cl), queue_(queue), arguments_(originals) {
  for (std::size_t i = 0; i < originals.size(); ++i) {
    const runtime::Argument& argument = originals[i];
    const bool is_shared =
        argument.resource && argument.resource->kind == runtime::Resource::Kind::shared_memory;
    if (is_shared || argument.kind == runtime::Argument::Kind::svm_pointer) {
      throw Obstructed(Obstacle::shared_memory);
    }
    if (argument.memory() == nullptr) continue;
    Allocation& allocation = allocation_of(argument.memory());
    allocation.is_written = allocation.is_written || i >= accesses.size() || accesses[i].writes;
  }
  check_host_memory();

  // What no argument writes to is read where it lies.
  std::vector<runtime::Argument*> replaced;
  for (runtime::Argument& argument : arguments_) {
    if (argument.memory() != nullptr && allocation_of(argument.memory()).is_written) {
      replaced.push_back(&argument);
    }
  }
  const auto is_only_read = [](const Allocation& allocation) { return !allocation.is_written; };
  allocations_.erase(std::remove_if(allocations_.begin(), allocations_.end(), is_only_read),
                     allocations_.end());
  check_room();

  try {
    for (runtime::Argument* argument : replaced) {
      cl_mem copy = copy_of(argument->memory());
      *argument = runtime::Argument::of(
          sizeof(cl_mem), &copy,
          std::make_shared<runtime::Resource>(argument->resource->kind, argument->resource->place));
    }
    for (Allocation& allocation : allocations_) {
      allocation.copy = copy_of(allocation.original);
      allocation.changed = {0, allocation.bytes};
    }
    restore();
  } catch (const runtime::ClError& error) {
    if (error.code == CL_MEM_OBJECT_ALLOCATION_FAILURE)
      throw Obstructed(Obstacle::too_little_memory);
    throw;
  }
  for (Allocation& allocation : allocations_) {
    allocation.expected.resize(allocation.bytes);
    read(allocation, 0, allocation.bytes, allocation.expected.data());
  }
}

bool Copies::is_image(cl_mem memory) const {
  return info<cl_mem_object_type>(memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER;
}

Copies::Allocation& Copies::allocation_of(cl_mem memory) {
  while (auto* parent = info<cl_mem>(memory, CL_MEM_ASSOCIATED_MEMOBJECT)) {
    if (is_image(parent)) throw Obstructed(Obstacle::unusual_memory);
    memory = parent;
  }
  for (Allocation& known : allocations_) {
    if (known.original == memory) return known;
  }

  Allocation& allocation = allocations_.emplace_back(Allocation{memory});
  allocation.bytes = info<std::size_t>(memory, CL_MEM_SIZE);
  if (!is_image(memory)) return allocation;
  if (image_info<cl_uint>(memory, CL_IMAGE_NUM_MIP_LEVELS) > 1) {
    throw Obstructed(Obstacle::unusual_memory);
  }
  allocation.pixels = {1, 1, 1};
  unsigned d = 0;
  for (const cl_image_info key : lengths_of(info<cl_mem_object_type>(memory, CL_MEM_TYPE))) {
    allocation.pixels.at(d++) = image_info<std::size_t>(memory, key);
  }
  allocation.bytes =
      volume(allocation.pixels) * image_info<std::size_t>(memory, CL_IMAGE_ELEMENT_SIZE);
  return allocation;
}

void Copies::check_room() const {
  std::size_t bytes = 0;
  for (const Allocation& allocation : allocations_) bytes += allocation.bytes;
  auto* const device = runtime::device_of(cl_, queue_);
  const auto device_bytes = query<cl_ulong>(cl_.clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_SIZE);
  const std::size_t host_bytes = saturating_mul(sysconf(_SC_PHYS_PAGES), sysconf(_SC_PAGESIZE));
  if (bytes > device_bytes / kShareOfDeviceDivisor || bytes > host_bytes / kShareOfHostDivisor) {
    throw Obstructed(Obstacle::too_little_memory);
  }
}

// Two objects that use the same memory of the host would overlap, and their copies would not.
void Copies::check_host_memory() const {
  std::vector<std::pair<std::uintptr_t, std::size_t>> spans;
  for (const Allocation& allocation : allocations_) {
    if ((info<cl_mem_flags>(allocation.original, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) == 0)
      continue;
    spans.emplace_back(info<std::uintptr_t>(allocation.original, CL_MEM_HOST_PTR),
                       info<std::size_t>(allocation.original, CL_MEM_SIZE));
  }
  std::sort(spans.begin(), spans.end());
  const auto overlap = [](const auto& a, const auto& b) { return a.first + a.second > b.first; };
  if (std::adjacent_find(spans.begin(), spans.end(), overlap) != spans.end()) {
    throw Obstructed(Obstacle::unusual_memory);
  }
}

cl_mem Copies::copy_of(cl_mem original) {
  if (const auto known = copies_.find(original); known != copies_.end()) return known->second.get();
  auto* const parent = info<cl_mem>(original, CL_MEM_ASSOCIATED_MEMOBJECT);
  const auto bytes = info<std::size_t>(original, CL_MEM_SIZE);
  runtime::Owned<cl_mem> copy;
  if (is_image(original)) {
    copy = image_like(original, parent != nullptr ? copy_of(parent) : nullptr);
  } else if (parent != nullptr) {
    const cl_buffer_region region{info<std::size_t>(original, CL_MEM_OFFSET), bytes};
    copy = create(cl_.clReleaseMemObject, cl_.clCreateSubBuffer, copy_of(parent), 0,
                  CL_BUFFER_CREATE_TYPE_REGION, &region);
  } else {
    copy = create(cl_.clReleaseMemObject, cl_.clCreateBuffer,
                  info<cl_context>(original, CL_MEM_CONTEXT),
                  info<cl_mem_flags>(original, CL_MEM_FLAGS) & kKeptFlags, bytes, nullptr);
  }
  return copies_.emplace(original, std::move(copy)).first->second.get();
}

runtime::Owned<cl_mem> Copies::image_like(cl_mem original, cl_mem buffer) const {
  const auto length = [&](cl_image_info key) { return image_info<std::size_t>(original, key); };
  const auto format = image_info<cl_image_format>(original, CL_IMAGE_FORMAT);
  cl_image_desc description{};
  description.image_type = info<cl_mem_object_type>(original, CL_MEM_TYPE);
  description.image_width = length(CL_IMAGE_WIDTH);
  description.image_height = length(CL_IMAGE_HEIGHT);
  description.image_depth = length(CL_IMAGE_DEPTH);
  description.image_array_size = length(CL_IMAGE_ARRAY_SIZE);
  description.buffer = buffer;
  if (buffer != nullptr && description.image_type == CL_MEM_OBJECT_IMAGE2D) {
    description.image_row_pitch = length(CL_IMAGE_ROW_PITCH);
  }
  // A view takes its flags from its buffer.
  const cl_mem_flags flags =
      buffer != nullptr ? 0 : info<cl_mem_flags>(original, CL_MEM_FLAGS) & kKeptFlags;
  return create(cl_.clReleaseMemObject, cl_.clCreateImage,
                info<cl_context>(original, CL_MEM_CONTEXT), flags, &format, &description, nullptr);
}

void Copies::restore() {
  for (const Allocation& allocation : allocations_) {
    const auto [begin, end] = allocation.changed;
    if (begin == end) continue;
    check(is_set(allocation.pixels)
              ? cl_.clEnqueueCopyImage(queue_, allocation.original, allocation.copy, kOrigin.data(),
                                       kOrigin.data(), allocation.pixels.data(), 0, nullptr,
                                       nullptr)
              : cl_.clEnqueueCopyBuffer(queue_, allocation.original, allocation.copy, begin, begin,
                                        end - begin, 0, nullptr, nullptr));
  }
  check(cl_.clFinish(queue_));
}

// An image can only be read in full.
void Copies::read(const Allocation& allocation, std::size_t at, std::size_t bytes, char* to) const {
  check(is_set(allocation.pixels)
            ? cl_.clEnqueueReadImage(queue_, allocation.copy, CL_TRUE, kOrigin.data(),
                                     allocation.pixels.data(), 0, 0, to, 0, nullptr, nullptr)
            : cl_.clEnqueueReadBuffer(queue_, allocation.copy, CL_TRUE, at, bytes, to, 0, nullptr,
                                      nullptr));
}

template <typename Visit>
void Copies::find_differences(Allocation& allocation, Span span, Visit visit) {
  const bool is_an_image = is_set(allocation.pixels);
  if (is_an_image && span.begin != span.end) span = {0, allocation.bytes};
  const std::size_t part_bytes = is_an_image ? allocation.bytes : kPartBytes;
  for (std::size_t at = span.begin; at < span.end; at += part_bytes) {
    const std::size_t bytes = std::min(part_bytes, span.end - at);
    scratch_.resize(std::max(scratch_.size(), bytes));
    read(allocation, at, bytes, scratch_.data());
    for (std::size_t page = 0; page < bytes; page += kPageBytes) {
      const std::size_t length = std::min(kPageBytes, bytes - page);
      if (std::memcmp(&scratch_[page], &allocation.expected[at + page], length) != 0) {
        visit(at + page, &scratch_[page], length);
      }
    }
  }
}

void Copies::expect_this_output() {
  for (Allocation& allocation : allocations_) {
    std::optional<Span> changed;
    find_differences(allocation, {0, allocation.bytes},
                     [&](std::size_t at, const char* now, std::size_t n) {
                       std::memcpy(&allocation.expected[at], now, n);
                       changed = {changed ? changed->begin : at, at + n};
                     });
    allocation.changed = changed.value_or(Span{0, 0});
  }
}

bool Copies::expect_varied_output() const {
  constexpr std::size_t kPeriod = 192;  // The size of nearly any element divides it.
  return std::any_of(allocations_.begin(), allocations_.end(), [](const Allocation& allocation) {
    auto [begin, end] = allocation.changed;
    if (end - begin > 3 * kPageBytes) {  // The outer pages may hold other data too.
      begin += kPageBytes;
      end -= kPageBytes;
    }
    if (end - begin <= kPeriod) return begin != end;
    return std::memcmp(&allocation.expected[begin], &allocation.expected[begin + kPeriod],
                       end - begin - kPeriod) != 0;
  });
}

bool Copies::have_expected_output(Compare which) {
  bool are_all = true;
  for (Allocation& allocation : allocations_) {
    const Span span = which == Compare::every_byte ? Span{0, allocation.bytes} : allocation.changed;
    if (are_all) find_differences(allocation, span, [&](auto... /*where*/) { are_all = false; });
  }
  if (are_all) return true;
  // A launch that differs may have written anywhere.
  for (Allocation& allocation : allocations_) allocation.changed = {0, allocation.bytes};
  return false;
}

}  // namespace ndfit::tuning
