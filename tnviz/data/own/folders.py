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
_SYSTEM_FILE = re.compile(
    r"(^|/)(__macosx|@eadir|\.ipynb_checkpoints|\.git|\._[^/]*|thumbs\.db|desktop\.ini)(/|$)", re.I
)
_MOST_FOLDERS_NAMED = 20


class Place(NamedTuple):
    """A picture's class, object and name. The object is empty directly in a class's folder."""

    class_name: str
    object_name: str
    image_name: str

    def per_frame(self, count: int) -> list["Place"]:
        numbered = [self._replace(image_name=f"{self.image_name} #{n + 1}") for n in range(count)]
        return [self] if count == 1 else numbered


class Folders(NamedTuple):
    """The result of sorting paths into classes by their folders.

    Attributes:
        places: of each path that has a class.
        levels: the names of the folders at each depth, the outermost first.
        level: which of those names the classes, from 1; or 0 for none.
    """

    places: dict[str, Place]
    levels: list[list[str]]
    level: int
    notes: list[str]


def is_system_file(path: str) -> bool:
    """Tell whether an operating system or a program left the file, such as `Thumbs.db`."""
    return bool(_SYSTEM_FILE.search(path))


def is_hidden(path: str) -> bool:
    return any(part.startswith(".") for part in _parts(path))


def summarise_paths(paths: Sequence[str]) -> str:
    """Name a few files, and count more by folder, as in "6 in pets/cats and cover.png"."""
    folders = defaultdict(list)
    for path in paths:
        folders[path.rpartition("/")[0]].append(path)
    named = [
        f"{len(held):,} in {folder}" if folder and len(held) > 1 else some_of(held)
        for folder, held in folders.items()
    ]
    return some_of(named, _MOST_FOLDERS_NAMED)


def places(paths: Collection[str], level: int | None = None) -> Folders:
    """Assign each path to a class, by its folder at one `level`.

    By default that is the first level whose folders differ and are not all named like `train` and
    `test`. Pictures above it are left out, unless there would be only one class.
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
    if outside := [path for path in paths if path not in found]:
        count = counted(len(outside), "picture")
        notes.append(f"Skipped {count} outside the class folders: {summarise_paths(outside)}.")
    return Folders(found, levels, level, notes)


def _parts(path: str) -> list[str]:
    return [part for part in path.split("/") if part.strip(".")]


def _folders(paths: Collection[str]) -> dict[str, list[str]]:
    """List each path's folders. Nested ones such as `a/a`, which unzipping makes, count once."""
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
