"""Chooses the settings that go past the papers. Run it with `make tune`.

It sees the splits of seed 1 alone; the reported figures use seed 0. Raw pixels, PCA and the sum of
networks each try every classifier, and the best mean wins.
"""

from collections.abc import Sequence

import numpy as np
from tables import print_table

import tnviz
from tnviz.data.eth80 import eth80_if_present
from tnviz.experiments.classifiers import CLASSIFIERS, ClassifierSpec
from tnviz.experiments.repeats import repeat_trials
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features, Trial

SEED = 1


def every_setting(*kinds: str) -> list[ClassifierSpec]:
    dials = {kind: CLASSIFIERS[kind].hyperparameter for kind in kinds}
    return [
        ClassifierSpec(k, v) for k, dial in dials.items() for v in (dial.values if dial else [None])
    ]


def tune(
    dataset: tnviz.Dataset,
    split: Split,
    repeats: int,
    sides: Sequence[int],
    learners: Sequence[ClassifierSpec],
) -> None:
    features = [
        *(Features("sum", (side, side, dataset.image_shape[2])) for side in sides),
        *(Features("pca", (count,)) for count in (20, 40, 80, 160, 256)),
        Features("raw"),
    ]
    trials = [Trial(each, classifier, split) for each in features for classifier in learners]
    means = np.mean(list(repeat_trials(dataset, trials, repeats, SEED, jobs=-1)), axis=0)
    best = {trials[at].features.kind: (trials[at], means[at]) for at in means.argsort(stable=True)}
    print_table(
        f"{dataset.name}, {'objects' if split.by_object else 'images'} held out, {repeats} splits",
        ["Features", "Ranks", "Classifier", f"Accuracy on seed {SEED}"],
        (
            [trial.features.label, str(trial.features.ranks), trial.classifier.label, f"{mean:.2f}"]
            for trial, mean in best.values()
        ),
    )


def main() -> None:
    svms = every_setting("rbf-svm", "laplacian-svm")
    face_learners = svms + every_setting("linear-svm", "lda-cosine")
    tune(tnviz.load_orl(), Split(0.7), 30, (6, 8, 10, 12, 14, 16), face_learners)
    objects = eth80_if_present()
    if objects is None:
        raise SystemExit("The rest needs ETH-80: download it in the app or set TNVIZ_ETH80.")
    for split in (Split(0.75), Split(0.8, by_object=True)):
        tune(objects, split, 10, (3, 4, 5, 6, 8), svms)


if __name__ == "__main__":
    main()
