"""Fills reference/links.md with the link parameters that the app's pages declare."""

from collections.abc import Iterator, Sequence

from sphinx.application import Sphinx

from tnviz.app.navigation import HOME, PAGES, PageEntry
from tnviz.app.settings.kinds import Setting

PLACEHOLDER = "<!-- The build puts a section for each page here. -->"


def section_for(page: PageEntry) -> str:
    """Write a page's heading and its table of parameters, in Markdown."""
    address = "/" if page is HOME else f"/{page.name}"
    lines = [
        f"## {page.title}",
        "",
        f"These are the parameters of `{address}`.",
        "",
        "{.link-parameters}",
        "| Name | Meaning | Values | Default |",
        "|---|---|---|---|",
    ]
    for row in _rows(page.settings()):
        cells = [cell.replace("|", r"\|") for cell in row]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _rows(settings: Sequence[Setting]) -> Iterator[tuple[str, str, str, str]]:
    """Give each parameter a row. Those that are described alike share one."""
    alike: dict[tuple[str, str, str], list[Setting]] = {}
    for setting in settings:
        alike.setdefault((setting.help, *setting.describe()), []).append(setting)
    for (meaning, values, default), members in alike.items():
        names = ", ".join(f"`{member.name}`" for member in members)
        label = f"*{members[0].label}.* " if len(members) == 1 else ""
        yield names, label + meaning, values, default


def fill_in(_app: Sphinx, page_name: str, source: list[str]) -> None:
    if page_name == "reference/links":
        introduction, ending = source[0].split(PLACEHOLDER)
        source[0] = introduction + "\n\n".join(map(section_for, PAGES)) + ending


def setup(app: Sphinx) -> None:
    app.connect("source-read", fill_in)
