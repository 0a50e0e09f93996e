"""From /common."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tnviz.checks import Indices
from tnviz.data.dataset import Dataset
from tnviz.exports.code import assignment, block, script, table
from tnviz.exports.data import named_images
from tnviz.exports.takeaway import Arrays, Figures, Rows, Takeaway
from tnviz.features.analysis import Similarity
from tnviz.features.common_parts import METHODS, RIDGE, Parts
from tnviz.figures.images import shared_limit
from tnviz.figures.parts import MOST_COMPARED
from tnviz.figures.sheets import Charts, Matrix, Pictures, Scale, Tile

BASES = Scale.signed("Bases", 1)


class Similarities(NamedTuple):
    sample: Indices
    before: Similarity
    after: Similarity


@dataclass(frozen=True)
class CommonView:
    """`position` is the chosen image's among `members`. `fits` has every method's parts."""

    dataset: Dataset
    members: Indices
    position: int
    method: str
    fits: Mapping[str, Parts]
    similarities: Similarities
    terms: int
    rank: int
    seed: int

    @property
    def names(self) -> list[str]:
        return [self.dataset.image_names[index] for index in self.members]

    def takeaway(self, loading: str) -> Takeaway:
        figures: Figures = {
            "The chosen image": self._split,
            "The common bases": self._bases,
            "CPD above LL1": self._comparison,
            "Cosine similarity": self._similarity,
        }
        settings = {"terms": self.terms, "rank": self.rank, "ridge": RIDGE, "seed": self.seed}
        contents = "Both methods' bases, weights and parts, and the similarities"
        return Takeaway(
            figures, self._arrays, contents, self._rows, self._script(loading), settings
        )

    def _split(self) -> Pictures:
        parts = self.fits[self.method]
        own, scale = parts.of(self.position), individual_scale(parts)
        tiles = [
            Tile(own.images[0], f"Original\n{self.names[self.position]}"),
            Tile(own.common[0], f"Common\n{METHODS[self.method].label}, R = {self.terms}"),
            Tile(own.individual[0], f"Individual\nerror {own.errors[0]:.3f}", scale),
        ]
        return Pictures([tiles])

    def _bases(self) -> Pictures:
        parts = self.fits[self.method]
        weighted = enumerate(zip(parts.bases, parts.weights[self.position], strict=True), start=1)
        tiles = [
            Tile(basis, f"Basis {n}\n× {weight:.2f}", BASES) for n, (basis, weight) in weighted
        ]
        return Pictures.wrapped(
            tiles, note=f"The weights are those of {self.names[self.position]}."
        )

    def _comparison(self) -> Pictures:
        fits = {METHODS[name].label: p.of(slice(MOST_COMPARED)) for name, p in self.fits.items()}
        scale, images = individual_scale(*fits.values()), next(iter(fits.values())).images
        rows = {"Original": list(map(Tile, images, self.names))}
        for label, parts in fits.items():
            rows[f"{label} common"] = list(map(Tile, parts.common))
            rows[f"{label} individual"] = [Tile(each, "", scale) for each in parts.individual]
        return Pictures(list(rows.values()), list(rows))

    def _similarity(self) -> Charts:
        sample, before, after = self.similarities
        sizes = np.bincount(self.dataset.labels[sample]).tolist()
        names, axis = self.dataset.class_names[: len(sizes)], "Images, by class"
        titled = {
            "Original images": before,
            f"Individual parts ({METHODS[self.method].label})": after,
        }
        scale = Scale.signed("Cosine similarity", 1)
        return Charts(
            [Matrix(axis, axis, s.matrix, scale, names, sizes, t) for t, s in titled.items()]
        )

    def _arrays(self) -> Arrays:
        sample, before, after = self.similarities
        return {
            "images": self.dataset.images[self.members],
            **named_images(self.dataset, self.members),
            **{
                f"{method}_{name}": getattr(parts, name)
                for method, parts in self.fits.items()
                for name in ("bases", "weights", "common", "individual")
            },
            "similarity_before": before.matrix,
            f"similarity_after_{self.method}": after.matrix,
            "similarity_images": np.array(self.dataset.image_names)[sample],
        }

    def _rows(self) -> Rows:
        for method, parts in self.fits.items():
            for name, error, weights in zip(self.names, parts.errors, parts.weights, strict=True):
                weighted = {f"weight_{n}": each for n, each in enumerate(weights, start=1)}
                errors = {"error": error, "group_error": parts.error}
                yield {"method": METHODS[method].label, "image": name, **errors, **weighted}

    def _script(self, loading: str) -> str:
        ranks = {True: f"{self.terms}, {self.rank}", False: f"{self.terms}"}
        calls = (
            f'"{each.label}": tnviz.{name}(x, {ranks[each.has_rank]}, **options)'
            for name, each in METHODS.items()
        )
        results = f"""
            for name, fit in fits.items():
                print(f"{{name}} leaves {{fit.error:.3f}}")

            fit, at = fits["{METHODS[self.method].label}"], {self.position}  # the chosen image
            individual = (x - fit.to_tensor())[..., at]
            print(f"error {{np.linalg.norm(individual) / np.linalg.norm(x[..., at]):.3f}}")
            peaks = np.abs(fit.bases).max(axis=(1, 2))  # the page scales each basis to ±1
            print("weights", *(f"{{weight:.2f}}" for weight in fit.weights[at] * peaks))
        """
        similarity = """
            rows = data.images[sample].reshape(len(sample), -1)
            bases = fit.bases.reshape(len(peaks), -1)
            common = np.array([nnls(bases.T, row)[0] for row in rows]) @ bases
            same = data.labels[sample, None] == data.labels[sample]
            pairs = {"within": same & ~np.eye(len(same), dtype=bool), "between": ~same}
            for cosines in map(cosine_similarity, (rows, rows - common)):
                print(*(f"{k} {cosines[v].mean():z.2f}" for k, v in pairs.items() if v.any()))
        """
        return script(
            stacking_code(loading, self.members, self.seed),
            f"{table('fits', calls)}\n{block(results)}",
            f"{assignment('sample', self.similarities.sample)}\n{block(similarity)}",
            imports=[
                "from scipy.optimize import nnls",
                "from sklearn.metrics.pairwise import cosine_similarity",
            ],
        )


def individual_scale(*fits: Parts) -> Scale:
    return Scale.signed("Individual parts", shared_limit(*(each.individual for each in fits)))


def stacking_code(loading: str, members: Indices, seed: int) -> str:
    lines = f"""
        images = data.images[group]
        x = np.moveaxis(images.reshape(*images.shape[:2], -1), 0, -1)  # images last
        options = dict(nonnegative_weights=True, ridge={RIDGE}, seed={seed})
    """
    return "\n".join([f"data = {loading}", assignment("group", members), block(lines)])
