"""The downloads of /common."""

import numpy as np

from tnviz._support.types import Floats
from tnviz.app.pages.common.group import Group
from tnviz.app.saving.downloads import Arrays, Downloads, Rows, image_labels
from tnviz.app.widgets.uploads.picture import OwnImage
from tnviz.decompositions.base.terms import RIDGE
from tnviz.features.common_parts import METHODS, Parts, split_on_bases
from tnviz.plot.common_in_a_set import similarities

_PARTS = ("weights", "common", "individual")


def of_group(group: Group, chosen_method: str) -> Downloads:
    dataset = group.dataset

    def arrays() -> Arrays:
        sample, before, after = similarities(group.model(chosen_method), dataset, group.seed)
        splits = {method: group.parts(method) for method in METHODS}
        return {
            f"{dataset.noun}s": dataset.values[group.members],
            **image_labels(dataset, np.array(group.members)),
            **_arrays_of(splits, "bases", *_PARTS),
            "similarity_before": before.matrix,
            f"similarity_after_{chosen_method}": after.matrix,
            f"similarity_{dataset.noun}s": np.array(dataset.sample_names)[sample],
        }

    def rows() -> Rows:
        for method in METHODS:
            parts = group.parts(method)
            for index, error in enumerate(parts.errors):
                yield {
                    "method": METHODS[method].label,
                    dataset.noun: dataset.sample_names[group.members[index]],
                    "error": error,
                    "group_error": parts.error,
                    **_weight_columns(parts.weights[index]),
                }

    contents = "Both methods' bases, weights and parts, and the similarities"
    settings = {"terms": group.terms, "rank": group.rank, "ridge": RIDGE, "seed": group.seed}
    return Downloads(arrays, contents, rows, settings=settings)


def with_picture(downloads: Downloads, group: Group, own: OwnImage) -> Downloads:
    """Add the visitor's picture, split on each method's bases."""

    def splits() -> dict[str, Parts]:
        return {
            method: split_on_bases(group.model(method).bases_, own.values[None])
            for method in METHODS
        }

    def arrays() -> Arrays:
        return {name: stack[0] for name, stack in _arrays_of(splits(), *_PARTS).items()}

    def rows() -> Rows:
        for method, parts in splits().items():
            weights = _weight_columns(parts.weights[0])
            yield {"method": METHODS[method].label, "error": parts.error, **weights}

    return own.added_to(downloads, arrays, rows)


def _arrays_of(splits: dict[str, Parts], *names: str) -> Arrays:
    return {
        f"{method}_{name}": getattr(parts, name)
        for method, parts in splits.items()
        for name in names
    }


def _weight_columns(weights: Floats) -> dict[str, float]:
    return {f"weight_{number}": weight for number, weight in enumerate(weights, start=1)}
