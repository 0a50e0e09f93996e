"""A sheet of cells as an HTML table."""

from tnviz.plot.render.markup import Markup, div, tag
from tnviz.plot.spec.kinds import Cell, Sheet


def sheet_html(sheet: Sheet) -> Markup:
    """Write the table. The keyboard stops at its headings, and a cell's click counts for one."""
    letters = (_heading(cell, "col") for cell in sheet.column_headings)
    head = tag("thead", tag("tr", tag("th"), *letters))
    rows = (
        tag("tr", _heading(heading, "row"), *(cell_html(cell, "td") for cell in cells))
        for heading, cells in zip(sheet.row_headings, sheet.cells, strict=True)
    )
    table = tag(
        "table", head, tag("tbody", *rows), class_="spreadsheet", aria_label=sheet.description
    )
    return div("sheet-view", table)


def cell_html(cell: Cell, element: str = "span") -> Markup:
    classes = f"sheet-cell {cell.lettering}"
    if cell.is_marked:
        classes += " chosen"
    style = f"--colour:{cell.colour}" if cell.colour else None
    return tag(
        element, cell.text, class_=classes, style=style, title=cell.hint, data_also_picks=cell.pick
    )


def _heading(cell: Cell, scope: str) -> Markup:
    if cell.pick is None:
        return tag("th", cell.text, scope=scope)
    button = tag("button", cell.text, data_pick=cell.pick, aria_label=cell.hint)
    return tag("th", button, scope=scope)
