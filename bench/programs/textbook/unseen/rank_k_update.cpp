// Updates the lower triangle of a symmetric matrix: C = alpha * A * A^T + beta * C.
// The upper triangle is left as it is.
#include "../textbook.hpp"

constexpr const char* kSource = R"(
// A has n rows and k columns; C has n rows and n columns.
__kernel void rank_k_update(__global const float* A, __global float* C,
                            float alpha, float beta, int n, int k) {
  int col = get_global_id(0);
  int row = get_global_id(1);

  if (row < n && col <= row) {
    C[row * n + col] *= beta;
    for (int l = 0; l < k; l++) {
      C[row * n + col] += alpha * A[row * k + l] * A[col * k + l];
    }
  }
}
)";

int main(int argc, char** argv) try {
  const bool large = is_large(argc, argv);
  const int n = large ? 4000 : 1100;
  const int k = large ? 1500 : 600;
  const float alpha = 1.5F;
  const float beta = 0.75F;

  Device device(kSource);
  cl_mem a = device.buffer(random_floats(n * k, 1));
  cl_mem c = device.buffer(random_floats(n * n, 2));

  cl_kernel update = device.kernel("rank_k_update");
  set_args(update, a, c, alpha, beta, n, k);
  device.launch(update, {round_up(n, 32), round_up(n, 8)}, {32, 8});

  device.report(device.read<float>(c, n * n));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
