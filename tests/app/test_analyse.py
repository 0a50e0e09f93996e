"""/analyse from the upload to the files. test_downloads.py runs its scripts."""

import io
import re
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tnviz
from tests.app.visiting import click, figure_text, go_to, markup, prose, shown, upload, visit
from tests.diagnostics.planting import positive_tensor, shared_loadings
from tests.support import distance, labelled
from tnviz.app.pages.analyse import save, settings
from tnviz.app.runtime.url_state import TENSOR_KEYS
from tnviz.app.saving.download_files import csv_file
from tnviz.decompositions.solvers.agreement import agreement
from tnviz.diagnostics import rank_evidence
from tnviz.plot.spec.kinds import Chart

ODD = "![i](u)*_a_*"
X = labelled(np.abs(tnviz.planted_tensor(2, 0.05)[:36:3, :30:3, :24:3]))
X = X.assign_coords(sample=["=1+1", "007", f"<b>{ODD}", *"abcdefghi"]).rename(emission=ODD)
X.attrs = {}


def long_csv(x):
    return x.to_dataframe("value").reset_index().to_csv(index=False).encode()


def in_order(values):
    """Label an array so that a table of it is read in the same order."""
    return labelled(values).assign_coords(excitation=np.arange(values.shape[2]) + 200)


def opened(name, content, **link):
    page = upload(visit("analyse", **{"tensor": "own", **link}), {name: content})
    return click(page, "Use this tensor")


@pytest.fixture
def saved(monkeypatch):
    """The makers of the last step's files, by name."""
    makers = {}
    monkeypatch.setattr(save, "save_button", lambda _, make, name: makers.update({name: make}))
    return makers


def saved_factors(downloads):
    arrays = downloads.arrays()
    return [arrays[f"cpd_factor_{mode}"] for mode in (1, 2, 3)]


def test_the_worked_example_in_the_docs_has_the_pages_numbers(real_files):
    docs = (Path(__file__).parents[2] / "docs" / "analyse.md").read_text("utf-8")
    example = " ".join(docs.partition("## A worked example")[2].split())
    page = opened("claus.mat", (real_files / "claus.mat").read_bytes(), view="rank")
    assert f"**{re.search('finds (.*?), with', example)[1]}**" in prose(page)
    assert re.search(r"one more term would explain [\d.]+%", prose(page))[0] in example

    text = figure_text(click(page, re.search(r"Go on with rank \d", example)[0]))
    assert "A non-negative CPD of rank 3" in prose(page)
    peaks = re.findall(r"Emission: peak at (\d+) nm", text)
    assert peaks == ["358", "305", "286"]
    assert "peaks at {}, {} and {} nm".format(*peaks) in example
    for acid in ("Trp", "Tyr", "Phe"):
        assert acid in markup(page)
    correlations = re.findall(r"r = ([\d.]+)", text)
    assert len(correlations) == 3
    assert f"r of {min(correlations)} or more" in example

    (before,) = re.findall(r"norm \(error ([\d.]+)\)", prose(page))
    width = re.search(r"Mask scatter\*\* to (\d+) nm", example)[1]
    page.segmented_control(key="control-view").set_value("prepare").run()
    page.select_slider(key="control-band").set_value(float(width)).run()
    page.toggle(key="control-below").set_value(True).run()
    page.segmented_control(key="control-view").set_value("components").run()
    (after,) = re.findall(r"norm \(error ([\d.]+)\)", prose(page))
    assert f"the error falls from {before} to {after}." in example


@pytest.mark.parametrize(
    ("signed_modes", "choice"),
    [((), "All modes are non-negative."), ((0, 1, 2), "Every mode may have negative values.")],
)
def test_positive_data_open_on_their_planted_terms(offered, signed_modes, choice):
    x, factors = positive_tensor(signed_modes=signed_modes, noise=0.05, holes=0.1)
    page = opened("a.csv", long_csv(in_order(x)), view="components", highest=4)
    assert f"{choice} In a trial at rank 3" in prose(page)
    assert agreement(saved_factors(offered[-1]), factors) > 0.99


def test_centring_with_holes_recovers_the_planted_terms_as_the_script_does(
    offered, drawn, tmp_path, monkeypatch
):
    x, factors = positive_tensor(signed_modes=(0, 1, 2), holes=0.3)
    (tmp_path / "a.csv").write_bytes(content := long_csv(in_order(x)))
    link = {"view": "check", "centre": 1, "refits": 24, "cpd-rank": 3}
    text = prose(opened("a.csv", content, **link))
    assert "(error below 1e-6)" in text
    assert "the fit also corrects the means" in text
    factors[0] = factors[0][:-1] - factors[0][:-1].mean(axis=0)
    assert agreement(saved_factors(offered[-1]), factors) > 0.9999

    monkeypatch.chdir(tmp_path)
    exec(offered[-1].script().text(), variables := {})
    for ours, theirs in zip(saved_factors(offered[-1]), variables["fit"].factors, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-8)


def test_the_rank_is_advised_without_smoothing_on_the_page_and_in_the_script(
    offered, drawn, monkeypatch
):
    checked = set()
    evidence_at = rank_evidence.evidence_at

    def noting(tensor, errors, mode, constraints):
        checked.add(constraints.smooth)
        return evidence_at(tensor, errors, mode, constraints)

    monkeypatch.setattr(rank_evidence, "evidence_at", noting)
    page = visit("analyse", tensor="mixtures", view="rank", smooth=2, starts=2, highest=3)
    assert checked == {()}
    exec(offered[-1].script().text(), variables := {})
    assert variables["advice"].verdict in prose(page)


@pytest.mark.parametrize("model", ["cpd", "tucker"])
def test_a_sample_without_values_is_named_and_counts_in_nothing(saved, offered, model):
    amounts = np.array([1, 1.1, 1.2, 1.3, 2, 2.1, 2.2, np.nan])
    x = in_order(np.einsum("i,j,k->ijk", amounts, [1, 2, 3], [4, 5, 7]))
    x = x.assign_coords(group=("sample", np.repeat(["Control", "Treated"], 4)))
    link = {"tensor": "own", "model": model, "cpd-rank": 1, "tucker-ranks": "1,1,1", "highest": 3}
    page = upload(visit("analyse", view="components", **link), {"a.csv": long_csv(x)})
    click(page, "Use this tensor")
    assert "AUC 1.00, high in Treated" in figure_text(page)
    assert "all values are missing: sample mix8." in figure_text(page)
    scores = next(shown(page)["The components"].find(Chart))
    assert [len(each.y) for each in scores.series] == [4, 3]
    table = pd.read_csv(io.BytesIO(csv_file(offered[-1])), index_col="label")
    assert table.iloc[:, 1].isna().loc[lambda empty: empty].index.tolist() == ["mix8"]

    go_to(go_to(page, "home"), "analyse", view="check", sample=8, **link)
    assert "mix8" not in figure_text(page)
    assert "mix8" not in page.selectbox(key="control-sample").options

    go_to(go_to(page, "home"), "analyse", view="save", **link)
    sheets = pd.read_excel(io.BytesIO(saved["analyse.xlsx"]()), None, index_col=0)
    assert sheets["Scores"].drop(columns="group").loc["mix8"].isna().all()
    assert (
        sheets["About"]["value"]
        .str.contains("These slices are wholly missing: sample at mix8")
        .any()
    )
    assert "These slices are wholly missing: sample at mix8" in saved["report.html"]()


def test_a_refit_that_cannot_be_made_says_why():
    page = opened("a.csv", long_csv(X[:4]), view="check", **{"cpd-rank": 3})
    assert next(each for each in page.button if "refit" in each.label).disabled
    why = (
        "Without this sample, there would be 3 samples with values, and a check at rank 3 needs 4."
    )
    assert why in prose(page)


def test_a_rank_that_is_only_a_guess_is_called_one():
    noise = in_order(np.random.default_rng(0).standard_normal((8, 7, 6)))
    page = opened("a.csv", long_csv(noise), view="components", highest=3)
    assert "No rank is clear" in prose(page)
    assert "No rank is clear" not in prose(page.slider(key="control-cpd-rank").set_value(4).run())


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
    assert "AUC 0.93, low in Negative" in figure_text(page)


def test_a_repeated_combination_is_named_and_its_mean_offered():
    content = long_csv(X)
    page = upload(visit("analyse", tensor="own"), {"a.csv": content + content.splitlines()[-1]})
    assert "1 combination of labels more than once, such as sample i," in prose(page)
    assert "Values with the same labels are averaged." in page.text[1].value
    click(page, "Reading 1")
    page.text_input[2].set_value("time (s)").run()
    assert "Time (s)" in markup(click(page, "Use this tensor"))


def test_a_step_that_cannot_be_taken_is_skipped_with_its_cause():
    page = opened("a.csv", long_csv(X), without2="1 to 2", without3="soon", centre=1)
    for text in (
        "Skipped. No label lies between 1 and 2",
        "Skipped. soon is not a list",
        "Centred across",
    ):
        assert text in prose(page)


def test_the_files_hold_the_fit_the_steps_and_the_labels_as_typed(saved, tmp_path):
    link = {"view": "save", "cpd-rank": 2, "without1": 12, "highest": 3, "nonnegative": "1,2,3"}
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


def test_ll1_finds_shared_loadings_and_an_outlier_and_its_files_agree(
    saved, offered, drawn, tmp_path, monkeypatch
):
    values, (_, _, shared) = shared_loadings()
    values[4] += values.std() * np.random.default_rng(1).random(values.shape[1:])
    (tmp_path / "a.csv").write_bytes(content := long_csv(in_order(values)))
    link = {"model": "ll1", "nonnegative": "1,2,3", "starts": 1}
    page = opened("a.csv", content, view="check", **link)
    assert "A non-negative LL1 fit of 2 terms of rank 2, shared along excitation," in prose(page)
    assert "Sample mix5 stands out most" in prose(page)
    assert "Every term is found again" in prose(click(page, "Leave it out and refit"))

    page.segmented_control(key="control-view").set_value("save").run()
    arrays = offered[-1].arrays()
    assert agreement([arrays["ll1_factor_3"]], [shared]) > 0.999
    sheets = pd.read_excel(
        io.BytesIO(saved["analyse.xlsx"]()), None, index_col=0, engine="openpyxl"
    )
    assert list(sheets["excitation"]) == ["term 1", "term 2"]
    parts = sheets["Parts"].index
    factors = (
        sheets["Scores"][parts],
        sheets["emission"][parts],
        sheets["excitation"].iloc[:, [0, 0, 1, 1]],
    )
    assert "Excitation, shared" in saved["report.html"]()

    monkeypatch.chdir(tmp_path)
    exec(saved["analyse.py"](), variables := {})
    np.testing.assert_allclose(variables["fit"].factors[0], arrays["ll1_factor_1"], atol=1e-8)
    rebuilt = np.einsum("il,jl,kl->ijk", *factors)
    np.testing.assert_allclose(variables["fit"].to_tensor(), rebuilt, atol=1e-8)
    assert len(drawn) == len(offered[-1].figures) == 6


def test_the_workbook_rebuilds_an_ll1_whose_parts_share_their_scores(saved, offered):
    x = in_order(shared_loadings()[0].transpose(2, 0, 1))
    opened("a.csv", long_csv(x), view="save", model="ll1", shared=1, nonnegative="none", starts=1)
    sheets = pd.read_excel(
        io.BytesIO(saved["analyse.xlsx"]()), None, index_col=0, engine="openpyxl"
    )
    sizes = sheets["Parts"]["relative norm"]
    scores = sheets["Scores"][["term 1", "term 1", "term 2", "term 2"]]
    rebuilt = np.einsum("il,jl,kl,l->ijk", scores, sheets["emission"], sheets["excitation"], sizes)
    assert distance(offered[-1].arrays()["X"], rebuilt) < 0.05
    assert f"each part, relative to its term: {sizes.iloc[0]:.2f} and" in saved["report.html"]()


def test_each_model_has_the_controls_and_warnings_that_it_declares():
    def controls(page):
        return [each.label for each in (*page.sidebar.slider, *page.sidebar.multiselect)]

    link = {"view": "components", "model": "tucker", "nonnegative": "1,2,3", "starts": 1}
    page = opened("a.csv", long_csv(X[:, :, :2]), **link)
    assert "A Tucker fit of ranks (3, 3, 2) explains" in prose(page)
    assert controls(page)[2:] == ["Excitation rank", "Non-negative along", "Smooth along"]
    page.multiselect(key="control-tucker-nonnegative").set_value(["1", "2", "3"]).run()
    assert "A non-negative Tucker fit" in prose(page)

    page.segmented_control(key="control-model").set_value("ll1").run()
    assert controls(page) == [
        "Terms R",
        "Rank L of each",
        "Starts",
        "Non-negative along",
        "Smooth along",
    ]
    assert "matrix can have full rank" not in prose(page)
    assert "matrix can have full rank" in prose(
        page.selectbox(key="control-shared").set_value("1").run()
    )


def test_every_models_settings_are_dropped_with_their_tensor():
    of_models = [*settings.RANKS.values(), *settings.NONNEGATIVE.values(), settings.SHARED]
    for setting in of_models:
        assert any(fnmatchcase(setting.name, pattern) for pattern in TENSOR_KEYS)
