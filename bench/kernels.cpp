#include "kernels.hpp"

#include <ndfit/ndfit.h>

#include <cstdlib>
#include <random>

#include "runtime/device_query.hpp"

namespace ndfit::bench {
namespace {

constexpr cl_uint kUsualArguments = 7;

std::vector<float> noise(std::size_t count) {
  std::vector<float> values(count);
  std::minstd_rand random;
  for (float& value : values) value = std::uniform_real_distribution<float>()(random);
  return values;
}

host::Owned<cl_mem> image_of(const host::Session& session, std::vector<float>& pixels) {
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  cl_image_desc shape{};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = kLongestImageSide;
  shape.image_height = std::min(kLongestImageSide, pixels.size() / kLongestImageSide);
  return {clCreateImage(session.context(), CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data(),
                        nullptr),
          clReleaseMemObject};
}

template <typename Values>
void set_extra_arguments(cl_kernel kernel, const Values& values) {
  cl_uint index = kUsualArguments;
  for (const auto& value : values) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a cl_mem is passed by value
    runtime::check(clSetKernelArg(kernel, index++, sizeof value, &value));
  }
}

}  // namespace

bool has_layer() {
  const char* layers = std::getenv("OPENCL_LAYERS");
  return layers != nullptr && std::string_view(layers).find("ndfit") != std::string_view::npos;
}

Rig::Rig() : device(runtime::query_device(runtime::loader(), session.device())) {
  std::vector<float> values = noise(device.is_cpu() ? 10'000'000 : 70'000'000);
  for (auto& buffer : buffers_) buffer = session.buffer(values);
  for (auto& image : images_) image = image_of(session, values);
}

host::Owned<cl_kernel> Rig::build(const Workload& workload, Guard guard) const {
  return session.kernel(source_of(workload, guard), "k");
}

void Rig::set_arguments(cl_kernel kernel, const Range& range, Extra extra) const {
  const auto w = static_cast<cl_int>(range.size[0]);
  const auto h = static_cast<cl_int>(range.size[1]);
  const auto d = static_cast<cl_int>(range.size[2]);
  host::set_arguments(kernel, buffers_[0].get(), buffers_[1].get(), buffers_[2].get(), w, h, d,
                      cl_int{1});
  switch (extra) {
    case Extra::none: break;
    case Extra::row_strides: return set_extra_arguments(kernel, std::array{1, w, w * h});
    case Extra::column_strides: return set_extra_arguments(kernel, std::array{h * d, d, 1});
    case Extra::images:
      return set_extra_arguments(kernel, std::array{images_[0].get(), images_[1].get()});
  }
}

void Rig::launch_for_tuning(cl_kernel kernel, const Range& range) const {
  const int launches = device.is_cpu() ? 64 : 512;
  for (int i = 0; i < launches; ++i) driver_ms(kernel, range);
}

double Rig::driver_ms(cl_kernel kernel, const Range& range) const {
  return time_ms([&] {
    runtime::check(clEnqueueNDRangeKernel(session.queue(), kernel, range.dims, nullptr,
                                          range.size.data(), nullptr, 0, nullptr, nullptr));
  });
}

double Rig::past_layer_ms(cl_kernel kernel, const Range& range) const {
  return time_ms([&] {
    runtime::check(driver_of(kernel).clEnqueueNDRangeKernel(session.queue(), kernel, range.dims,
                                                            nullptr, range.size.data(), nullptr, 0,
                                                            nullptr, nullptr));
  });
}

double Rig::ndfit_ms(cl_kernel kernel, const Range& range) const {
  return time_ms([&] {
    runtime::check(ndfitEnqueueNDRangeKernel(session.queue(), kernel, range.dims, nullptr,
                                             range.size.data(), nullptr, 0, nullptr, nullptr));
  });
}

double Rig::pieces_ms(cl_kernel kernel, unsigned dims, const std::vector<Piece>& pieces) const {
  return time_ms([&] {
    for (const Piece& piece : pieces) {
      runtime::check(clEnqueueNDRangeKernel(session.queue(), kernel, dims, piece.offset.data(),
                                            piece.global.data(), piece.local.data(), 0, nullptr,
                                            nullptr));
    }
  });
}

}  // namespace ndfit::bench
