#include <ndfit/guard.cl>

/* The mean of each pixel and its four neighbours, in an image as large as the range. Edges repeat.
 * Plan it with the halo {1, 1}. `tile` holds (plan.local[0] + 2) * (plan.local[1] + 2) floats. */
kernel void tiled_stencil(global const float* in, global float* out, local float* tile,
                          NDFIT_RANGE) {
  NDFIT_MASK_2D(inside);
  const int width = ndfit_global_size(0);
  const int height = ndfit_global_size(1);
  const int tile_width = get_local_size(0) + 2;
  const int tile_height = get_local_size(1) + 2;
  const int left = (int)(get_group_id(0) * get_local_size(0)) - 1;
  const int top = (int)(get_group_id(1) * get_local_size(1)) - 1;

  /* Work-items outside the range help to load the tile. */
  for (int row = get_local_id(1); row < tile_height; row += get_local_size(1)) {
    const size_t y = clamp(top + row, 0, height - 1);
    for (int column = get_local_id(0); column < tile_width; column += get_local_size(0)) {
      tile[row * tile_width + column] = in[y * width + clamp(left + column, 0, width - 1)];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (inside) {
    const int t = (get_local_id(1) + 1) * tile_width + get_local_id(0) + 1;
    out[get_global_id(1) * width + get_global_id(0)] =
        0.2f * (tile[t] + tile[t - 1] + tile[t + 1] + tile[t - tile_width] + tile[t + tile_width]);
  }
}
