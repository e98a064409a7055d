// Relaxes Laplace's equation on a square grid with a fixed border, by Jacobi iteration.
#include "../textbook.hpp"

constexpr const char* kSource = R"(
#define AT(i, j) ((i) * N + (j))

__kernel void jacobi(__global const float* u, __global float* u_new) {
  int j = get_global_id(0);
  int i = get_global_id(1);

  if (i > 0 && i < N - 1 && j > 0 && j < N - 1) {
    u_new[AT(i, j)] = 0.25f * (u[AT(i - 1, j)] + u[AT(i + 1, j)] +
                               u[AT(i, j - 1)] + u[AT(i, j + 1)]);
  }
}
)";

int main(int argc, char** argv) try {
  const bool large = is_large(argc, argv);
  const int n = large ? 4096 : 1500;
  const int steps = large ? 1000 : 800;

  // Both buffers start as the same grid, so both hold the border.
  const std::vector<float> grid = random_floats(n * n, 1);
  Device device(kSource, "-DN=" + std::to_string(n));
  cl_mem current = device.buffer(grid);
  cl_mem next = device.buffer(grid);

  cl_kernel jacobi = device.kernel("jacobi");
  for (int step = 0; step < steps; step++) {
    set_args(jacobi, current, next);
    device.launch(jacobi, {round_up(n, 32), round_up(n, 8)}, {32, 8});
    std::swap(current, next);
  }

  device.report(device.read<float>(current, n * n));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
