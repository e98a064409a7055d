// Clusters points by k-means: the device assigns the points and the host moves the centres.
#include "../textbook.hpp"

constexpr const char* kSource = R"(
__kernel void assign(__global const float* points, __global const float* centres,
                     __global int* labels, int n, int k, int dims) {
  int i, c, d, best;
  float dist, diff, best_dist;

  i = get_global_id(0);
  if (i < n) {
    best = 0;
    best_dist = FLT_MAX;
    for (c = 0; c < k; c++) {
      dist = 0.0f;
      for (d = 0; d < dims; d++) {
        diff = points[i * dims + d] - centres[c * dims + d];
        dist += diff * diff;
      }
      if (dist < best_dist) {
        best_dist = dist;
        best = c;
      }
    }
    labels[i] = best;
  }
}
)";

int main(int argc, char** argv) try {
  const int n = is_large(argc, argv) ? 1000000 : 150000;
  const int k = 50;
  const int dims = 20;
  const int rounds = 10;
  const std::vector<float> points = random_floats(n * dims, 1);
  std::vector<float> centres = random_floats(k * dims, 2);
  std::vector<int> labels(n);

  Device device(kSource);
  cl_mem point_buffer = device.buffer(points);
  cl_mem centre_buffer = device.buffer(centres);
  cl_mem label_buffer = device.buffer(labels);
  cl_kernel assign = device.kernel("assign");
  set_args(assign, point_buffer, centre_buffer, label_buffer, n, k, dims);

  for (int round = 0; round < rounds; round++) {
    device.launch(assign, {static_cast<size_t>(n)});
    labels = device.read<int>(label_buffer, n);

    // Each centre that has points moves to their mean.
    std::vector<float> sums(centres.size());
    std::vector<int> counts(k);
    for (int i = 0; i < n; i++) {
      counts[labels[i]]++;
      for (int d = 0; d < dims; d++) sums[labels[i] * dims + d] += points[i * dims + d];
    }
    for (int i = 0; i < k * dims; i++) {
      if (counts[i / dims] > 0) centres[i] = sums[i] / static_cast<float>(counts[i / dims]);
    }
    device.write(centre_buffer, centres);
  }

  device.report(labels, centres);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
