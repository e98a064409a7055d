"""Spreads heat over a plate with a hand-written kernel. The argument is the number of steps.

Like most such scripts, it passes the NumPy array's shape as the range and None as the local size.
The first id is therefore the row.
"""

import sys
import zlib

import numpy as np
import pyopencl as cl  # type: ignore[import]

SOURCE = """
kernel void spread(global const float* now, global float* next, int rows, int columns) {
  const int row = get_global_id(0), column = get_global_id(1);
  const int up = max(row - 1, 0), down = min(row + 1, rows - 1);
  const int left = max(column - 1, 0), right = min(column + 1, columns - 1);
  const float around = now[up * columns + column] + now[down * columns + column] +
                       now[row * columns + left] + now[row * columns + right];
  next[row * columns + column] = 0.25f * around;
}
"""


def main(steps: int) -> None:
    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    queue = cl.CommandQueue(context)
    spread = cl.Program(context, SOURCE).build().spread
    plate = np.random.default_rng(3).random((1000, 1500), np.float32)
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    now, following = (cl.Buffer(context, flags, hostbuf=plate) for _ in range(2))
    rows, columns = (np.int32(extent) for extent in plate.shape)
    for _ in range(steps):
        spread(queue, plate.shape, None, now, following, rows, columns)
        now, following = following, now
    cl.enqueue_copy(queue, plate, now)
    print(zlib.crc32(plate.tobytes()))


if __name__ == "__main__":
    main(int(sys.argv[1]))
