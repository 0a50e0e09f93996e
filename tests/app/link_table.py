"""The table of link parameters in docs/pages.md, as the pages' declarations give it.

After changing a declaration, rewrite the table with `python -m tests.app.link_table`.
"""

import re
from pathlib import Path

from tnviz.app.navigation import HOME, PAGES

DOCS = Path(__file__).parents[2] / "docs" / "pages.md"
_TABLE = re.compile(r"^\| Parameter \|.*\n(\|.*\n)+", re.MULTILINE)


def declared_table():
    """Write the table. Parameters that are described alike share a row, and so do their pages."""
    pages_of = {}
    for entry in PAGES:
        address = "/" if entry is HOME else f"/{entry.name}"
        for row in _rows(entry.settings()):
            pages_of.setdefault(row, []).append(address)
    lines = ["| Parameter | Pages | Meaning | Values | Default |", "|---|---|---|---|---|"]
    for (names, *description), pages in pages_of.items():
        cells = [cell.replace("|", r"\|") for cell in (names, _listed(pages), *description)]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def _rows(settings):
    alike = {}
    for setting in settings:
        alike.setdefault((setting.help, *setting.describe()), []).append(setting)
    for (meaning, values, default), members in alike.items():
        label = f"*{members[0].label}.* " if len(members) == 1 else ""
        yield _listed(member.name for member in members), label + meaning, values, default


def documented_table():
    return _TABLE.search(DOCS.read_text("utf-8"))[0]


def _listed(names):
    return ", ".join(f"`{name}`" for name in names)


if __name__ == "__main__":
    DOCS.write_text(DOCS.read_text("utf-8").replace(documented_table(), declared_table()), "utf-8")
