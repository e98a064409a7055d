// Computes C = A * B for square matrices, a tile at a time through local memory.
#include "../textbook.hpp"

constexpr const char* kSource = R"(
__kernel void tiled_product(__global const float* A, __global const float* B,
                            __global float* C, int n) {
  __local float tile_a[TILE][TILE];
  __local float tile_b[TILE][TILE];

  int tx = get_local_id(0);
  int ty = get_local_id(1);
  int col = get_group_id(0) * TILE + tx;
  int row = get_group_id(1) * TILE + ty;

  float sum = 0.0f;
  for (int t = 0; t < n / TILE; t++) {
    // Each work-item loads one element of each tile.
    tile_a[ty][tx] = A[row * n + t * TILE + tx];
    tile_b[ty][tx] = B[(t * TILE + ty) * n + col];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int k = 0; k < TILE; k++)
      sum += tile_a[ty][k] * tile_b[k][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  C[row * n + col] = sum;
}
)";

int main(int argc, char** argv) try {
  // The size must be a multiple of the tile's.
  const int n = is_large(argc, argv) ? 2048 : 960;
  const size_t tile = 16;
  const size_t side = n;

  Device device(kSource, "-DTILE=" + std::to_string(tile));
  cl_mem a = device.buffer(random_floats(n * n, 1));
  cl_mem b = device.buffer(random_floats(n * n, 2));
  cl_mem c = device.buffer(std::vector<float>(side * side));

  cl_kernel product = device.kernel("tiled_product");
  set_args(product, a, b, c, n);
  device.launch(product, {side, side}, {tile, tile});

  device.report(device.read<float>(c, n * n));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
