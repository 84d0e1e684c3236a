"""Checks the deep periods a second way, and every period against the published ones."""

import csv
import os
import re
import subprocess
from pathlib import Path

from runs import WORK, Result, report, saved_report

OGSOLVE = os.environ.get("OGSOLVE", "ogsolve")

# ogsolve's reach, as heaps times rare heaps: about a minute of its time.
PEER_WORK = 1.2e10

# What a heap costs ogsolve beside its rare heaps, counted as so many of those.
PEER_OVERHEAD = 50

# Our second proof is left out where it would need more heaps than this.
LAST_CONFIRMED = 2**34

Pattern = tuple[int, int]


def published() -> dict[str, Pattern]:
    lines = Path("data/octal-periods.csv").read_text().splitlines()
    rows = csv.DictReader(line for line in lines if not line.startswith("#"))
    return {
        re.sub(r"(?<=\.\d)(\d*?)0+$", r"\1", row["code"]): (
            int(row["preperiod"]),
            int(row["period"]),
        )
        for row in rows
    }


def by_peer(code: str, last: int) -> Pattern | None:
    """ogsolve's preperiod and period from heaps 0 to `last`, unless that is out of its reach."""
    rare = report("stats", code, "--to", min(last, 2**20))["rare"]
    if last * (rare["heaps"] + PEER_OVERHEAD) > PEER_WORK:
        return None
    path = WORK / f"{code}-ogsolve.txt"
    if not path.exists():
        command = [OGSOLVE, code, "-n", str(last), "-m", "rc" if rare["parity"] is None else "rc2"]
        path.write_bytes(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    found = re.search(r"period of length (\d+) and pre-period (\d+)", path.read_text())
    if found is None:
        raise SystemExit(f"error: ogsolve finds no period of {code}; see {path}")
    return int(found[2]), int(found[1])


def by_other_proof(code: str, result: Result, last: int) -> tuple[Pattern, str]:
    """Little memory forces the sparse window theorem, and plenty gives that of Guy and Smith."""
    # A table takes more than half a byte a heap, and is let go at half of the memory.
    memory = min(last // 4, 2**27) if result.theorem == "Guy–Smith" else 4 * last
    found = saved_report(f"{code}-again", "period", code, "--max", last, "--memory", memory)
    if found["status"] != "proved" or found["theorem"] == result.theorem:
        raise SystemExit(f"error: the other theorem does not prove the period of {code}")
    return (found["preperiod"], found["period"]), found["theorem"]


def confirm(code: str, result: Result) -> str | None:
    """Names a second way that gives the same preperiod and period. Fails if it gives others."""
    pattern = result.proved()
    assert pattern is not None
    # Guy and Smith's theorem needs twice the preperiod and period, and a few heaps more.
    last = 2 * sum(pattern) + 64
    again, way = by_peer(code, last), "ogsolve"
    if again is None:
        if last > LAST_CONFIRMED:
            return None
        again, way = by_other_proof(code, result, last)
    if again != pattern:
        raise SystemExit(f"error: {code} has {pattern}, but {way} gives {again}")
    return way
