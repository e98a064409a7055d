typedef struct { char tag; int steps[2]; int2 at; } View;
int index_of(View* view, int2 p) { return p.x * view->steps[0] + p.y * view->steps[1]; }
kernel void k(global float4* a, View view, int mode, uint2 size, read_only image2d_t image) {
  int2 p = (int2)(get_global_id(0), get_global_id(1));
  int at[] = {[1] = p.y, [0] = p.x};
  switch (mode) {
    case 0: p = p.yx; break;
    case 1 ... 3: if (p.x >= size.x) return;
    default: p += view.at;
  }
  vstore4(read_imagef(image, p), at[1] * size.y + at[0], (global float*)a);
  a[mode > 3 ? index_of(&view, p) : ({ int i = p.hi; i; })].xy = (float2)(1.0f);
}
