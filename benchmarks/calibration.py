"""Calibration: errors beside PLS, the intervals' coverage, and the flag's alarms.

Run it with `make accuracy`. It needs claus.mat and sugar.mat in the folder TNVIZ_TEST_FILES.
"""

import os
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from tables import print_table
from threadpoolctl import threadpool_limits

import tnviz

SPLITS = 10
N_TRAINING = 200
sugar_model = partial(tnviz.calibrate, rank=4, target="color", centre="sample")


def loaded(name: str) -> Any:
    return tnviz.load_labelled(Path(os.environ["TNVIZ_TEST_FILES"]) / f"{name}.mat")


def rms(errors: Any) -> float:
    return float(np.sqrt(np.mean(np.square(errors))))


def error_rows(claus: Any, sugar: Any) -> Iterator[list[str]]:
    acids = [name for name in claus.coords if name.startswith("y")]
    for nonnegative in (True, False):
        table = 1e6 * tnviz.calibrate(claus, 3, acids, nonnegative=nonnegative).validation
        columns = (", ".join(f"{error:.3g}" for error in table[name]) for name in table.columns[:3])
        yield [f"claus in µM, leaving one out, nonnegative={nonnegative}", *columns]
    for split in ("shuffled", "contiguous"):
        errors = sugar_model(sugar, split=split).validation.iloc[0, :3]
        yield [f"sugar, five {split} folds", *(f"{error:.2f}" for error in errors)]

    colour = sugar["color"].values.astype(float)
    train, test = np.split(np.arange(len(colour)), [N_TRAINING])
    rows = sugar.values[:, sugar.notnull().all("sample").values]
    for rank in range(3, 7):
        pls = PLSRegression(rank, scale=False).fit(rows[train], colour[train])
        ours = sugar_model(sugar[train], rank=rank).predict(sugar[test])["color"]
        predictions = (ours, pls.predict(rows[test]), colour[train].mean())
        errors = (f"{rms(predicted - colour[test]):.2f}" for predicted in predictions)
        yield [f"sugar's last 68, with {rank} terms or components", *errors]


def refit_rows(claus: Any) -> Iterator[list[str]]:
    tyrosine = "y 2.Column Tyr in M"
    truth = claus[tyrosine].values[3:]
    for absent, standards in (("phenylalanine", [0, 1]), ("tryptophan", [1, 2])):
        model = tnviz.calibrate(claus[standards], 2, tyrosine, nonnegative=True)
        tables = [model.predict(claus[3:], refit=refit) for refit in (False, True)]
        misses = (", ".join(f"{miss:+.1%}" for miss in own[tyrosine] / truth - 1) for own in tables)
        yield [absent, str(tables[0]["flagged"].all()), *misses]


def with_foreign_peak(x: Any, share: float) -> Any:
    """Add a peak of this share of each sample's norm."""
    sizes = x.shape[1:]
    peak = np.outer(*(np.exp(-np.square((np.arange(n) - 0.6 * n) / (0.12 * n))) for n in sizes))
    norms = np.linalg.norm(x.fillna(0).values, axis=(1, 2), keepdims=True)
    return x + share * norms * peak / np.linalg.norm(peak)


def trust_rows(name: str, x: Any, target: str, make: Any, n_training: int) -> Iterator[list[str]]:
    """Test on samples that are held out at random."""
    rng = np.random.default_rng(0)
    results: dict[str, list[Any]] = {}
    for _ in range(SPLITS):
        train, test = np.split(rng.permutation(len(x)), [n_training])
        model = make(x[train])
        new = x[test]
        variants = {
            "as measured": new,
            "half of the entries missing": new.where(rng.random(new.shape) < 0.5),
            "the first quarter of the emission missing": new.where(
                new["emission"] > new["emission"].quantile(0.25).item()
            ),
            "a foreign peak of 10%": with_foreign_peak(new, 0.1),
        }
        for variant, samples in variants.items():
            results.setdefault(variant, []).append(outcomes(model, samples, target))
    for variant, own in results.items():
        yield trust_row(f"{name}, {variant}", np.concatenate(own, axis=1))


def outcomes(model: tnviz.Calibration, new: Any, target: str) -> Any:
    table = model.predict(new)
    truth = new[target].values
    is_covered = (table[f"{target} low"] <= truth) & (truth <= table[f"{target} high"])
    return np.array([is_covered, table["flagged"]])


def trust_row(name: str, results: Any) -> list[str]:
    covered, flagged = results
    return [name, f"{len(covered):,}", f"{covered.mean():.1%}", f"{flagged.mean():.1%}"]


def main() -> None:
    warnings.simplefilter("ignore")
    claus = loaded("claus")
    sugar = loaded("sugar")
    with threadpool_limits(1):
        print_table(
            "Root mean squared errors", ["Case", "CPD", "PLS", "Mean"], error_rows(claus, sugar)
        )
        header = ["Absent", "Flagged", "Fixed loadings", "One more term"]
        print_table("Tyrosine in the two mixtures of claus", header, refit_rows(claus))
        dye_model = partial(tnviz.calibrate, rank=3, target="dye A", nonnegative=True)
        later = outcomes(sugar_model(sugar[:N_TRAINING]), sugar[N_TRAINING:], "color")
        rows = [
            *trust_rows("mixtures", tnviz.load_bundled("mixtures"), "dye A", dye_model, 20),
            *trust_rows("sugar", sugar, "color", sugar_model, N_TRAINING),
            trust_row("sugar's last 68", later),
        ]
        print_table("Intervals and flags", ["Case", "Predictions", "Covered", "Flagged"], rows)


if __name__ == "__main__":
    main()
