"""What commit 8171dac released. The tests here must pass unchanged in every later release.

Whatever they need from below `tnviz` is in this file or the one above, which may follow the code.
"""

import csv
import io
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from tests.app.visiting import click, go_to, upload, visit
from tests.browser.driving import downloaded
from tnviz.app.pages.analyse import save
from tnviz.site import export


@pytest.fixture
def released():
    """The folder of files that the release wrote, all from synthetic data."""
    return Path(__file__).with_name("files")


@pytest.fixture
def workbook_at(monkeypatch):
    """The workbook that /analyse saves, for an uploaded table and a link's query."""
    makers = {}
    monkeypatch.setattr(save, "save_button", lambda _, make, name: makers.update({name: make}))

    def workbook_at(table, query):
        link = {"tensor": "own", "view": "save", **dict(parse_qsl(query))}
        visitor = upload(visit("analyse", **link), {table.name: table.read_bytes()})
        click(visitor, "Use this tensor")
        go_to(visitor, "analyse", **link)
        return io.BytesIO(makers["analyse.xlsx"]())

    return workbook_at


@pytest.fixture
def export_site(monkeypatch):
    """Exports a course that has only these files, since the real one takes most of a minute."""

    def export_site(folder, files):
        makers = {name: lambda text=text: text for name, text in files.items()}
        monkeypatch.setattr(export, "site_files", lambda _app: makers)
        export.export(folder)

    return export_site


@pytest.fixture
def answers_handed_in(app, page):
    """The rows of the CSV that a browser with this storage hands in for a homework."""

    def answers_handed_in(storage, homework):
        page.goto(app)
        page.evaluate("storage => Object.assign(localStorage, storage)", storage)
        page.goto(f"{app}/learn?lesson=end&homework={homework}")
        text = downloaded(page, "Download my answers").decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))

    return answers_handed_in
