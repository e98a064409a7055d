// Splits a signal into frequency bands with a bank of cosine-modulated FIR filters.
#include <cmath>

#include "../textbook.hpp"

constexpr const char* kSource = R"(
// y[b][n] is the sum over k of h[b][k] * x[n - k]. The signal is zero before its first sample.
__kernel void fir(__global const float* x, __global const float* h, __global float* y,
                  int length, int taps) {
  int n = get_global_id(0);
  int band = get_global_id(1);

  float acc = 0.0f;
  for (int k = 0; k < taps; k++) {
    if (n - k >= 0) acc += h[band * taps + k] * x[n - k];
  }
  y[band * length + n] = acc;
}
)";

int main(int argc, char** argv) try {
  const bool large = is_large(argc, argv);
  const int length = large ? 48000 * 20 : 48000 * 3;
  const int bands = large ? 32 : 16;
  const int taps = large ? 512 : 128;

  // A Hann window, shifted to the centre frequency of each band.
  std::vector<float> coefficients;
  for (int band = 0; band < bands; band++) {
    for (int k = 0; k < taps; k++) {
      const double window = 0.5 - 0.5 * std::cos(2 * M_PI * k / (taps - 1));
      const double carrier = std::cos(M_PI * (band + 0.5) * k / bands);
      coefficients.push_back(static_cast<float>(4 * window * carrier / taps));
    }
  }

  Device device(kSource);
  cl_mem x = device.buffer(random_floats(length, 1));
  cl_mem h = device.buffer(coefficients);
  cl_mem y = device.buffer(std::vector<float>(static_cast<size_t>(bands) * length));

  cl_kernel fir = device.kernel("fir");
  set_args(fir, x, h, y, length, taps);
  device.launch(fir, {static_cast<size_t>(length), static_cast<size_t>(bands)});

  device.report(device.read<float>(y, bands * length));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
