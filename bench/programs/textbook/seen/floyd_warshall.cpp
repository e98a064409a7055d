// Finds the shortest distances between all pairs of vertices, by the Floyd-Warshall algorithm.
#include "../textbook.hpp"

constexpr const char* kSource = R"(
/* Step k never writes to row k or column k, because the distance from k to itself is zero. */
__kernel void relax(__global float* dist, const int n, const int k) {
  int j = get_global_id(0);
  int i = get_global_id(1);

  float through_k = dist[i * n + k] + dist[k * n + j];
  if (through_k < dist[i * n + j]) {
    dist[i * n + j] = through_k;
  }
}
)";

int main(int argc, char** argv) try {
  const int n = is_large(argc, argv) ? 4096 : 1920;

  // A complete directed graph with positive edge lengths.
  std::vector<float> lengths = random_floats(n * n, 1);
  for (int i = 0; i < n; i++) lengths[i * n + i] = 0.0F;

  Device device(kSource);
  cl_mem dist = device.buffer(lengths);

  cl_kernel relax = device.kernel("relax");
  const size_t side = n;
  for (int k = 0; k < n; k++) {
    set_args(relax, dist, n, k);
    device.launch(relax, {side, side});
  }

  device.report(device.read<float>(dist, n * n));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
