"""Marks what moves in a shaky video. The argument is the number of frames."""

import sys
import zlib

import cv2  # type: ignore[import]
import numpy as np


def main(frames: int) -> None:
    if not cv2.ocl.useOpenCL():
        sys.exit("OpenCV found no OpenCL device")
    coarse = np.random.default_rng(2).integers(0, 256, (27, 48, 3), np.uint8)
    scene = cv2.UMat(cv2.resize(coarse, (1920, 1080), interpolation=cv2.INTER_CUBIC))
    size = (1280, 720)
    previous = cv2.UMat(np.zeros(size[::-1], np.uint8))
    checksum = 0
    for i in range(frames):
        shake = cv2.getRotationMatrix2D((640, 360), i % 7 - 3, 1.0)
        frame = cv2.warpAffine(cv2.resize(scene, size), shake, size)
        grey = cv2.GaussianBlur(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), (5, 5), 0)
        _, moved = cv2.threshold(cv2.absdiff(grey, previous), 12, 255, cv2.THRESH_BINARY)
        moved = cv2.dilate(moved, np.ones((3, 3), np.uint8))
        marked = cv2.addWeighted(frame, 0.7, cv2.cvtColor(moved, cv2.COLOR_GRAY2BGR), 0.3, 0)
        checksum = zlib.crc32(cv2.flip(marked, 1).get().tobytes(), checksum)
        previous = grey
    print(checksum)


if __name__ == "__main__":
    main(int(sys.argv[1]))
