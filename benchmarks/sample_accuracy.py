"""The papers' features on samples that are no images. Run it with `make accuracy`."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xarray
from tables import print_table

import tnviz
from tnviz.plot.spec.kinds import Chart

FEATURES = {
    "Flat": ("raw", None),
    "PCA 9": ("pca", 9),
    "Sum (3, 3)": ("sum", (3, 3)),
    "Stacking (3, 3)": ("stacking", (3, 3)),
    "LL1 individual": ("ll1", (3, 2)),
    "LL1 weights": ("ll1-weights", (3, 2)),
}


class Case(NamedTuple):
    name: str
    x: xarray.DataArray
    settings: dict[str, Any]


def basic_motions() -> xarray.DataArray:
    stored = np.load(Path(os.environ["TNVIZ_TEST_FILES"], "basic_motions.npz"))
    activities = {"activity": ("trial", stored["y"])}
    return xarray.DataArray(stored["X"], activities, ("trial", "sensor", "time"))


def cases(motions: xarray.DataArray) -> Iterator[Case]:
    by_activity = {"classes": "activity", "classifier": "rbf-svm"}
    is_kept = np.random.default_rng(0).random(motions.shape) >= 0.1
    yield Case("BasicMotions", motions, by_activity)
    yield Case("BasicMotions, a tenth missing", motions.where(is_kept), by_activity)
    by_status = {"classes": "status", "classifier": "rbf-svm"}
    yield Case("Serology", tnviz.load_bundled("serology"), by_status)
    for classifier in ("rbf-svm", "1-nn", "linear-svm"):
        settings = {"classes": "gesture", "groups": "subject", "classifier": classifier}
        yield Case(f"Signals, {classifier}", tnviz.load_bundled("signals"), settings)


def accuracy_rows(case: Case) -> Iterator[list[str]]:
    results = [tnviz.evaluate(case.x, *features, **case.settings) for features in FEATURES.values()]
    yield [case.name, *(result.spread.text() for result in results)]
    if results[0].is_unbalanced:
        name = f"Balanced; the commonest class has {results[0].commonest_class.spread.mean:.1f}"
        yield [name, *(f"{result.balanced_accuracies.mean():.1f}" for result in results)]


def cluster_row(name: str, data: tnviz.Samples, terms: int, rank: int) -> list[str]:
    """Fit the bases to all samples, without their classes."""
    model = tnviz.CommonIndividual(terms=terms, rank=rank).fit(data)
    charts = tnviz.plot.clusters(model, data).find(Chart)
    return [name, f"({terms}, {rank})", *(chart.title.split()[-1] for chart in charts)]


def main() -> None:
    warnings.simplefilter("ignore")
    motions = basic_motions()
    rows = (row for case in cases(motions) for row in accuracy_rows(case))
    print_table("Accuracy on ten splits", ["Samples", *FEATURES], rows)
    spreads = tnviz.evaluate(motions.std("time"), classes="activity", classifier="rbf-svm")
    print(f"\nBasicMotions from each sensor's standard deviation alone: {spreads.spread.text()}")

    faces = tnviz.load_orl()
    clusterings = [
        cluster_row("ORL", faces, 3, 20),
        cluster_row("ORL", faces, 20, 5),
        cluster_row("BasicMotions", tnviz.Samples(motions, "activity"), 3, 2),
        cluster_row("Serology", tnviz.Samples(tnviz.load_bundled("serology"), "status"), 3, 2),
    ]
    header = ["Samples", "LL1", "Weights", "Principal components"]
    print_table("The adjusted Rand index of k-means", header, clusterings)


if __name__ == "__main__":
    main()
