// Multiplies a matrix A by a vector x, and the transpose of A by a vector y.
#include "../textbook.hpp"

constexpr const char* kSource = R"(
__kernel void mat_vec(__global float* A, __global float* x, __global float* out,
                      int rows, int cols) {
  int i = get_global_id(0);
  if (i < rows) {
    float sum = 0.0f;
    for (int j = 0; j < cols; j++)
      sum += A[i * cols + j] * x[j];
    out[i] = sum;
  }
}

__kernel void mat_trans_vec(__global float* A, __global float* y, __global float* out,
                            int rows, int cols) {
  int j = get_global_id(0);
  if (j < cols) {
    out[j] = 0.0f;
    for (int i = 0; i < rows; i++)
      out[j] += A[i * cols + j] * y[i];
  }
}
)";

int main(int argc, char** argv) try {
  const bool large = is_large(argc, argv);
  const int rows = large ? 8192 : 8000;
  const int cols = large ? 8192 : 7168;

  Device device(kSource);
  cl_mem a = device.buffer(random_floats(rows * cols, 1));
  cl_mem x = device.buffer(random_floats(cols, 2));
  cl_mem y = device.buffer(random_floats(rows, 3));
  cl_mem ax = device.buffer(std::vector<float>(rows));
  cl_mem aty = device.buffer(std::vector<float>(cols));

  cl_kernel mat_vec = device.kernel("mat_vec");
  set_args(mat_vec, a, x, ax, rows, cols);
  device.launch(mat_vec, {round_up(rows, 256)}, {256});

  cl_kernel mat_trans_vec = device.kernel("mat_trans_vec");
  set_args(mat_trans_vec, a, y, aty, rows, cols);
  device.launch(mat_trans_vec, {round_up(cols, 256)}, {256});

  device.report(device.read<float>(ax, rows), device.read<float>(aty, cols));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
