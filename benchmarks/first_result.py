"""How soon /classify has its first result after a change of rank. Run it with `make bench`.

Each case starts as the page does after its default ranks: only what one image alone decides is
kept. Ours and the peer take turns, and each time is the median of the turns.
"""

from collections.abc import Callable
from functools import partial
from statistics import median
from time import perf_counter, sleep

import numpy as np
from sklearn.svm import SVC
from tables import print_table
from tensorly.decomposition import tucker

import tnviz
from tnviz.data.eth80 import eth80_if_present
from tnviz.experiments.classifiers import Learner
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features, Trial, evaluate, prepared
from tnviz.memo import forget_all

TURNS = 5
Peer = Callable[[tnviz.Dataset, Trial], float]


def tensorly_loop(dataset: tnviz.Dataset, trial: Trial) -> float:
    """Algorithm 1 with a call of TensorLy for each image, and then the trial's own classifier."""
    train, test = trial.split.indices(dataset)
    ranks = trial.features.ranks
    fits = [tucker(image, rank=list(ranks)) for image in dataset.images[train]]
    bases = []
    for mode, rank in enumerate(ranks):
        joined = np.hstack([each[mode] * np.linalg.norm(core) ** (1 / 3) for core, each in fits])
        bases.append(np.linalg.svd(joined, full_matrices=False)[0][:, :rank])
    cores = np.einsum("nijk,ia,jb,kc->nabc", dataset.images, *bases, optimize=True)
    rows = cores.reshape(len(dataset), -1)
    svm = trial.learner.build(rows[train].shape, 0).fit(rows[train], dataset.labels[train])
    return 100 * svm.score(rows[test], dataset.labels[test])


def plain_svc(dataset: tnviz.Dataset, trial: Trial, **settings: str) -> float:
    train, test = trial.split.indices(dataset)
    rows = dataset.images.reshape(len(dataset), -1)
    svm = SVC(**settings).fit(rows[train], dataset.labels[train])
    return 100 * svm.score(rows[test], dataset.labels[test])


def timed(work: Callable[[], float]) -> tuple[float, float]:
    sleep(0.15)  # until the last turn's BLAS threads have stopped spinning
    start = perf_counter()
    accuracy = work()
    return perf_counter() - start, accuracy


def race(dataset: tnviz.Dataset, trial: Trial, name: str, peer: Peer) -> list[str]:
    ours, theirs = [], []
    for _ in range(TURNS):
        forget_all()
        prepared(dataset, trial.features.kind)
        ours.append(timed(lambda: evaluate(dataset, trial).accuracy))
        theirs.append(timed(lambda: peer(dataset, trial)))
    seconds = [median(time for time, _ in turns) for turns in (ours, theirs)]
    return [
        f"{dataset.name}, {trial.features.label} {trial.features.ranks}",
        f"{seconds[0]:.2f} s, {ours[0][1]:.1f}%",
        name,
        f"{seconds[1]:.2f} s, {theirs[0][1]:.1f}%",
        f"{seconds[1] / seconds[0]:.1f}",
    ]


def main() -> None:
    faces, objects = tnviz.load_orl(), eth80_if_present()
    on_faces = partial(Trial, learner=Learner("linear-svm"), split=Split(0.7))
    on_objects = partial(Trial, learner=Learner("fixed-rbf-svm"), split=Split(0.75))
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
    cases.append((faces, cases[0][1], '`SVC(kernel="linear")`', linear))
    if objects is not None:
        cases += [
            (objects, on_objects(Features("sum", ranks)), "`tucker` loop", tensorly_loop)
            for ranks in ((2, 3, 3), (4, 3, 3), (8, 8, 3))
        ]
    header = ["New ranks", "Ours", "Peer", "The peer's", "Times sooner"]
    print_table("The first result", header, (race(*case) for case in cases))
    if objects is None:
        raise SystemExit("The rest needs ETH-80: download it in the app or set TNVIZ_ETH80.")


if __name__ == "__main__":
    main()
