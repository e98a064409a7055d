#!/usr/bin/env python3
"""Times the textbook programs as written and after tuning. docs/benchmarks.md has the method."""

import argparse
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

from catalog import BUILD, TEXTBOOK, NotInstalled, Tools, ready_binary
from measure import Failure, Run, run

HEADER = """\
| Program | Kernels as written, ms | Speed, best local size | Speed, tuned | Process time, tuned | \
Tuning, seconds |
|---|---|---|---|---|---|"""


@dataclass(frozen=True)
class Figures:
    """The ratios are medians over the rounds, each against the plain run of its round."""

    written_ms: float
    speed_of_local_size: float
    speed: float
    process_time: float
    tuning_seconds: float


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    option = parser.add_argument
    option("programs", nargs="*", metavar="PROGRAM", help="all by default")
    option("--rounds", type=int, default=3, help="3 by default")
    option("--large", action="store_true", help="sizes for a GPU")
    option("--no-baseline", action="store_true", help="do not tune the local size alone")
    option("--ndfit", default=str(BUILD / "bin" / "ndfit"), help="the command to measure")
    option("--binaries", type=Path, default=BUILD / "programs", help="where the programs go")
    option("--prebuilt", action="store_true", help="use the binaries as they are")
    return parser.parse_args()


def kernel_ms(result: Run) -> float:
    found = re.search(r"^kernel_ms (\S+)$", result.messages, re.MULTILINE)
    if found is None:
        raise Failure("the program did not print the time of its kernels")
    return float(found[1])


def measure(program: list[str], options: argparse.Namespace, folder: Path) -> Figures:
    ndfit = {"tuned": [options.ndfit, "run"]}
    if not options.no_baseline:
        ndfit["local"] = ["env", "NDFIT_TWINS=0", options.ndfit, "run"]
    tuning = {side: run([*ndfit[side], "--tune", "--", *program], folder / side) for side in ndfit}
    sides = {"plain": program} | {side: [*ndfit[side], "--", *program] for side in ndfit}

    # The first round only fills the drivers' caches.
    rounds = []
    for number in range(1 + options.rounds):
        order = list(sides) if number % 2 == 0 else list(reversed(sides))
        rounds.append({side: run(sides[side], folder / side) for side in order})
    if len({result.checksum for runs in [tuning, *rounds] for result in runs.values()}) != 1:
        raise Failure("the checksums differ")
    del rounds[0]

    def speed(side: str) -> float:
        return median(kernel_ms(runs["plain"]) / kernel_ms(runs[side]) for runs in rounds)

    return Figures(
        written_ms=median(kernel_ms(runs["plain"]) for runs in rounds),
        speed_of_local_size=speed("plain" if options.no_baseline else "local"),
        speed=speed("tuned"),
        process_time=median(runs["tuned"].seconds / runs["plain"].seconds for runs in rounds),
        tuning_seconds=tuning["tuned"].seconds,
    )


def print_row(name: str, rows: list[Figures]) -> None:
    def mean(field: str) -> float:
        return geometric_mean(getattr(row, field) for row in rows)

    print(
        f"| {name} | {mean('written_ms'):.1f} | {mean('speed_of_local_size'):.2f} | "
        f"{mean('speed'):.2f} | {mean('process_time'):.2f} | {mean('tuning_seconds'):.0f} |",
        flush=True,
    )


def main() -> int:
    options = parse_options()
    tools = Tools(sys.executable, options.binaries.resolve(), options.prebuilt)
    sources = sorted(TEXTBOOK.glob("*/*.cpp"))
    if unknown := set(options.programs) - {source.stem for source in sources}:
        sys.exit(f"No program is named {' or '.join(unknown)}; see {TEXTBOOK}.")

    print(HEADER, flush=True)
    sets: dict[str, list[Figures]] = {}
    for source in sources:
        if options.programs and source.stem not in options.programs:
            continue
        try:
            program = [str(ready_binary(source, "CL/cl.h", "ocl-icd-opencl-dev", tools))]
            with tempfile.TemporaryDirectory(prefix="ndfit-textbook-") as folder:
                figures = measure(program + ["large"] * options.large, options, Path(folder))
        except (Failure, NotInstalled) as failure:
            sys.exit(f"{source.stem} failed: {failure}")
        sets.setdefault(source.parent.name, []).append(figures)
        print_row(source.stem, [figures])
    for name, rows in sets.items():
        print_row(f"geometric mean of {name}", rows)
    return 0


if __name__ == "__main__":
    sys.exit(main())
