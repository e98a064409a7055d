// Computes the covariance matrix of n samples (rows) of m variables (columns).
#include "../textbook.hpp"

constexpr const char* kSource = R"(
__kernel void column_means(__global const float* data, __global float* mean, int n, int m) {
  int i, j;
  j = get_global_id(0);
  if (j >= m) return;

  mean[j] = 0.0f;
  for (i = 0; i < n; i++) mean[j] += data[i * m + j];
  mean[j] /= (float)n;
}

__kernel void centre(__global float* data, __global const float* mean, int n, int m) {
  int i, j;
  j = get_global_id(0);
  i = get_global_id(1);
  if (i < n && j < m) data[i * m + j] -= mean[j];
}

/* The result is symmetric, so each pair of variables is computed once. */
__kernel void covariance(__global const float* data, __global float* cov, int n, int m) {
  int i, p, q;
  float sum;
  q = get_global_id(0);
  p = get_global_id(1);
  if (q >= m || p > q) return;

  sum = 0.0f;
  for (i = 0; i < n; i++) sum += data[i * m + p] * data[i * m + q];
  cov[p * m + q] = cov[q * m + p] = sum / (float)(n - 1);
}
)";

int main(int argc, char** argv) try {
  const bool large = is_large(argc, argv);
  const int n = large ? 2600 : 1200;
  const int m = large ? 2000 : 900;

  Device device(kSource);
  cl_mem data = device.buffer(random_floats(n * m, 1));
  cl_mem mean = device.buffer(std::vector<float>(m));
  cl_mem cov = device.buffer(std::vector<float>(static_cast<size_t>(m) * m));
  cl_kernel column_means = device.kernel("column_means");
  cl_kernel centre = device.kernel("centre");
  cl_kernel covariance = device.kernel("covariance");

  set_args(column_means, data, mean, n, m);
  device.launch(column_means, {round_up(m, 64)}, {64});
  set_args(centre, data, mean, n, m);
  device.launch(centre, {round_up(m, 32), round_up(n, 8)}, {32, 8});
  set_args(covariance, data, cov, n, m);
  device.launch(covariance, {round_up(m, 16), round_up(m, 16)}, {16, 16});

  device.report(device.read<float>(mean, m), device.read<float>(cov, m * m));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
