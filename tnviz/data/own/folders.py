"""Which class and object a picture belongs to, by the folders that it lies in."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import dropwhile
from typing import NamedTuple

from tnviz.checks import and_list, counted
from tnviz.data.own.names import some_of

_Parts = dict[str, list[str]]
_SPLIT = re.compile(
    r"(?<![a-z])(train(ing)?|test(ing)?|val(id(ation)?)?|pred)(set)?(?![a-z])", re.I
)
_STRAY_RATIO = 4
NO_CLASS, _NO_FOLDER = "all", "(no folder)"


class Place(NamedTuple):
    """`object_name` is empty for a picture that lies directly in its class's folder."""

    class_name: str
    object_name: str
    image_name: str


def is_clutter(path: str) -> bool:
    """Whether an operating system or a tool left it there."""
    parts = path.lower().split("/")
    return parts[-1] in ("thumbs.db", "desktop.ini") or any(
        part in ("__macosx", "@eadir") or (part.startswith(".") and part.strip("."))
        for part in parts
    )


def places(paths: Collection[str]) -> tuple[dict[str, Place], list[str]]:
    """The place of each path but a stray one, and notes on how the folders were read."""
    top, parts = _below_top({path: [p for p in path.split("/") if p.strip(".")] for path in paths})
    folders = sorted({each[0] for each in parts.values() if len(each) > 1})
    within, notes = parts, []
    if folders and all(map(_SPLIT.search, folders)) and (merged := _merged_splits(parts)):
        within = merged
        notes.append(f"The folders {and_list(folders)} were merged by class.")
    if strays := [path for path in paths if path not in within]:
        count = counted(len(strays), "picture")
        notes.append(f"Skipped {count} outside the class folders: {some_of(strays)}.")
    found = {}
    for path, each in within.items():
        class_name, *inner = each[:-1] or [_NO_FOLDER if folders else top]
        found[path] = Place(class_name, "/".join(inner), "/".join(parts[path]))
    return found, notes


def _below_top(parts: _Parts) -> tuple[str, _Parts]:
    """The last of the folders that wrap the collection, and the paths below it, without strays."""
    top = NO_CLASS
    while True:
        nested = {path: each for path, each in parts.items() if len(each) > 1}
        if 2 * len(nested) <= len(parts):
            return top, parts
        ((largest, count), *others) = Counter(each[0] for each in nested.values()).most_common()
        deeper = {tuple(each[:2]) for each in nested.values() if len(each) > 2}
        # Beside a folder of folders, a flat one with a few pictures is a set's docs, not a class.
        are_strays = (
            len(deeper) > 1
            and {folder for folder, _ in deeper} == {largest}
            and count >= _STRAY_RATIO * (len(nested) - count)
        )
        if others and not are_strays:
            return top, nested
        top, parts = largest, {p: each[1:] for p, each in nested.items() if each[0] == largest}


def _merged_splits(parts: _Parts) -> _Parts:
    """The paths within `train`, `test` and so on that have a class folder."""
    merged = {}
    for path, each in parts.items():
        inside = list(dropwhile(_SPLIT.search, each[:-1]))
        if inside:
            merged[path] = [*inside, each[-1]]
    return merged
