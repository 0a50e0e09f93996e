"""Chooses the settings that go past the papers. Run it with `make tune`.

It chooses on the splits of seed 1 alone, and measures its choices on those of seed 0. The flat
tensor, PCA and the sum of networks each try every classifier, and the best mean wins. Name "pixels"
or "edges" to run that half alone.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from tables import print_table

import tnviz
from tnviz.data.eth80 import eth80_if_present
from tnviz.experiments.classifiers import CLASSIFIERS, ClassifierSpec
from tnviz.experiments.explanation import FAR, strangeness
from tnviz.experiments.repeats import repeat_trials
from tnviz.experiments.splits import Split
from tnviz.experiments.steps import TrialSteps
from tnviz.experiments.trials import Features, Trial

SEED = 1
EDGES = ("edges", "both")


def every_setting(*kinds: str) -> list[ClassifierSpec]:
    specs = []
    for kind in kinds:
        hyperparameter = CLASSIFIERS[kind].hyperparameter
        values = hyperparameter.values if hyperparameter else [None]
        specs += [ClassifierSpec(kind, value) for value in values]
    return specs


def grid(
    tensors: Sequence[str], ranks: Sequence[tuple[int, ...]], components: Sequence[int]
) -> list[Features]:
    features = []
    for tensor in tensors:
        features += [Features("sum", core_shape, tensor) for core_shape in ranks]
        features += [Features("pca", (count,), tensor) for count in components]
        features.append(Features("raw", (), tensor))
    return features


def tune(
    dataset: tnviz.Dataset,
    split: Split,
    repeats: tuple[int, int],
    features: Sequence[Features],
    learners: Sequence[ClassifierSpec],
) -> None:
    """Print the best of each kind. `repeats` counts the splits that choose, and that measure."""
    trials = [Trial(kind, classifier, split) for kind in features for classifier in learners]
    means = np.mean(list(repeat_trials(dataset, trials, repeats[0], SEED, jobs=-1)), axis=0)
    best = {}
    for index in means.argsort(stable=True):  # so the highest of each kind is written last
        best[trials[index].features.kind] = trials[index], means[index]
    chosen = [trial for trial, _ in best.values()]
    scores = np.array(list(repeat_trials(dataset, chosen, repeats[1], 0, jobs=-1))).T
    print_table(
        f"{dataset.name}, {'objects' if split.by_object else 'images'} held out",
        ["Features", "Ranks", "Classifier", f"Seed {SEED}", f"Seed 0, {repeats[1]} splits"],
        (
            [
                trial.features.label,
                str(trial.features.ranks),
                trial.classifier.label,
                f"{mean:.2f}",
                f"{accuracies.mean():.2f} ± {accuracies.std(ddof=1):.2f}",
            ]
            for (trial, mean), accuracies in zip(best.values(), scores, strict=True)
        ),
    )


def strangers(faces: tnviz.Dataset, draws: int = 20) -> None:
    """Print how often a picture is called far from everything, with five people left out."""
    shares = []
    for draw in range(draws):
        is_left = np.isin(faces.labels, np.random.default_rng(draw).choice(40, 5, replace=False))
        others = faces.take(np.flatnonzero(~is_left))
        labels = np.unique(others.labels, return_inverse=True)[1]
        known = replace(others, labels=labels, class_names=faces.class_names[:35]).freeze()
        split = Split(0.7, seed=draw)
        strangeness_of = partial(strangeness, TrialSteps(), known, split)
        groups = (faces.images[is_left], known.images[split.indices(known)[1]])
        shares.append([np.mean([strangeness_of(x) >= FAR for x in group]) for group in groups])
    print("\nCalled far: {:.1%} of strangers, {:.1%} of known people".format(*np.mean(shares, 0)))


def main(halves: Sequence[str]) -> None:
    objects = eth80_if_present()
    if objects is None:
        raise SystemExit("It needs ETH-80: download it in the app or set TNVIZ_ETH80.")
    strangers(tnviz.load_orl())
    for half in halves:
        if half == "pixels":
            svms = every_setting("rbf-svm", "laplacian-svm")
            components = (20, 40, 80, 160, 256)
            of_faces = grid([half], [(n, n, 1) for n in range(6, 17, 2)], components)
            of_objects = grid([half], [(n, n, 3) for n in (3, 4, 5, 6, 8)], components)
        else:
            svms = every_setting("rbf-svm")
            of_faces = grid(EDGES, [(6, 5, 8), (6, 6, 7), (7, 6, 6)], (64, 128, 256))
            of_objects = grid(EDGES, [(5, 5, 10), (6, 6, 7), (7, 7, 5)], (64, 128, 256))
        face_learners = svms + every_setting("linear-svm", "lda-cosine")
        tune(tnviz.load_orl(), Split(0.7), (30, 100), of_faces, face_learners)
        for split in (Split(0.75), Split(0.8, by_object=True)):
            tune(objects, split, (10, 50), of_objects, svms)


if __name__ == "__main__":
    main(sys.argv[1:] or ("pixels", "edges"))
