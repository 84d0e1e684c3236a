"""The functions give what the commands give."""

import inspect
import json
import re
import subprocess
import sys
import sysconfig
import typing
from pathlib import Path

import pytest

import nimbers
from nimbers.results import OpenRecord

PROGRAM = Path(sysconfig.get_path("scripts")) / "nimbers"

FUNCTIONS = {it for it in nimbers.__all__ if inspect.isfunction(getattr(nimbers, it))}
COMMANDS = FUNCTIONS - {"law"}


def program(line: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *line.split()], capture_output=True, text=True, check=False)


def test_every_command_that_gives_a_result_is_a_function() -> None:
    listing = program("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    commands = set(re.findall(r"^  (\w+)", listing, re.MULTILINE)) - {"play", "completions", "help"}
    assert commands == COMMANDS


@pytest.mark.parametrize("command", sorted(COMMANDS))
def test_every_flag_is_a_keyword_with_its_default_and_some_help(command: str) -> None:
    function = getattr(nimbers, command)
    parameters = inspect.signature(function).parameters.values()
    keywords = {it.name.rstrip("_"): it for it in parameters if it.kind == it.KEYWORD_ONLY}
    entries = re.split(
        r"^ +(?:-\w, )?--(?=[\w-]+(?: <|  |$))", program(f"{command} -h").stdout, flags=re.M
    )
    flags = {it.split()[0].replace("-", "_"): it for it in entries[1:]}
    assert flags.keys() - {"help", "json"} == keywords.keys()
    for name, keyword in keywords.items():
        assert f"\n{keyword.name}: " in function.__doc__
        if default := re.search(r"\[default:\s+(\d+)\]", flags[name]):
            assert keyword.default == int(default[1])


def assert_declared(value: object) -> None:
    """Every key of a result, at any depth, is an attribute that its class declares."""
    if isinstance(value, list | nimbers.Rows):
        for item in value:
            assert_declared(item)
    elif isinstance(value, nimbers.Result | nimbers.Record) and not isinstance(value, OpenRecord):
        declared = typing.get_type_hints(type(value)).keys()
        assert set(value) <= declared
        assert declared - set(value) <= {"no_proof", "sequences", "sum", "explanation"}
        for key in value:
            assert getattr(value, key) == value[key]
            assert_declared(getattr(value, key))


@pytest.mark.parametrize(
    ("line", "arguments", "flags"),
    [
        ("period kayles --max 1000", ["kayles"], {"max": 1e3}),
        ("stats wythoff --from 1,2 --to 9", ["wythoff"], {"from_": (1, 2), "to": 9}),
        ("stats nim --to 9 --where n>3 --sum g*g", ["nim"], dict(to=9, where="n>3", sum="g*g")),
        ("solve kayles 10 + nim 3,4 --explain", ["kayles", 10, "nim", (3, 4)], {"explain": True}),
        ("solve nim 1,1 --misere", ["nim", nimbers.Sum(1, 1)], {"misere": True}),
        ("verify sub:1..k g<=k --for k=1..3", ["sub:1..k", "g<=k"], {"for_": {"k": range(1, 4)}}),
        (
            "verify sub:1..k g==n%(k+1) --for k=1.. --budget 1e6",
            ["sub:1..k", "g==n%(k+1)"],
            {"for_": {"k": "1.."}, "budget": 10**6},
        ),
        ("verify 0.4 g==H(n) --with H=0.07", ["0.4", "g==H(n)"], {"with_": {"H": "0.07"}}),
        ("guess sub:1,2 --to 60", ["sub:1,2"], {"to": 60}),
        ("learn sub:1,2 --base 2", ["sub:1,2"], {"base": 2}),
        ("quotient 0.75", ["0.75"], {}),
        ("table kayles --genus --to 6", ["kayles"], {"genus": True, "to": 6}),
        ("identify 0,1,2,3,1,4,3,2,1,4,2,6", [[0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]], {}),
        ("period grid:4x4:1,2", ["grid:4x4:1,2"], {}),
        ("stats kayles", ["kayles"], {}),
        ("verify kayles g<8", ["kayles", "g<8"], {}),
        ("identify 0,1,2,3,1,4,3,2,1,4,2,6,4,1,99", ["0,1,2,3,1,4,3,2,1,4,2,6,4,1,99"], {}),
        ("games", [], {}),
        ("games --rules kayles", [], {"rules": "kayles"}),
    ],
)
def test_a_result_is_the_output_of_the_command(
    line: str, arguments: list[object], flags: dict[str, object]
) -> None:
    result = getattr(nimbers, line.split()[0])(*arguments, **flags)
    assert result.data == json.loads(program(f"{line} --json").stdout)
    assert result.to_text() == program(line).stdout
    assert_declared(result)


def test_json_keys_are_attributes() -> None:
    assert nimbers.period("kayles").period == 12
    assert [move.position for move in nimbers.solve("nim", "1,3,5").moves] == ["1,3,2"]
    assert nimbers.verify("kayles", "g < 8").counterexample.n == 27
    assert "preperiod" in dir(nimbers.period("kayles"))
    with pytest.raises(AttributeError, match="preperiod"):
        _ = nimbers.period("kayles").perod


def test_the_program_keeps_its_exit_codes() -> None:
    lines = ["verify kayles g<9", "verify kayles g<8", "table kayle", "table nim --to 1e15"]
    assert [program(line).returncode for line in lines] == [0, 1, 2, 3]


def test_mistakes_are_exceptions(tmp_path: Path) -> None:
    with pytest.raises(nimbers.InputError, match="did you mean"):
        nimbers.table("kayle")
    with pytest.raises(ValueError, match="--to"):
        nimbers.table("kayles", to=-1)
    with pytest.raises(nimbers.InputError):
        nimbers.table("--help")
    with pytest.raises(nimbers.InputError):
        nimbers.plot("kayles", kind="periods")
    with pytest.raises(TypeError, match="keyword argument 'upto'"):
        nimbers.table("kayles", upto=3)
    with pytest.raises(nimbers.InputError, match="--checkpoint"):
        nimbers.table("kayles", genus=True, checkpoint=tmp_path / "x.nimt")
    with pytest.raises(nimbers.LimitError, match="memory"):
        nimbers.table("nim", to=10**8, memory="1M")
    with pytest.raises(OSError, match="no folder"):
        nimbers.table("kayles", output=tmp_path / "missing" / "x.csv")


def test_output_saves_the_file_and_still_gives_the_result(tmp_path: Path) -> None:
    table = nimbers.table("kayles", to=2, output=tmp_path / "x.csv")
    assert (tmp_path / "x.csv").read_text() == table.to_text("csv") == "n,nimber\n0,0\n1,1\n2,2\n"


def test_sweeps_list_their_rows(tmp_path: Path) -> None:
    rows = nimbers.sweep("sub:1,a", for_="a=2..4")
    assert [(row.a, row.period) for row in rows] == [(2, 3), (3, 2), (4, 5)]
    shards = [tmp_path / f"{index}.csv" for index in range(2)]
    for index, shard in enumerate(shards):
        nimbers.sweep("sub:1,a", for_={"a": [2, 3, 4]}, shard=f"{index}/2", output=shard)
    assert nimbers.merge(*shards, output=tmp_path / "all.csv").data == rows.data
    assert nimbers.sweep("0.x", max=100).to_pandas()["game"][7] == "0.7"


def test_results_show_in_a_notebook() -> None:
    assert nimbers.plot("kayles", to=30)._repr_png_().startswith(b"\x89PNG")
    assert "<svg" in nimbers.learn("sub:1,2", base=2)._repr_svg_()
    assert nimbers.period("kayles")._repr_svg_() is None
    page = nimbers.report("sub:1,2")
    assert page._repr_html_().startswith("<iframe srcdoc=")
    assert page.proved[0].claim == "g == n % 3" and str(page).startswith("game        sub:1,2")
    marked_up = nimbers.Game.from_rules("(n) -> (n - 1)", name="<b>")
    assert "&lt;b&gt;" in nimbers.table(marked_up)._repr_html_()


def test_pandas_is_optional() -> None:
    script = "import sys, nimbers; nimbers.table('nim').values; assert 'pandas' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_loopy_games_remoteness_and_compounds():
    game = nimbers.Game.from_rules("loopy\n(n) -> (n - 1)\n(n) -> (n) if n == 2")
    frame = nimbers.table(game, to=2).to_pandas()
    assert list(frame["nimber"]) == [0, 1, "inf(1)"] and list(frame["outcome"]) == ["P", "N", "D"]
    assert nimbers.solve(game, 2).nimber == "inf(1)"
    table = nimbers.table("sub:1,2", to=9, remoteness=True)
    assert table[9] == 6 and list(table.to_pandas()) == ["n", "remoteness"]
    assert nimbers.solve("sub:1,2", (4, 9), compound="conjunctive").moves[0].position == "3,8"
