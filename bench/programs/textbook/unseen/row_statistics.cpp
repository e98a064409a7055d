// Finds the mean, standard deviation, skewness and median of each row of a table of measurements.
#include "../textbook.hpp"

constexpr const char* kSource = R"(
__kernel void moments(__global const float* table, __global float* mean, __global float* stddev,
                      __global float* skewness, const int rows, const int cols) {
  const int r = get_global_id(0);
  if (r >= rows) return;
  __global const float* row = table + r * cols;

  float sum = 0.0f;
  for (int c = 0; c < cols; ++c) sum += row[c];
  const float mu = sum / cols;

  float m2 = 0.0f, m3 = 0.0f;
  for (int c = 0; c < cols; ++c) {
    float d = row[c] - mu;
    m2 += d * d;
    m3 += d * d * d;
  }
  const float sigma = sqrt(m2 / cols);

  mean[r] = mu;
  stddev[r] = sigma;
  skewness[r] = sigma > 0.0f ? m3 / (cols * sigma * sigma * sigma) : 0.0f;
}

// Each element counts those that come before it in sorted order; ties go by position.
__kernel void medians(__global const float* table, __global float* median,
                      const int rows, const int cols) {
  const int c = get_global_id(0);
  const int r = get_global_id(1);
  if (r >= rows || c >= cols) return;

  const float value = table[r * cols + c];
  int rank = 0;
  for (int j = 0; j < cols; ++j) {
    float other = table[r * cols + j];
    if (other < value || (other == value && j < c)) rank++;
  }
  if (rank == cols / 2) median[r] = value;
}
)";

int main(int argc, char** argv) try {
  const bool large = is_large(argc, argv);
  const int rows = large ? 150000 : 12000;
  const int cols = 365;

  Device device(kSource);
  cl_mem table = device.buffer(random_floats(rows * cols, 1));
  cl_mem mean = device.buffer(std::vector<float>(rows));
  cl_mem stddev = device.buffer(std::vector<float>(rows));
  cl_mem skewness = device.buffer(std::vector<float>(rows));
  cl_mem median = device.buffer(std::vector<float>(rows));
  cl_kernel moments = device.kernel("moments");
  cl_kernel medians = device.kernel("medians");

  set_args(moments, table, mean, stddev, skewness, rows, cols);
  device.launch(moments, {round_up(rows, 256)}, {256});
  set_args(medians, table, median, rows, cols);
  device.launch(medians, {round_up(cols, 16), round_up(rows, 16)}, {16, 16});

  device.report(device.read<float>(mean, rows), device.read<float>(stddev, rows),
                device.read<float>(skewness, rows), device.read<float>(median, rows));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
