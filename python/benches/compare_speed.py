#!/usr/bin/env python3
"""Times calls from Python against the same commands, and fails if one costs over 10% more.

Usage: python/benches/compare_speed.py PROGRAM, from the project's folder. Both are release builds.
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
    "table sub:squares --to 2e6 --format csv": lambda: nimbers.table(
        "sub:squares", to=2e6
    ).to_bytes("csv"),
    "solve nim 1,3,5 --json": lambda: nimbers.solve("nim", (1, 3, 5)).moves,
    "solve chomp:9x24 empty --json": lambda: nimbers.solve("chomp:9x24", "empty").moves,
    "solve data/end-nim.game 30,25,9,20,41 --json": lambda: (
        nimbers.solve("data/end-nim.game", (30, 25, 9, 20, 41)).moves
    ),
    "verify nim:3 g<=a+b+c --json": lambda: nimbers.verify("nim:3", "g<=a+b+c").status,
    "verify sub:a..b g<=b --for a=1.. --for b=a.. --json": lambda: (
        nimbers.verify("sub:a..b", "g<=b", for_=["a=1..", "b=a.."]).status
    ),
    "learn data/imark.game --json": lambda: nimbers.learn("data/imark.game").status,
    "identify 0,1,2,0,1,2,3,1,2,3,4,0 --json": lambda: (
        nimbers.identify("0,1,2,0,1,2,3,1,2,3,4,0").data
    ),
    "quotient 0.07 --to 33 --json": lambda: nimbers.quotient("0.07", to=33).data,
    "report 0.156 --format html": lambda: nimbers.report("0.156"),
    "sweep 0.1xx": lambda: list(nimbers.sweep("0.1xx")),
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
    print(f"{line:52} command {command:7.3f} s  Python {python:7.3f} s  {python / command:5.2f}")
    return python / command


if len(sys.argv) != 2:
    sys.exit(__doc__)
sys.exit(max(ratio(line, call) for line, call in CASES.items()) > ALLOWED)
