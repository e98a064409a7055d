typedef unsigned idx;
void put(volatile global int* p, int n) { do { if (atomic_inc(p) > n) break; } while (*p); }
kernel void k(global int* a, global const int* b, int n) {
  for (idx i = get_global_id(0); i < n; i = i + get_global_size(0)) a[i] = b[i] << 1;
}
__attribute__((reqd_work_group_size(64, 1, 1))) kernel void j(global int* a, int n) {
  local union { int i[64]; float f; } t;
  global int *p = a + get_local_id(0), *q = &p[1];
again:
  while (n--) { if (*q++) continue; else if (n & 1) goto again; barrier(1); }
  put(n ? p : q, sizeof t + sub_group_reduce_add(t.i[n]));
}
