"""Which class and object a picture belongs to, by the folders that it lies in."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tnviz.checks import counted, some_of, whole_number
from tnviz.data.own.names import natural

NO_CLASS, _NO_FOLDER = "all", "(no folder)"
_SPLIT = re.compile(
    r"(?<![a-z])(train(ing)?|test(ing)?|val(id(ation)?)?|dev|eval|pred)(set)?(?![a-z])", re.I
)
_CLUTTER = re.compile(
    r"(^|/)(__macosx|@eadir|\.ipynb_checkpoints|\.git|\._[^/]*|thumbs\.db|desktop\.ini)(/|$)", re.I
)
_MOST_FOLDERS_NAMED = 20


class Place(NamedTuple):
    """`object_name` is empty for a picture that lies directly in its class's folder."""

    class_name: str
    object_name: str
    image_name: str


class Folders(NamedTuple):
    """
    Attributes:
        places: of each path that has a class.
        levels: the names of the folders at each depth, the outermost first.
        level: which of those names the classes, from 1; or 0 for none.
    """

    places: dict[str, Place]
    levels: list[list[str]]
    level: int
    notes: list[str]


def is_clutter(path: str) -> bool:
    """Whether an operating system or a tool left it there."""
    return bool(_CLUTTER.search(path))


def is_hidden(path: str) -> bool:
    return any(part.startswith(".") for part in _parts(path))


def by_folder(paths: Sequence[str]) -> str:
    """Names a few files, and more by their folders, as in "6 in pets/cats and cover.png"."""
    folders = defaultdict(list)
    for path in paths:
        folders[path.rpartition("/")[0]].append(path)
    named = [
        f"{len(held):,} in {folder}" if folder and len(held) > 1 else some_of(held)
        for folder, held in folders.items()
    ]
    return some_of(named, _MOST_FOLDERS_NAMED)


def places(paths: Collection[str], level: int | None = None) -> Folders:
    """The folders at one level name the classes, however many pictures each holds.

    Unless it is given, that is the first level whose folders differ and are not all named like
    `train` and `test`. Pictures above it are left out, unless there would be only one class.
    """
    folders = _folders(paths)
    depth = max(map(len, folders.values()))
    levels = [
        sorted({each[at] for each in folders.values() if len(each) > at}, key=natural)
        for at in range(depth)
    ]
    if level is None:
        differ = (len(names) > 1 and not all(map(_SPLIT.search, names)) for names in levels)
        level = next((at for at, found in enumerate(differ, 1) if found), depth)
    level = whole_number("class_level", level, least=0, most=depth, because="the folders' depth")

    has_one_class = level == 0 or len(levels[level - 1]) == 1
    kept = [path for path in paths if has_one_class or len(folders[path]) >= level]
    shared = len(os.path.commonprefix([_parts(path)[:-1] for path in kept]))  # noqa: RUF071
    found = {}
    for path in kept:
        class_name, *inner = (folders[path][level - 1 :] or [_NO_FOLDER]) if level else [NO_CLASS]
        found[path] = Place(class_name, "/".join(inner), "/".join(_parts(path)[shared:]))

    notes = []
    parents = {"/".join(each[: level - 1]) for each in folders.values() if len(each) >= level > 0}
    if len(parents) > 1:
        merged = some_of(sorted(parents, key=natural))
        notes.append(f"The folders {merged} were merged by class.")
    if strays := [path for path in paths if path not in found]:
        count = counted(len(strays), "picture")
        notes.append(f"Skipped {count} outside the class folders: {by_folder(strays)}.")
    return Folders(found, levels, level, notes)


def _parts(path: str) -> list[str]:
    return [part for part in path.split("/") if part.strip(".")]


def _folders(paths: Collection[str]) -> dict[str, list[str]]:
    """Each path's folders. One that holds only its namesake, as after unzipping, counts once."""
    contents = defaultdict(set)
    for parts in map(_parts, paths):
        for at, part in enumerate(parts):
            contents[tuple(parts[:at])].add(part)
    return {
        path: [
            part
            for at, part in enumerate(parts[:-1], 1)
            if at == len(parts) - 1 or contents[tuple(parts[:at])] != {part}
        ]
        for path, parts in zip(paths, map(_parts, paths), strict=True)
    }
