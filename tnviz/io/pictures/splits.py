"""Finds the level of folders that names the classes, past splits and unlabelled pictures."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

Trails = Mapping[str, Sequence[str]]  # each picture's folders, the outermost first

_TRAINING = "train(ing)?"
_SPLIT_WORDS = (
    f"({_TRAINING}|test(ing)?|val(id(ation)?)?|dev|eval(uation)?|hold[ _-]?out|pred(ict(ion)?s?)?)"
)
_FILLER = r"([\d _-]|sets?|data|images|imgs|seg)*"
_HAS_SPLIT_WORD = re.compile(rf"(?<![a-z]){_SPLIT_WORDS}(set|data)?(?![a-z])", re.I)
_ONLY_SPLIT = re.compile(_FILLER + _SPLIT_WORDS + _FILLER, re.I)
_ONLY_TRAINING = re.compile(_FILLER + _TRAINING + _FILLER, re.I)
_UNLABELLED = re.compile(
    rf"{_FILLER}(unlabell?ed|unsorted|inference|(single|to|for)?[ _-]?pred(ict(ion)?s?)?){_FILLER}",
    re.I,
)
# Keras and PyTorch want a class folder even for pictures that have no class.
_PLACEHOLDER = re.compile(r"unknown|images?|imgs?|data|all|none|test\w*", re.I)


class Proposal(NamedTuple):
    """The level of the classes, from 1, or 0 for none; and the pictures that have no class."""

    level: int
    unlabelled: frozenset[str] = frozenset()


def is_split(name: str) -> bool:
    """Tell whether a folder's name says only that it is a split, as `test_set` does."""
    return bool(_ONLY_SPLIT.fullmatch(name))


def is_training(name: str) -> bool:
    return bool(_ONLY_TRAINING.fullmatch(name))


def names_at(trails: Trails, level: int) -> set[str]:
    return {trail[level - 1] for trail in trails.values() if len(trail) >= level > 0}


def proposal(trails: Trails) -> Proposal:
    """Propose the classes. Pictures count as unlabelled only if two classes remain without them."""
    named = {
        path: trail for path, trail in trails.items() if not any(map(_UNLABELLED.fullmatch, trail))
    }
    for candidates in (named, trails):
        labelled, level = _within_splits(candidates)
        names = names_at(labelled, level)
        if _are_only_splits(names):
            return Proposal(0)
        if len(names) > 1:
            return Proposal(level, frozenset(trails.keys() - labelled.keys()))
    return Proposal(_first_level_of_classes(trails))


def _first_level_of_classes(trails: Trails, start: int = 1) -> int:
    """Find the first level whose folders differ and are not all splits, or else the last."""
    depth = max(map(len, trails.values()), default=0)
    for level in range(start, depth):
        names = names_at(trails, level)
        if len(names) > 1 and not all(map(_HAS_SPLIT_WORD.search, names)):
            return level
    return depth


def _are_only_splits(names: set[str]) -> bool:
    is_no_class = (is_split(name) or _UNLABELLED.fullmatch(name) for name in names)
    return len(names) > 1 and any(map(is_training, names)) and all(is_no_class)


def _within_splits(trails: Trails) -> tuple[Trails, int]:
    """Give the pictures in the splits' classes, or all if there are no splits, and their level.

    Another folder beside the splits counts as one too, if it holds only classes that they have.
    """
    for level in range(1, max(map(len, trails.values()), default=0)):
        splits = _splits_at(trails, level)
        if not splits:
            continue
        inside = {path: trail for path, trail in trails.items() if tuple(trail[:level]) in splits}
        class_level = _first_level_of_classes(inside, level + 1)
        classes: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for trail in inside.values():
            classes[tuple(trail[:level])].update(trail[class_level - 1 : class_level])
        real = set[str]().union(*(names for names in classes.values() if len(names) > 1))
        placeholders = set(filter(_PLACEHOLDER.fullmatch, names_at(inside, class_level))) - real
        labelled = {
            path: trail
            for path, trail in inside.items()
            if len(trail) >= class_level and trail[class_level - 1] not in placeholders
        }
        return labelled, class_level
    return trails, _first_level_of_classes(trails)


def _splits_at(trails: Trails, level: int) -> set[tuple[str, ...]]:
    """Find the folders at a level that are splits with classes beneath, each as its trail."""
    beneath: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for trail in trails.values():
        if len(trail) >= level:
            beneath[tuple(trail[:level])].update(trail[level : level + 1])
    named = {folder for folder in beneath if _HAS_SPLIT_WORD.search(folder[-1])}
    splits = {folder for folder in named if beneath[folder]}
    others = beneath.keys() - named
    # One folder alone is only a wrapper, and splits within each class lie below the classes.
    if len(beneath) < 2 or len({folder[:-1] for folder in splits}) != 1:
        return set()
    if not others:
        return splits
    if len(splits) > 1:
        share_a_class = set.intersection(*(beneath[folder] for folder in splits))
        if not share_a_class and not all(is_split(folder[-1]) for folder in splits):
            return set()
        classes = set[str]().union(*(beneath[folder] for folder in splits))
        return splits | {folder for folder in others if set() < beneath[folder] <= classes}
    # A lone `train` may be a class beside `car` and `bus`, whose folders are objects.
    (split,) = splits
    has_one_flat_neighbour = len(others) == 1 and not beneath[others.pop()]
    return splits if is_split(split[-1]) and has_one_flat_neighbour else set()
