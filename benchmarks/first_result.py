"""How soon /classify has its first result after a change of rank. Run it with `make bench`.

Each case starts as the page does after its default ranks: only what one image alone decides is
kept. Ours and the peer take turns, and each time is the median of the turns.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from fusion import NEEDS_ETH80, tensorly_bases
from sklearn.svm import SVC
from tables import print_table
from timing import THREADS, race, ratio

import tnviz
from tnviz.data.eth80 import eth80_if_present
from tnviz.experiments.classifiers import ClassifierSpec
from tnviz.experiments.splits import Split
from tnviz.experiments.steps import TrialSteps
from tnviz.experiments.trials import Features, Trial, prepared_inputs, run_trial, steps_for_a_split

TURNS = 3
Peer = Callable[[tnviz.Dataset, Trial], float]


def tensorly_loop(dataset: tnviz.Dataset, trial: Trial) -> float:
    """Run Algorithm 1 with a call of TensorLy for each image, and score the trial's classifier."""
    train, test = trial.split.indices(dataset)
    bases = tensorly_bases(dataset.images[train], trial.features.ranks)
    cores = np.einsum("nijk,ia,jb,kc->nabc", dataset.images, *bases, optimize=True)
    rows = cores.reshape(len(dataset), -1)
    svm = trial.classifier.build(rows[train].shape, 0).fit(rows[train], dataset.labels[train])
    return 100 * svm.score(rows[test], dataset.labels[test])


def plain_svc(dataset: tnviz.Dataset, trial: Trial, **settings: str) -> float:
    train, test = trial.split.indices(dataset)
    rows = dataset.images.reshape(len(dataset), -1)
    svm = SVC(**settings).fit(rows[train], dataset.labels[train])
    return 100 * svm.score(rows[test], dataset.labels[test])


def row(dataset: tnviz.Dataset, trial: Trial, name: str, peer: Peer) -> list[str]:
    shared = TrialSteps()
    prepared_inputs(shared, dataset.freeze(), trial.features.kind)

    def ours() -> float:
        return run_trial(steps_for_a_split(shared), dataset, trial).accuracy

    rivals = (ours, partial(peer, dataset, trial))
    times = (race(*rivals, threads=threads, turns=TURNS) for threads in THREADS.values())
    case = f"{dataset.name}, {trial.features.label} {trial.features.ranks}"
    accuracies = " / ".join(f"{rival():.1f}" for rival in rivals)
    return [case, name, accuracies, *(ratio(*pair) for pair in times)]


def main() -> None:
    faces = tnviz.load_orl()
    objects = eth80_if_present()
    on_faces = partial(Trial, classifier=ClassifierSpec("linear-svm"), split=Split(0.7))
    on_objects = partial(Trial, classifier=ClassifierSpec("fixed-rbf-svm"), split=Split(0.75))
    cases: list[tuple[tnviz.Dataset, Trial, str, Peer]] = [
        (faces, on_faces(features), "`SVC()`", plain_svc)
        for features in (
            Features("ll1", (3, 19)),
            Features("ll1", (4, 20)),
            Features("ll1", (10, 20)),
            Features("cpd", (4,)),
            Features("sum", (6, 6, 1)),
        )
    ]
    linear = partial(plain_svc, kernel="linear")
    cases.append((faces, on_faces(Features("ll1", (3, 19))), '`SVC(kernel="linear")`', linear))
    if objects is not None:
        cases += [
            (objects, on_objects(Features("sum", ranks)), "`tucker` loop", tensorly_loop)
            for ranks in ((4, 3, 3), (8, 8, 3))
        ]
    header = ["New ranks", "Peer", "Accuracy, ours / peer's", *THREADS]
    print_table("The first result", header, (row(*case) for case in cases))
    if objects is None:
        raise SystemExit(NEEDS_ETH80)


if __name__ == "__main__":
    main()
