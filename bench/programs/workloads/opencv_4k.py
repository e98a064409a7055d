"""Runs common OpenCV functions on 3840x2160 frames. The argument is the number of frames."""

import sys
import zlib

import cv2  # type: ignore[import]
import numpy as np


def main(frames: int) -> None:
    if not cv2.ocl.useOpenCL():
        sys.exit("OpenCV found no OpenCL device")
    size = (3840, 2160)
    coarse = np.random.default_rng(2).integers(0, 256, (27, 48, 3), np.uint8)
    frame = cv2.UMat(cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC))
    turn = cv2.getRotationMatrix2D((1920, 1080), 3, 1.0)
    for _ in range(frames):
        turned = cv2.warpAffine(frame, turn, size)
        grey = cv2.cvtColor(turned, cv2.COLOR_BGR2GRAY)
        _, moved = cv2.threshold(cv2.absdiff(grey, cv2.flip(grey, 1)), 12, 255, cv2.THRESH_BINARY)
        marked = cv2.addWeighted(frame, 0.7, cv2.cvtColor(moved, cv2.COLOR_GRAY2BGR), 0.3, 0)
        hue, saturation, value = cv2.split(cv2.cvtColor(marked, cv2.COLOR_BGR2HSV))
        result = cv2.resize(cv2.merge((value, saturation, hue)), (2560, 1440))
        cv2.ocl.finish()
    print(zlib.crc32(result.get().tobytes()))


if __name__ == "__main__":
    main(int(sys.argv[1]))
