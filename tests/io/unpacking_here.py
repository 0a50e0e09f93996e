"""Runs the unpacker within the test's process, since starting one takes most of a test's time."""

import io
import subprocess
from types import SimpleNamespace

import pytest

from tnviz.io.arrays import unpacker, unpacking


def _run_here(command, input, **_):
    output = io.BytesIO()
    unpacker.main(command[-1], io.BytesIO(input), output)
    return subprocess.CompletedProcess(command, 0, output.getvalue())


@pytest.fixture(autouse=True)
def unpacking_here(request, monkeypatch):
    """Applies to every test of a module that imports it, unless the test takes `own_process`."""
    if "own_process" not in request.fixturenames:
        stand_in = SimpleNamespace(run=_run_here, TimeoutExpired=subprocess.TimeoutExpired)
        monkeypatch.setattr(unpacking, "subprocess", stand_in)


@pytest.fixture
def own_process():
    """For damaged files, on which the libraries can crash, and to test the process itself."""
