// Moves each point towards a mode of the data's density by mean shift with a Gaussian window.
#include "../textbook.hpp"

constexpr const char* kSource = R"(
float squared_distance(const float* a, __global const float* b) {
  float sum = 0.0f;
  for (int d = 0; d < DIM; d++) sum += (a[d] - b[d]) * (a[d] - b[d]);
  return sum;
}

__kernel void shift(__global const float* points, __global float* modes, int n, float bandwidth) {
  int i = get_global_id(0);
  if (i < n) {
    float position[DIM], centre[DIM];
    for (int d = 0; d < DIM; d++) {
      position[d] = modes[i * DIM + d];
      centre[d] = 0.0f;
    }

    float total = 0.0f;
    for (int j = 0; j < n; j++) {
      float dist2 = squared_distance(position, &points[j * DIM]);
      float weight = exp(-dist2 / (2.0f * bandwidth * bandwidth));
      for (int d = 0; d < DIM; d++) centre[d] += weight * points[j * DIM + d];
      total += weight;
    }

    for (int d = 0; d < DIM; d++) modes[i * DIM + d] = centre[d] / total;
  }
}
)";

int main(int argc, char** argv) try {
  const bool large = is_large(argc, argv);
  const int n = large ? 60000 : 3000;
  const int dim = 3;
  const int iterations = large ? 10 : 5;
  const float bandwidth = 0.15F;

  Device device(kSource, "-DDIM=" + std::to_string(dim));
  const std::vector<float> data = random_floats(n * dim, 1);
  cl_mem points = device.buffer(data);
  cl_mem modes = device.buffer(data);

  cl_kernel shift = device.kernel("shift");
  set_args(shift, points, modes, n, bandwidth);
  for (int iteration = 0; iteration < iterations; iteration++) {
    device.launch(shift, {round_up(n, 256)}, {256});
  }

  device.report(device.read<float>(modes, n * dim));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
