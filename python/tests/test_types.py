"""What a type checker makes of the package."""

import re
from pathlib import Path

from mypy import api

RIGHT = """
import nimbers

period: int | None = nimbers.period("kayles", max=1e6).period
position: str = nimbers.solve("nim", (1, 3, 5)).moves[0].position
value: int = nimbers.table("wythoff", to=(9, 20))[3, 5]
genus: str = nimbers.table("kayles", genus=True)[5].genus
rules: str = nimbers.games(rules="kayles").rules
rows = [(row.a, row.period) for row in nimbers.sweep("sub:1,a", for_={"a": range(2, 5)})]
counterexample = nimbers.verify("kayles", "g < 8", with_={"H": "0.07"}).counterexample
heap = counterexample.n if counterexample else None
"""

WRONG = {
    'nimbers.period("kayles", mx=5)': "call-arg",
    'nimbers.period("kayles").perod': "attr-defined",
    'nimbers.period("kayles", misere="yes")': "arg-type",
    'nimbers.solve("nim", 3).moves[0].positon': "attr-defined",
    'nimbers.table("kayles", upto=5)': "call-overload",
    'nimbers.plot("kayles", kind="warp")': "arg-type",
    'nimbers.period("kayles").status == "holds"': "comparison-overlap",
}


def test_mypy_finds_each_mistake_and_nothing_else(tmp_path: Path) -> None:
    lines = [*RIGHT.splitlines(), *WRONG]
    (tmp_path / "use.py").write_text("\n".join(lines))
    report, _, _ = api.run(["--strict", f"--cache-dir={tmp_path}", str(tmp_path / "use.py")])
    errors = re.findall(r":(\d+): error: .*\[([\w-]+)\]$", report, re.MULTILINE)
    assert {lines[int(line) - 1]: code for line, code in errors} == WRONG, report
