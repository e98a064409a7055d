// Factorises a tall matrix as A = QR by the modified Gram-Schmidt method, one column at a time.
#include "../textbook.hpp"

constexpr const char* kSource = R"(
float column_dot(__global const float* X, int p, __global const float* Y, int q) {
  float sum = 0.0f;
  for (int i = 0; i < ROWS; i++) sum += X[i * COLS + p] * Y[i * COLS + q];
  return sum;
}

__kernel void column_norm(__global const float* A, __global float* R, int k) {
  if (get_global_id(0) == 0) R[k * COLS + k] = sqrt(column_dot(A, k, A, k));
}

__kernel void scale_column(__global const float* A, __global float* Q,
                           __global const float* R, int k) {
  int i = get_global_id(0);
  if (i < ROWS) Q[i * COLS + k] = A[i * COLS + k] / R[k * COLS + k];
}

// Removes from each later column its component along column k of Q.
__kernel void orthogonalise(__global float* A, __global const float* Q, __global float* R, int k) {
  int j = get_global_id(0);
  if (j > k && j < COLS) {
    float r = column_dot(Q, k, A, j);
    R[k * COLS + j] = r;
    for (int i = 0; i < ROWS; i++) A[i * COLS + j] -= r * Q[i * COLS + k];
  }
}
)";

int main(int argc, char** argv) try {
  const bool large = is_large(argc, argv);
  const int rows = large ? 1024 : 800;
  const int cols = large ? 640 : 500;

  Device device(kSource, "-DROWS=" + std::to_string(rows) + " -DCOLS=" + std::to_string(cols));
  cl_mem a = device.buffer(random_floats(rows * cols, 1));
  cl_mem q = device.buffer(std::vector<float>(static_cast<size_t>(rows) * cols));
  cl_mem r = device.buffer(std::vector<float>(static_cast<size_t>(cols) * cols));
  cl_kernel column_norm = device.kernel("column_norm");
  cl_kernel scale_column = device.kernel("scale_column");
  cl_kernel orthogonalise = device.kernel("orthogonalise");

  for (int k = 0; k < cols; k++) {
    set_args(column_norm, a, r, k);
    device.launch(column_norm, {1}, {1});
    set_args(scale_column, a, q, r, k);
    device.launch(scale_column, {round_up(rows, 128)}, {128});
    set_args(orthogonalise, a, q, r, k);
    device.launch(orthogonalise, {round_up(cols, 128)}, {128});
  }

  device.report(device.read<float>(q, rows * cols), device.read<float>(r, cols * cols));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
