#!/usr/bin/env python3
"""Times whole programs with and without ndfit. docs/benchmarks.md describes the method."""

import argparse
import shutil
import sys
from pathlib import Path
from statistics import median

from catalog import BUILD, PROGRAMS, NotInstalled, Tools
from measure import Failure, Pair, measure

HEADER = """\
| Program | Run | Plain, seconds | With ndfit, times plain | Launches reshaped |
|---|---|---|---|---|"""


def parse_options() -> argparse.Namespace:
    names = [program.name for program in PROGRAMS]
    parser = argparse.ArgumentParser(description=__doc__)
    option = parser.add_argument
    option("programs", nargs="*", metavar="PROGRAM", help=f"all by default: {', '.join(names)}")
    option("--rounds", type=int, default=3, help="3 by default")
    option("--scale", type=float, default=1, help="multiplies the work, as for a faster device")
    option("--tune", action="store_true", help="also a run that follows one with --tune")
    option("--ndfit", default=str(BUILD / "bin" / "ndfit"), help="the command to measure")
    option("--python", default="/usr/bin/python3", help="the one that has OpenCV and PyOpenCL")
    option("--binaries", type=Path, default=BUILD / "programs", help="where the C++ programs go")
    option("--build-only", action="store_true", help="build the C++ programs, and run nothing")
    option("--prebuilt", action="store_true", help="use the binaries as they are")
    options = parser.parse_args()

    for name in options.programs:
        if name not in names:
            parser.error(f"no program is named {name}; choose from {', '.join(names)}")
    if options.rounds < 1 or not options.scale > 0:
        parser.error("--rounds and --scale must be above 0")
    if not options.build_only and shutil.which(options.ndfit) is None:
        parser.error(f"{options.ndfit} was not found; build it, or give --ndfit")
    return options


def with_spread(values: list[float]) -> str:
    return f"{median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def row(name: str, run: str, pairs: list[Pair]) -> str:
    plain = with_spread([pair.plain_seconds for pair in pairs])
    ratio = with_spread([pair.ratio for pair in pairs])
    reshaped = median(pair.reshaped_launches for pair in pairs)
    launches = median(pair.launches for pair in pairs)
    return f"| {name} | {run} | {plain} | {ratio} | {reshaped:.0f} of {launches:.0f} |"


def main() -> int:
    options = parse_options()
    tools = Tools(options.python, options.binaries.resolve(), options.prebuilt)
    commands: dict[str, list[str]] = {}
    for program in PROGRAMS:
        if options.programs and program.name not in options.programs:
            continue
        try:
            commands[program.name] = program.command(tools, options.scale)
        except NotInstalled as missing:
            print(f"Skipped {program.name}: it needs {missing}.", file=sys.stderr)
    if options.build_only:
        return 0

    print(HEADER, flush=True)
    has_failed = False
    for name, command in commands.items():
        try:
            result = measure(command, options.ndfit, options.rounds, options.tune)
        except Failure as failure:
            print(f"{name} failed: {failure}", file=sys.stderr)
            has_failed = True
            continue
        print(row(name, "first", result.first))
        print(row(name, "later", result.later), flush=True)
        if options.tune:
            print(row(name, "tuned", result.tuned), flush=True)
    return 1 if has_failed or not commands else 0


if __name__ == "__main__":
    sys.exit(main())
