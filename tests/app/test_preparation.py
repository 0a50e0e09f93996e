"""Step 2 of /analyse: typed ranges, the scatter mask, and which data the settings belong to."""

import json

import numpy as np
import pytest
import xarray

from tests.app.test_analyse import long_csv, opened
from tests.app.visiting import click, figure_text, go_to, prose, upload, visit
from tnviz._support.errors import InputError
from tnviz.app.settings.left_out import ranges
from tnviz.data.fluorescence import wavelength_modes
from tnviz.data.modes import Mode
from tnviz.data.tensors import named_tensor

WAVELENGTHS = Mode("emission", 3, np.array([0.1 + 0.2, 230, 245]), "nm")


def fluorescence(emission="emission", excitation="excitation", units=("", "")):
    """One substance and its scatter. The excitation runs further than the emission."""
    emitted, exciting = np.arange(250, 551, 10)[:, None], np.arange(240, 601, 20)
    peak = 50 * np.exp(-(((emitted - 430) / 30) ** 2) - ((exciting - 320) / 25) ** 2)
    values = np.arange(1, 5)[:, None, None] * peak + 300 * (emitted == exciting)
    coords = {
        "sample": ["s1", "s2", "s3", "s4"],
        emission: (emission, emitted[:, 0], {"units": units[0]}),
        excitation: (excitation, exciting, {"units": units[1]}),
    }
    return xarray.DataArray(values, coords, list(coords))


def study(seed):
    values = np.random.default_rng(seed).random((6, 4, 3))
    coords = {"run": np.arange(11, 17), "time": [0, 2, 4, 8], "marker": list("abc")}
    return long_csv(xarray.DataArray(values, coords, list(coords)))


def address(page):
    """The parameters that the browser was last given."""
    (component,) = (c for c in page.get("bidi_component") if c.proto.component_name == "address")
    return json.loads(component.proto.json)["parameters"]


def went_back(page, link):
    return go_to(go_to(page, "home"), "analyse", **link)


@pytest.mark.parametrize(
    "typed",
    ["230-245 nm", "230 nm - 245 nm", "230nm to 245NM", "230–245", "230 — 245", "230−245;"],
)
def test_a_range_may_carry_its_unit_and_any_dash(typed):
    assert ranges(typed, WAVELENGTHS) == [(230, 245)]


def test_signs_exponents_and_rounded_labels_are_read():
    expected = [(-5, -2), (0.001, 0.001), (0.1 + 0.2, 100)]
    assert ranges("-5--2, 1e-3, 0.3 to 1e2", WAVELENGTHS) == expected
    assert ranges("2 h to 4 h, 5to6", Mode("time", 1, np.array([2]))) == [(2, 4), (5, 6)]


@pytest.mark.parametrize("typed", ["0.23-0.245 µm", "230-", ",", "230 245"])
def test_another_unit_or_half_a_range_is_refused(typed):
    with pytest.raises(InputError, match="not a list of numbers and ranges in nm"):
        ranges(typed, WAVELENGTHS)


@pytest.mark.parametrize(
    ("names", "units", "told_by"),
    [
        (("emission", "column"), ("", ""), "names"),
        (("row", "Ex"), ("", "nm"), "names"),
        (("λ_em", "λ_ex"), ("nm", ""), "names"),
        (("temperature", "index"), ("nm", ""), "signal"),
    ],
)
def test_the_emission_is_found_by_name_or_else_by_the_signal(names, units, told_by):
    x = fluorescence(*names, units)
    assert wavelength_modes(named_tensor(x)) == (1, 2, told_by)
    assert wavelength_modes(named_tensor(x.transpose("sample", *names[::-1]))) == (2, 1, told_by)


def test_modes_in_different_units_get_no_mask():
    assert wavelength_modes(named_tensor(fluorescence(units=("nm", "eV")))) is None


def test_all_below_the_scatter_spares_the_signal_and_a_swap_shows_its_cost(offered):
    content = long_csv(fluorescence("emission (nm)", "column"))
    page = opened("a.csv", content, view="prepare", band=10, below="on")
    assert "Masked emission within 10 nm of column, and below" in prose(page)
    assert "which hold 0.0% of the squared norm" in prose(page)
    assert "|Kept|" in figure_text(page)
    assert np.nanmax(offered[-1].arrays()["X"]) == pytest.approx(200)

    click(page, "Swap them")
    assert "Masked column within 10 nm of emission, and below" in prose(page)
    assert "which hold 100.0% of the squared norm" in prose(page)
    assert np.nanmax(offered[-1].arrays()["X"]) < 1


def test_back_does_not_bring_one_files_exclusions_to_the_next():
    page = opened("a.csv", study(0), view="prepare", without1="1,2")
    assert "Left out run 11 and 12" in prose(page)
    link = address(page)

    click(upload(click(page, "Open other data"), {"b.csv": study(1)}), "Use this tensor")
    assert "**6 × 4 × 3**" in prose(went_back(page, link))
    assert "made for other data" in page.toast[0].value
    assert "without1" not in address(page)

    assert "Left out run 11 and 12" in prose(opened("copy of a.csv", study(0), **link))


def test_an_examples_exclusions_do_not_reach_a_first_upload():
    page = visit("analyse", view="look", without1="1,2")
    click(upload(go_to(page, "data", data="own"), {"a.csv": study(0)}), "Use this tensor")
    assert "**6 × 4 × 3**" in prose(go_to(page, "analyse"))


def test_the_same_labels_stay_out_when_another_mode_is_named_as_the_samples(offered):
    page = opened("a.csv", study(0), view="look", without1=2, refits=4, without2="2 to 3")
    before = offered[-1].arrays()["X"]
    for name in ("sample", "time"):
        click(page, "Read it another way").text_input[1].set_value(name).run()
        text = prose(click(page, "Use this tensor"))
        assert "Left out run 12 and 14" in text
        assert f"Left out {name} 2" in text
        np.testing.assert_array_equal(offered[-1].arrays()["X"], before)
