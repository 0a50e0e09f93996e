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
    """Load images and their classes from your own files.

    If an array can be read as images in several ways, an `InputError` lists the arguments that
    would settle it.

    Parameters
    ----------
    path : str, path or list
        A folder with a folder for each class, a zip or tar of one, a picture, or a list of those.
        It may also be a file of arrays: `.npy`, `.npz`, `.mat`, NetCDF, HDF5 or an ENVI cube.
    size : int, optional
        The longest side, up to 512. Larger images are reduced to it. By default it is 128 for
        pictures, or less in a very large set. Arrays keep their size by default, up to 512.
    class_level : int, optional
        For pictures, the level of folders that names the classes. The outermost is 1, and 0 gives
        no classes. By default it is the first level whose folders differ. Splits such as `train`
        and `test` do not count, and nor do folders such as `unlabelled`.
    variable : str, optional
        The array that holds the images, if the file has several.
    labels : str, optional
        The array that holds the classes, or "" for no classes. An array named `gnd`, `y`, `labels`
        or the like is found automatically.
    sample_axis : int, optional
        The axis of the array that runs over the images.
    image_shape : tuple of int, optional
        The shape of a flattened image: (height, width), (height, width, 3) or (3, height, width).
    order : {"C", "F"}, optional
        How each image was flattened: "C" by rows, as in NumPy, or "F" by columns, as in MATLAB.
    value_range : pair of float, optional
        The stored values that are black and white, such as (0, 4095). By default, white is the
        highest value of an 8-bit or 16-bit type. Values of other types stay as they are if they lie
        from 0 to 1, and are otherwise stretched to that range.

    Returns
    -------
    Dataset
        The images. Its `notes` say what was skipped or changed, and its `scale` records the range
        of values.

    Examples
    --------
    >>> rows = np.random.default_rng(0).random((6, 20))
    >>> np.savez("rows.npz", X=rows, y=[0, 0, 0, 1, 1, 1])
    >>> mine = tnviz.load_dataset("rows.npz", image_shape=(5, 4), order="C")
    >>> mine.images.shape, mine.class_names
    ((6, 5, 4, 1), ('0', '1'))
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
    """Import a tensor with its labels from tables, spreadsheets or a file of arrays.

    A warning says what was left out or changed. If a table has several sensible readings, an
    `OpenChoice` error lists them. Choose one with the arguments below, or pass one of
    `table_layouts` as the `layout`.

    Parameters
    ----------
    path : str, path or list
        A table or a workbook: `.csv`, `.tsv`, `.txt`, `.dat`, `.xlsx`, `.xls`, `.ods` or
        `.parquet`. A folder, an archive or a list may hold a table for each sample. It may also be
        a file of arrays: `.mat`, `.npz`, `.npy`, NetCDF, HDF5 or an ENVI cube.
    variable : str, optional
        The one sheet or array to read, such as "run 2" or "study.X".
    modes : list of str, optional
        A table's label columns, in the order that the modes should have. If the file does not name
        its modes, this list names them. Give (rows, columns) for a matrix, and (sample, rows,
        columns) for several matrices.
    value : str or list of str, optional
        The column that holds the values. Several columns, such as `["Na", "K"]`, form a mode.
    axes : list of str or None, optional
        For each mode of an array, the variable that holds its labels, or None. An example is
        `[None, "EmAx", "ExAx"]`.
    decimal : {".", ","}, optional
        The decimal mark. It is needed only if numbers such as 1,234 are ambiguous.
    duplicates : {"refuse", "mean", "number"}
        What to do if a combination of labels recurs. "mean" averages its values, and "number"
        numbers the repeats along a further mode.
    names : list of str, optional
        A new name for each mode. A name such as "time (s)" gives a unit too.
    layout : Layout, dict, str or path, optional
        How to read the tables: one of `table_layouts`, its dict, or the path of its JSON file.
    describe : str, path, or pandas or xarray object, optional
        More descriptors, which are joined to a mode by its labels. Give the name of a sheet, the
        path of a table or of a file of vectors, or the table itself.
    below_limit : {"missing", "zero", "half"}, optional
        What a cell below the detection limit becomes, such as "<0.05" or "n.d.". "half" is half of
        the limit, or missing if the cell states no limit.
    split : str, optional
        The text at which to cut headings, such as `"_"` for `spike_IgG`. Each part then labels a
        mode of its own. Headings are split only on request.

    Returns
    -------
    xarray.DataArray
        The tensor. NaN marks a missing entry. Columns, folders and vectors that describe a mode
        become descriptors: further coordinates along that mode.

    Examples
    --------
    >>> import pandas as pd
    >>> table = {
    ...     "mouse": ["a", "a", "b", "b", "c", "c"],
    ...     "diet": ["fat", "fat", "lean", "lean", "fat", "fat"],
    ...     "day": [1, 2, 1, 2, 1, 2],
    ...     "weight": [20.1, 21.4, 19.5, 19.8, 22.3, 23.6],
    ... }
    >>> pd.DataFrame(table).to_csv("mice.csv", index=False)
    >>> x = tnviz.load_labelled("mice.csv", modes=["mouse", "day"], value="weight")
    >>> x.dims, x.diet.values.tolist()
    (('mouse', 'day'), ['fat', 'lean', 'fat'])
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
    """List the sensible ways to read a table or a folder of tables, the likeliest first.

    Each layout also remembers its table's headings and totals. If a later export adds a column or a
    row of means, `load_labelled` then asks about it.

    Parameters
    ----------
    path : str, path or list
        A table, a workbook, or a folder, archive or list of them.
    variable : str, optional
        The one sheet to read.
    modes : list of str, optional
        The label columns, in order.
    value : str or list of str, optional
        The column or columns of values.
    decimal : {".", ","}, optional
        The decimal mark.
    duplicates : {"refuse", "mean", "number"}
        What to do if a combination of labels recurs, as in `load_labelled`.
    below_limit : {"missing", "zero", "half"}, optional
        What a cell such as "<0.05" becomes.
    split : str, optional
        The text at which to cut headings such as `spike_IgG`.
    describe : str or path, optional
        A sheet or a file that holds descriptors. It is not read as data.

    Returns
    -------
    list of Layout
        The readings that agree with the arguments. Read each one's `summary`, and give the right
        one to `load_labelled` as its `layout`.

    Examples
    --------
    >>> import pandas as pd
    >>> table = {"mouse": list("aabb"), "day": [1, 2, 1, 2], "weight": [20.1, 21.4, 19.5, 19.8]}
    >>> pd.DataFrame(table).to_csv("mice.csv", index=False)
    >>> layouts = tnviz.table_layouts("mice.csv")
    >>> tnviz.load_labelled("mice.csv", layout=layouts[0]).dims
    ('mouse', 'day')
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
    """Load a plain array of order 2 to 6 from a file of arrays, from tables or from pictures.

    To keep the labels, use `load_labelled`. A warning says what was skipped or changed.

    Pictures give height × width × colour × image, without any axis of length 1. Their values are
    divided by the highest value of their type, such as 255. Signed, floating and 32-bit values stay
    as they are.

    Parameters
    ----------
    path : str, path or list
        Anything that `load_labelled` or `load_dataset` reads.
    variable : str, optional
        The one array or sheet to read, if the file has several.
    size : int, optional
        For pictures, the longest side, up to 512. By default they keep their size.
    modes : list of str, optional
        For tables, the label columns in order.
    value : str or list of str, optional
        For tables, the column or columns of values.
    decimal : {".", ","}, optional
        For tables, the decimal mark.
    duplicates : {"refuse", "mean", "number"}
        For tables, what to do if a combination of labels recurs, as in `load_labelled`.
    layout : Layout, dict, str or path, optional
        For tables, how to read them, as in `load_labelled`.

    Returns
    -------
    array
        The values. NaN marks a missing entry.

    Examples
    --------
    >>> np.save("x.npy", tnviz.planted_tensor(3))
    >>> tnviz.load_tensor("x.npy").shape
    (40, 36, 30)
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
            raise InputError(
                f"{name} is for {formats}, so it does not apply to {source.name}. Leave that "
                "argument out."
            )
