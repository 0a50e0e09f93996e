"""The figures that docs/results.md publishes for the amino acids and for sugar."""

import numpy as np
import pytest

import tnviz

TYROSINE = "y 2.Column Tyr in M"


@pytest.fixture(scope="module")
def claus(real_files):
    return tnviz.load_labelled(real_files / "claus.mat")


def test_each_amino_acid_is_predicted_better_than_by_pls(claus):
    targets = [name for name in claus.coords if name.startswith("y")]
    model = tnviz.calibrate(claus, 3, target=targets, nonnegative=True)
    assert model.folds == "leaving out one sample at a time"
    assert np.allclose(1e6 * model.validation["PLS"], [0.056, 0.467, 174], rtol=0.01)
    assert (model.validation["CPD"] < model.validation["PLS"]).all()


def test_an_absent_amino_acid_is_flagged_and_one_more_term_mends_it(claus):
    model = tnviz.calibrate(claus[:2], 2, target=TYROSINE, nonnegative=True)
    truth = claus[TYROSINE].values[3:]
    fixed = model.predict(claus[3:])
    assert fixed["flagged"].all()
    assert np.allclose(fixed[TYROSINE] / truth, 1.32, atol=0.04)
    refitted = model.predict(claus[3:], refit=True)
    assert np.allclose(refitted[TYROSINE] / truth, 1, atol=0.05)
    assert set(refitted["reason"]) == {"has an extra term"}


def test_the_colour_of_later_sugar(real_files):
    sugar = tnviz.load_labelled(real_files / "sugar.mat")
    model = tnviz.calibrate(sugar[:200], 4, target="color", centre="sample", folds=2)
    errors = model.predict(sugar[200:])["color"] - sugar["color"].values[200:]
    assert np.sqrt(np.mean(errors**2)) == pytest.approx(1.8, abs=0.05)
