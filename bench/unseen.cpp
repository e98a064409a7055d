// Kernels that show how ndfit does on code that it was not made for. Whoever changes the planner or
// the scan with one of them in view must move it to idioms.cpp, and write a new one here.
#include "workloads.hpp"

namespace ndfit::bench {

const std::vector<Workload>& unseen_workloads() {
  static const std::vector<Workload> all{
      // A sparse matrix in the ELLPACK format, with three entries a row near the diagonal.
      {"sparse-product", 1,
       "float s = 0;"
       "for (int slot = x; slot < 3 * w; slot += w) {"
       "  int column = clamp(x - 32 + (int)(64 * b[slot]), 0, w - 1);"
       "  s += a[slot] * b[column];"
       "}"
       "out[x] = s;"},
      // An array of structures, in which each particle falls and bounces off the floor.
      {"particles", 1,
       "Particle p = ((global const Particle*)a)[x];"
       "p.velocity.y -= 0.1f; p.position += 0.5f * p.velocity;"
       "if (p.position.y < 0) { p.position.y = 0; p.velocity.y *= -0.8f; }"
       "((global Particle*)out)[x] = p;",
       Extra::none, "typedef struct { float2 position, velocity; } Particle;"},
      // One pass of a sorting network, whose partners differ in one bit of the id.
      {"bitonic-pass", 1,
       "int bit = one << 9, partner = min(x ^ bit, w - 1);"
       "bool keeps_least = ((x & bit) == 0) == ((x & (bit << 1)) == 0);"
       "out[x] = keeps_least ? fmin(a[x], a[partner]) : fmax(a[x], a[partner]);"},
      // A video frame, whose interleaved chroma plane has half the resolution of its luma.
      {"nv12-to-rgba", 2,
       "global const uchar* luma = (global const uchar*)a;"
       "int pitch = (w + 1) & ~1;"
       "global const uchar* chroma = luma + pitch * (h + (y >> 1)) + (x & ~1);"
       "int l = luma[y * pitch + x] << 8, u = chroma[0] - 128, v = chroma[1] - 128;"
       "int4 rgba = (int4)(l + 359 * v, l - 88 * u - 183 * v, l + 454 * u, 255 << 8) >> 8;"
       "((global uchar4*)out)[y * w + x] = convert_uchar4_sat(rgba);"},
      // Lattice Boltzmann streaming on a torus, with one plane for each direction.
      {"lattice-streaming", 2,
       "int east = (x + 1) % w, west = (x + w - 1) % w;"
       "int north = (y + 1) % h, south = (y + h - 1) % h;"
       "out[AT(0, east, y)] = a[AT(0, x, y)]; out[AT(1, x, north)] = a[AT(1, x, y)];"
       "out[AT(2, west, y)] = a[AT(2, x, y)]; out[AT(3, x, south)] = a[AT(3, x, y)];",
       Extra::none, "#define AT(plane, i, j) ((i) + w * ((j) + h * (plane)))"},
      // A JPEG encoder's first step, which gathers a picture into blocks of 8 by 8 samples.
      {"into-blocks", 2,
       "int block = (y >> 3) * ((w + 7) >> 3) + (x >> 3);"
       "out[block << 6 | (y & 7) << 3 | (x & 7)] = 255 * a[y * w + x] - 128;"},
      // A rotation by 30 degrees about the centre, which reads along slanted lines.
      {"image-warp", 2,
       "int2 centre = (int2)(w, h) / 2, p = (int2)(x, y) - centre;"
       "int2 from = centre + ((int2)(222 * p.x - 128 * p.y, 128 * p.x + 222 * p.y) >> 8);"
       "out[y * w + x] = read_imagef(src, nearest, from).y;",
       Extra::images},
      // A network's input layer, which turns a bottom-up picture into normalized planes.
      {"image-to-tensor", 2,
       "float4 c = (read_imagef(src, nearest, (int2)(x, h - 1 - y)) - 0.45f) / 0.225f;"
       "global float* to = out + y * w + x;"
       "*to = c.x; to += w * h; *to = c.y; to += w * h; *to = c.z;",
       Extra::images},
      // The rank-one update of BLAS, on the upper triangle alone.
      {"triangle-update", 2,
       "if (x < y) return;"
       "long at = (long)y * sy + (long)x * sx;"
       "out[at] = fma(b[y], b[w + x], a[at]);",
       Extra::row_strides},
      // Advection along y, in which the wind of a column decides which neighbour its cells read.
      {"upwind", 2,
       "float wind = b[x] - 0.5f;"
       "int j = clamp(wind > 0 ? y - 1 : y + 1, 0, h - 1);"
       "out[x * sx + y * sy] = mix(cell(a, x, y, sx, sy), cell(a, x, j, sx, sy), fabs(wind));",
       Extra::column_strides,
       "float cell(global const float* field, int i, int j, int di, int dj) {"
       "  return field[i * di + j * dj];"
       "}"},
      // One component of a curl on a staggered grid, as in solvers of Maxwell's equations.
      {"staggered-curl", 3,
       "int at = mad24(z, sz, mad24(y, sy, x * sx));"
       "int right = x + 1 < w ? at + sx : at, behind = z + 1 < d ? at + sz : at;"
       "out[at] = 0.5f * ((a[right] - a[at]) - (b[behind] - b[at]));",
       Extra::row_strides},
      // A tensor library's view of a tensor, with a mean and a variance for each channel z.
      {"batch-norm", 3,
       "int3 offsets = (int3)(x, y, z) * (int3)(sx, sy, sz);"
       "int at = offsets.x + offsets.y + offsets.z;"
       "out[at] = fmax((a[at] - b[z]) * rsqrt(b[d + z] + 1e-5f), 0.0f);",
       Extra::column_strides},
      // Pooling of 2 by 2 windows in planes of twice the width and height.
      {"max-pool", 3,
       "global const float* plane = a + 4 * z * w * h;"
       "float m = -INFINITY;"
       "for (int row = 2 * y; row < 2 * y + 2; ++row)"
       "  for (int column = 2 * x; column < 2 * x + 2; ++column)"
       "    m = fmax(m, plane[row * 2 * w + column]);"
       "out[x + w * (y + h * z)] = m;"},
      // A causal convolution over time z, for batch x and channel y, with the channels contiguous.
      {"depthwise-convolution", 3,
       "float s = 0;"
       "for (int tap = 0; tap < 4; ++tap)"
       "  if (z >= tap) s += a[(x * d + z - tap) * h + y] * b[tap * h + y];"
       "out[(x * d + z) * h + y] = s;"},
  };
  return all;
}

}  // namespace ndfit::bench
