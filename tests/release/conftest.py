"""What commit 4c940fa released. The tests here must pass unchanged in every later release.

Whatever they need from below `tnviz` is in this file, which may follow the code.
"""

import io
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

from tests.app.conftest import (  # noqa: F401
    _no_filling_of_the_chart,
    _no_search_for_installed_components,
    _the_projects_own_config,
    offered,
)
from tests.app.visiting import prose, visit
from tnviz.app.saving.download_files import npz_file
from tnviz.experiments.papers.reproduction import Reproduction


def _visit(link):
    page, _, query = link.partition("?")
    return visit(page, **dict(parse_qsl(query)))


@pytest.fixture
def released():
    """The folder of files that the release wrote, all from synthetic data but the JSON."""
    return Path(__file__).with_name("files")


@pytest.fixture
def view_at():
    """All that a link shows, to compare with another's."""

    def view_at(link):
        page = _visit(link)
        figures = [each.proto for each in page.get("bidi_component")]
        data = [(each.bytes, each.json) for each in figures if each.component_name != "address"]
        controls = [each.value for each in (*page.slider, *page.select_slider)]
        return repr((prose(page), data, controls, [each.value for each in page.title]))

    return view_at


@pytest.fixture
def saved_at(offered):  # noqa: F811
    """The variables in the `.npz` that a link's view saves."""

    def saved_at(link):
        _visit(link)
        return np.load(io.BytesIO(npz_file(offered[-1])))

    return saved_at


@pytest.fixture
def read_and_written():
    """The JSON of `tnviz reproduce`, as today's code reads it and writes it again."""
    return lambda text: Reproduction.from_json(text).to_json()
