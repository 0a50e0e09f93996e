"""Which class and object a picture belongs to, by the folders that it lies in."""

from collections.abc import Collection
from typing import NamedTuple

from tnviz.checks import and_list, counted
from tnviz.data.own.names import some_of

_SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation"}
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
    parts = {path: [part for part in path.split("/") if part.strip(".")] for path in paths}
    top = NO_CLASS
    while True:
        nested = {path: each for path, each in parts.items() if len(each) > 1}
        folders = {each[0] for each in nested.values()}
        has_strays = 2 * len(nested) > len(parts)  # if it has any loose pictures
        if len(folders) != 1 or not has_strays:
            break
        (top,), parts = folders, {path: each[1:] for path, each in nested.items()}
    parts = nested if has_strays else parts

    notes = []
    if strays := [path for path in paths if path not in parts]:
        count = counted(len(strays), "picture")
        notes.append(f"Skipped {count} outside the class folders: {some_of(strays)}.")
    is_split = all(len(each) > 2 and each[0].lower() in _SPLITS for each in parts.values())
    if is_split:
        notes.append(f"The folders {and_list(sorted(folders))} were merged by class.")
    found = {}
    for path, each in parts.items():
        class_name, *inner = each[is_split:-1] or [_NO_FOLDER if folders else top]
        found[path] = Place(class_name, "/".join(inner), "/".join(each))
    return found, notes
