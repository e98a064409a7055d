// Each of these kernels finds its data in another way that real projects use.
#include "workloads.hpp"

namespace ndfit::bench {
namespace {

constexpr const char* kStrided2d = "int i = x * sx + y * sy; out[i] = 2 * a[i] + b[i];";
constexpr const char* kStrided3d = "int i = x * sx + y * sy + z * sz; out[i] = a[i] * b[i];";

// Its trips are an argument, so the scan cannot tell a long loop from a short one.
std::string loop_of(const std::string& trips) {
  return "float v = a[x]; for (int k = 0; k < " + trips + "; ++k) v = v * v - 1; out[x] = v;";
}

}  // namespace

const std::vector<Workload>& idioms() {
  static const std::vector<Range> few_items{251, 1021, 3989, 4096, 20011};
  static const std::vector<Workload> all{
      {"int2", 2,
       "int2 p = (int2)(get_global_id(0), get_global_id(1));"
       "out[p.y * w + p.x] = 2 * a[p.y * w + p.x];"},
      {"int2-swapped", 2,
       "int2 p = (int2)(get_global_id(0), get_global_id(1)).yx;"
       "out[p.y * h + p.x] = a[p.y * h + p.x] + 1;"},
      {"byte-pitch", 2,
       "int at = mad24(y, w * (int)sizeof(float), x * (int)sizeof(float));"
       "*(global float*)((global uchar*)out + at) = 2 * *(global float*)((global uchar*)a + at);"},
      {"row-pointers", 2,
       "global const float* from = a + y * w; global float* to = out; to += y * w;"
       "to[x] = from[x] * from[x];"},
      {"channels", 2, "int at = (y * w + x) * one; out[at] = 2 * a[at];"},
      {"struct", 2, "Cell c = here(); out[index_of(&c, w)] = a[index_of(&c, w)] - 1;", Extra::none,
       "typedef struct { int row, column; } Cell;"
       "Cell here(void) { Cell c; c.row = get_global_id(1); c.column = get_global_id(0); return c; "
       "}"
       "int index_of(const Cell* c, int width) { return c->row * width + c->column; }"},
      {"id-array", 3,
       "int id[3], n[3] = {w, h, d}, i = 0;"
       "for (int k = 0; k < 3; ++k) id[k] = get_global_id(k);"
       "for (int k = 2; k >= 0; --k) i = i * n[k] + id[k];"
       "out[i] = a[i] + b[i];"},
      {"rgb-to-gray", 2,
       "uchar3 c = vload3(y * w + x, (global const uchar*)a);"
       "((global uchar*)out)[y * w + x] = (77 * c.x + 150 * c.y + 29 * c.z) >> 8;"},
      {"threshold", 2,
       "if (x < w && y < h) { int i = mad24(y, w, x); if (a[i] > 0.5f) out[i] = b[i]; }"},
      {"look-up", 1, "out[x] = b[(int)(a[x] * 4095)];"},
      {"flat-id", 1, "int row = x / 1000, column = x % 1000; out[x] = a[row] * b[column];"},
      // A matrix product's first step, which packs a column-major matrix into panels of 4 rows.
      {"pack-panels", 2,
       "int panel = x / 4, row = x % 4;"
       "out[(panel * h + y) * 4 + row] = a[x + y * w];"},
      {"image-copy", 2,
       "int2 p = (int2)(get_global_id(0), get_global_id(1));"
       "write_imagef(dst, p, 0.5f * read_imagef(src, nearest, p));",
       Extra::images},
      {"image-edges", 2,
       "float4 left = read_imagef(src, nearest, (int2)(x - 1, y));"
       "float4 above = read_imagef(src, nearest, (int2)(x, y - 1));"
       "out[y * w + x] = fabs(left.x - above.x);",
       Extra::images},
      {"strided-rows", 2, kStrided2d, Extra::row_strides},
      {"strided-columns", 2, kStrided2d, Extra::column_strides},
      {"strided-rows-3d", 3, kStrided3d, Extra::row_strides},
      {"strided-columns-3d", 3, kStrided3d, Extra::column_strides},
      {"long-loop", 1, loop_of("4000 * one"), Extra::none, "", few_items},
      {"short-loop", 1, loop_of("2 * one"), Extra::none, "", few_items},
  };
  return all;
}

}  // namespace ndfit::bench
