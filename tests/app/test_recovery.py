"""The tasks Fill holes and Remove noise of /compare."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import tnviz
from tests.app.visiting import click, figure_text, prose, shown, upload, visit
from tests.mixtures import long_csv, mixtures, with_holes
from tests.weather import weather
from tnviz._support.wording import error_text
from tnviz.app.pages.compare.recovery import saving, searches

FACE = {"task": "fill", "tensor": "image", "methods": "tucker,ll1"}
SPECTRA = ["emission", "excitation"]


def test_the_page_has_the_numbers_of_the_library_and_names_the_winner():
    app = visit("compare", task="fill", tensor="mixtures", methods="cpd", hidden=90)
    x = tnviz.load_bundled("mixtures")
    damaged = tnviz.hide(x, 0.9)
    for result in (
        tnviz.complete(damaged, smooth=SPECTRA),
        tnviz.plain_fill(damaged, smooth=SPECTRA),
    ):
        errors = tnviz.recovery_error(x, result, damaged), result.held_out_error
        assert "|".join(map(error_text, errors)) in figure_text(app)
    assert "**CPD does best here.**" in prose(app)
    assert list(shown(app)) == ["What each method recovers", "Error against rank"]
    assert "chosen by validation" in figure_text(app)


def test_a_finished_search_outlasts_a_restart(empty_cache, disk_cache_on, monkeypatch):
    link = {"task": "fill", "tensor": "image", "methods": "tt"}
    before = figure_text(visit("compare", **link))
    empty_cache()
    monkeypatch.setattr(searches.Search, "advance", None)  # so that a trial would fail
    assert figure_text(visit("compare", **link)) == before


def test_where_the_plain_method_wins_the_sentence_says_so():
    app = visit("compare", **FACE, hidden=50)
    assert "**No model beats interpolation here.**" in prose(app)
    assert "LL1 needs order 3" in prose(app)


def test_noise_is_scored_on_the_clean_data():
    link = {"task": "denoise", "tensor": "planted", "noise": 0, "added-noise": 50}
    app = visit("compare", **link, methods="cpd")
    assert "|CPD|rank 4|" in figure_text(app)
    clean, _, noisy = map(
        float, re.search(r"rank 4\|([\d.]+)\|([\d.]+)\|([\d.]+)", figure_text(app)).groups()
    )
    assert clean < 0.06
    assert noisy == pytest.approx(0.5 / np.hypot(1, 0.5), abs=0.01)


def test_a_stroke_refits_from_the_last_fit_and_ends_as_its_link_does(monkeypatch):
    app = visit("compare", **FACE, holes="painted", strokes="0.3.50.20.50.60")
    starts = []
    complete = searches.complete
    monkeypatch.setattr(
        searches,
        "complete",
        lambda *args, **more: starts.append(more["init"]) or complete(*args, **more),
    )
    both = "0.3.50.20.50.60_0.5.80.40"
    app.session_state["chosen"]["strokes"] = both
    app.run()
    assert [start.label for start in starts] == ["Tucker"]
    assert figure_text(app) == figure_text(visit("compare", **FACE, holes="painted", strokes=both))
    assert "Paint on the picture" in prose(click(app, "Clear"))


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ({"strokes": "0.200.50.50"}, "hide every entry"),
        (
            {"strokes": "0.2.50.0.50.91", "smooth-along": "none"},
            "nothing to infer these slices from",
        ),
    ],
)
def test_holes_that_nothing_can_fill_get_their_cause(link, message):
    assert message in prose(visit("compare", **FACE, holes="painted", **link))


def test_own_holes_are_filled_and_saved_with_a_mark(monkeypatch):
    files = {}
    monkeypatch.setattr(saving, "save_button", lambda _, make, name: files.update({name: make}))
    whole = mixtures(10)
    x = with_holes(whole, 0.3)
    app = visit("compare", task="fill", tensor="own", methods="cpd")
    app = click(upload(app, {"x.csv": long_csv(x)}), "Use this tensor")
    assert "**Trust CPD most.**" in prose(app)
    table = pd.read_csv(io.BytesIO(files["filled.csv"]()), dtype={"value": str})
    values = np.array(list(map(float, table["value"]))).reshape(x.shape)
    is_filled = (table["filled by"] == "CPD").to_numpy().reshape(x.shape)
    assert np.array_equal(is_filled, x.isnull())
    assert np.array_equal(values[~is_filled], x.values[~is_filled])
    assert tnviz.recovery_error(whole, values, x) < 0.03
    arrays = np.load(io.BytesIO(files["filled.npz"]()))
    assert np.array_equal(arrays["X"], values)
    assert np.array_equal(arrays["is_filled"], is_filled)


def test_variables_in_different_units_are_scaled_unless_the_link_says_otherwise():
    x = weather()
    damaged = tnviz.hide(x, 0.4)
    files = {"x.csv": x.to_series().rename("value").to_csv().encode()}
    link = {"task": "fill", "tensor": "own", "methods": "cpd", "hidden": 40}
    app = click(upload(visit("compare", **link), files), "Use this tensor")
    for result in (tnviz.complete(damaged), tnviz.plain_fill(damaged)):
        errors = tnviz.recovery_error(x, result, damaged, scale=2), result.held_out_error
        assert "|".join(f"{error_text(error)} SD" for error in errors) in figure_text(app)
    assert "The slices along the mode *variable* are standardised" in prose(app)
    assert "Values (SD)" in figure_text(app)
    assert "Error in standard deviations" in figure_text(app)

    control = next(menu for menu in app.selectbox if menu.label == "Scale within")
    app = control.set_value("none").run()
    error = tnviz.recovery_error(x, tnviz.complete(damaged, scale=False), damaged)
    assert f"CPD has an error of {error_text(error)}, and" in prose(app)
    assert " SD" not in figure_text(app)


def test_variables_in_different_units_get_noise_in_proportion_to_their_spreads():
    x = weather()
    files = {"x.csv": x.to_series().rename("value").to_csv().encode()}
    app = visit("compare", task="denoise", tensor="own", methods="cpd")
    app = click(upload(app, files), "Use this tensor")
    noisy = tnviz.add_noise(x, 0.2, scale="variable")
    error = tnviz.recovery_error(x, tnviz.complete(noisy, scale="variable"), noisy, scale=2)
    assert error < 0.15
    assert f"CPD has an error of {error_text(error)} SD" in prose(app)


def test_analyse_smooths_loadings_in_every_step():
    for view in ("components", "check", "new"):
        app = visit("analyse", tensor="mixtures", view=view, smooth="2,3", starts=1, folds=2)
        assert shown(app)
        assert view == "new" or "smooth along emission and excitation" in prose(app)


def test_without_a_stroke_the_page_asks_for_one():
    assert "Paint on the picture" in prose(
        visit("compare", **FACE, holes="painted", strokes="none")
    )
