"""The common arrangements of figures: rows, tiles, panels, tables and legends."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from tnviz._support.types import Floats
from tnviz._support.wording import shortened
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import PAGE_WIDTH, Bar, Chart, Group, Item, Picture, Series, Text

_MAX_IN_LEGEND = 40


def row(css: str, *items: Item, **options: Any) -> Group:
    return Group("row", items, css, **options)


def column(css: str, *items: Item, **options: Any) -> Group:
    return Group("column", items, css, **options)


def line(css: str, *items: Item, **options: Any) -> Group:
    return Group("line", items, css, **options)


def bold(text: str, colour: str | None = None) -> Text:
    return Text(text, "bold", colour)


def remark(text: str, css: str = "") -> Group:
    return line(f"remark {css}", text)


def operator(sign: str) -> Group:
    return line("operator", Text(sign, "large"))


def tile(content: Item, title: Item, detail: str = "") -> Group:
    """Caption a picture with up to two lines."""
    title = bold(title) if isinstance(title, str) else title
    return column("", content, column("", title, Text(detail), tag="figcaption"), tag="figure")


def equation(*parts: Item) -> Group:
    """Set tiles in a row. A plain string between them is an operator."""
    return row("equation", *(operator(part) if isinstance(part, str) else part for part in parts))


def panel(title: str, *content: Item) -> Group:
    return column("panel", line("panel-title", bold(title)), *content)


def button(value: int, name: str | None, group: Group) -> Group:
    """Make a group report `value` to its page when it is clicked. Its own text can name it."""
    attributes = {"data_pick": value, "title": name, "aria_label": name}
    return replace(group, tag="button", html=attributes)


def folded(title: str, content: Item) -> Group:
    """Hide the content behind its title until that is clicked. Print leaves both out."""
    return column("", line("", title, tag="summary"), content, tag="details")


def folded_parts(figure: Figure) -> dict[str, Figure]:
    """Give the contents that `folded` hides in a figure, by their titles."""
    parts = {}
    for group in figure.find(Group):
        if group.tag == "details":
            summary, content = group.items
            if isinstance(summary, Group) and isinstance(content, Figure):
                parts[str(summary.items[0])] = content
    return parts


def cell(*items: Item, css: str = "", header: str = "") -> Group:
    """Make a table's cell, or the `header` of a "row" or a "col"."""
    return column(css, *items, tag="th" if header else "td", html={"scope": header or None})


def table(css: str, *rows: Sequence[Group]) -> Group:
    return Group("table", [row("", *cells, tag="tr") for cells in rows], css, tag="table")


def thumbnails(images: Floats, values: Sequence[int], names: Sequence[str], width: int) -> Group:
    """Make a button of each image."""
    buttons = [
        button(value, name, row("", Picture(image, width, "")))
        for image, value, name in zip(images, values, names, strict=True)
    ]
    return row("thumbnails", *buttons)


def bars(css: str, title: str, entries: Iterable[tuple[str, float, str, str]]) -> Group:
    """Set bars below a title. Each entry has a name, a share, a colour and its reading."""
    cells: list[Item] = []
    for name, share, colour, reading in entries:
        cells += [Text(name), Bar(share, colour), bold(reading)]
    return column(css, Text(title, css="title"), Group(3, cells, "costs"))


def legend(series: Iterable[Series], *, toggles: bool = True) -> Group:
    """List the named series. If it `toggles`, a click on one hides it in the figure's charts."""
    by_name = {entry.name: entry for entry in series if entry.name}
    items = []
    for name, symbol in by_name.items():
        item = row("item", symbol, shortened(name, 28))
        if toggles:
            item = replace(item, tag="button", html={"data_series": name})
        items.append(item)
    return row("key", *items[:_MAX_IN_LEGEND])


def panel_width(count: int) -> int:
    """Give the width of each of so many charts, in rows of up to three."""
    if count == 1:
        return 680
    if count in (2, 4):
        return PAGE_WIDTH // 2 - 18
    return PAGE_WIDTH // 3 - 12


def charts(*panels: Chart) -> Group:
    """Set charts side by side, below one legend."""
    all_series = [series for chart in panels for series in chart.series]
    key = legend(all_series, toggles=not panels[0].is_static)
    return column("stack charts", key if key.items else None, row("abreast", *panels))
