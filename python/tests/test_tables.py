"""Tables as arrays and data frames."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nimbers


def test_an_array_is_indexed_by_the_coordinates() -> None:
    values = nimbers.table("nim:2", to=(3, 300)).values
    assert type(values) is np.ndarray
    assert (values == np.arange(4)[:, None] ^ np.arange(301)).all()
    assert nimbers.table("nim", to=3, misere=True).values.tolist() == [1, 0, 1, 1]


def test_a_difference_of_values_does_not_wrap_round(tmp_path: Path) -> None:
    kayles = nimbers.table("kayles", to=5)
    assert np.diff(kayles.values).tolist() == [1, 1, 1, -2, 3]
    assert (np.asarray(kayles) - 1000).min() == -1000
    assert (nimbers.table("mock-turtles", to=2).values - 2).tolist() == [None, -1, 0]
    assert (kayles.narrow_values.dtype, kayles.narrow_values.tolist()) == (np.uint8, list(kayles))
    np.save(tmp_path / "huge.npy", np.array([2**63, 0], dtype=np.uint64))
    assert np.diff(nimbers.table(tmp_path / "huge.npy").values).tolist() == [-(2**63)]


def test_indexes_that_are_no_position_are_masked() -> None:
    assert nimbers.table("mock-turtles", to=4).values.tolist() == [None, 1, 2, 4, 7]
    losing = nimbers.table("wythoff", to=5, where="P and a <= b")
    assert np.argwhere(~losing.values.mask).tolist() == [[0, 0], [1, 2], [3, 5]]
    assert nimbers.table("kayles", where="g > 99").values.size == 0
    with pytest.raises(TypeError, match="no position"):
        np.asarray(losing)


def test_from_moves_the_origin() -> None:
    table = nimbers.table("kayles", from_=10**18, to=10**18 + 1)
    assert (table.origin, table.values.tolist(), table[10**18]) == ((10**18,), [1, 4], 1)
    with pytest.raises(KeyError):
        table[0]


def test_a_kind_is_an_index_by_its_name() -> None:
    table = nimbers.table("marking", to=9)
    assert table["end", 7] == 7
    assert list(table.labels["kind"].values()) == ["cross", "end", "open", "same"]


@pytest.mark.parametrize(
    ("game", "flags"),
    [
        ("wythoff", {"from_": 2, "to": 6}),
        ("markers:3", {"to": 6, "misere": True}),
        ("marking", {"to": 5}),
        ("sub:S", {"for_": "S=subsets(1..2)", "to": 4}),
    ],
)
def test_a_data_frame_is_the_csv(game: str, flags: dict[str, object]) -> None:
    table = nimbers.table(game, **flags)
    pd.testing.assert_frame_equal(table.to_pandas(), pd.read_csv(io.StringIO(table.to_text("csv"))))


def test_an_array_beyond_the_memory_limit_is_refused() -> None:
    packed = nimbers.table("sub:1", to=4 * 10**6, memory="2M")
    with pytest.raises(nimbers.LimitError):
        _ = packed.values
    assert repr(packed) == "<nimbers.Table of 4,000,001 positions by n>"


def test_a_position_keeps_a_name_that_pandas_would_drop(tmp_path: Path) -> None:
    names = ["=x", "NA", "None", "nan", "null"]
    path = tmp_path / "g.csv"
    path.write_text("from,to\n" + "".join(f"start,{name}\n" for name in names))
    assert nimbers.solve(f"graph:{path}", "start").to_pandas()["position"].tolist() == names
    table = nimbers.table(f"graph:{path}")
    assert table.to_pandas()["position"].tolist() == [*names, "start"]


def test_a_graph_has_nimbers_and_takes_several_tokens(tmp_path: Path) -> None:
    path = tmp_path / "g.csv"
    path.write_text("from,to\n1,0\n2,0\n2,1\n")
    table = nimbers.table(f"graph:{path}")
    assert np.load(io.BytesIO(table.to_bytes("npy"))).tolist() == list(table) == [0, 1, 2]
    assert nimbers.solve(f"graph:{path}", (1, 2)).nimber == 3


def test_an_output_never_replaces_the_input(tmp_path: Path) -> None:
    path = tmp_path / "values.npy"
    np.save(path, np.array([False, True, True]))
    with pytest.raises(nimbers.InputError, match="which this command reads"):
        nimbers.table(path, to=1, output=path)
    assert list(nimbers.table(path)) == [0, 1, 1]
