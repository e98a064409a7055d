"""The programs of the benchmark, and how to make each ready to run.

Each prints checksums of its results and nothing else to stdout.
"""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

BUILD = Path(__file__).resolve().parents[2] / "build"
TEXTBOOK = Path(__file__).resolve().parent / "textbook"
WORKLOADS = Path(__file__).resolve().parent / "workloads"


class NotInstalled(Exception):
    """A program cannot run here. The text is the Debian package that it lacks."""


@dataclass(frozen=True)
class Tools:
    python: str
    binaries: Path
    prebuilt: bool  # The binaries are used as they are, and nothing is compiled.


class Program(Protocol):
    @property
    def name(self) -> str:
        ...

    def command(self, tools: Tools, scale: float) -> list[str]:
        """Builds the program if need be. `scale` multiplies its work. May raise NotInstalled."""


def succeeds(command: list[str], stdin: str = "") -> bool:
    if shutil.which(command[0]) is None:
        return False
    return subprocess.run(command, input=stdin, text=True, capture_output=True).returncode == 0


def scaled(repeats: int, scale: float) -> str:
    return str(max(1, round(repeats * scale)))


def ready_binary(source: Path, header: str, package: str, tools: Tools) -> Path:
    """Builds a C++ program if need be. `package` is the one that has the header that it needs."""
    binary = tools.binaries / source.stem
    if tools.prebuilt and not binary.exists():
        raise NotInstalled(f"{package}, as {binary} was not built")
    if tools.prebuilt or (binary.exists() and binary.stat().st_mtime >= source.stat().st_mtime):
        return binary
    if not succeeds(["c++", "-E", "-x", "c++", "-"], stdin=f"#include <{header}>"):
        raise NotInstalled(package)
    binary.parent.mkdir(parents=True, exist_ok=True)
    flags = ["-std=c++17", "-O2", "-DCL_TARGET_OPENCL_VERSION=120"]
    # The binary needs only the C library and an OpenCL loader, so it can go to another machine.
    flags += ["-static-libstdc++", "-static-libgcc", "-Wl,--gc-sections", "-s"]
    subprocess.run(["c++", *flags, str(source), "-o", str(binary), "-lOpenCL"], check=True)
    return binary


@dataclass(frozen=True)
class PythonProgram:
    name: str
    module: str
    package: str
    repeats: int

    def command(self, tools: Tools, scale: float) -> list[str]:
        if not succeeds([tools.python, "-c", f"import {self.module}"]):
            raise NotInstalled(self.package)
        return [tools.python, str(WORKLOADS / f"{self.name}.py"), scaled(self.repeats, scale)]


@dataclass(frozen=True)
class CppProgram:
    name: str
    header: str
    package: str
    repeats: int

    def command(self, tools: Tools, scale: float) -> list[str]:
        binary = ready_binary(WORKLOADS / f"{self.name}.cpp", self.header, self.package, tools)
        return [str(binary), scaled(self.repeats, scale)]


@dataclass(frozen=True)
class FfmpegProgram:
    name: str
    filters: str
    frames: int

    def command(self, tools: Tools, scale: float) -> list[str]:
        if shutil.which("ffmpeg") is None:
            raise NotInstalled("ffmpeg")
        return [
            "ffmpeg", "-nostdin", "-loglevel", "error",
            "-init_hw_device", "opencl=first:0.0", "-filter_hw_device", "first",
            "-f", "lavfi", "-i", "testsrc2=size=1280x720",
            "-vf", f"format=yuv420p,hwupload,{self.filters},hwdownload,format=yuv420p",
            "-frames:v", scaled(self.frames, scale), "-f", "crc", "-",
        ]  # fmt: skip


# The counts make a later run take about three seconds on two CPU cores.
PROGRAMS: list[Program] = [
    PythonProgram("opencv_threshold", "cv2", "python3-opencv", repeats=320),
    PythonProgram("opencv_pipeline", "cv2", "python3-opencv", repeats=30),
    PythonProgram("opencv_4k", "cv2", "python3-opencv", repeats=5),
    FfmpegProgram("ffmpeg", "avgblur_opencl=1,sobel_opencl,transpose_opencl", frames=15),
    PythonProgram("pyopencl_arrays", "pyopencl", "python3-pyopencl", repeats=55),
    PythonProgram("pyopencl_sums", "pyopencl", "python3-pyopencl", repeats=200),
    PythonProgram("pyopencl_kernel", "pyopencl", "python3-pyopencl", repeats=300),
    CppProgram("boost_compute", "boost/compute/version.hpp", "libboost-dev", repeats=130),
    CppProgram("viennacl", "viennacl/version.hpp", "libviennacl-dev", repeats=380),
    CppProgram("viennacl_vectors", "viennacl/version.hpp", "libviennacl-dev", repeats=300),
]
