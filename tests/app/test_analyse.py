"""/analyse from the upload to the files. test_downloads.py runs its scripts."""

import io

import numpy as np
import pandas as pd
import pytest

import tnviz
from tests.app.visiting import click, figure_text, go_to, markup, prose, upload, visit
from tests.support import labelled
from tnviz.app.pages.analyse import save

ODD = "![i](u)*_a_*"
X = labelled(np.abs(tnviz.planted_tensor(2, 0.05)[:36:3, :30:3, :24:3]))
X = X.assign_coords(sample=["=1+1", "007", f"<b>{ODD}", *"abcdefghi"]).rename(emission=ODD)
X.attrs = {}


def long_csv(x):
    return x.to_dataframe("value").reset_index().to_csv(index=False).encode()


def opened(name, content, **link):
    page = upload(visit("analyse", tensor="own", **link), {name: content})
    return click(page, "Use this tensor")


@pytest.fixture
def saved(monkeypatch):
    """The makers of the last step's files, by name."""
    makers = {}
    monkeypatch.setattr(save, "save_button", lambda _, make, name: makers.update({name: make}))
    return makers


def test_the_amino_acids_end_in_three_spectra_whose_scores_follow_the_concentrations(real_files):
    page = opened("claus.mat", (real_files / "claus.mat").read_bytes(), view="rank", highest=5)
    text = figure_text(click(page, "Go on with rank 3"))
    assert "A non-negative CPD of rank 3" in prose(page)
    for peak, acid in ((358, "Trp"), (305, "Tyr"), (286, "Phe")):
        assert f"peak at {peak} nm" in text
        assert acid in markup(page)
    assert text.count("r = 1.000") + text.count("r = 0.99") == 3


def test_the_sugars_outlier_is_left_out_and_the_step_undone(real_files):
    link = {"view": "check", "cpd-rank": 4}
    page = opened("sugar.mat", (real_files / "sugar.mat").read_bytes(), **link)
    assert "Sample 71 stands out most" in (before := prose(page))
    text = prose(click(page, "Leave it out and refit"))
    assert "**267 × 53 × 7**" in text
    assert "Sample 71 stands" not in text
    assert "No other start" not in text
    assert prose(click(page, "Undo")) == before


def test_serology_as_a_long_table_separates_the_negative_patients():
    content = long_csv(tnviz.load_bundled("serology"))
    assert content.count(b"\n") == 1 + 28_908
    page = opened("serology.csv", content, view="components", **{"cpd-rank": 2})
    assert "AUC 0.93 for Negative" in figure_text(page)


def test_a_repeated_combination_is_named_and_its_mean_offered():
    content = long_csv(X)
    page = upload(visit("analyse", tensor="own"), {"a.csv": content + content.splitlines()[-1]})
    assert "1 combination of labels more than once, such as sample i," in prose(page)
    page.toggle[0].set_value(True).run()
    page.text_input[2].set_value("time (s)").run()
    assert "Time (s)" in markup(click(page, "Use this tensor"))


def test_a_step_that_cannot_be_taken_is_skipped_with_its_cause():
    page = opened("a.csv", long_csv(X), without2="1 to 2", without3="soon", centre=1)
    for text in ("Skipped. Nothing lies from 1 to 2", "Skipped. soon is no list", "Centred across"):
        assert text in prose(page)


def test_the_files_hold_the_fit_the_steps_and_the_labels_as_typed(saved, tmp_path):
    link = {"view": "save", "cpd-rank": 2, "without1": 12, "highest": 3}
    opened("a.csv", long_csv(X), **link)
    sheets = pd.read_excel(io.BytesIO(saved["analyse.xlsx"]()), None, dtype={"sample": str})
    (tmp_path / "a.csv").write_bytes(long_csv(X))
    x = tnviz.load_labelled(tmp_path / "a.csv").drop_sel(sample="i")
    expected = tnviz.cpd(x, 2, nonnegative=True, starts=3).loadings("sample")
    scores = sheets["Scores"].set_index("sample")
    assert {"=1+1", "007"} < set(scores.index)
    np.testing.assert_allclose(scores.loc[expected.index, expected.columns], expected, atol=1e-9)
    assert sheets["About"].iloc[-1].tolist() == ["format", 1]
    report = saved["report.html"]()
    assert "<li>Left out sample i.</li>" in report.replace(' class=""', "")
    assert "<b>![i]" not in report


def test_names_reach_markdown_only_as_code():
    page = opened("a.csv", long_csv(X))
    link = {"tensor": "own", "cpd-rank": 1, "highest": 3, "nonnegative": 2, "scale": 2}
    visits = [("analyse", {**link, "view": each}) for each in ("prepare", "rank", "check")]
    visits += [("compare", {**link, "view": each}) for each in ("columns", "inside", "advice")]
    for name, own in [*visits, ("data", {"data": "own"})]:
        go_to(go_to(page, "home"), name, **own)
        texts = [each.value for each in (*page.markdown, *page.caption, *page.header)]
        texts += [each.label for each in (*page.slider, *page.text_input, *page.multiselect)]
        for text in texts:
            assert ODD not in "".join(text.split("`")[::2])
