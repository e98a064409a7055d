// Factors a matrix into L and U in place, by Gaussian elimination without pivoting.
#include "../textbook.hpp"

constexpr const char* kSource = R"(
/* Turns column k below the diagonal into the multipliers of step k. */
__kernel void scale_column(__global float* A, int n, int k) {
  int i = k + 1 + get_global_id(0);
  if (i < n)
    A[i * n + k] /= A[k * n + k];
}

/* Subtracts a multiple of row k from each row below it. */
__kernel void eliminate(__global float* A, int n, int k) {
  int j = k + 1 + get_global_id(0);
  int i = k + 1 + get_global_id(1);
  if (i < n && j < n)
    A[i * n + j] -= A[i * n + k] * A[k * n + j];
}
)";

int main(int argc, char** argv) try {
  const int n = is_large(argc, argv) ? 2048 : 1400;

  // A dominant diagonal makes pivoting unnecessary.
  std::vector<float> matrix = random_floats(n * n, 1);
  for (int i = 0; i < n; i++) matrix[i * n + i] += static_cast<float>(n);

  Device device(kSource);
  cl_mem a = device.buffer(matrix);
  cl_kernel scale_column = device.kernel("scale_column");
  cl_kernel eliminate = device.kernel("eliminate");

  for (int k = 0; k < n - 1; k++) {
    const int remaining = n - k - 1;
    set_args(scale_column, a, n, k);
    device.launch(scale_column, {round_up(remaining, 256)}, {256});
    set_args(eliminate, a, n, k);
    device.launch(eliminate, {round_up(remaining, 16), round_up(remaining, 16)}, {16, 16});
  }

  device.report(device.read<float>(a, n * n));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
