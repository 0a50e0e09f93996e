import numpy as np
import pandas as pd
import pytest
from sklearn.cross_decomposition import PLSRegression

import tnviz
from tests.mixtures import landscape, mixtures, with_holes
from tnviz import InputError, calibrate

TRAIN = mixtures(30)
NEW = mixtures(8, seed=1, prefix="n")
FOREIGN = landscape(342, 285)


@pytest.fixture(scope="module")
def model():
    return calibrate(TRAIN, 3, target=["a", "b"], nonnegative=True, starts=1)


def rms(errors):
    return float(np.sqrt(np.mean(np.square(errors))))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"centre": "sample"},
        {"centre": "sample", "scale": "emission"},
        {"centre": ["sample", "emission"]},
        {"centre": "excitation"},
        {"model": "tucker"},
        {"model": "ll1", "rank": (3, 1)},
        {"model": "ll1", "rank": (3, 1), "shared": "excitation"},
    ],
)
@pytest.mark.parametrize("holes", [0, 0.15])
def test_new_samples_get_their_planted_amounts(options, holes):
    arguments = {"rank": 3, "target": "a", "starts": 1, "folds": 2} | options
    fitted = calibrate(with_holes(TRAIN, holes), **arguments)
    table = fitted.predict(with_holes(NEW, 0.3, seed=2))
    assert rms(table["a"] - NEW["a"].values) < 0.03
    assert table["flagged"].sum() <= 1


def test_the_table_agrees_with_the_fit_and_with_its_outliers(model):
    table = model.predict(TRAIN)
    fit = tnviz.cpd(TRAIN, 3, nonnegative=True)
    assert np.allclose(table.filter(like="term"), fit.loadings("sample"), rtol=1e-3)
    assert np.allclose(table["leverage"], tnviz.outliers(fit, TRAIN)["leverage"], rtol=1e-3)
    residuals = np.sqrt(np.square(TRAIN - fit.to_xarray()).mean(["emission", "excitation"]))
    assert np.allclose(table["residual"], residuals, rtol=1e-3)
    assert np.allclose(model.loadings("emission"), fit.loadings("emission"))
    difference = model.prepare(TRAIN) - model.reconstruct(TRAIN)
    assert np.allclose(
        np.sqrt(np.square(difference).mean(["emission", "excitation"])), residuals, 1e-3
    )


def test_samples_are_aligned_by_name_and_label(model):
    expected = model.predict(NEW)
    order = np.random.default_rng(0).permutation(NEW.sizes["emission"])
    shuffled = NEW.isel(emission=order).transpose("excitation", "sample", "emission")
    pd.testing.assert_frame_equal(model.predict(shuffled), expected)
    pd.testing.assert_frame_equal(model.predict(NEW.sel(sample="n3")), expected.loc[["n3"]])
    rounded = NEW.assign_coords(emission=NEW["emission"].values * (1 + 1e-8))
    pd.testing.assert_frame_equal(model.predict(rounded), expected)
    assert np.allclose(model.predict(NEW.values)["a"], expected["a"])
    assert np.allclose(model.predict(NEW.rename(sample="vial"))["a"], expected["a"])


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (NEW.assign_coords(emission=NEW["emission"].values + 1), "emission 301, 306"),
        (NEW.assign_coords(emission=NEW["emission"].values + 5), "emission 420"),
        (NEW.assign_coords(emission=NEW["emission"].assign_attrs(units="µm")), "in µm"),
        (NEW.rename(emission="time"), "must have emission"),
        (NEW.isel(emission=[0, 0, 1]), "occurs twice along emission"),
        (NEW.expand_dims(day=2), "must have emission"),
        (NEW.values[:, 1:], "must be n × 24 × 12"),
        (NEW.where(NEW < 3, np.inf), "infinite"),
        (tnviz.preprocess(NEW, centre="sample"), "their own means and scales"),
    ],
)
def test_other_samples_are_refused_with_the_cause(other, message):
    centred = calibrate(TRAIN[:8], 3, centre="sample", starts=1, folds=2)
    with pytest.raises(InputError, match=message):
        centred.predict(other)


def test_labels_that_are_lacking_are_named_and_count_as_holes(model):
    with pytest.warns(UserWarning, match="lack emission 300 and 305 nm"):
        table = model.predict(NEW[:, 2:])
    assert np.allclose(table["a"], model.predict(NEW.where(NEW["emission"] > 305))["a"])


def test_the_model_owns_its_mask_and_what_was_left_out():
    def with_scatter(x):
        return x + 50 * (abs(x["emission"] - x["excitation"]) <= 12) + 50 * (x["emission"] > 405)

    cut = tnviz.leave_out(with_scatter(TRAIN), "emission", [(410, 415)])
    masked = tnviz.mask_band(cut, "emission", "excitation", 12)
    table = calibrate(masked, 3, target="a", starts=1).predict(with_scatter(NEW))
    assert rms(table["a"] - NEW["a"].values) < 0.02
    assert not table["flagged"].any()


def test_prepared_data_brings_its_statistics_and_is_never_prepared_twice():
    steps = {"centre": "sample", "scale": "emission"}
    prepared = tnviz.preprocess(TRAIN, **steps)
    of_raw = calibrate(TRAIN, 3, target="a", starts=1, **steps)
    of_prepared = calibrate(prepared, 3, target="a", starts=1)
    assert np.allclose(of_prepared.validation, of_raw.validation, rtol=1e-3)
    expected = of_raw.predict(NEW)["a"]
    for fitted in (of_raw, of_prepared):
        for new in (NEW, tnviz.preprocess(NEW, like=prepared), fitted.prepare(NEW)):
            assert np.allclose(fitted.predict(new)["a"], expected, rtol=1e-5)


def test_intervals_cover_and_flags_are_rare_on_samples_like_the_training_ones():
    covered = []
    flagged = []
    for seed in range(6):
        rng = np.random.default_rng(seed)
        x = mixtures(240, seed=seed + 10)
        measured = x["a"].values + 0.1 * rng.standard_normal(240)
        fitted = calibrate(x[:40], 3, target={"a": measured[:40]}, starts=1)
        table = fitted.predict(with_holes(x[40:], 0.3 * (seed % 2), seed))
        covered += list((table["a low"] <= measured[40:]) & (measured[40:] <= table["a high"]))
        flagged += list(table["flagged"])
    assert 0.92 < np.mean(covered) < 0.98
    assert np.mean(flagged) < 0.04


def test_each_flag_has_its_reason(model):
    new = NEW.copy()
    new[0] += 0.5 * FOREIGN
    new[1] *= 6
    new[2] = np.nan
    new[3, 3:] = np.nan
    table = model.predict(new)
    assert table["reason"]["n1"] == "high residual"
    assert "high leverage" in table["reason"]["n2"]
    assert table["reason"]["n3"] == table["reason"]["n4"] == "too few entries"
    assert table["flagged"].tolist() == [True] * 4 + [False] * 4
    assert np.isnan(table["a"]["n3"])
    widths = table["b high"] - table["b low"]
    assert widths["n4"] > 10 * widths["n5"]


@pytest.mark.parametrize("options", [{}, {"centre": "sample", "scale": "emission"}])
def test_one_more_term_mends_a_foreign_substance(options):
    fitted = calibrate(TRAIN, 3, target="b", starts=1, **options)
    new = with_holes(NEW, 0.1)
    new[0] += 4 * FOREIGN
    truth = NEW["b"].values[0]
    assert abs(fitted.predict(new)["b"].iloc[0] / truth - 1) > 0.2
    table = fitted.predict(new, refit=True)
    assert table["b"].iloc[0] == pytest.approx(truth, rel=0.02)
    assert table["refitted"].tolist() == [True] + [False] * 7
    assert table["reason"].iloc[0] == "has an extra term"
    assert table["flagged"].iloc[0]
    assert np.isnan(table["b low"].iloc[0])
    assert np.allclose(table["b"][1:], fitted.predict(new)["b"][1:])


def test_pure_standards_still_flag_a_foreign_substance():
    standards = mixtures(4, amounts=[[4, 0, 0], [0, 4, 0], [0, 0, 4], [2, 2, 0]])
    fitted = calibrate(standards, 3, target="a", nonnegative=True)
    new = NEW[:2].copy()
    new[0] += FOREIGN
    assert fitted.predict(new)["flagged"].tolist() == [True, False]


def test_a_target_may_be_known_only_for_standards_that_lack_a_substance():
    amounts = np.random.default_rng(0).uniform(1, 5, (20, 3))
    amounts[:6, 2] = 0
    x = mixtures(20, amounts=amounts)
    known = pd.Series(amounts[:6, 0], x["sample"].values[:6], name="a")[::-1]
    fitted = calibrate(x, 3, target=known, nonnegative=True)
    assert rms(fitted.predict(NEW)["a"] - NEW["a"].values) < 0.02
    assert fitted.validation["samples"]["a"] == 6


@pytest.mark.parametrize("unit", [1, 1e-9])
def test_a_target_of_several_terms_and_an_offset_takes_all_scores(unit):
    def blend(x):
        return unit * (10 + x["a"].values - 0.5 * x["b"].values)

    fitted = calibrate(TRAIN * unit, 3, target=blend(TRAIN), starts=1)
    assert rms(fitted.predict(NEW * unit)["target"] - blend(NEW)) < 0.02 * unit
    assert fitted.validation["PLS"]["target"] < 0.05 * unit


@pytest.mark.parametrize("options", [{"split": "contiguous"}, {"groups": np.arange(30) // 10}])
def test_validation_is_what_models_of_the_other_folds_predict(options):
    steps = {"centre": "sample", "scale": "emission", "starts": 1}
    fitted = calibrate(TRAIN, 3, target="a", folds=3, **steps, **options)
    held = fitted.cross_validated.loc["a"]
    for test in np.split(np.arange(30), 3):
        rest = TRAIN.drop_isel(sample=test)
        alone = calibrate(rest, 3, target="a", folds=2, **steps)
        assert np.allclose(held["CPD"].iloc[test], alone.predict(TRAIN[test])["a"])
        assert np.allclose(held["mean"].iloc[test], rest["a"].mean())
    for name in ("CPD", "PLS", "mean"):
        assert fitted.validation[name]["a"] == pytest.approx(rms(held[name] - TRAIN["a"].values))


def test_pls_is_that_of_scikit_learn():
    x = TRAIN[:8]
    held = calibrate(x, 3, target="a", folds=8, starts=1).cross_validated.loc["a"]
    rows = x.values.reshape(8, -1)
    pls = PLSRegression(3, scale=False).fit(rows[1:], x["a"].values[1:])
    assert held["PLS"].iloc[0] == pytest.approx(pls.predict(rows[:1])[0])


def test_a_target_of_noise_is_not_predicted_and_groups_stop_a_leak():
    rng = np.random.default_rng(0)
    twice = TRAIN.isel(sample=np.repeat(np.arange(10), 2)).assign_coords(sample=range(20))
    target = np.repeat(rng.standard_normal(10), 2)
    honest = calibrate(twice, 3, target=target, groups=np.arange(20) // 2, starts=1).validation
    leaky = calibrate(twice, 3, target=target, folds=20, starts=1).validation
    assert leaky["PLS"].item() < 0.1 * honest["PLS"].item()
    assert honest["CPD"].item() > 0.8 * target.std()


def test_without_a_target_there_are_scores_and_flags_and_a_plain_array_will_do():
    fitted = calibrate(np.moveaxis(TRAIN.values, 0, -1), 3, starts=1)
    table = fitted.predict(np.moveaxis(NEW.values, 0, -1))
    assert list(table) == [
        "term 1",
        "term 2",
        "term 3",
        "residual",
        "leverage",
        "flagged",
        "reason",
    ]
    assert fitted.validation.empty
    assert not table["flagged"].any()
    assert tnviz.plot.new_sample(fitted, np.moveaxis(NEW.values, 0, -1), 0).to_bytes("html")


def test_a_matrix_of_spectra_is_calibrated_but_not_refitted():
    fitted = calibrate(TRAIN[:, :, 4], 3, target="a")
    assert rms(fitted.predict(NEW[:, :, 4])["a"] - NEW["a"].values) < 0.1
    with pytest.raises(InputError, match="two modes or more"):
        fitted.predict(NEW[:, :, 4], refit=True)


def test_an_empty_training_sample_is_named_and_left_out():
    x = TRAIN.where(TRAIN["sample"] != "s2")
    with pytest.warns(UserWarning, match="wholly missing at sample s2"):
        fitted = calibrate(x, 3, target="a", starts=1)
    assert fitted.validation["samples"]["a"] == 29


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "c"}, "no such descriptor. The numeric descriptors are 'a' and 'b'"),
        ({"target": [1, 2]}, "has 2 values, but there are 30"),
        ({"target": np.ones(30)}, "in every sample"),
        ({"target": np.where(np.arange(30) > 0, np.nan, 1)}, "known for 1 sample"),
        ({"target": {"residual": np.arange(30)}}, "Rename the target"),
        ({"target": pd.Series([1.0, 2], ["x", "y"])}, "none of the labels"),
        ({"groups": "day"}, "no such descriptor"),
        ({"groups": np.ones(30)}, "needs at least two groups"),
        ({"folds": 1}, "at least 2"),
        ({"split": "odd"}, "must be one of"),
        ({"model": "ll1"}, r"\(terms, rank\)"),
        ({"centre": "sample", "nonnegative": True}, "centred across"),
    ],
)
def test_bad_arguments_get_their_cause(options, message):
    with pytest.raises(InputError, match=message):
        calibrate(TRAIN, 3, starts=1, **options)


def test_a_model_of_raw_data_refuses_scaled_samples_a_list_and_a_path(model):
    with pytest.raises(InputError, match="their own means and scales"):
        model.predict(tnviz.preprocess(NEW, scale="sample"))
    with pytest.raises(InputError, match="lose their labels"):
        model.predict([NEW[0], NEW[1]])
    with pytest.raises(InputError, match=r"model\.read"):
        model.predict("new.csv")


def test_targets_and_groups_from_pandas_are_matched_by_label_or_asked_about():
    x = TRAIN[:12]
    table = pd.DataFrame({"a": x["a"].values, "day": np.arange(12) // 4}, x["sample"].values)
    shuffled = table.sample(frac=1, random_state=0)
    results = [calibrate(x, 3, own["a"], groups=own["day"], starts=1) for own in (table, shuffled)]
    assert results[0].validation.equals(results[1].validation)
    by_dict = calibrate(x, 3, table["a"].to_dict(), groups=table["day"], starts=1)
    assert np.array_equal(by_dict.validation, results[0].validation)
    with pytest.warns(UserWarning, match="values for S1, but x has no such"):
        calibrate(x, 3, table["a"].rename({"s1": "S1"}), starts=1)
    filtered = table["a"].reset_index(drop=True)[2:]
    with pytest.raises(InputError, match="row numbers or sample labels"):
        calibrate(x.assign_coords(sample=np.arange(1, 13)), 3, filtered)


def test_an_extra_term_that_shares_a_loading_is_called_ambiguous(model):
    new = NEW[:1] + 3 * landscape(330, 290)
    assert model.predict(new, refit=True)["reason"].item() == "ambiguous extra term"


def test_a_plain_array_has_its_samples_along_the_centred_mode():
    for x, steps in ((TRAIN.values, {"centre": 0}), (tnviz.preprocess(TRAIN.values, centre=0), {})):
        fitted = calibrate(x, 3, TRAIN["a"].values, starts=1, folds=2, **steps)
        assert rms(fitted.predict(NEW.values)["target"] - NEW["a"].values) < 0.02


def test_a_plain_array_whose_first_and_last_axis_could_both_be_samples_gets_a_question():
    rng = np.random.default_rng(0)
    factors = [rng.random((size, 2)) for size in (12, 9, 12)]
    x = np.einsum("ir,jr,kr->ijk", *factors)
    amounts = factors[0][:, 0]
    with pytest.raises(tnviz.OpenChoice, match="mode=0 or mode=-1"):
        tnviz.calibrate(x, 2, target=amounts)
    predicted = tnviz.calibrate(x, 2, target={"amount": amounts}, mode=0).predict(x)
    np.testing.assert_allclose(predicted["amount"], amounts, atol=1e-3)
