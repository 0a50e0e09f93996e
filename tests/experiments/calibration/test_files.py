"""Saved models, and the files of new samples."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

import tnviz
from tests.mixtures import (
    EMISSION,
    EXCITATION,
    landscape,
    long_csv,
    matrix_csvs,
    mixtures,
    with_holes,
)
from tnviz import InputError

TRAIN = mixtures(12)
NEW = mixtures(3, seed=1, prefix="n")
STORED = Path(__file__).with_name("format-1.npz")
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def written(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return [folder / name for name in files]


def calibrated(x, **options):
    return tnviz.calibrate(x, 3, target={"a": TRAIN["a"].values}, starts=1, folds=3, **options)


@pytest.fixture
def saved(tmp_path):
    calibrated(TRAIN, centre="sample").save(tmp_path / "model.npz")
    return tmp_path / "model.npz"


@pytest.mark.parametrize(
    "options", [{"nonnegative": True}, {"centre": ["sample", "emission"], "scale": "excitation"}]
)
def test_a_loaded_model_predicts_exactly_the_same(tmp_path, options):
    model = calibrated(tnviz.leave_out(with_holes(TRAIN, 0.1), "emission", [300]), **options)
    model.save(tmp_path / "no ending")
    loaded = tnviz.load_model(tmp_path / "no ending")
    new = with_holes(NEW, 0.2) + landscape(342, 285)
    for refit in (False, True):
        assert loaded.predict(new, refit=refit).equals(model.predict(new, refit=refit))
    assert loaded.validation.equals(model.validation)
    assert loaded.loadings("emission").equals(model.loadings("emission"))
    assert repr(loaded) == repr(model)
    assert loaded.cross_validated is None


def test_the_file_holds_nothing_of_any_training_sample(tmp_path):
    x = TRAIN.copy()
    x[1:, 0, 0] = np.nan  # so the mean there is one sample's value
    model = calibrated(x, centre="sample")
    model.save(tmp_path / "model.npz")
    with np.load(tmp_path / "model.npz", allow_pickle=False) as file:
        header = file["tnviz_model"].item()
        numbers = np.concatenate([file[name].ravel() for name in file if name != "tnviz_model"])
    secrets = [x.values.ravel(), x["a"].values, model.predict(x).filter(like="term").values.ravel()]
    assert not np.isin(numbers.round(10), np.concatenate(secrets).round(10)).any()
    assert '"s1"' not in header


def test_a_model_of_format_1_opens_and_predicts_as_it_did():
    table = tnviz.load_model(STORED).predict(NEW)
    assert np.allclose(table["a"], NEW["a"], atol=0.03)
    assert np.allclose(
        table["a high"] - table["a"], [0.025511948, 0.027032686, 0.026233095], rtol=1e-6
    )


def altered(path, change):
    with np.load(path) as file:
        arrays = dict(file)
    header = json.loads(arrays["tnviz_model"].item())
    change(arrays, header)
    np.savez(path, **arrays | {"tnviz_model": json.dumps(header)})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda _, header: header.update(format=2), "format 2, from a newer tnviz"),
        (lambda _, header: header.pop("limits"), "is damaged"),
        (lambda _, header: header.update(centred=[7]), "is damaged"),
        (lambda arrays, _: arrays.pop("bases"), "is damaged"),
        (lambda arrays, _: arrays.update(bases=arrays["bases"][1:]), "is damaged"),
        (lambda arrays, _: arrays.update(bases=arrays["bases"] * np.nan), "is damaged"),
        (lambda arrays, _: arrays.update(bases=arrays["bases"].astype(object)), "is damaged"),
    ],
)
def test_an_altered_or_newer_file_gets_a_sentence(saved, change, message):
    altered(saved, change)
    with pytest.raises(InputError, match=message):
        tnviz.load_model(saved)


def test_a_cut_or_corrupted_file_is_refused_or_predicts_the_same(saved):
    content = saved.read_bytes()
    expected = tnviz.load_model(saved).predict(NEW)
    rng = np.random.default_rng(0)
    refused = 0
    for place in rng.integers(len(content), size=60):
        flipped = bytearray(content)
        flipped[place] ^= 0xFF
        for damaged in (content[:place], flipped):
            saved.write_bytes(damaged)
            try:
                assert tnviz.load_model(saved).predict(NEW).equals(expected)
            except InputError:
                refused += 1
    assert refused > 100


def test_another_file_is_no_model(tmp_path):
    np.savez(tmp_path / "x.npz", x=np.ones(3))
    with pytest.raises(InputError, match="not a saved model"):
        tnviz.load_model(tmp_path / "x.npz")


def wide_csv(x, descriptors=("a",)):
    table = x.to_dataframe("value").reset_index()
    wide = table.pivot_table("value", ["sample", *descriptors, "emission"], "excitation")
    return wide.reset_index().to_csv(index=False).encode()


def mat(x):
    file = io.BytesIO()
    savemat(file, {"X": x.values, "EmAx": EMISSION, "ExAx": EXCITATION})
    return file.getvalue()


BLANK = NEW.assign_coords(a=("sample", [np.nan] * 3))
JITTERED = NEW[:1].assign_coords(emission=EMISSION + 0.05 * np.cos(EMISSION))
FORMS = {
    "long": ({"x.csv": long_csv(TRAIN)}, {"n.csv": long_csv(NEW)}),
    "long, without the target": ({"x.csv": long_csv(TRAIN)}, {"n.csv": long_csv(NEW, ())}),
    "long, with an empty target": ({"x.csv": long_csv(TRAIN)}, {"n.csv": long_csv(BLANK)}),
    "long, in two files": (
        {"x.csv": long_csv(TRAIN)},
        {"monday.csv": long_csv(NEW[:1], ()), "tuesday.csv": long_csv(NEW[1:], ())},
    ),
    "long, then wide": ({"x.csv": long_csv(TRAIN)}, {"n.csv": wide_csv(NEW, ())}),
    "long, then matrices": ({"x.csv": long_csv(TRAIN)}, matrix_csvs(NEW)),
    "wide, without the target": ({"x.csv": wide_csv(TRAIN)}, {"n.csv": wide_csv(NEW, ())}),
    "long, then both": (
        {"x.csv": long_csv(TRAIN)},
        {"a.csv": long_csv(NEW[:2]), **matrix_csvs(NEW[2:])},
    ),
    "matrices, then long": (matrix_csvs(TRAIN), {"n.csv": long_csv(NEW, ())}),
    "one matrix with jitter": (matrix_csvs(TRAIN), matrix_csvs(JITTERED)),
    "matrices": (matrix_csvs(TRAIN), matrix_csvs(NEW)),
    "one matrix": (matrix_csvs(TRAIN), matrix_csvs(NEW[:1])),
    "mat": ({"x.mat": mat(TRAIN)}, {"n.mat": mat(NEW)}),
    "mat, in two files": ({"x.mat": mat(TRAIN)}, {"a.mat": mat(NEW[:1]), "b.mat": mat(NEW[1:])}),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("has_reading", [True, False])
def test_new_files_are_read_as_the_training_files_were(tmp_path, form, has_reading):
    training, new = FORMS[form]
    paths = written(tmp_path / "training", training)
    is_table = paths[0].suffix == ".csv"
    reading = (
        {"layout": tnviz.table_layouts(paths)[0]} if is_table else {"axes": [None, "EmAx", "ExAx"]}
    )
    model = calibrated(tnviz.load_labelled(paths, **reading))
    (model.read_with(**reading) if has_reading else model).save(tmp_path / "model.npz")
    loaded = tnviz.load_model(tmp_path / "model.npz")
    table = loaded.predict(loaded.read(written(tmp_path / "new", new)))
    assert len(table) == (1 if form.startswith("one matrix") else 3)
    assert np.allclose(table["a"], NEW["a"][: len(table)], atol=0.03)
    # Without a layout, a table of one sample is named after its file.
    if is_table and (has_reading or form != "long, in two files"):
        assert table.index.tolist() == ["n1", "n2", "n3"][: len(table)]


def test_new_files_with_other_labels_or_cells_are_refused_or_asked_about(tmp_path):
    (path,) = written(tmp_path, {"x.csv": long_csv(TRAIN)})
    layout = tnviz.table_layouts(path)[0]
    model = calibrated(tnviz.load_labelled(path, layout=layout)).read_with(layout=layout)
    shifted = NEW.assign_coords(emission=EMISSION + 2)
    with pytest.raises(InputError, match=r"n\.csv: The new samples have emission 302, 307"):
        model.read(written(tmp_path, {"n.csv": long_csv(shifted)}))

    table = pd.read_csv(io.BytesIO(long_csv(NEW))).astype({"intensity": object})
    table.loc[5, "intensity"] = "<0.05"
    paths = written(tmp_path, {"n.csv": table.to_csv(index=False).encode()})
    with pytest.raises(tnviz.OpenChoice, match="below_limit='missing'"):
        model.read(paths)
    assert model.read(paths, below_limit="missing").isnull().sum() == 1


def test_the_reading_settles_what_a_new_file_leaves_open(tmp_path):
    as_many_as_wavelengths = NEW[[0, 1, 2] * 4]
    paths = written(tmp_path, {"n.mat": mat(as_many_as_wavelengths)})
    model = calibrated(TRAIN)
    with pytest.raises(InputError, match="several ways"):
        model.read(paths)
    read = model.read_with(axes=[None, "EmAx", "ExAx"]).read(paths)
    assert np.array_equal(read, as_many_as_wavelengths)


def test_each_of_several_files_is_held_against_the_model(tmp_path):
    model = calibrated(TRAIN)
    shifted = matrix_csvs(NEW[2:].assign_coords(emission=EMISSION + 1))
    with pytest.raises(InputError, match=r"n3\.csv: .*301"):
        model.read(written(tmp_path / "shifted", matrix_csvs(NEW[:2]) | shifted))
    table = pd.read_csv(io.BytesIO(long_csv(NEW[2:, 1:], ())))
    files = matrix_csvs(NEW[:2]) | {"cut.csv": table.to_csv(index=False).encode()}
    with pytest.warns(UserWarning, match=r"cut\.csv: The new samples lack emission 300"):
        model.read(written(tmp_path / "cut", files))
