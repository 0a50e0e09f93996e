"""Reads new samples from files, in the way that earlier samples were read."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from tnviz._support.errors import InputError, OpenChoice
from tnviz._support.progress import report
from tnviz._support.validation import one_of
from tnviz._support.wording import and_list, some_of
from tnviz.data.alignment import Aligned, Mismatch, SampleLayout
from tnviz.data.labels import plain_labels
from tnviz.data.modes import Mode, Modes
from tnviz.data.tensors import NamedTensor
from tnviz.io.arrays.array_files import is_array_file
from tnviz.io.arrays.array_labels import Options, axis_options
from tnviz.io.labelled import Labelled, numbered
from tnviz.io.loading import LabelledReader
from tnviz.io.names import natural
from tnviz.io.source import File, Source
from tnviz.io.tables.cells import Grid
from tnviz.io.tables.layout import CHOICES, DESCRIPTOR, IGNORED, Layout
from tnviz.io.tables.placement import ROWS_SEARCHED
from tnviz.io.tables.questions import Question
from tnviz.io.tables.readings import TableChoices, sensible_readings

_FOR_TABLES = ("layout", "modes", "value", "decimal", "duplicates", "below_limit", "split")
_FOR_ARRAYS = ("variable", "axes", "modes")
_TOLERANCE = 0.05  # of a step. An instrument writes its wavelengths slightly differently each time.
_MAX_AXES_TRIED = 4  # for one mode
_ARGUMENTS = (*dict.fromkeys(_FOR_TABLES + _FOR_ARRAYS), "names")


def storable_reading(arguments: Mapping[str, Any], samples: str) -> dict[str, Any]:
    """Check arguments of `load_labelled`, and give them as plain values.

    Descriptors and the order along the mode `samples` are left out, as they are the earlier ones'.
    """
    reading = {name: own for name, own in arguments.items() if own is not None}
    reading.pop("describe", None)
    for name in reading:
        one_of("An argument for reading", name, _ARGUMENTS)
    if "layout" in reading:
        layout = Layout.of(reading["layout"])
        orders = tuple(order for order in layout.label_orders if order[0] != samples)
        reading["layout"] = replace(layout, summary="", label_orders=orders).to_dict()
    return json.loads(json.dumps(reading))


def read_new_samples(
    source: Source, wanted: SampleLayout, reading: Mapping[str, Any], answers: Mapping[str, str]
) -> Labelled:
    """Read the files, and align their samples. Each is read by itself, where that can be done.

    Args:
        reading: the arguments of `load_labelled` that the earlier samples were read with.
        answers: to a layout's questions, by its fields.
    """
    for name in answers:
        one_of("The name of an answer", name, (*CHOICES, "decimal"))
    sources, notes = _apart(source, reading)
    parts = []
    for done, own in enumerate(sources):
        report("Reading", done / len(sources))
        parts.append(_read(own, wanted, reading, answers))
    values = np.concatenate([part.values for part in parts])
    modes = wanted.with_samples(_joined([part.samples for part in parts], sources, wanted.name))
    files_by_note = defaultdict(list)
    for own, part in zip(sources, parts, strict=True):
        for note in part.notes:
            files_by_note[note].append(own.name)
    for note, names in files_by_note.items():
        notes.append(note if len(names) == len(sources) else f"{some_of(names)}: {note}")
    return Labelled(np.moveaxis(values, 0, wanted.position), numbered(modes), notes)


def _apart(source: Source, reading: Mapping[str, Any]) -> tuple[list[Source], list[str]]:
    """Split a source into those that hold whole samples, with notes on the files that are skipped.

    Read together, files with other labels or another form would be reconciled with each other.
    """
    if source.is_one_file:
        return [source], []
    if all(is_array_file(file.name) for file in source.files):
        return [Source((file,)) for file in source.files], []
    layout = Layout.of(reading.get("layout", {}))
    has_sample_in_several = layout.tables.split or layout.tables.mode not in (
        "sample",
        layout.samples,
    )
    if source.holds_arrays or not source.holds_tables or has_sample_in_several:
        return [source], []
    files, notes = source.table_files()
    endings = layout.skipped_tables + layout.describing_tables
    sources = []
    for name in sorted(files, key=natural):
        if f"/{PurePosixPath(name).with_suffix('')}".endswith(endings) and len(files) > 1:
            notes.append(f"Skipped {name}, because the saved table layout leaves that file out.")
        else:
            sources.append(Source((File(name, files[name]),)))
    return sources or [source], notes


def _read(
    source: Source, wanted: SampleLayout, reading: Mapping[str, Any], answers: Mapping[str, str]
) -> Aligned:
    """Read with the earlier arguments, or else in any sensible way that gives the wanted modes."""
    reader = LabelledReader(source)
    errors: list[InputError] = []
    found: list[Aligned] = []
    for arguments, is_as_before in _attempts(reader, reading, answers):
        try:
            read = reader.read(**arguments)
            aligned = _aligned(read, wanted, reading.get("names"), source)
        except InputError as error:
            # Any other question can also mean that the file has another layout.
            if is_as_before and isinstance(error, Question) and error.field == "additions":
                raise _in_terms_of_read(error) from None
            errors.append(error)
            continue
        if is_as_before:
            return aligned
        found.append(aligned)
    if not found:
        raise _most_telling(errors, source)
    first, *others = found
    if any(not np.array_equal(first.values, other.values, equal_nan=True) for other in others):
        raise (
            errors[0]
            if errors and isinstance(errors[0], Question)
            else InputError(
                f"{source.name} is not laid out as the earlier files were, and can be read in "
                "several ways. Save it in the same layout as the earlier files."
            )
        )
    if "layout" in reading:
        first.notes.append(
            "This file is laid out differently from the training files, but its labels match the "
            "labels in the training files."
        )
    return first


def _most_telling(errors: Sequence[InputError], source: Source) -> InputError:
    """Choose among the errors of all attempts. One that got as far as the labels says most."""
    if isinstance(errors[0], Question):
        return _in_terms_of_read(errors[0])
    error = next((own for own in errors if isinstance(own, Mismatch)), errors[0])
    cause = error.args[0] if isinstance(error, OpenChoice) else str(error)
    return InputError(cause if source.name in cause else f"{source.name}: {cause}")


def _in_terms_of_read(question: Question) -> Question:
    options = " or ".join(f"{question.field}={answer!r}" for answer in question.answers)
    return Question(question.args[0], question.field, question.answers, f"Answer with {options}.")


def _attempts(
    reader: LabelledReader, reading: Mapping[str, Any], answers: Mapping[str, Any]
) -> Iterator[tuple[dict[str, Any], bool]]:
    """Yield arguments to try, each with whether they are the earlier ones."""
    if reader.tables is None:
        yield {name: reading[name] for name in _FOR_ARRAYS if name in reading}, True
        if arrays := reader.arrays:
            is_there = reading.get("variable") in arrays.candidates
            for variable in [reading["variable"]] if is_there else arrays.candidates:
                for axes in _fullest_axes(axis_options(arrays, variable)):
                    yield {"variable": variable, "axes": axes if any(axes) else None}, False
        return
    arguments = {name: reading[name] for name in _FOR_TABLES if name in reading}
    if "layout" in arguments:
        layout = replace(Layout.of(arguments["layout"]), **answers)
        grids = reader.tables.grids(layout.separator, layout.encoding)
        yield arguments | {"layout": _without_descriptors(layout, grids)}, True
    elif arguments:
        yield arguments, True
    try:
        layouts = sensible_readings(reader.tables, TableChoices()).layouts
    except InputError:
        layouts = []
    # A proposal may have answered a question on the cells, which only the user can do.
    earlier = Layout.of(reading.get("layout", {}))
    choices = {name: getattr(earlier, name) for name in CHOICES if name != "additions"}
    for layout in layouts:
        yield {"layout": replace(layout, **(choices | dict(answers)))}, False
    if not layouts:
        yield {}, False


def _fullest_axes(options: Options) -> list[tuple[str | None, ...]]:
    """List the ways to label as many modes as possible, each by a variable of its own."""
    choices = ([*names[:_MAX_AXES_TRIED], None] for names in options)
    ways = [
        axes
        for axes in product(*choices)
        if len(set(axes) - {None}) == len(axes) - axes.count(None)
    ]
    fewest_unlabelled = min(axes.count(None) for axes in ways)
    return [axes for axes in ways if axes.count(None) == fewest_unlabelled]


def _without_descriptors(layout: Layout, grids: Sequence[Grid]) -> Layout:
    """Leave the descriptors out, since those of new samples are often empty or absent."""
    headings = {text.casefold() for grid in grids for text in _top_texts(grid, layout)}
    columns = []
    for line in layout.columns:
        if line.role not in (DESCRIPTOR, IGNORED):
            columns.append(line)
        elif not line.heading or line.heading.casefold() in headings:
            columns.append(replace(line, role=IGNORED, sorts=False))
    rows = tuple(line for line in layout.rows if line.role != DESCRIPTOR)
    skipped = layout.skipped_tables + layout.describing_tables
    return replace(
        layout, columns=tuple(columns), rows=rows, skipped_tables=skipped, describing_tables=()
    )


def _top_texts(grid: Grid, layout: Layout) -> list[str]:
    """Give the texts of the rows in which a layout's headings are looked for."""
    return grid.texts(np.unique(grid.codes[: layout.first_row + ROWS_SEARCHED]))


def _aligned(
    read: Labelled, wanted: SampleLayout, names: Sequence[str] | None, source: Source
) -> Aligned:
    """Align what was read. One sample without a label gets the name of its file."""
    if names and len(names) == len(read.modes):
        read = read.named(names, "names")
    elif names and len(names) == len(read.modes) + 1 == len(wanted.modes) + 1:
        read = read.named([*names[: wanted.position], *names[wanted.position + 1 :]], "names")
    values = read.values if read.modes.are_labelled else read.values.squeeze()
    aligned = wanted.align(
        NamedTensor(values, read.modes, (0, 1)) if read.modes.are_labelled else values, _TOLERANCE
    )
    notes = [*read.notes, *aligned.notes]
    if not read.modes.are_labelled and not all(mode.is_counted for mode in numbered(wanted.modes)):
        extents = and_list(mode.extent for mode in wanted.modes)
        notes.append(
            f"{source.name} has no labels, so its modes are assumed to be those of the earlier "
            f"samples: {extents}."
        )
    samples = aligned.samples
    if aligned.is_lone:
        samples = Mode(wanted.name, 1, np.array([PurePosixPath(source.files[0].name).stem]))
    return aligned._replace(samples=numbered(Modes([samples]))[0], notes=notes)


def _joined(parts: Sequence[Mode], sources: Sequence[Source], name: str) -> Mode:
    """Join the samples of several files. If a label recurs, each gets its file's name in front."""
    if len(parts) == 1:
        return Mode(name, parts[0].size, parts[0].labels, parts[0].unit)
    texts = [text for part in parts for text in part.texts]
    if len(set(texts)) < len(texts):
        pairs = zip(sources, parts, strict=True)
        texts = [f"{own.files[0].name}: {text}" for own, part in pairs for text in part.texts]
    if len(set(texts)) < len(texts):
        names = some_of([own.name for own in sources])
        raise InputError(
            f"Two of the files {names} have the same name and the same samples. Remove one of the "
            "two."
        )
    return Mode(name, len(texts), plain_labels(texts))
