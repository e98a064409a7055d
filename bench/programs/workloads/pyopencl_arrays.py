"""Steps a million pendulums with PyOpenCL's arrays. The argument is the number of steps."""

import sys
import zlib

import numpy as np
import pyopencl as cl  # type: ignore[import]
from pyopencl import array, clmath

PENDULUMS = 1_000_003


def main(steps: int) -> None:
    queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
    angle = array.to_device(queue, np.linspace(0, 3, PENDULUMS, dtype=np.float32))
    speed = array.zeros_like(angle)
    time_step = np.float32(0.01)
    fastest = 0.0
    for step in range(steps):
        speed -= time_step * clmath.sin(angle)
        angle += time_step * speed
        if step % 10 == 0:
            fastest = max(fastest, -float(array.min(speed).get()))
    print(zlib.crc32(angle.get().tobytes()), fastest)


if __name__ == "__main__":
    main(int(sys.argv[1]))
