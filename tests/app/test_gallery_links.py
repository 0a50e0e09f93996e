"""Each example of the manual's gallery links to a view of the app."""

import re
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from docs.extensions.gallery import EXAMPLES
from tests.app.visiting import shown, visit
from tnviz.app.navigation import PAGES

GALLERY = Path(__file__).parents[2] / "docs" / "gallery"
FIGURES = {
    "which_decomposition": "Fits and residuals",
    "spreadsheet_to_cpd": "The components",
    "new_samples": "Predicted against measured",
    "filling_holes": "What each method recovers",
    "common_and_individual": "The chosen image",
    "fused_features": "Accuracy",
    "drawn_network": "The picture that it keeps",
    "tensorly_and_back": "The components",
}


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES)
def test_an_examples_link_opens_a_finished_view(example):
    text = (GALLERY / f"{example}.py").read_text("utf-8")
    (address,) = re.findall(r"<(http://localhost:8501/\S+)>", text)
    name = urlsplit(address).path.removeprefix("/")
    link = dict(parse_qsl(urlsplit(address).query))
    entry = next(entry for entry in PAGES if entry.name == name)
    assert set(link) <= set(entry.link_parameters())

    page = visit(name, **link)
    assert not page.error
    assert FIGURES[example] in shown(page)
