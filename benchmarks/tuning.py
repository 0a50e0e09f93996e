"""Chooses the settings that go past the papers. Run it with `make tune`.

It chooses on the splits of seed 1 alone, and measures its choices on those of seed 0. The flat
tensor, PCA and the sum of networks each try every classifier, and the best mean wins. Name "pixels"
or "edges" to run that half alone.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
from tables import print_table

import tnviz
from tnviz._support.types import Floats
from tnviz.data.eth80 import eth80_if_present
from tnviz.experiments.classifiers import CLASSIFIERS, ClassifierSpec
from tnviz.experiments.explanation import FAR, strangeness
from tnviz.experiments.repeats import repeat_trials
from tnviz.experiments.splits import Split
from tnviz.experiments.steps import TrialSteps
from tnviz.experiments.trials import Features, Trial

CHOOSING_SEED = 1
MEASURING_SEED = 0
EDGES = ("edges", "both")
N_STRANGERS = 5


def every_setting(*kinds: str) -> list[ClassifierSpec]:
    """List these classifiers, each at every value of its hyperparameter."""
    specs = []
    for kind in kinds:
        hyperparameter = CLASSIFIERS[kind].hyperparameter
        values = hyperparameter.values if hyperparameter else [None]
        specs += [ClassifierSpec(kind, value) for value in values]
    return specs


def grid(
    tensors: Sequence[str], sum_ranks: Sequence[tuple[int, ...]], components: Sequence[int]
) -> list[Features]:
    """List the sum of networks, PCA and the flat tensor, at these ranks on each tensor."""
    features = []
    for tensor in tensors:
        features += [Features("sum", ranks, tensor) for ranks in sum_ranks]
        features += [Features("pca", (count,), tensor) for count in components]
        features.append(Features("raw", (), tensor))
    return features


def accuracies(dataset: tnviz.Dataset, trials: Sequence[Trial], repeats: int, seed: int) -> Floats:
    """Give a row for each trial, with its accuracy on each split."""
    return np.array(list(repeat_trials(dataset, trials, repeats, seed, jobs=-1))).T


def tune(
    dataset: tnviz.Dataset,
    split: Split,
    features: Sequence[Features],
    classifiers: Sequence[ClassifierSpec],
    *,
    choosing_repeats: int,
    measuring_repeats: int,
) -> None:
    """Choose the best trial for each kind of features, and measure it on other splits."""
    trials = [Trial(*pair, split) for pair in product(features, classifiers)]
    means = accuracies(dataset, trials, choosing_repeats, CHOOSING_SEED).mean(axis=1)
    # In rising order, so that the last of each kind stays.
    best = {trials[index].features.kind: index for index in means.argsort(stable=True)}
    chosen = [trials[index] for index in best.values()]
    measured = accuracies(dataset, chosen, measuring_repeats, MEASURING_SEED)
    rows = [
        [
            trial.features.label,
            str(trial.features.ranks),
            trial.classifier.label,
            f"{means[index]:.2f}",
            f"{scores.mean():.2f} ± {scores.std(ddof=1):.2f}",
        ]
        for trial, index, scores in zip(chosen, best.values(), measured, strict=True)
    ]
    seeds = [f"Seed {CHOOSING_SEED}", f"Seed {MEASURING_SEED}, {measuring_repeats} splits"]
    title = f"{dataset.name}, {'objects' if split.by_object else 'images'} held out"
    print_table(title, ["Features", "Ranks", "Classifier", *seeds], rows)


def shares_called_far(faces: tnviz.Dataset, seed: int) -> list[float]:
    """Leave people out of training. Give the share called far of them, and of the known people."""
    n_people = len(faces.class_names)
    left_out = np.random.default_rng(seed).choice(n_people, N_STRANGERS, replace=False)
    is_stranger = np.isin(faces.labels, left_out)
    others = faces.take(np.flatnonzero(~is_stranger))
    _, labels = np.unique(others.labels, return_inverse=True)
    known = replace(others, labels=labels, class_names=faces.class_names[:-N_STRANGERS]).freeze()
    split = Split(0.7, seed=seed)
    _, test = split.indices(known)
    strangeness_of = partial(strangeness, TrialSteps(), known, split)
    return [
        np.mean([strangeness_of(image) >= FAR for image in images])
        for images in (faces.images[is_stranger], known.images[test])
    ]


def print_strangers(faces: tnviz.Dataset, draws: int = 20) -> None:
    strangers, known = np.mean([shares_called_far(faces, seed) for seed in range(draws)], axis=0)
    print(f"\nCalled far: {strangers:.1%} of strangers, {known:.1%} of known people")


def main(halves: Sequence[str]) -> None:
    objects = eth80_if_present()
    if objects is None:
        raise SystemExit("It needs ETH-80: download it in the app or set TNVIZ_ETH80.")
    faces = tnviz.load_orl()
    print_strangers(faces)
    for half in halves:
        if half == "pixels":
            svms = every_setting("rbf-svm", "laplacian-svm")
            components = (20, 40, 80, 160, 256)
            of_faces = grid([half], [(rank, rank, 1) for rank in range(6, 17, 2)], components)
            of_objects = grid([half], [(rank, rank, 3) for rank in (3, 4, 5, 6, 8)], components)
        else:
            svms = every_setting("rbf-svm")
            components = (64, 128, 256)
            of_faces = grid(EDGES, [(6, 5, 8), (6, 6, 7), (7, 6, 6)], components)
            of_objects = grid(EDGES, [(5, 5, 10), (6, 6, 7), (7, 7, 5)], components)
        for_faces = svms + every_setting("linear-svm", "lda-cosine")
        tune(faces, Split(0.7), of_faces, for_faces, choosing_repeats=30, measuring_repeats=100)
        for split in (Split(0.75), Split(0.8, by_object=True)):
            tune(objects, split, of_objects, svms, choosing_repeats=10, measuring_repeats=50)


if __name__ == "__main__":
    main(sys.argv[1:] or ("pixels", "edges"))
