// Computes the electrostatic potential of point charges on a plane grid by direct summation.
#include "../textbook.hpp"

constexpr const char* kSource = R"(
// Each atom holds its position in x, y and z, and its charge in w.
__kernel void potential(__global const float4* atoms, int num_atoms, __global float* grid,
                        int size, float spacing, float z) {
  int i = get_global_id(0);
  int j = get_global_id(1);
  if (i >= size || j >= size) return;

  float x = i * spacing;
  float y = j * spacing;
  float v = 0.0f;
  for (int a = 0; a < num_atoms; a++) {
    float dx = x - atoms[a].x;
    float dy = y - atoms[a].y;
    float dz = z - atoms[a].z;
    v += atoms[a].w / sqrt(dx * dx + dy * dy + dz * dz);
  }
  grid[j * size + i] = v;
}
)";

int main(int argc, char** argv) try {
  const bool large = is_large(argc, argv);
  const int size = large ? 1000 : 300;
  const int num_atoms = large ? 20000 : 2000;
  const float spacing = 0.1F;
  const float extent = spacing * static_cast<float>(size);
  const float z = -1.0F;  // Below all atoms, so that no distance is zero.

  std::vector<float> values = random_floats(4 * num_atoms, 1);
  for (size_t at = 0; at < values.size(); at++) {
    values[at] = at % 4 == 3 ? 2.0F * values[at] - 1.0F : extent * values[at];
  }

  Device device(kSource);
  cl_mem atoms = device.buffer(values);
  cl_mem grid = device.buffer(std::vector<float>(static_cast<size_t>(size) * size));

  cl_kernel potential = device.kernel("potential");
  set_args(potential, atoms, num_atoms, grid, size, spacing, z);
  device.launch(potential, {round_up(size, 16), round_up(size, 16)}, {16, 16});

  device.report(device.read<float>(grid, size * size));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
