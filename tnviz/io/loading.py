"""Loads a user's files as images, as a labelled tensor or as a bare array."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import one_of, whole_number
from tnviz._support.wording import counted
from tnviz.data.archives import existing_path
from tnviz.data.centring import with_found_offsets
from tnviz.data.dataset import Dataset
from tnviz.data.tensors import stacked_images
from tnviz.io import describing, limits
from tnviz.io.arrays.array_images import dataset_from
from tnviz.io.arrays.array_labels import from_arrays
from tnviz.io.labelled import Labelled, numbered
from tnviz.io.pictures.scaling import checked_range
from tnviz.io.source import Paths, Source
from tnviz.io.tables.cells import Grid
from tnviz.io.tables.layout import CHOICES, Layout
from tnviz.io.tables.reader import Tables
from tnviz.io.tables.readings import TableChoices, read_if_clear, sensible_readings

_ARRAYS = "files of arrays"


def load_dataset(
    path: Paths,
    *,
    size: int | None = None,
    class_level: int | None = None,
    variable: str | None = None,
    labels: str | None = None,
    sample_axis: int | None = None,
    image_shape: Sequence[int] | None = None,
    order: str | None = None,
    value_range: Sequence[float] | None = None,
) -> Dataset:
    """Load labelled images from your own files. `Dataset.notes` says what was skipped or changed.

    Where an array leaves a choice open, the error lists the arguments that would settle it.

    Args:
        path: a folder of class folders, a zip or tar of one, a picture, a list of those, or a
            file of arrays: `.npy`, `.npz`, `.mat`, NetCDF, HDF5 or an ENVI cube.
        size: the longest side, up to 512, to which larger images are reduced. By default pictures
            get 128, or less in a very large set, and arrays keep their size.
        class_level: which level of folders names the classes: 1 is the outermost, and 0 gives no
            classes. By default it is the first whose folders differ, leaving aside splits such as
            `train` and `test`, and folders such as `unlabelled`.
        variable: which of the file's arrays holds the images.
        labels: which holds their classes, or "" for none. `gnd`, `y` and the like need no naming.
        sample_axis: the axis that runs over the images.
        image_shape: (height, width), (height, width, 3) or (3, height, width).
        order: how each image was flattened: "C" by rows, as in NumPy, or "F" by columns.
        value_range: the stored values that are black and white, such as (0, 4095). By default
            white is the highest value of an 8-bit or 16-bit type. Other types stay as they are if
            they lie in [0, 1], and are otherwise stretched to it. `Dataset.scale` records it.
    """
    source = Source.at(path)
    size = _checked_size(size)
    black_and_white = checked_range(value_range)
    layout = {"sample_axis": sample_axis, "image_shape": image_shape, "order": order}
    if arrays := source.arrays():
        if class_level is not None:
            raise InputError(f"class_level is for pictures, but {source.name} holds arrays.")
        return dataset_from(arrays, variable, labels, size, black_and_white, **layout)
    _refuse(source, _ARRAYS, variable=variable, labels=labels, **layout)
    return source.pictures(size, class_level, black_and_white).dataset


def load_labelled(
    path: Paths,
    *,
    variable: str | None = None,
    modes: Sequence[str] | None = None,
    value: str | Sequence[str] | None = None,
    axes: Sequence[str | None] | None = None,
    decimal: str | None = None,
    duplicates: str = "refuse",
    names: Sequence[str] | None = None,
    layout: object = None,
    describe: object = None,
    below_limit: str | None = None,
    split: str | None = None,
) -> Any:
    """Load a tensor with its labels, as an `xarray.DataArray`. NaN marks a missing entry.

    Columns, folders and vectors that describe a mode become further coordinates along it. A warning
    says what was left out or changed. Where a table has several sensible readings, the error lists
    them.

    Args:
        path: a table, a workbook, a folder, zip or list with a table for each sample, or a `.mat`,
            `.npz`, `.npy`, NetCDF or HDF5 file, or an ENVI cube.
        variable: which array, such as "study.X", or which sheet.
        modes: a table's label columns, in order. Where the file has no name for a mode, it gives
            one: for a matrix (rows, columns), and for several (sample, rows, columns).
        value: the column that holds the numbers, or a list of several, which then form a mode.
        axes: for each mode of an array, the variable with its labels, or None.
        decimal: "." or ",", if a table's numbers leave that open.
        duplicates: for a combination of labels that recurs, take the "mean", or "number" its
            occurrences along a further mode.
        names: a new name for each mode. One such as "time (s)" gives a unit too.
        layout: how to read the tables: one of `table_layouts`, its dict, or the path of its JSON.
        describe: more descriptors, joined by label: the path of a table or of a file of vectors,
            a sheet's name, or a pandas or xarray object.
        below_limit: what a cell such as "<0.05" becomes: "missing", "zero", or "half" its limit.
        split: cut headings such as "spike_IgG" at this text, so that each part labels a mode.
    """
    read = LabelledReader(Source.at(path)).read(
        variable,
        modes,
        value,
        axes,
        decimal,
        duplicates,
        names,
        layout,
        describe,
        below_limit,
        split,
    )
    if read.notes:
        warnings.warn(" ".join(read.notes), stacklevel=2)
    return with_found_offsets(read.values, numbered(read.modes)).labelled(read.values)


def table_layouts(
    path: Paths,
    *,
    variable: str | None = None,
    modes: Sequence[str] | None = None,
    value: str | Sequence[str] | None = None,
    decimal: str | None = None,
    duplicates: str = "refuse",
    below_limit: str | None = None,
    split: str | None = None,
    describe: object = None,
) -> list[Layout]:
    """List the sensible ways to read a table or a folder of them, the likeliest first.

    Each has a `summary`, can be given to `load_labelled` as its `layout`, and can be saved with
    `save`. The arguments narrow the choice, as those of `load_labelled` do.
    """
    reader = LabelledReader(Source.at(path))
    if reader.tables is None:
        raise InputError(f"{reader.source.name} holds no tables, so it has no layout.")
    choices = _table_choices(variable, modes, value, decimal, duplicates, below_limit, split)
    choices = replace(choices, set_aside=reader.describing_tables(describe))
    layouts = sensible_readings(reader.tables, choices).layouts
    return list(map(reader.tables.for_later_exports, layouts))


class LabelledReader:
    """Reads one source with different choices. It parses the files only once."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.arrays = source.arrays()
        has_tables = not self.arrays and source.holds_tables
        self.tables = Tables(source.name, source.table_files) if has_tables else None

    def read(
        self,
        variable: str | None = None,
        modes: Sequence[str] | None = None,
        value: str | Sequence[str] | None = None,
        axes: Sequence[str | None] | None = None,
        decimal: str | None = None,
        duplicates: str = "refuse",
        names: Sequence[str] | None = None,
        layout: object = None,
        describe: object = None,
        below_limit: str | None = None,
        split: str | None = None,
    ) -> Labelled:
        """Take the arguments of `load_labelled`. The modes of a bare array get no labels."""
        source = self.source
        choices = _table_choices(variable, modes, value, decimal, duplicates, below_limit, split)
        if self.tables is None:
            _refuse(source, "tables", layout=layout, below_limit=below_limit, split=split)
        if self.arrays:
            _refuse(source, "tables", value=value, decimal=decimal)
            read = from_arrays(self.arrays, self.arrays.chosen(variable), axes)
        elif self.tables:
            _refuse(source, _ARRAYS, axes=axes)
            read = self._read_tables(self.tables, choices, layout, describe)
        else:
            _refuse(source, "tables and arrays", value=value, axes=axes, variable=variable)
            pictures = source.pictures(as_tensor=True).dataset
            stack = stacked_images(pictures.images)
            read = Labelled(stack.values, stack.modes, list(pictures.notes))
        if modes and set(modes) != set(read.chosen.get("modes", ())):
            read = read.named(modes)
        if names is not None:
            read = read.named(names, "names")
        if describe is not None:
            read = describing.described(read, *self._descriptors(describe))
        return read.with_distinct_names()

    def _read_tables(
        self, tables: Tables, choices: TableChoices, layout: object, describe: object
    ) -> Labelled:
        set_aside = self.describing_tables(describe)
        if layout is not None:
            return tables.read(choices.applied_to(Layout.of(layout)), set_aside)
        return read_if_clear(tables, replace(choices, set_aside=set_aside))

    def describing_tables(self, describe: object) -> tuple[str, ...]:
        """Give how the name ends of the table of descriptors, which may lie among the data."""
        if sheet := self._sheet_named(describe):
            return (f"/{sheet.sheet}",)
        if isinstance(describe, str | os.PathLike) and not self.source.is_one_file:
            return (f"/{Path(describe).stem}",)
        return ()

    def _sheet_named(self, name: object) -> Grid | None:
        grids = self.tables.grids() if self.tables and isinstance(name, str) and name else ()
        return next((grid for grid in grids if grid.sheet == name), None)

    def _descriptors(self, describe: object) -> tuple[describing.Columns, str]:
        """Read the columns that `describe` stands for, and give a name for their source."""
        if sheet := self._sheet_named(describe):
            return describing.columns_of_grid(sheet), sheet.name
        if not isinstance(describe, str | os.PathLike):
            return describing.columns_of_object(describe), "describe"
        existing_path("describe", describe, "a file, or a sheet")
        other = LabelledReader(Source.at(describe))
        if other.arrays:
            return describing.columns_of_arrays(other.arrays), other.source.name
        grids = [grid for grid in other.tables.grids() if grid.codes.any()] if other.tables else []
        if len(grids) != 1:
            raise InputError(
                f"{other.source.name} holds {counted(len(grids), 'table')}, but describe needs one."
            )
        return describing.columns_of_grid(grids[0]), grids[0].name


def _table_choices(
    variable: str | None,
    modes: Sequence[str] | None,
    value: str | Sequence[str] | None,
    decimal: str | None,
    duplicates: str,
    below_limit: str | None,
    split: str | None,
) -> TableChoices:
    if modes is not None and not isinstance(modes, list | tuple):
        raise InputError(f"modes is {modes!r}, but must be a list of names.")
    if decimal is not None:
        one_of("decimal", decimal, (".", ","))
    one_of("duplicates", duplicates, CHOICES["duplicates"])
    values: Any = () if value is None else value
    if not isinstance(values, list | tuple):
        values = [values]
    repeats = None if duplicates == "refuse" else duplicates
    return TableChoices(
        tuple(modes or ()), tuple(values), variable, decimal, repeats, below_limit, split
    )


def load_tensor(
    path: Paths,
    *,
    variable: str | None = None,
    size: int | None = None,
    modes: Sequence[str] | None = None,
    value: str | Sequence[str] | None = None,
    decimal: str | None = None,
    duplicates: str = "refuse",
    layout: object = None,
) -> Floats:
    """Load an array of order 2 to 6 from a file of arrays, or from tables. NaN is a missing entry.

    `variable` chooses among several arrays. Tables give the values of `load_labelled`, and take its
    arguments. Pictures give height × width × colour × image, without an axis of length 1, at their
    own size unless `size` is given. They are divided by the highest value of their type, whatever
    they hold, but signed, floating and 32-bit values stay as they are. A warning says what was
    skipped or changed.
    """
    source = Source.at(path)
    arrays = source.arrays()
    if size is not None and (arrays or source.holds_tables):
        held = "arrays" if arrays else "tables"
        raise InputError(f"size is for pictures, but {source.name} holds {held}.")
    has_table_choices = any(choice is not None for choice in (modes, value, decimal, layout))
    if has_table_choices or (not arrays and source.holds_tables):
        tensor = load_labelled(
            path,
            variable=variable,
            modes=modes,
            value=value,
            decimal=decimal,
            duplicates=duplicates,
            layout=layout,
        )
        return tensor.values
    if arrays:
        values, notes = arrays.tensor(arrays.chosen(variable))
        if notes:
            warnings.warn(" ".join(notes), stacklevel=2)
        return values
    _refuse(source, _ARRAYS, variable=variable)
    pictures = source.pictures(_checked_size(size), as_tensor=True).dataset
    if pictures.notes:
        warnings.warn(" ".join(pictures.notes), stacklevel=2)
    return stacked_images(pictures.images).values


def _checked_size(size: int | None) -> int | None:
    return None if size is None else whole_number("size", size, maximum=limits.MAX_SIZE)


def _refuse(source: Source, formats: str, **arguments: object) -> None:
    """Refuse any of these arguments that is given, since they are for other formats."""
    for name, value in arguments.items():
        if value is not None:
            raise InputError(f"{name} is for {formats}, which {source.name} is not.")
