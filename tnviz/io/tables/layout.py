"""A layout says what the cells of a table are. It is plain data, and is saved as JSON."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from types import UnionType
from typing import Any

from tnviz._support.errors import InputError
from tnviz._support.validation import one_of, whole_number
from tnviz._support.wording import and_list
from tnviz.io.tables.labels import name_and_unit
from tnviz.io.tables.text_files import SEPARATORS

FORMAT = 1
VALUES, LABELS, DESCRIPTOR, IGNORED = ROLES = ("values", "labels", "descriptor", "ignored")
ROW, COLUMN = "row", "column"  # the modes that count from 1 where nothing labels them
REPEAT = "repeat"  # the mode that numbers the occurrences of one combination of labels
# What a layout may say of cells that have no plain reading. With "refuse", they raise a question.
CHOICES = {
    "duplicates": ("refuse", "mean", "number"),
    "below_limit": ("refuse", "missing", "zero", "half"),
    "other_text": ("refuse", "missing"),
    "marked_numbers": ("refuse", "keep", "missing"),
    "uneven_lines": ("refuse", "skip", "pad"),
    "unlabelled": ("refuse", "skip"),
    "unequal_axes": ("refuse", "join", "position"),
    "spellings": ("refuse", "merge", "keep"),
    "near_labels": ("refuse", "merge", "keep"),
    "mixed_units": ("refuse", "convert", "keep"),
    "missing_codes": ("refuse", "missing", "keep"),
    "additions": ("refuse", "skip", "keep"),
}
# A row's first cells, by which it is left out. None equals any text.
Pattern = tuple[str | None, ...]
_MAX_BYTES = 10_000_000
_LAST_POSITION = 100_000_000


def _check_types(value: Any) -> None:
    for declared in fields(value):
        given = getattr(value, declared.name)
        if not _is_of_type(given, declared.type):
            raise InputError(f"The layout's {declared.name} cannot be {given!r}.")


def _is_of_type(value: object, wanted: Any) -> bool:
    if isinstance(wanted, UnionType):
        return any(_is_of_type(value, option) for option in wanted.__args__)
    if getattr(wanted, "__origin__", None) is not tuple:
        return isinstance(value, wanted)
    if not isinstance(value, tuple):
        return False
    parts = wanted.__args__
    if parts[-1] is Ellipsis:
        parts = parts[:1] * len(value)
    return len(parts) == len(value) and all(map(_is_of_type, value, parts))


@dataclass(frozen=True)
class Line:
    """The role of one row or column in a `Layout`.

    Attributes
    ----------
    at : int
        Its position, from 0.
    role : {"values", "labels", "descriptor", "ignored"}
        What its cells hold.
    name : str
        The name of the mode that it labels, or of the descriptor. A mode's name may end in a unit,
        as in "time (s)".
    heading : str
        A column's text in the row of headings. In another file, the column is found by this text.
    of : str
        The mode that a descriptor describes.
    fill : bool
        Whether an empty cell takes the text before it, as under a merged cell.
    split : str
        The text at which each label is cut. Each part then labels a mode of its own.
    number : bool
        Whether only the last number in a label counts, with its unit.
    sorts : bool
        Whether the mode is sorted by this descriptor first, as days are sorted by their month.

    Examples
    --------
    >>> line = tnviz.Line(at=1, role="descriptor", name="diet", of="mouse")
    >>> tnviz.Layout(first_row=1, columns=(line,)).to_dict()["columns"]
    [{'at': 1, 'role': 'descriptor', 'name': 'diet', 'of': 'mouse'}]
    """

    at: int
    role: str
    name: str = ""
    heading: str = ""
    of: str = ""
    fill: bool = False
    split: str = ""
    number: bool = False
    sorts: bool = False

    def __post_init__(self) -> None:
        whole_number("A position in the layout", self.at, minimum=0, maximum=_LAST_POSITION)
        one_of("A role in the layout", self.role, ROLES)
        _check_types(self)
        if self.role in (LABELS, DESCRIPTOR) and not self.name.strip():
            raise InputError(f"The layout has no name for the {self.role} at position {self.at}.")

    @property
    def mode(self) -> str:
        """The name without its unit."""
        return name_and_unit(self.name)[0]


@dataclass(frozen=True, repr=False)
class Layout:
    """How to read a table: the role of each row and column, and the answers to any questions.

    Get one from `table_layouts`, or from **Save layout** in the app, and give it to
    `load_labelled`. To change one, use `dataclasses.replace`, or edit its JSON. `load_labelled`
    also takes a dict of the attributes below, with a dict for each `Line`.

    Applying a layout involves no guess, and one layout serves every table of a folder. It finds its
    columns by their headings. So it also reads a later export that has more rows, its columns in
    another order, or more settings above them. A table is refused if it lacks a column of labels or
    descriptors.

    Rows and columns count from 0. Any attribute that allows "refuse" has it as the default. With
    "refuse", a table that has the problem raises an error that asks what to do.

    Attributes
    ----------
    summary : str
        A sentence that describes this reading. It has no effect.
    first_row : int
        The row where the values begin.
    heading_row : int or None
        The row with the columns' headings. If they stand higher or lower in another file, all rows
        move with them.
    heading_shift : int
        It is 1 if the headings lack a corner cell, and so stand one cell too far left.
    rows : tuple of Line
        The rows above the values that label or describe the columns. The others are left out.
    columns : tuple of Line
        The columns that have a role of their own.
    other_columns : {"values", "ignored"}
        The role of all other columns.
    end : str
        The table ends before the first row that begins with this word.
    ends_at_gap : bool
        Whether the table ends before its first empty row.
    skipped_rows : tuple of tuple
        A row is left out if its first cells equal one of these. None matches any text.
    blocks : Line or None
        The row that holds each block's title. A table has blocks if its headings recur.
    title_column : int or None
        The column that holds a block's title. With None, the blocks are numbered.
    block : str
        The title of the only block to read.
    skipped_blocks : tuple of str
        The titles of the blocks that are left out.
    group_width : int
        The number of columns in a group, if groups of columns recur side by side.
    tables : Line
        The role of each file's or sheet's name, if there are several.
    sheet : str or None
        The only sheet to read.
    skipped_tables : tuple of str
        A table is left out if its name ends in one of these.
    describing_tables : tuple of str
        A table holds descriptors if its name ends in one of these.
    separator, encoding, decimal : str or None
        What separates the cells, the text's encoding, and the decimal mark. With None, each is
        found from the file.
    duplicates : {"refuse", "mean", "number"}
        If a combination of labels recurs, take its mean, or number the repeats along a further
        mode.
    below_limit : {"refuse", "missing", "zero", "half"}
        What a cell such as "<0.05" becomes. "half" is half of its limit.
    other_text : {"refuse", "missing"}
        What any other text among the values becomes.
    marked_numbers : {"refuse", "keep", "missing"}
        For a cell such as `6.8 p` or `12*`, keep the number, or make it missing.
    uneven_lines : {"refuse", "skip", "pad"}
        Skip a line that has too few or too many cells, or pad a short line at its end.
    unlabelled : {"refuse", "skip"}
        What to do with a row or a column that has no label.
    unequal_axes : {"refuse", "join", "position"}
        For tables whose labels differ. "join" matches them by label, with missing entries where a
        table lacks a label. "position" matches them by position.
    spellings : {"refuse", "merge", "keep"}
        For labels that differ only in case, spaces or punctuation.
    near_labels : {"refuse", "merge", "keep"}
        For labels as close as 299.99 and 300.02.
    mixed_units : {"refuse", "convert", "keep"}
        If one quantity has several units, convert its values to one unit, or keep them as typed.
    missing_codes : {"refuse", "missing", "keep"}
        For a number such as -9999 that is far from all other values.
    known : tuple of str, or None
        The headings and the totals of the table that the layout was made for, with `#` in place of
        each number. With None, nothing counts as an addition.
    additions : {"refuse", "skip", "keep"}
        What to do with columns and totals that a later export adds, and that are not in `known`.
        New samples are not additions, and nor is the next label of a series, such as `s9`.
    merged : tuple of str
        The modes whose combinations form one mode of samples, such as "subject × trial". A
        descriptor may describe that mode.
    names : tuple of pairs of str
        The old and the new name of each mode to rename. Use this for modes that come from split
        labels, or that are only numbered.
    order : tuple of str
        The modes that come first.
    samples : str
        The mode that holds the samples.
    label_orders : tuple of pairs
        Each pair has a mode's name, and the labels that come first along it.

    Examples
    --------
    >>> import pandas as pd
    >>> table = {"mouse": list("aabb"), "day": [1, 2, 1, 2], "weight": [20.1, 21.4, 19.5, 19.8]}
    >>> pd.DataFrame(table).to_csv("mice.csv", index=False)
    >>> layout = tnviz.table_layouts("mice.csv")[0]
    >>> [(line.name, line.role) for line in layout.columns[:2]]
    [('mouse', 'labels'), ('day', 'labels')]
    >>> layout.save("mice.json")
    >>> tnviz.load_labelled("mice.csv", layout="mice.json").shape
    (2, 2)
    """

    first_row: int = 0
    heading_row: int | None = None
    heading_shift: int = 0
    rows: tuple[Line, ...] = ()
    columns: tuple[Line, ...] = ()
    other_columns: str = VALUES
    end: str = ""
    ends_at_gap: bool = False
    skipped_rows: tuple[Pattern, ...] = ()
    blocks: Line | None = None
    title_column: int | None = None
    block: str = ""
    skipped_blocks: tuple[str, ...] = ()
    group_width: int = 0
    tables: Line = Line(0, LABELS, "sample")
    sheet: str | None = None
    skipped_tables: tuple[str, ...] = ()
    describing_tables: tuple[str, ...] = ()
    separator: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    duplicates: str = "refuse"
    below_limit: str = "refuse"
    other_text: str = "refuse"
    marked_numbers: str = "refuse"
    uneven_lines: str = "refuse"
    unlabelled: str = "refuse"
    unequal_axes: str = "refuse"
    spellings: str = "refuse"
    near_labels: str = "refuse"
    mixed_units: str = "refuse"
    missing_codes: str = "refuse"
    known: tuple[str, ...] | None = None
    additions: str = "refuse"
    merged: tuple[str, ...] = ()
    names: tuple[tuple[str, str], ...] = ()
    order: tuple[str, ...] = ()
    samples: str = ""
    label_orders: tuple[tuple[str, tuple[str, ...]], ...] = ()
    summary: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        _check_types(self)
        for name in ("first_row", "heading_row", "title_column", "group_width"):
            if getattr(self, name) is not None:
                whole_number(name, getattr(self, name), minimum=0, maximum=_LAST_POSITION)
        whole_number("heading_shift", self.heading_shift, minimum=0, maximum=1)
        one_of("other_columns", self.other_columns, (VALUES, IGNORED))
        for name, options in CHOICES.items():
            one_of(name, getattr(self, name), options)
        if self.decimal is not None:
            one_of("decimal", self.decimal, (".", ","))
        if self.separator is not None:
            one_of("separator", self.separator, SEPARATORS)
        above = [line.at for line in (*self.rows, *filter(None, [self.blocks]))]
        if any(row is not None and row >= self.first_row for row in (*above, self.heading_row)):
            raise InputError("In a layout, headings and titles must stand above first_row.")
        if self.blocks and self.heading_row is None:
            raise InputError(
                "A layout with blocks needs a heading_row, because the row of headings marks the "
                "start of each block."
            )
        for lines in (self.rows, self.columns):
            if len({line.at for line in lines}) < len(lines):
                raise InputError("The layout gives two roles to one row or column.")

    def __repr__(self) -> str:
        return f"<Layout: {self.summary or self.to_dict()}>"

    def to_dict(self) -> dict[str, Any]:
        """Give the layout as plain values, as `save` writes them.

        Returns
        -------
        dict
            It has `"format": 1`, and every attribute that differs from its default.
        """
        return {"format": FORMAT, **_plain(self)}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False) + "\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the layout as JSON. `load_labelled` takes that file's path as its `layout`.

        The file has `"format": 1`, and every attribute that differs from its default.

        Parameters
        ----------
        path : str or path
            The file to write.
        """
        Path(path).write_text(self.to_json(), encoding="utf-8")

    @classmethod
    def of(cls, layout: object) -> "Layout":
        """Take a layout, the dict of one, or the path of its JSON."""
        if isinstance(layout, Layout):
            return layout
        if isinstance(layout, Mapping):
            return cls.from_dict(layout)
        if not isinstance(layout, str | os.PathLike):
            raise InputError(
                f"layout is a {type(layout).__name__}, but must be one item of "
                "tnviz.table_layouts(path), or the path of a saved layout."
            )
        try:
            with Path(layout).open("rb") as file:
                return cls.from_json(file.read(_MAX_BYTES), Path(layout).name)
        except OSError as error:
            raise InputError(f"The layout {layout} cannot be read: {error.strerror}.") from error

    @classmethod
    def from_json(cls, content: bytes | str, name: str = "The file") -> "Layout":
        try:
            plain = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name} is not a saved layout, as it is not JSON.") from error
        if not isinstance(plain, dict) or "format" not in plain:
            raise InputError(f"{name} is not a saved layout.")
        return cls.from_dict(plain)

    @classmethod
    def from_dict(cls, plain: Mapping[str, Any]) -> "Layout":
        given = dict(plain)
        version = given.pop("format", FORMAT)
        if version != FORMAT:
            raise InputError(
                f"The layout has format {version!r}, but this version of tnviz reads format "
                f"{FORMAT}. Upgrade tnviz."
            )
        unknown = given.keys() - {declared.name for declared in fields(cls)}
        if unknown:
            raise InputError(
                f"A layout has no field named {and_list(sorted(map(repr, unknown)))}. "
                "help(tnviz.Layout) lists the fields."
            )
        try:
            made = {name: _from_plain(value) for name, value in given.items()}
        except (TypeError, RecursionError) as error:
            raise InputError("A row or a column of the layout is damaged.") from error
        return cls(**made)


def _plain(value: Any) -> Any:
    if isinstance(value, Line | Layout):
        defaults = {declared.name: declared.default for declared in fields(value)}
        given = {name: getattr(value, name) for name in defaults}
        return {name: _plain(own) for name, own in given.items() if own != defaults[name]}
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def _from_plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return Line(**value)
    return tuple(map(_from_plain, value)) if isinstance(value, list | tuple) else value
