// Moves n bodies under gravity for a few time steps, summing the forces between all pairs.
#include "../textbook.hpp"

constexpr const char* kSource = R"(
#define SOFTENING 0.01f

/* A body is its position in x, y and z, and its mass in w. */
__kernel void advance(__global const float4* body, __global float4* new_body,
                      __global float4* velocity, const int n, const float dt) {
  const int i = get_global_id(0);
  if (i >= n) return;

  float4 p = body[i];
  float ax = 0.0f, ay = 0.0f, az = 0.0f;
  for (int j = 0; j < n; j++) {
    float dx = body[j].x - p.x;
    float dy = body[j].y - p.y;
    float dz = body[j].z - p.z;
    float inv_dist = rsqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
    float s = body[j].w * inv_dist * inv_dist * inv_dist;
    ax += s * dx;
    ay += s * dy;
    az += s * dz;
  }

  float4 v = velocity[i] + dt * (float4)(ax, ay, az, 0.0f);
  velocity[i] = v;
  new_body[i] = (float4)(p.xyz + dt * v.xyz, p.w);
}
)";

int main(int argc, char** argv) try {
  const bool large = is_large(argc, argv);
  const int n = large ? 65536 : 8000;
  const int steps = large ? 10 : 4;
  const float dt = 0.0001F;

  Device device(kSource);
  cl_mem current = device.buffer(random_floats(4 * n, 1));
  cl_mem next = device.buffer(std::vector<cl_float4>(n));
  cl_mem velocity = device.buffer(random_floats(4 * n, 2));

  cl_kernel advance = device.kernel("advance");
  for (int step = 0; step < steps; step++) {
    set_args(advance, current, next, velocity, n, dt);
    device.launch(advance, {round_up(n, 64)}, {64});
    std::swap(current, next);
  }

  device.report(device.read<cl_float4>(current, n), device.read<cl_float4>(velocity, n));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
