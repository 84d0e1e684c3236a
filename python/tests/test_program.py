"""The program, as the package runs it."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_program_saves_and_then_dies_of_its_signal(
    tmp_path: Path, stop: signal.Signals
) -> None:
    line = "-m nimbers stats 0.007 --to 1e7 -q --checkpoint x.nimt --checkpoint-every 0"
    with subprocess.Popen([sys.executable, *line.split()], cwd=tmp_path) as run:
        while not (tmp_path / "x.nimt").exists():
            assert run.poll() is None
            time.sleep(0.01)
        run.send_signal(stop)
        assert run.wait() == -stop
    assert [path.name for path in tmp_path.iterdir()] == ["x.nimt"]
