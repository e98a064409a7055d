// Solves the acoustic wave equation in a box by finite differences, with leapfrog time steps.
#include <utility>

#include "../textbook.hpp"

constexpr const char* kSource = R"(
#define IDX(i, j, k) (((k) * NY + (j)) * NX + (i))

// The pressure on the walls stays zero.
__kernel void wave_step(__global const float* prev, __global const float* cur, __global float* next,
                        __global const float* speed, float dt, float h) {
  int i = get_global_id(0);
  int j = get_global_id(1);
  int k = get_global_id(2);

  if (i > 0 && i < NX - 1 && j > 0 && j < NY - 1 && k > 0 && k < NZ - 1) {
    float laplacian = (cur[IDX(i - 1, j, k)] + cur[IDX(i + 1, j, k)] +
                       cur[IDX(i, j - 1, k)] + cur[IDX(i, j + 1, k)] +
                       cur[IDX(i, j, k - 1)] + cur[IDX(i, j, k + 1)] -
                       6.0f * cur[IDX(i, j, k)]) / (h * h);
    float c = speed[IDX(i, j, k)];
    next[IDX(i, j, k)] = 2.0f * cur[IDX(i, j, k)] - prev[IDX(i, j, k)] + c * c * dt * dt * laplacian;
  }
}
)";

int main(int argc, char** argv) try {
  const bool large = is_large(argc, argv);
  const int nx = large ? 250 : 120;
  const int ny = large ? 250 : 120;
  const int nz = large ? 160 : 80;
  const int steps = large ? 300 : 40;
  const int cells = nx * ny * nz;
  const float h = 10.0F;
  const float dt = 0.002F;

  std::vector<float> speeds = random_floats(cells, 1);
  for (float& c : speeds) c = 1500.0F + 500.0F * c;

  // A random pressure field, at rest.
  std::vector<float> pressure = random_floats(cells, 2);
  for (int at = 0; at < cells; at++) {
    const int i = at % nx;
    const int j = at / nx % ny;
    const int k = at / (nx * ny);
    if (i == 0 || i == nx - 1 || j == 0 || j == ny - 1 || k == 0 || k == nz - 1) pressure[at] = 0;
  }

  Device device(kSource, "-DNX=" + std::to_string(nx) + " -DNY=" + std::to_string(ny) +
                             " -DNZ=" + std::to_string(nz));
  cl_mem speed = device.buffer(std::move(speeds));
  cl_mem prev = device.buffer(pressure);
  cl_mem cur = device.buffer(std::move(pressure));
  cl_mem next = device.buffer(std::vector<float>(cells));
  cl_kernel wave_step = device.kernel("wave_step");

  for (int step = 0; step < steps; step++) {
    set_args(wave_step, prev, cur, next, speed, dt, h);
    device.launch(wave_step, {round_up(nx, 8), round_up(ny, 8), round_up(nz, 4)}, {8, 8, 4});
    std::swap(prev, cur);
    std::swap(cur, next);
  }

  device.report(device.read<float>(cur, cells));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
