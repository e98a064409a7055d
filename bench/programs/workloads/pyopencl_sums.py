"""Sums and products of PyOpenCL's arrays, and nothing else. The argument is the number of steps."""

import sys
import zlib

import numpy as np
import pyopencl as cl  # type: ignore[import]
from pyopencl import array

LENGTH = 2**21


def main(steps: int) -> None:
    queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
    place = array.to_device(queue, np.linspace(-1, 1, LENGTH, dtype=np.float32))
    stiffness = array.to_device(queue, np.linspace(1, 2, LENGTH, dtype=np.float32))
    speed = array.zeros_like(place)
    time_step = np.float32(0.01)
    for _ in range(steps):
        speed -= time_step * (stiffness * place)
        place += time_step * speed
        queue.finish()
    print(zlib.crc32(place.get().tobytes()))


if __name__ == "__main__":
    main(int(sys.argv[1]))
