// Applies a square filter of a given radius to an image, taking pixels outside it as zero.
#include "../textbook.hpp"

constexpr const char* kSource = R"(
__kernel void convolve(__global const float* input, __global float* output,
                       __constant float* filter, int width, int height, int radius) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height) return;

  int side = 2 * radius + 1;
  float sum = 0.0f;
  for (int dy = -radius; dy <= radius; dy++) {
    for (int dx = -radius; dx <= radius; dx++) {
      int row = y + dy;
      int col = x + dx;
      if (row >= 0 && row < height && col >= 0 && col < width) {
        sum += input[row * width + col] * filter[(dy + radius) * side + (dx + radius)];
      }
    }
  }
  output[y * width + x] = sum;
}
)";

int main(int argc, char** argv) try {
  const bool large = is_large(argc, argv);
  const int width = large ? 4096 : 2560;
  const int height = large ? 4096 : 1440;
  const int radius = 5;
  const int side = 2 * radius + 1;

  Device device(kSource);
  cl_mem input = device.buffer(random_floats(width * height, 1));
  cl_mem filter = device.buffer(random_floats(side * side, 2));
  cl_mem output = device.buffer(std::vector<float>(static_cast<size_t>(width) * height));

  cl_kernel convolve = device.kernel("convolve");
  set_args(convolve, input, output, filter, width, height, radius);
  device.launch(convolve, {round_up(width, 16), round_up(height, 16)}, {16, 16});

  device.report(device.read<float>(output, width * height));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
