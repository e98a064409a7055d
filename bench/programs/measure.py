"""Times one program with and without ndfit, and checks that both compute the same."""

import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

# Each names a folder where something is kept from one run to the next. PyOpenCL and Mesa use the
# first.
CACHE_VARIABLES = [
    "XDG_CACHE_HOME",
    "POCL_CACHE_DIR",
    "CUDA_CACHE_PATH",
    "OPENCV_OPENCL_CACHE_DIR",
    "NDFIT_STORE",
]


class Failure(Exception):
    """The program failed, or its times with and without ndfit cannot be compared."""


@dataclass(frozen=True)
class Run:
    seconds: float
    checksum: str
    messages: str


@dataclass(frozen=True)
class Pair:
    """A plain run, and the run under ndfit next to it in time."""

    plain_seconds: float
    ndfit_seconds: float
    launches: int
    reshaped_launches: int

    @property
    def ratio(self) -> float:
        return self.ndfit_seconds / self.plain_seconds


@dataclass
class Result:
    """One pair of each kind for each round."""

    first: list[Pair] = field(default_factory=list)
    later: list[Pair] = field(default_factory=list)
    tuned: list[Pair] = field(default_factory=list)


def run(command: list[str], caches: Path) -> Run:
    # By default OpenCV takes only a GPU. The other programs take the first device.
    environment = {"OPENCV_OPENCL_DEVICE": ":ALL:0", **os.environ}
    for variable in CACHE_VARIABLES:
        folder = caches / variable.lower()
        folder.mkdir(parents=True, exist_ok=True)
        environment[variable] = str(folder)
    start = time.perf_counter()
    process = subprocess.run(command, env=environment, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if process.returncode != 0 or not process.stdout.strip():
        raise Failure(f"{' '.join(command)} gave status {process.returncode}\n{process.stderr}")
    return Run(seconds, process.stdout.strip(), process.stderr)


def run_pair(command: list[str], ndfit: str, folder: Path, ndfit_goes_first: bool) -> Pair:
    report_path = folder / "report.json"
    under_ndfit = [ndfit, "run", "--report", str(report_path), "--", *command]
    sides = {"plain": command, "ndfit": under_ndfit}
    order = ["ndfit", "plain"] if ndfit_goes_first else ["plain", "ndfit"]
    runs = {side: run(sides[side], folder / side) for side in order}

    plain, fitted = runs["plain"], runs["ndfit"]
    if plain.checksum != fitted.checksum:
        raise Failure(f"checksums differ: {plain.checksum} plain, {fitted.checksum} under ndfit")
    report = json.loads(report_path.read_text())
    if report["launches"] == 0:
        raise Failure("ndfit saw no launch: the layer did not load, or OpenCL was not used")
    return Pair(plain.seconds, fitted.seconds, report["launches"], report["reshaped_launches"])


def measure(command: list[str], ndfit: str, rounds: int, tunes: bool) -> Result:
    """Each round starts with empty caches. The sides take turns to go first."""
    result = Result()
    for number in range(rounds):
        is_odd = number % 2 == 1
        with tempfile.TemporaryDirectory(prefix="ndfit-programs-") as name:
            result.first.append(run_pair(command, ndfit, Path(name), ndfit_goes_first=is_odd))
            result.later.append(run_pair(command, ndfit, Path(name), ndfit_goes_first=not is_odd))
            if tunes:
                run([ndfit, "run", "--tune", "--", *command], Path(name) / "ndfit")
                result.tuned.append(run_pair(command, ndfit, Path(name), ndfit_goes_first=is_odd))
    return result
