kernel void reverse(global const float* in, global float* out) {
  out[get_global_id(0)] = in[get_global_size(0) - 1 - get_global_id(0)];
}
