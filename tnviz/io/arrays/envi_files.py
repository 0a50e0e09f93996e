"""Finds the ENVI cubes among a user's files, by pairing each header with its data file."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tnviz._support.errors import InputError
from tnviz._support.wording import some_of
from tnviz.data.archives import Entry
from tnviz.io import limits
from tnviz.io.arrays import envi
from tnviz.io.arrays.variables import ArrayFile
from tnviz.io.names import readable

_MAX_NAMED = 20


def partners(path: Path) -> list[Path]:
    """List the files beside `path` that could be its header, or its data if it is a header."""
    if not envi.is_header_name(path.name):
        # Path.is_file raises an error for a name that is too long.
        names = (stem + ending for stem in (path.name, path.stem) for ending in (".hdr", ".HDR"))
        return [path.with_name(name) for name in names if os.path.isfile(path.with_name(name))][:1]  # noqa: PTH113
    try:
        beside = sorted(path.parent.iterdir())
    except OSError:
        return []
    stem = path.stem.lower()
    named = (other for other in beside if stem in (other.name.lower(), other.stem.lower()))
    return [other for other in named if other != path and other.is_file()]


def pairs(entries: Sequence[Entry]) -> dict[Entry, envi.Header]:
    """Give each data file's header. `a.img.hdr` comes before `a.hdr`."""
    headers = {
        entry.path.lower(): entry
        for entry in entries
        if envi.is_header_name(entry.path) and entry.size <= envi.MAX_HEADER_BYTES
    }
    header_of = {}
    for entry in entries if headers else ():
        path = entry.path.lower()
        own = headers.get(f"{path}.hdr") or headers.get(f"{path.rpartition('.')[0]}.hdr")
        if own is None or own is entry or own.problem:
            continue
        header = envi.Header.parse(own.path, own.read())
        if header and envi.is_data_file(entry.path, entry.size, own.path, header):
            header_of[entry] = header
            limits.check_variable_count(len(header_of), "The set of cubes")
    return header_of


def refuse_lone_header(entry: Entry) -> None:
    is_header = envi.is_header_name(entry.path) and entry.size <= envi.MAX_HEADER_BYTES
    if is_header and envi.Header.parse(entry.path, entry.read()):
        name = readable(entry.path)
        raise InputError(
            f"{name} is only the header of an ENVI cube. Give it together with its data file, "
            f"such as {name[:-4].removesuffix('.img')}.img."
        )


def cubes(
    name: str,
    header_of: dict[Entry, envi.Header],
    skipped: Sequence[str],
    read: Callable[[str], bytes],
) -> ArrayFile:
    """Make a variable of each cube. `read` gives the bytes of a file by its path."""
    variables = {}
    for entry, header in header_of.items():
        title = readable(entry.path)
        key = title if len(header_of) > 1 else ""
        variables[key] = envi.cube(header, title, entry.size, partial(read, entry.path))
    listed = some_of([readable(path) for path in skipped], _MAX_NAMED) if skipped else ""
    notes = (
        (f"Skipped these files, which are not part of an ENVI cube: {listed}.",) if skipped else ()
    )
    return ArrayFile(name if len(header_of) > 1 else title, variables, "/", notes)
