"""Turns a frame of noise to grey and thresholds it, over and over. The argument is the count."""

import sys
import zlib

import cv2  # type: ignore[import]
import numpy as np


def main(frames: int) -> None:
    if not cv2.ocl.useOpenCL():
        sys.exit("OpenCV found no OpenCL device")
    frame = cv2.UMat(np.random.default_rng(1).integers(0, 256, (1079, 1919, 3), np.uint8))
    checksum = 0
    for i in range(frames):
        grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
        _, mask = cv2.threshold(grey, 100 + i % 50, 255, cv2.THRESH_BINARY)
        if i % 10 == 9:
            checksum = zlib.crc32(mask.get().tobytes(), checksum)
    print(checksum)


if __name__ == "__main__":
    main(int(sys.argv[1]))
