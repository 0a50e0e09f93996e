"""/common, /fusion and /classify on samples that are no images."""

import io

import numpy as np
import pytest

import tnviz
from tests.app.visiting import click, figure_text, go_to, prose, shown, upload, visit
from tests.recordings import counted_trials, long_csv, recordings
from tnviz.app.saving.download_files import npz_file

PAGES = ("common", "fusion", "classify")
QUICK = {"repeats": 2, "features": "sum"}


def with_table(table, page="classify", **link):
    app = upload(visit(page, data="own", **link), {"a.csv": table})
    return click(app, "Use this tensor")


def run_script(downloads, table, folder, monkeypatch):
    (folder / "a.csv").write_bytes(table)
    monkeypatch.chdir(folder)
    exec(downloads.script().text(), variables := {})
    return variables


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("tensor", ["signals", "serology", "il2"])
def test_a_built_in_tensor_opens_and_its_script_draws_the_same(page, tensor, offered, drawn):
    app = visit(page, data="measured", tensor=tensor, **QUICK)
    assert "That did not work" not in prose(app)
    if (page, tensor) == ("classify", "il2"):
        assert "No descriptor gives each ligand a class" in prose(app)
        return
    assert "image" not in prose(app)
    assert "labels" in np.load(io.BytesIO(npz_file(offered[-1])))
    assert list(offered[-1].rows())
    exec(offered[-1].script().text(), {})
    assert len(drawn) == len(shown(app))


@pytest.mark.parametrize("without", [(), ("recording",)], ids=["descriptors", "modes"])
def test_a_long_table_is_tested_on_held_out_subjects_and_its_script_agrees(
    without, offered, drawn, tmp_path, monkeypatch, capsys
):
    table = long_csv(recordings(8, 1, missing=0.05, noise=3), without)
    app = with_table(table, **QUICK)
    assert "**Held out by subject**" in prose(app)
    assert [slider.label for slider in app.slider][:2] == ["Sensor rank R₁", "Time rank R₂"]
    ours, _ = run_script(offered[-1], table, tmp_path, monkeypatch)["results"]
    assert ours.dataset.class_names == ("run", "sit", "walk")
    assert ours.trial.split.by_object
    assert f"|{ours.spread.mean:.1f}%|" in figure_text(app)
    assert f"{ours.spread.mean:.1f}" in capsys.readouterr().out


def test_the_preparation_follows_from_analyse_and_each_split_learns_its_scaling(
    offered, drawn, tmp_path, monkeypatch
):
    table = long_csv(recordings(8, 1, missing=0.05, noise=3))
    app = with_table(table, **QUICK)
    go_to(app, "analyse", tensor="own", view="prepare", centre=1, scale=2, without3="0 to 40")
    groups = app.multiselect(key="control-without")
    groups.set_value([f"1.1.{n}" for n in (2, 3)]).run()
    assert "Left out subject s3" in prose(app)
    go_to(app, "classify")
    assert "the centring and scaling are computed from the training" in prose(app)
    assert "preprocess" not in offered[-1].script().text()
    ours, _ = run_script(offered[-1], table, tmp_path, monkeypatch)["results"]
    x = tnviz.load_labelled("a.csv").sel(time=slice(50, None))
    expected = tnviz.evaluate(
        x[~x.subject.isin(["s2", "s3"])],
        "sum",
        classes="activity",
        groups="subject",
        centre="recording",
        scale="sensor",
        classifier="rbf-svm",
        repeats=2,
    )
    np.testing.assert_array_equal(ours.confusion, expected.confusion)
    assert f"|{expected.spread.mean:.1f}%|" in figure_text(app)
    assert "all 18 samples" in prose(go_to(app, "fusion"))


def test_any_descriptor_can_be_the_class_and_a_random_split_is_called_easier():
    app = visit("classify", data="measured", classes="subject", groups="gesture", **QUICK)
    assert "no gesture is in both the training and the test set" in prose(app)
    assert "s10" in figure_text(app)
    app = visit("classify", data="measured", groups="", **QUICK)
    assert "the same subject is in both the training and the test set" in prose(app)


@pytest.mark.parametrize("view", ["rank", "perturb"])
def test_the_curves_use_the_modes_own_names_and_only_what_applies(view):
    app = visit("classify", data="measured", view=view, repeats=1, features="sum")
    assert ("Channel rank R₁" if view == "rank" else "% of the sample") in figure_text(app)
    offered = {option for control in app.segmented_control for option in control.options}
    assert not offered & {"Your picture", "Occlusion", "Edges"}


def test_gaps_and_a_class_within_one_subject_are_named():
    x = recordings(5, 1)
    activities = np.where(x.subject == "s2", "hop", x.activity)
    activities[0] = ""
    app = with_table(long_csv(x.assign_coords(activity=("recording", activities))), **QUICK)
    assert "Left out 1 sample with no 'activity': r001" in prose(app)
    assert "hop (all in subject s2)" in prose(app)


def test_a_named_sample_leads_the_sum():
    app = visit("fusion", data="measured", first="trial 77")
    assert "Block 1 comes from trial 77" in figure_text(app)


def test_a_look_at_other_data_keeps_the_preparation_of_ones_own():
    app = with_table(long_csv(recordings(6, 1)), **QUICK)
    app.multiselect(key="control-without").set_value(["1.1.2"]).run()
    app.segmented_control(key="control-data").set_value("measured").run()
    assert "Left out" not in prose(app)
    app.segmented_control(key="control-data").set_value("own").run()
    assert "Left out subject s2" in prose(app)


def test_merged_modes_can_be_left_out_and_say_how_their_scaling_differs(offered):
    table = long_csv(recordings(6, 1), without=("recording",))
    app = with_table(table, without="1.0.2", centre=1, scale=1, **QUICK)
    assert "Left out subject s2" in prose(app)
    assert "across all samples, not across mode subject" in prose(app)
    assert "skips the scaling within mode subject" in prose(app)
    assert "scale=" not in offered[-1].script().text()


def test_a_plain_table_is_classified_with_the_default_features():
    table = recordings(shape=(8,)).T.to_pandas()
    table.insert(0, "activity", recordings().activity)
    app = with_table(table.round(3).to_csv().encode(), repeats=1)
    assert "That did not work" not in prose(app)
    assert figure_text(app).count("|100.0%|") == 3


def test_trials_that_count_from_one_for_each_subject_keep_their_classes():
    app = upload(visit("classify", data="own", **QUICK), {"a.csv": counted_trials()[0].encode()})
    assert "activity could hold the classes, but it depends on both subject and trial" in prose(app)
    click(click(app, "Reading 1"), "Use this tensor")
    assert "**Held out by subject**" in prose(app)
    assert "|100.0%|" in figure_text(app)
