"""The step New samples of /analyse, and a saved model in its place."""

import io
import re

import numpy as np
import openpyxl
import pytest

import tnviz
from tests.app.visiting import click, figure_text, go_to, prose, shown, upload, visit
from tests.mixtures import EMISSION, landscape, long_csv, mixtures
from tnviz.app.pages.analyse import save
from tnviz.app.pages.analyse.new_samples import saved
from tnviz.experiments.calibration.storage import model_bytes

TRAIN = mixtures(12)
NEW = mixtures(3, seed=1, prefix="n")
NEW[1] += 2 * landscape(342, 285)
LINK = {"tensor": "own", "view": "new", "cpd-rank": 3, "starts": 1}


@pytest.fixture
def offered_files(monkeypatch):
    """The makers of the files that a page offers, by their names."""
    makers = {}
    for module in (save, saved):
        monkeypatch.setattr(
            module, "save_button", lambda _, make, name: makers.update({name: make})
        )
    return makers


def with_training_data(**link):
    app = upload(visit("analyse", tensor="own"), {"x.csv": long_csv(TRAIN, ("a", "b"))})
    app = click(app, "Use this tensor")
    app.session_state["chosen"].update({name: str(value) for name, value in (LINK | link).items()})
    return app.run()


def predictions_in(app):
    """The first target's, in the order of the table."""
    return [float(text) for text in re.findall(r"\|n\d\|[^|]+\|([\d.]+)", figure_text(app))]


def test_the_example_opens_on_predictions_with_the_flagged_ones_first():
    app = visit("analyse", tensor="mixtures", view="new")
    assert "8 new samples, and 2 are flagged" in prose(app)
    assert re.findall(r"\|(n\d)\|", figure_text(app))[:4] == ["n4", "n7", "n1", "n2"]
    assert list(shown(app)) == ["New samples", "One new sample", "Predicted against measured"]
    assert "Sample n4." in figure_text(app)
    assert "PLS is about as accurate" in prose(app)
    refitted = visit("analyse", tensor="mixtures", view="new", **{"extra-term": "on"})
    assert "Has an extra term" in figure_text(refitted)


def test_new_files_get_the_predictions_of_the_library_with_the_same_preparation():
    app = with_training_data(targets=1, centre=1, without2="300 to 310")
    app = upload(app, {"n.csv": long_csv(NEW, ())})
    cut = tnviz.leave_out(TRAIN, "emission", [(300, 310)])
    expected = tnviz.calibrate(cut, 3, target="a", centre="sample", starts=1).predict(NEW)["a"]
    assert np.allclose(predictions_in(app), expected.iloc[[1, 0, 2]], atol=6e-3)
    assert "3 new samples, and 1 is flagged" in prose(app)


def test_the_last_step_has_it_all_and_its_script_prints_the_same(
    offered_files, tmp_path, monkeypatch, capsys
):
    app = upload(with_training_data(targets=1), {"n.csv": long_csv(NEW, ())})
    on_page = predictions_in(app)
    app.session_state["chosen"]["view"] = "save"
    app.run()
    book = openpyxl.load_workbook(io.BytesIO(offered_files["analyse.xlsx"]()))
    assert {"Predictions", "Validation", "Regression", "Cross-validated"} <= set(book.sheetnames)
    rows = list(book["Predictions"].values)
    assert [row[0] for row in rows] == ["sample", "n2", "n1", "n3"]
    assert np.allclose([row[1] for row in rows[1:]], on_page, atol=6e-3)
    report = offered_files["report.html"]()
    assert all(text in report for text in ("Predicted against measured", "1 is flagged", "PLS"))

    (tmp_path / "x.csv").write_bytes(long_csv(TRAIN, ("a", "b")))
    (tmp_path / "n.csv").write_bytes(long_csv(NEW, ()))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tnviz.plot, "show", lambda *_: None)
    variables = {}
    exec(offered_files["analyse.py"](), variables)
    assert np.allclose(variables["predictions"]["a"].iloc[[1, 0, 2]], on_page, atol=6e-3)
    assert "high residual" in capsys.readouterr().out


def test_an_analysis_without_the_step_has_no_calibration_in_its_files(offered_files):
    with_training_data(view="save")
    assert "calibrate" not in offered_files["analyse.py"]()


@pytest.fixture(scope="module")
def model():
    return tnviz.calibrate(TRAIN, 3, target="a", starts=1)


@pytest.mark.parametrize("link", [{"calibration": "own"}, {"tensor": "own"}])
def test_a_saved_model_predicts_without_training_data(model, link, offered_files):
    app = upload(visit("analyse", **link), {"m.npz": model_bytes(model)})
    assert "CPD of rank 3 on 12 samples" in prose(app)
    app = upload(app, {"n.csv": long_csv(NEW)})
    assert np.allclose(predictions_in(app), model.predict(NEW)["a"].iloc[[1, 0, 2]], atol=6e-3)
    assert "tnviz.load_model('m.npz')" in offered_files["predict.py"]()
    assert "Predictions" in openpyxl.load_workbook(io.BytesIO(offered_files["predictions.xlsx"]()))
    assert "One new sample" in offered_files["predictions.html"]()


def test_a_damaged_model_and_other_wavelengths_get_a_sentence(model):
    app = upload(visit("analyse", calibration="own"), {"m.npz": model_bytes(model)[:900]})
    assert "m.npz is damaged" in prose(app)
    shifted = long_csv(NEW.assign_coords(emission=EMISSION + 1))
    app = upload(app, {"m.npz": model_bytes(model), "n.csv": shifted})
    assert "have emission 301, 306" in prose(app)
    assert "301" not in prose(click(app, "Remove"))


def test_a_cell_that_the_training_files_lacked_is_asked_about():
    content = re.sub(rb"(n1,300,240,)[^\n]*", rb"\1<0.05", long_csv(NEW, ()))
    app = upload(with_training_data(targets=1), {"n.csv": content})
    assert not predictions_in(app)
    answer = next(button.label for button in app.button if "missing" in button.label)
    assert len(predictions_in(click(app, answer))) == 3


def test_a_model_on_another_page_is_sent_to_the_right_one(model):
    app = upload(go_to(visit("home"), "data", data="own"), {"m.npz": model_bytes(model)})
    assert "That is a saved model" in prose(app)


def test_a_tensor_without_numbers_to_predict_says_so():
    assert "nothing to predict" in prose(visit("analyse", tensor="il2", view="new", starts=1))
