"""Prints the tables of docs/results.md. Run it with `make bench`."""

from collections.abc import Iterable, Sequence

import tnviz
from tnviz.data.eth80 import eth80_if_present
from tnviz.experiments.classifiers import CLASSIFIERS
from tnviz.experiments.splits import Split
from tnviz.experiments.summary import Spread
from tnviz.experiments.trials import Features, evaluate, fit_features
from tnviz.features.catalogue import FEATURES
from tnviz.features.common_parts import decompose_group

REPEATS = 50
LL1_RANKS = ((10, 1), (40, 1), (3, 20), (5, 10), (10, 10), (20, 8))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |", flush=True)


def ll1_errors(faces: tnviz.Dataset) -> None:
    groups = {"Each person's first image": faces.images[::10], "All 400": faces.images}
    rows = (
        [name, *(f"{decompose_group(images, 'll1', *r, seed=0).error:.3f}" for r in LL1_RANKS)]
        for name, images in groups.items()
    )
    print_table("LL1 error on ORL", ["(R, L)", *map(str, LL1_RANKS)], rows)


def accuracy(
    dataset: tnviz.Dataset,
    features: Sequence[Features],
    classifiers: Sequence[str],
    share: float,
    by_object: bool = False,
) -> None:
    def row(each: Features) -> list[str]:
        kind = FEATURES[each.kind]
        prepared = kind.prepare(dataset.images) if kind.prepare else None
        scores = []
        for repeat in range(REPEATS):
            split = Split(share, by_object, repeat=repeat)
            fitted = fit_features(dataset, each, split, prepared)
            scores.append([evaluate(dataset, fitted, name, split).accuracy for name in classifiers])
        spreads = map(Spread.of, zip(*scores, strict=True))
        return [kind.label, *(f"{spread.mean:.2f} ± {spread.sd:.2f}" for spread in spreads)]

    print_table(
        f"{dataset.name}, {share:.0%} of the {'objects' if by_object else 'images'} for training",
        ["Features", *(CLASSIFIERS[name].label for name in classifiers)],
        map(row, features),
    )


def main() -> None:
    faces = tnviz.load_orl()
    ll1_errors(faces)
    parts = (Features("raw"), Features("cpd", (3,)), Features("ll1", (3, 20)))
    accuracy(faces, parts, ("linear-svm", "1-nn", "cosine-10-nn"), 0.7)

    objects = eth80_if_present()
    if objects is None:
        raise SystemExit("The other tables need ETH-80: download it in the app or set TNVIZ_ETH80.")
    cores = (Features("raw"), Features("stacking", (3, 3, 3)), Features("sum", (3, 3, 3)))
    accuracy(objects, cores, ("fixed-rbf-svm", "rbf-svm"), 0.75)
    accuracy(objects, cores, ("fixed-rbf-svm", "rbf-svm"), 0.8, by_object=True)


if __name__ == "__main__":
    main()
