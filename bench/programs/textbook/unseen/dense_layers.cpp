// Runs batches of samples through a multilayer perceptron of fully connected ReLU layers.
#include <cmath>

#include "../textbook.hpp"

constexpr const char* kSource = R"(
float relu(float x) { return x > 0.0f ? x : 0.0f; }

// The weights have one row for each output neuron.
__kernel void dense(__global const float* input, __global const float* weights,
                    __global const float* bias, __global float* output,
                    int batch, int n_in, int n_out) {
  int sample = get_global_id(0);
  int neuron = get_global_id(1);
  if (sample >= batch || neuron >= n_out) return;

  float sum = bias[neuron];
  for (int i = 0; i < n_in; i++) {
    sum += weights[neuron * n_in + i] * input[sample * n_in + i];
  }
  output[sample * n_out + neuron] = relu(sum);
}
)";

int main(int argc, char** argv) try {
  const bool large = is_large(argc, argv);
  const int batch = large ? 1024 : 100;
  const int batches = large ? 10 : 8;
  const int hidden = large ? 1024 : 400;
  const std::vector<int> widths = {784, hidden, hidden, 10};

  Device device(kSource);
  std::vector<cl_mem> weights;
  std::vector<cl_mem> biases;
  std::vector<cl_mem> activations;
  activations.reserve(widths.size());
  for (const int width : widths) {
    activations.push_back(device.buffer(std::vector<float>(static_cast<size_t>(batch) * width)));
  }
  for (uint32_t l = 0; l + 1 < widths.size(); l++) {
    const float limit = std::sqrt(6.0F / static_cast<float>(widths[l]));
    std::vector<float> values = random_floats(widths[l] * widths[l + 1], 1 + l);
    for (float& value : values) value = (2.0F * value - 1.0F) * limit;
    weights.push_back(device.buffer(values));
    biases.push_back(device.buffer(random_floats(widths[l + 1], 10 + l)));
  }

  cl_kernel dense = device.kernel("dense");
  std::vector<float> scores;
  for (int b = 0; b < batches; b++) {
    device.write(activations.front(), random_floats(batch * widths.front(), 100 + b));
    for (size_t l = 0; l < weights.size(); l++) {
      set_args(dense, activations[l], weights[l], biases[l], activations[l + 1], batch, widths[l],
               widths[l + 1]);
      device.launch(dense, {round_up(batch, 16), round_up(widths[l + 1], 16)}, {16, 16});
    }
    const std::vector<float> output = device.read<float>(activations.back(), batch * widths.back());
    scores.insert(scores.end(), output.begin(), output.end());
  }

  device.report(scores);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
