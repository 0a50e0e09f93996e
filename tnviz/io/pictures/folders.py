"""Which class and object a picture belongs to, by the folders that it lies in."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tnviz._support.validation import whole_number
from tnviz._support.wording import and_list, counted, some_of
from tnviz.io.names import natural
from tnviz.io.pictures import splits

NO_CLASS = "all"
_NO_FOLDER = "(no folder)"
_SYSTEM_FILE = re.compile(
    r"(^|/)(__macosx|@eadir|\.ipynb_checkpoints|\.git|\._[^/]*|thumbs\.db|desktop\.ini)(/|$)", re.I
)


class Place(NamedTuple):
    """A picture's class, object and name. The object is empty directly in a class's folder."""

    class_name: str
    object_name: str
    image_name: str

    def per_frame(self, count: int) -> list["Place"]:
        """Give a place for each frame of the file. Several are numbered."""
        if count == 1:
            return [self]
        return [self._replace(image_name=f"{self.image_name} #{n + 1}") for n in range(count)]


class Folders(NamedTuple):
    """The result of sorting paths into classes by their folders.

    Attributes:
        places: of each path that has a class.
        levels: the names of the folders at each depth, the outermost first.
        level: which of those names the classes, from 1; or 0 for none.
        proposed_level, proposed_classes: what is taken if no level is given.
    """

    places: dict[str, Place]
    levels: list[list[str]]
    level: int
    notes: list[str]
    proposed_level: int
    proposed_classes: list[str]


def is_system_file(path: str) -> bool:
    """Tell whether an operating system or a program left the file, such as `Thumbs.db`."""
    return bool(_SYSTEM_FILE.search(path))


def is_hidden(path: str) -> bool:
    return any(part.startswith(".") for part in _parts(path))


def places(paths: Collection[str], level: int | None = None) -> Folders:
    """Assign each path to a class, by its folder at one `level`.

    A given level makes a class of every folder there. Without one, `splits.proposal` chooses it,
    and leaves out unlabelled pictures. Pictures above the level are left out too, unless there
    would be only one class.
    """
    folders = _folders(paths)
    depth = max(map(len, folders.values()))
    levels = [sorted(splits.names_at(folders, n), key=natural) for n in range(1, depth + 1)]
    proposal = splits.proposal(folders)
    labelled = {path: folders[path] for path in paths if path not in proposal.unlabelled}
    proposed_classes = sorted(splits.names_at(labelled, proposal.level), key=natural)
    if level is None:
        level = proposal.level
        notes = list(_notes_on_splits(labelled, proposal.level))
    else:
        level = whole_number(
            "class_level", level, minimum=0, maximum=depth, because="the folders' depth"
        )
        labelled = folders
        notes = []

    has_one_class = len(splits.names_at(labelled, level)) < 2
    kept = [path for path in labelled if has_one_class or len(folders[path]) >= level]
    shared = len(os.path.commonprefix([_parts(path)[:-1] for path in kept]))  # noqa: RUF071
    place_of = {}
    for path in kept:
        trail = folders[path][level - 1 :] if level else [NO_CLASS]
        class_name, *inner = trail or [_NO_FOLDER]
        place_of[path] = Place(class_name, "/".join(inner), "/".join(_parts(path)[shared:]))

    inner_names = {place.object_name for place in place_of.values()}
    if all(map(splits.is_split, inner_names)) and any(map(splits.is_training, inner_names)):
        place_of = {path: place._replace(object_name="") for path, place in place_of.items()}
        parents = inner_names
    else:
        trails = (folders[path] for path in kept)
        parents = {"/".join(trail[: level - 1]) for trail in trails if len(trail) >= level > 0}
    if len(parents) > 1:
        merged = some_of(sorted(parents, key=natural))
        notes.insert(
            0,
            f"The pictures in the folders {merged} were merged by class: subfolders with the same "
            "name form one class.",
        )
    if outside := [path for path in paths if path not in place_of]:
        count = counted(len(outside), "picture")
        notes.append(f"Skipped {count} outside the class folders: {and_list(outside)}.")
    return Folders(place_of, levels, level, notes, proposal.level, proposed_classes)


def _notes_on_splits(folders: splits.Trails, level: int) -> Iterator[str]:
    """Name what is doubtful about the proposed classes."""
    classes = splits.names_at(folders, level)
    if not level and any(folders.values()):
        yield (
            "The folders are named after splits (such as train and test) and not after classes, "
            "so all the images form one class."
        )
    if len(classes) < 2:
        return
    if doubtful := sorted(filter(splits.is_split, classes)):
        yield (
            "These folders are named like training or test splits, but were read as classes: "
            f"{and_list(doubtful)}. If that is wrong, choose another level of folders, or leave "
            "those folders out."
        )
    training = {
        path: trail
        for path, trail in folders.items()
        if any(map(splits.is_training, trail[: level - 1]))
    }
    if training and (absent := classes - splits.names_at(training, level)):
        yield (
            "The training folder has no class folder named "
            f"{some_of(sorted(absent, key=natural))}. Class folders are merged only if their "
            "names are exactly the same."
        )


def _parts(path: str) -> list[str]:
    return [part for part in path.split("/") if part.strip(".")]


def _folders(paths: Collection[str]) -> dict[str, list[str]]:
    """List each path's folders. Nested ones such as `a/a`, which unzipping makes, count once."""
    contents = defaultdict(set)
    for parts in map(_parts, paths):
        for depth, part in enumerate(parts):
            contents[tuple(parts[:depth])].add(part)
    folders: dict[str, list[str]] = {}
    for path in paths:
        parts = _parts(path)
        folders[path] = []
        for depth, folder in enumerate(parts[:-1], 1):
            is_innermost = depth == len(parts) - 1
            if is_innermost or contents[tuple(parts[:depth])] != {folder}:
                folders[path].append(folder)
    return folders
