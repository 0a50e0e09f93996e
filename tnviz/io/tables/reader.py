"""Reads a user's tables with a layout."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.progress import report
from tnviz._support.wording import and_list, some_of
from tnviz.io import describing, limits
from tnviz.io.arrays.variables import checked_tensor
from tnviz.io.labelled import Labelled
from tnviz.io.tables.accounting import notes_on_left_out
from tnviz.io.tables.additions import known_names, without_additions
from tnviz.io.tables.assembly import assemble
from tnviz.io.tables.cells import WORKBOOK_ENDINGS, Grid
from tnviz.io.tables.layout import LABELS, Layout
from tnviz.io.tables.line_checks import checked_part
from tnviz.io.tables.parquet_files import parquet_grid
from tnviz.io.tables.placement import Part, place
from tnviz.io.tables.questions import NoTable
from tnviz.io.tables.table_names import ends_with, table_names
from tnviz.io.tables.text_files import text_grid
from tnviz.io.tables.workbooks import is_text_named_xls, workbook_grids


class Tables:
    """The tables among a user's files. Each file is parsed only once."""

    def __init__(
        self, name: str, read_files: Callable[[], tuple[dict[str, bytes], list[str]]]
    ) -> None:
        self.name = name
        self._read_files = read_files
        self._parsed = lru_cache(1)(self._parse)

    def grids(self, separator: str | None = None, encoding: str | None = None) -> list[Grid]:
        """Give the cells of every file and visible sheet."""
        return self._parsed(separator, encoding)[0]

    def chosen(self, layout: Layout) -> list[Grid]:
        """Give the tables that a layout reads as data."""
        grids = of_sheet(layout.sheet, self.grids(layout.separator, layout.encoding))
        endings = layout.skipped_tables + layout.describing_tables
        kept = [grid for grid in grids if not ends_with(grid, endings) and grid.has_numbers.any()]
        if not kept:
            raise NoTable(f"With this layout, {self.name} holds no table of numbers.")
        return kept

    def read(self, layout: Layout, set_aside: tuple[str, ...] = ()) -> Labelled:
        """Apply a layout. It raises a `Question` for cells that the layout leaves open.

        Args:
            set_aside: how the names end of tables that are read elsewhere, and so get no note.
        """
        names = table_names(self.chosen(layout))
        parts: list[Part] = []
        for done, grid in enumerate(names):
            report("Reading tables", done / len(names))
            parts += [checked_part(without_additions(part)) for part in place(grid, layout)]
        read = assemble(parts, names)
        self._check_tensor(read)

        grids, on_files = self._parsed(layout.separator, layout.encoding)
        skipped = [
            grid
            for grid in of_sheet(layout.sheet, grids)
            if grid not in names and not ends_with(grid, layout.describing_tables + set_aside)
        ]
        notes = [*_notes_on_skipped(skipped), *on_files, *notes_on_left_out(parts), *read.notes]
        headings = [line.heading or line.name for line in layout.columns if line.role == LABELS]
        read = replace(read, notes=notes, chosen={"modes": headings})
        for grid in grids:
            if ends_with(grid, layout.describing_tables):
                read = describing.described(read, describing.columns_of_grid(grid), grid.name)
        return read.with_distinct_names()

    def for_later_exports(self, layout: Layout) -> Layout:
        """Record in a layout what these tables have, so that it asks about what others add."""
        if layout.known is None:
            with suppress(InputError):  # a layout that does not fit them knows nothing
                parts = [part for grid in self.chosen(layout) for part in place(grid, layout)]
                return replace(layout, known=known_names(parts))
        return layout

    def _check_tensor(self, read: Labelled) -> None:
        if read.values.squeeze().ndim < 2:
            longest = max(read.modes, key=lambda mode: mode.size)
            raise InputError(
                f"{self.name} gives only the mode {longest.name!r}, but a tensor needs at least "
                "two modes. Choose more label columns, or give a file for each sample."
            )
        checked_tensor(read.values, self.name)

    def _parse(self, separator: str | None, encoding: str | None) -> tuple[list[Grid], list[str]]:
        """Give all the grids, and notes on the files and sheets that give none."""
        files, notes = self._read_files()
        grids: list[Grid] = []
        hidden: list[str] = []
        n_cells = 0
        for done, (path, content) in enumerate(files.items()):
            report("Reading tables", done / len(files))
            own_grids, own_hidden = grids_of(content, path, separator, encoding)
            grids += own_grids
            hidden += own_hidden
            n_cells += sum(grid.codes.size for grid in own_grids)
            limits.check_cells(n_cells, "This data")
        if hidden:
            notes = [*notes, f"Skipped these hidden sheets: {and_list(hidden)}."]
        return grids, notes


def grids_of(
    content: bytes, path: str, separator: str | None = None, encoding: str | None = None
) -> tuple[list[Grid], list[str]]:
    """Read a file's cells. Also give the names of its hidden sheets."""
    if path.lower().endswith(WORKBOOK_ENDINGS) and not is_text_named_xls(content, path):
        return workbook_grids(content, path)
    if path.lower().endswith(".parquet"):
        return [parquet_grid(content, path)], []
    return [text_grid(content, path, separator, encoding)], []


def of_sheet(sheet: str | None, grids: list[Grid]) -> list[Grid]:
    """Give the grids of the sheets with this title, or all of them for None."""
    if sheet is None:
        return grids
    matching = [grid for grid in grids if grid.sheet == sheet]
    if not matching:
        titles = [repr(grid.sheet) for grid in grids if grid.sheet]
        listed = some_of(titles or ["no sheets"], 12)
        raise InputError(f"variable is {sheet!r}, but must name a sheet. The data has {listed}.")
    return matching


def _notes_on_skipped(grids: Sequence[Grid]) -> Iterator[str]:
    counts = {grid: int(np.count_nonzero(grid.has_numbers)) for grid in grids}
    without_numbers = [grid.name for grid in grids if not counts[grid]]
    if without_numbers:
        yield (
            "Skipped these sheets or files, because they hold no table of numbers: "
            f"{and_list(without_numbers)}."
        )
    others = [f"{grid.name} ({count:,} numbers)" for grid, count in counts.items() if count]
    if others:
        yield f"Skipped these tables, because the layout leaves them out: {and_list(others)}."
