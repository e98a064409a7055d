// Ranks the pages of a random web by power iteration. Incoming links are stored in CSR form.
#include <utility>

#include "../textbook.hpp"

constexpr const char* kSource = R"(
__kernel void contributions(__global const float* rank, __global const int* out_degree,
                            __global float* share) {
  int v = get_global_id(0);
  share[v] = rank[v] / out_degree[v];
}

__kernel void gather(__global const int* offsets, __global const int* sources,
                     __global const float* share, __global float* rank, int n, float damping) {
  int v = get_global_id(0);
  float sum = 0.0f;
  for (int e = offsets[v]; e < offsets[v + 1]; e++) {
    sum += share[sources[e]];
  }
  rank[v] = (1.0f - damping) / n + damping * sum;
}
)";

int main(int argc, char** argv) try {
  const bool large = is_large(argc, argv);
  const int n = large ? 1000000 : 300000;
  const int iterations = large ? 100 : 40;
  const float damping = 0.85F;

  // Every page links to the next, so none is a dead end. A few pages draw many more links.
  std::vector<int> starts = {0};
  std::vector<int> links;
  std::vector<int> degrees(n);
  const std::vector<float> popularity = random_floats(n, 1);
  uint32_t seed = 2;
  for (int v = 0; v < n; v++) {
    links.push_back((v + n - 1) % n);
    const int count = static_cast<int>(3.0F / (popularity[v] + 0.01F));
    for (int e = 0; e < count; e++) {
      seed = seed * 1664525U + 1013904223U;
      links.push_back(static_cast<int>(seed >> 4) % n);
    }
    starts.push_back(static_cast<int>(links.size()));
  }
  for (const int source : links) degrees[source]++;

  Device device(kSource);
  cl_mem offsets = device.buffer(std::move(starts));
  cl_mem sources = device.buffer(std::move(links));
  cl_mem out_degree = device.buffer(std::move(degrees));
  cl_mem rank = device.buffer(std::vector<float>(n, 1.0F / static_cast<float>(n)));
  cl_mem share = device.buffer(std::vector<float>(n));
  cl_kernel contributions = device.kernel("contributions");
  cl_kernel gather = device.kernel("gather");

  set_args(contributions, rank, out_degree, share);
  set_args(gather, offsets, sources, share, rank, n, damping);
  for (int iteration = 0; iteration < iterations; iteration++) {
    device.launch(contributions, {static_cast<size_t>(n)});
    device.launch(gather, {static_cast<size_t>(n)});
  }

  device.report(device.read<float>(rank, n));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
