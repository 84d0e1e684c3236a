#!/usr/bin/env python3
"""Times calls from Python against the same commands, and fails if one costs over 10% more.

Usage: python/benches/compare_speed.py PROGRAM, with release builds of both.
"""

import subprocess
import sys
import time
from collections.abc import Callable

import nimbers

REPEATS = 3
ALLOWED = 1.1

CASES: dict[str, Callable[[], object]] = {
    "period kayles --json": lambda: nimbers.period("kayles").period,
    "period 0.16 --max 1e6 --json": lambda: nimbers.period("0.16", max=10**6).period,
    "stats grundy --to 1e6 --json": lambda: nimbers.stats("grundy", to=10**6).max,
    "table officers --to 3e6 --format npy": lambda: nimbers.table("officers", to=3e6).narrow_values,
    "table kayles --to 1e8 --format npy": lambda: nimbers.table("kayles", to=10**8).narrow_values,
    "table wythoff --to 2000 --format npy": lambda: nimbers.table("wythoff", to=2000).narrow_values,
    "guess wythoff --json": lambda: nimbers.guess("wythoff").claims,
    "plot officers --to 1e5 --format png": lambda: nimbers.plot("officers", to=10**5),
}


def least_seconds(work: Callable[[], object]) -> float:
    def seconds() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(seconds() for _ in range(REPEATS))


def ratio(line: str, call: Callable[[], object]) -> float:
    # The output is read into memory, since that is where the call leaves its result.
    words = [sys.argv[1], *line.split()]
    command = least_seconds(lambda: subprocess.run(words, capture_output=True, check=True))
    python = least_seconds(call)
    print(f"{line:40} command {command:7.3f} s  Python {python:7.3f} s  {python / command:5.2f}")
    return python / command


if len(sys.argv) != 2:
    sys.exit(__doc__)
sys.exit(max(ratio(line, call) for line, call in CASES.items()) > ALLOWED)
