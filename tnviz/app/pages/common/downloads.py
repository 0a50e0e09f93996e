"""The settings of /common, its fits and its downloads."""

from typing import NamedTuple

import numpy as np

from tnviz._support.types import Floats
from tnviz.app.runtime.cache import cached
from tnviz.app.saving.downloads import Arrays, Downloads, Rows, image_labels
from tnviz.app.widgets.uploads.picture import OwnImage, parts_script
from tnviz.data.dataset import Dataset
from tnviz.decompositions.base.terms import RIDGE
from tnviz.features.common_parts import METHODS, CommonBases, Parts, common_bases, split_on_bases
from tnviz.plot.common_parts import similarities
from tnviz.scripts.lines import Script, assignment, call, lines

_PARTS = ("weights", "common", "individual")


class CommonSettings(NamedTuple):
    """`members` are the group's positions in the set."""

    dataset: Dataset
    members: list[int]
    terms: int
    rank: int
    seed: int

    def fit(self, method: str) -> tuple[CommonBases, Parts]:
        # A method that ignores the rank keeps its cached fit when the rank changes.
        return _fit(self if METHODS[method].has_rank else self._replace(rank=1), method)


@cached
def _fit(settings: CommonSettings, method: str) -> tuple[CommonBases, Parts]:
    dataset, members, terms, rank, seed = settings
    model = common_bases(dataset.images[members], method, terms, rank, seed)
    return model, split_on_bases(model.bases_, dataset.images[members])


def of_group(settings: CommonSettings, method: str, image: int, loading: str) -> Downloads:
    dataset, members, terms, rank, seed = settings

    def arrays() -> Arrays:
        sample, before, after = similarities(settings.fit(method)[0], dataset, seed)
        return {
            "images": dataset.images[members],
            **image_labels(dataset, np.array(members)),
            **_arrays_of({name: settings.fit(name)[1] for name in METHODS}, "bases", *_PARTS),
            "similarity_before": before.matrix,
            f"similarity_after_{method}": after.matrix,
            "similarity_images": np.array(dataset.image_names)[sample],
        }

    def rows() -> Rows:
        for name, entry in METHODS.items():
            parts = settings.fit(name)[1]
            for at, error, weights in zip(members, parts.errors, parts.weights, strict=True):
                errors = {"error": error, "group_error": parts.error}
                image_name = dataset.image_names[at]
                yield {"method": entry.label, "image": image_name, **errors, **_columns(weights)}

    def script() -> Script:
        given = {"terms": terms, "rank": rank, "random_state": seed}
        models = (
            f"{name} = {call('tnviz.CommonIndividual', repr(name), **given)}.fit(images)"
            for name in METHODS
        )
        making = f"data = {loading}", assignment("group", members), "images = data.images[group]"
        figures = [
            call(
                "tnviz.plot.parts", method, f"data.images[{image}]", name=dataset.image_names[image]
            ),
            f"tnviz.plot.compare_parts([{', '.join(METHODS)}], images)",
            call("tnviz.plot.similarity", method, "data", seed=seed),
        ]
        return Script([lines(*making), lines(*models)], figures)

    contents = "Both methods' bases, weights and parts, and the similarities"
    used = {"terms": terms, "rank": rank, "ridge": RIDGE, "seed": seed}
    return Downloads(arrays, contents, rows, script, used)


def with_picture(
    downloads: Downloads, settings: CommonSettings, method: str, own: OwnImage
) -> Downloads:
    """Add the visitor's picture, split on each method's bases."""

    def splits() -> dict[str, Parts]:
        bases = {name: settings.fit(name)[0].bases_ for name in METHODS}
        return {name: split_on_bases(each, own.values[None]) for name, each in bases.items()}

    def arrays() -> Arrays:
        return {name: each[0] for name, each in _arrays_of(splits(), *_PARTS).items()}

    def rows() -> Rows:
        for name, parts in splits().items():
            yield {
                "method": METHODS[name].label,
                "error": parts.error,
                **_columns(parts.weights[0]),
            }

    return own.added_to(downloads.with_more(parts_script(own, method), 1), arrays, rows)


def _arrays_of(splits: dict[str, Parts], *names: str) -> Arrays:
    return {
        f"{method}_{name}": getattr(parts, name)
        for method, parts in splits.items()
        for name in names
    }


def _columns(weights: Floats) -> dict[str, float]:
    return {f"weight_{number}": each for number, each in enumerate(weights, start=1)}
