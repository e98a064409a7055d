// Computes C = alpha * A * B + beta * C, with one work-item for each element of C.
#include "../textbook.hpp"

constexpr const char* kSource = R"(
__kernel void gemm(__global const float* A, __global const float* B, __global float* C,
                   float alpha, float beta, int M, int N, int K) {
  int col = get_global_id(0);
  int row = get_global_id(1);

  if (row < M && col < N) {
    C[row * N + col] *= beta;
    for (int k = 0; k < K; k++) {
      C[row * N + col] += alpha * A[row * K + k] * B[k * N + col];
    }
  }
}
)";

int main(int argc, char** argv) try {
  // A is m by k, B is k by n and C is m by n.
  const bool large = is_large(argc, argv);
  const int m = large ? 2048 : 700;
  const int n = large ? 2048 : 750;
  const int k = large ? 2048 : 800;
  const float alpha = 1.5F;
  const float beta = 1.2F;

  Device device(kSource);
  cl_mem a = device.buffer(random_floats(m * k, 1));
  cl_mem b = device.buffer(random_floats(k * n, 2));
  cl_mem c = device.buffer(random_floats(m * n, 3));

  cl_kernel gemm = device.kernel("gemm");
  set_args(gemm, a, b, c, alpha, beta, m, n, k);
  device.launch(gemm, {round_up(n, 32), round_up(m, 8)}, {32, 8});

  device.report(device.read<float>(c, m * n));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
