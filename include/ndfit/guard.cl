/* ndfit's bounds guard. It lets ndfit round a kernel's range up to any local size.
 *
 *   kernel void scale(global float* v, NDFIT_RANGE) {   NDFIT_RANGE is the last parameter,
 *     NDFIT_GUARD_1D;                                   and the guard is the first statement.
 *     v[get_global_id(0)] *= 2;
 *   }
 *
 * A launch through ndfit sets NDFIT_RANGE, and leaves it neutral: a plain launch that comes later
 * runs every work-item. A plain launch that comes first fails, since the argument is not set. */
#ifndef NDFIT_GUARD_CL
#define NDFIT_GUARD_CL

#define NDFIT_RANGE const uint16 ndfit_range

/* Work-items outside the range return at once. Not for kernels with barriers. */
#define NDFIT_GUARD_1D do { if (NDFIT_OUTSIDE_1_) return; } while (0)
#define NDFIT_GUARD_2D do { if (NDFIT_OUTSIDE_2_) return; } while (0)
#define NDFIT_GUARD_3D do { if (NDFIT_OUTSIDE_3_) return; } while (0)

/* For kernels with barriers, which every work-item must reach. Declares a bool that is true inside
 * the range. The kernel must not let a work-item outside it change the result. */
#define NDFIT_MASK_1D(inside) const bool inside = !NDFIT_OUTSIDE_1_
#define NDFIT_MASK_2D(inside) const bool inside = !NDFIT_OUTSIDE_2_
#define NDFIT_MASK_3D(inside) const bool inside = !NDFIT_OUTSIDE_3_

/* The size that the caller asked for. get_global_size would include the padding. */
#define ndfit_global_size(d)                                        \
  ((size_t)(ndfit_range.sc ? get_global_size(d)                     \
            : (d) == 0 ? upsample(ndfit_range.s9, ndfit_range.s6)   \
            : (d) == 1 ? upsample(ndfit_range.sa, ndfit_range.s7)   \
            : (d) == 2 ? upsample(ndfit_range.sb, ndfit_range.s8) : 1))

/* The rest is private. For x, y and z, ndfit_range holds the last id (s0-s2), the group that holds
 * padding (s3-s5), and the size's low and high halves (s6-s8, s9-sb). A dimension with no padding
 * has UINT_MAX in the first two. ndfit never pads past 2^32, so 32-bit comparisons are exact.
 * In the neutral state no dimension has padding, and sc is 1 to say that the sizes are not set. */
#define NDFIT_PAST_(d, last) ((uint)get_global_id(d) > ndfit_range.last)

#ifdef POCL_DEVICE_ADDRESS_BITS
/* PoCL loops over a group's work-items. It moves a test of the group out of that loop, so full
 * groups run with no guard at all. Other compilers are faster without this test. */
#define NDFIT_EDGE_(d, group) ((uint)get_group_id(d) == ndfit_range.group)
#else
#define NDFIT_EDGE_(d, group) 1
#endif

/* With && in place of &, PoCL 7 would let a group's first work-item decide for all of it. */
#define NDFIT_OUTSIDE_1_ ((bool)NDFIT_EDGE_(0, s3) & NDFIT_PAST_(0, s0))
#define NDFIT_OUTSIDE_2_ \
  ((bool)(NDFIT_EDGE_(0, s3) | NDFIT_EDGE_(1, s4)) & (NDFIT_PAST_(0, s0) | NDFIT_PAST_(1, s1)))
#define NDFIT_OUTSIDE_3_                                                   \
  ((bool)(NDFIT_EDGE_(0, s3) | NDFIT_EDGE_(1, s4) | NDFIT_EDGE_(2, s5)) &  \
   (NDFIT_PAST_(0, s0) | NDFIT_PAST_(1, s1) | NDFIT_PAST_(2, s2)))

#endif
