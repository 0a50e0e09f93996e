"""Runs `unpacker` on a file, and fetches the arrays that it lists."""

import json
import math
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError
from tnviz.data import archives
from tnviz.io.arrays import unpacker
from tnviz.io.arrays.unpacker import Node
from tnviz.io.arrays.variables import Opener

MAX_SECONDS = 120


class Unpacked:
    """A file's `nodes` by name. `reader` names one of the unpacker's readers."""

    def __init__(self, opener: Opener, name: str, reader: str, **request: Any) -> None:
        self.opener = opener
        self.name = name
        self.reader = reader
        self.request = request
        self.nodes, self._at_hand = self._run([])

    def read(self, node: Node) -> NDArray[Any]:
        return self.read_all([node])[0].copy()

    def read_all(self, nodes: Sequence[Node]) -> list[NDArray[Any]]:
        """Give read-only arrays. The unpacker runs once more if any has not been sent."""
        for node in nodes:
            if "problem" in node:
                raise InputError(f"{self.name} {node['problem']}.")
        absent = [node for node in nodes if node["number"] not in self._at_hand]
        archives.check_bytes(sum(node["bytes"] for node in absent), self.name)
        arrays = self._at_hand
        if absent:
            _, fetched = self._run([node["number"] for node in absent])
            arrays = arrays | fetched
        return [arrays[node["number"]] for node in nodes]

    def _run(self, wanted: list[int]) -> tuple[dict[str, Node], dict[int, NDArray[Any]]]:
        command = [sys.executable, "-P", unpacker.__file__, self.reader]
        request = json.dumps({"wanted": wanted, **self.request}).encode()
        with self.opener() as file:
            given = request + b"\n" + file.read()
        try:
            output = subprocess.run(
                command, input=given, capture_output=True, check=True, timeout=MAX_SECONDS
            ).stdout
        except subprocess.TimeoutExpired as error:
            raise InputError(
                f"{self.name} was not read within {MAX_SECONDS} seconds. The file may be damaged. "
                "Get a fresh copy, or save a smaller part of the data."
            ) from error
        start = output.index(b"\n") + 1
        answer = json.loads(output[:start])
        arrays = {
            int(number): np.ndarray(shape, dtype, output, start + offset)
            for number, (shape, dtype, offset) in answer["places"].items()
        }
        return answer["nodes"], arrays


def size(node: Node) -> int:
    return math.prod(node.get("shape", (0,)))


def dtype_kind(node: Node) -> str:
    """Give NumPy's letter for the kind of an array's values, or "-" if the node is no array."""
    return np.dtype(node["dtype"]).kind if "dtype" in node else "-"


def require_h5py(name: str, what: str, other_way: str) -> None:
    if not find_spec("h5py"):
        raise InputError(
            f"{name} is {what}, and reading such a file needs the package h5py. Install the "
            f"package with pip install h5py, or {other_way}."
        )
