"""The layout that a visitor is correcting, and what they have chosen on its grid."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache

from tnviz._support.errors import InputError
from tnviz.io.labelled import Labelled
from tnviz.io.tables.cells import Grid
from tnviz.io.tables.editing import Editor
from tnviz.io.tables.editing_files import table_role
from tnviz.io.tables.layout import VALUES, Layout
from tnviz.io.tables.layout_changes import without_answers
from tnviz.io.tables.reader import Tables
from tnviz.io.tables.readings import Readings, sensible_readings
from tnviz.plot.tables import Pick, roles_of


@dataclass
class TableDraft:
    """A visitor's tables, with the layout in use.

    Attributes:
        proposals: those that the layout began as one of. A given layout needs none.
        history: the layouts before this one, each with its `is_chosen`, for Undo.
        is_chosen: the layout is clearly right, or the visitor has chosen or corrected it.
        shown: the position of the file or sheet on show. By default it is the first with values.
        problem: why the last change could not be made.
    """

    tables: Tables
    layout: Layout
    proposals: Readings | None = None
    history: list[tuple[Layout, bool]] = field(default_factory=list)
    is_chosen: bool = True
    shown: int | None = None
    picked: Pick | None = None
    problem: InputError | None = None

    def __post_init__(self) -> None:
        self.result: Callable[[Layout], Labelled | InputError] = lru_cache(1)(self._result)
        self.roles = lru_cache(1)(roles_of)
        self._editor = lru_cache(1)(Editor.of)

    @classmethod
    def of(cls, tables: Tables, layout: Layout | None) -> "TableDraft":
        """Begin with a given layout, or else with the likeliest."""
        if layout is not None:
            tables.grids(layout.separator, layout.encoding)  # to refuse unreadable files at once
            return cls(tables, layout)
        proposals = sensible_readings(tables)
        return cls(tables, proposals.layouts[0], proposals, is_chosen=proposals.is_clear)

    @property
    def grids(self) -> list[Grid]:
        return self.tables.grids(self.layout.separator, self.layout.encoding)

    @property
    def grids_with_values(self) -> list[Grid]:
        return [grid for grid in self.grids if table_role(self.layout, grid) == VALUES]

    @property
    def grid(self) -> Grid:
        """The file or sheet on show."""
        if self.shown is not None and self.shown < len(self.grids):
            return self.grids[self.shown]
        return (self.grids_with_values or self.grids)[0]

    @property
    def editor(self) -> Editor:
        return self._editor(self.layout, self.grid, len(self.grids_with_values) > 1)

    def saved(self) -> Layout:
        """Give the layout as a file or a script carries it."""
        return self.tables.for_later_exports(replace(self.layout, summary=""))

    def take(self, make_layout: Callable[[], Layout]) -> None:
        """Take a new layout. If it cannot be made, keep this one and remember why."""
        try:
            layout = make_layout()
            self.tables.grids(layout.separator, layout.encoding)
        except InputError as error:
            self.problem = InputError(error.args[0])
            return
        if layout != self.layout:
            self.history.append((self.layout, self.is_chosen))
        self.layout = layout
        self.is_chosen = True

    def change(self, edit: Callable[[], Layout]) -> None:
        """Correct the layout. That answers no open question, which is therefore asked again."""
        self.take(edit if self.is_chosen else lambda: without_answers(edit(), self.layout))

    def set(self, name: str, value: object) -> None:
        """Change one field of the layout."""
        self.change(lambda: replace(self.layout, **{name: value}))  # type: ignore[arg-type]

    def undo(self) -> None:
        if self.history:
            self.layout, self.is_chosen = self.history.pop()

    def start_again(self) -> None:
        """Go back to the likeliest reading, and to its question if it has one."""
        self.take(lambda: self._proposals().layouts[0])
        if self.problem is None:
            self.is_chosen = self._proposals().is_clear
            self.shown = None
            self.picked = None

    def _proposals(self) -> Readings:
        if self.proposals is None:
            self.proposals = sensible_readings(self.tables)
        return self.proposals

    def _result(self, layout: Layout) -> Labelled | InputError:
        try:
            return self.tables.read(layout)
        except InputError as error:
            return error.with_traceback(None)  # which holds arrays
