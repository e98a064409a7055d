// Computes the discrete Fourier transform of a complex signal from its definition, then its power.
#include "../textbook.hpp"

constexpr const char* kSource = R"(
float2 complex_multiply(float2 a, float2 b) {
  return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__kernel void dft(__global const float2* x, __global float2* X, unsigned int N) {
  unsigned int k = get_global_id(0);

  float2 sum = (float2)(0.0f, 0.0f);
  for (unsigned int n = 0; n < N; n++) {
    // Whole turns are dropped to keep the angle accurate. k * n fits for N up to 65536.
    float angle = -2.0f * M_PI_F * (float)(k * n % N) / (float)N;
    sum += complex_multiply(x[n], (float2)(cos(angle), sin(angle)));
  }
  X[k] = sum;
}

__kernel void power_spectrum(__global const float2* X, __global float* power, unsigned int N) {
  unsigned int k = get_global_id(0);
  power[k] = (X[k].x * X[k].x + X[k].y * X[k].y) / (float)N;
}
)";

int main(int argc, char** argv) try {
  const bool large = is_large(argc, argv);
  const int n = large ? 65536 : 3072;

  Device device(kSource);
  cl_mem signal = device.buffer(random_floats(2 * n, 1));
  cl_mem spectrum = device.buffer(std::vector<cl_float2>(n));
  cl_mem power = device.buffer(std::vector<float>(n));
  cl_kernel dft = device.kernel("dft");
  cl_kernel power_spectrum = device.kernel("power_spectrum");

  set_args(dft, signal, spectrum, static_cast<cl_uint>(n));
  device.launch(dft, {static_cast<size_t>(n)});
  set_args(power_spectrum, spectrum, power, static_cast<cl_uint>(n));
  device.launch(power_spectrum, {static_cast<size_t>(n)});

  device.report(device.read<float>(spectrum, 2 * n), device.read<float>(power, n));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
