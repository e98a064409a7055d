#include "workloads.hpp"

#include <fmt/format.h>
#include <ndfit/ndfit.h>

#include <algorithm>
#include <random>
#include <stdexcept>

namespace ndfit::bench {

const std::vector<Workload>& workloads() {
  static const std::vector<Workload> all{
      {"saxpy", 1, "out[x] = 2.0f * a[x] + b[x];"},
      {"polynomial", 1,
       "float v = a[x], r = 1; for (int k = 0; k < 32; ++k) r = r * v + 0.5f; out[x] = r;"},
      {"hash", 1,
       "uint v = x; for (int k = 0; k < 16; ++k) v = (v ^ (v >> 15)) * 2654435761u + k;"
       "out[x] = v;"},
      {"trigonometry", 1, "out[x] = sin(a[x]) * exp(b[x]);"},
      {"filter", 1, "float s = 0; for (int k = 0; k < 16; ++k) s += a[x + k] * b[k]; out[x] = s;"},
      {"scale", 2, "out[y * w + x] = 2.0f * a[y * w + x];"},
      {"stencil", 2,
       "int p = w + 2, i = (y + 1) * p + x + 1;"
       "out[i] = a[i] + a[i - 1] + a[i + 1] + a[i - p] + a[i + p];"},
      {"blur", 2,
       "float s = 0; for (int j = -1; j <= 1; ++j) for (int i = -1; i <= 1; ++i)"
       "  s += a[clamp(y + j, 0, h - 1) * w + clamp(x + i, 0, w - 1)];"
       "out[y * w + x] = s / 9;"},
      {"transpose", 2, "out[x * h + y] = a[y * w + x];"},
      {"column-major", 2, "out[x * h + y] = a[x * h + y] + b[x * h + y];"},
      {"product", 2,
       "float s = 0; for (int k = 0; k < 16; ++k) s += a[y * 16 + k] * b[k * w + x];"
       "out[y * w + x] = s;"},
      {"product-by-rows", 2,
       "float s = 0; for (int k = 0; k < 16; ++k) s += a[x * 16 + k] * b[k * h + y];"
       "out[x * h + y] = s;"},
      {"stencil-3d", 3,
       "int p = w + 2, q = p * (h + 2), i = (z + 1) * q + (y + 1) * p + x + 1;"
       "out[i] = a[i] + a[i - 1] + a[i + 1] + a[i - p] + a[i + p] + a[i - q] + a[i + q];"},
      {"column-major-3d", 3, "int i = (x * h + y) * d + z; out[i] = a[i] * b[i];"},
  };
  return all;
}

const std::vector<Workload>& held_out_workloads() {
  static const std::vector<Workload> all{
      {"difference", 1, "out[x] = a[x + 1] - a[x];"},
      {"logistic", 1, "out[x] = 1 / (1 + exp(-a[x] * b[x]));"},
      {"maximum-of-8", 1,
       "float m = 0; for (int k = 0; k < 8; ++k) m = fmax(m, a[x + k * 64]); out[x] = m;"},
      {"mirror", 2, "out[y * w + w - 1 - x] = a[y * w + x];"},
      {"rotate", 2, "out[(w - 1 - x) * h + y] = a[y * w + x] + b[y * w + x];"},
      {"halve", 2, "int i = 2 * y * w + x; out[y * w + x] = 0.5f * (a[i] + a[i + w]);"},
      {"distances", 2,
       "float s = 0; for (int k = 0; k < 4; ++k) { float t = a[y * 4 + k] - b[k * w + x]; s += t * "
       "t; }"
       "out[y * w + x] = sqrt(s);"},
      {"scale-columns", 2, "out[x * h + y] = a[x * h + y] * b[x];"},
      {"gradient-3d", 3, "int i = (z * h + y) * w + x; out[i] = a[i + w * h] - a[i] + b[i];"},
      {"batch-transpose", 3, "out[(z * h + y) * w + x] = a[(z * w + x) * h + y];"},
  };
  return all;
}

const Workload& workload(const std::string& name) {
  for (const auto* table : {&workloads(), &held_out_workloads()}) {
    const auto found = std::find_if(table->begin(), table->end(),
                                    [&](const Workload& each) { return each.name == name; });
    if (found != table->end()) return *found;
  }
  throw std::out_of_range("no kernel is named " + name);
}

Workload never_compiled(const Workload& workload) {
  return {workload.name, workload.dims,
          fmt::format("{} if (w == -{}) out[0] = 0;", workload.body, std::random_device()() >> 1)};
}

std::vector<Range> sizes_for(unsigned dims, bool is_gpu) {
  const std::array<std::vector<Range>, 3> everywhere{{
      {1194877, 2389754, 1048576, 1000000, 4093, 65537},
      {{2003, 1009},
       {1366, 769},
       {4099, 262},
       {1024, 1024},
       {1920, 1080},
       {1280, 720},
       {61, 67},
       {3, 100003},
       {100003, 3}},
      {{127, 131, 61}, {122, 134, 62}, {128, 128, 64}, {13, 11, 7}, {3, 5, 20011}},
  }};
  const std::array<std::vector<Range>, 3> large{{
      {16777259, 16777216},
      {{4099, 4093}, {4096, 4096}},
      {{257, 251, 263}, {256, 256, 256}},
  }};
  std::vector<Range> sizes = everywhere.at(dims - 1);
  if (is_gpu) sizes.insert(sizes.end(), large[dims - 1].begin(), large[dims - 1].end());
  return sizes;
}

std::vector<Range> sizes_for(const Workload& workload, bool is_gpu) {
  if (!workload.sizes.empty()) return workload.sizes;
  std::vector<Range> sizes = sizes_for(workload.dims, is_gpu);
  if (workload.extra == Extra::images) {
    const auto is_too_long = [](const Range& range) {
      return std::max(range.size[0], range.size[1]) > kLongestImageSide;
    };
    sizes.erase(std::remove_if(sizes.begin(), sizes.end(), is_too_long), sizes.end());
  }
  return sizes;
}

std::string source_of(const Workload& workload, Guard guard) {
  std::string text = guard == Guard::ndfit ? ndfitGuardSource() : "";
  if (workload.extra == Extra::images) {
    text +=
        "constant sampler_t nearest ="
        "    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;";
  }
  text += '\n' + workload.helpers + '\n';
  text += "kernel void k(global const float* a, global const float* b, global float* out,";
  text += "int w, int h, int d, int one";
  if (workload.arguments_decide_order()) text += ", int sx, int sy, int sz";
  if (workload.extra == Extra::images)
    text += ", read_only image2d_t src, write_only image2d_t dst";
  text += guard == Guard::ndfit
              ? ", NDFIT_RANGE) { NDFIT_GUARD_" + std::to_string(workload.dims) + "D;"
              : ") {";
  for (unsigned d = 0; d < workload.dims; ++d) {
    text += std::string("const int ") + "xyz"[d] + " = get_global_id(" + std::to_string(d) + ");";
  }
  const std::array outside{"x >= w", "x >= w || y >= h", "x >= w || y >= h || z >= d"};
  if (guard == Guard::by_hand)
    text += std::string("if (") + outside[workload.dims - 1] + ") return;";
  return text + workload.body + "}";
}

}  // namespace ndfit::bench
