"""From /fusion."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tnviz.checks import Floats, shape_text
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import class_members
from tnviz.exports.code import block, script
from tnviz.exports.data import named_images
from tnviz.exports.takeaway import Arrays, Flattened, Rows, Takeaway, cores_of
from tnviz.features.cores import MODE_NAMES, relative_error
from tnviz.features.image_networks import ImageNetworks
from tnviz.features.sum_of_networks import SumOfNetworks
from tnviz.figures.fusion import own_diagrams, sum_diagram
from tnviz.figures.images import shared_limit
from tnviz.figures.palette import CLASSES, GREY, VIOLET
from tnviz.figures.sheets import Chart, Charts, Pictures, Scale, Series, Tile
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import factor_name


@dataclass(frozen=True)
class FusionView:
    """`own` and `total` are the networks of the `shown` images. `points` are all on a plane."""

    dataset: Dataset
    shown: Sequence[int]
    own: ImageNetworks
    total: TensorNetwork
    model: SumOfNetworks
    points: Floats
    shares: Floats
    chosen: int

    def takeaway(self, loading: str) -> Takeaway:
        names = [self.dataset.image_names[index] for index in self.shown]
        networks = zip(names, own_diagrams(self.own, names), strict=True)
        return Takeaway(
            {
                "The sum": sum_diagram(self.total),
                "The images and what their networks rebuild": self._rebuilt,
                **{f"The network of {name}": diagram for name, diagram in networks},
                "The factors side by side": self._factors,
                "The shared bases": self._bases,
                "One image's features": self._features,
                "The whole set": self._scatter,
            },
            self._arrays,
            "Every image's features, the shared bases, and the cores of the sum",
            self._rows,
            self._script(loading),
            {"ranks": tuple(self.model.ranks)},
        )

    def _rebuilt(self) -> Pictures:
        images = self.dataset.images[list(self.shown)]
        pairs = zip(images, self.own.rebuilt(), strict=True)
        rows = [
            [Tile(self.dataset.images[at], self.dataset.image_names[at]) for at in self.shown],
            [
                Tile(rebuilt, f"error {relative_error(image, rebuilt):.3f}")
                for image, rebuilt in pairs
            ],
        ]
        return Pictures(rows, ["Original", f"Tucker {shape_text(self.model.ranks)}"])

    def _factors(self) -> Pictures:
        tiles = []
        for mode, mode_name in enumerate(MODE_NAMES):
            name = factor_name(mode)
            factor = self.total.core(name)
            title = f"{name}: {mode_name}\n{shape_text(factor.shape)}"
            tiles.append(Tile(factor[..., None], title, Scale.signed(name, shared_limit(factor))))
        return Pictures([tiles], note="The columns come image by image.", aspect=1)

    def _bases(self) -> Charts:
        above, below = [], []
        for name, values, basis in zip(
            MODE_NAMES, self.model.singular_values_, self.model.bases_, strict=True
        ):
            size, rank = basis.shape
            if size == 1 and name == "colour":
                continue
            numbers = np.arange(1, min(max(10, rank + 4), size) + 1)
            bars = [Series("kept", numbers[:rank], values[:rank], VIOLET, "bars")]
            if size > rank:
                bars.append(
                    Series("dropped", numbers[rank:], values[numbers[rank:] - 1], GREY, "bars")
                )
            above.append(Chart("Singular vector", "Value", bars, name.capitalize()))
            rows = np.arange(1, size + 1)
            lines = [
                Series(f"vector {at + 1}", rows, column, VIOLET, variant=at)
                if at < 3
                else Series("other vectors", rows, column, "#d4d6db")
                for at, column in enumerate(basis.T)
            ]
            below.append(Chart(f"Position in {name}", "Entry", lines[3:] + lines[:3]))
        return Charts([*above, *below], len(above))

    def _features(self) -> Pictures:
        image = self.dataset.images[self.chosen]
        features = self.model.transform(image[None])
        core, rebuilt = (
            features.reshape(self.model.ranks),
            self.model.inverse_transform(features)[0],
        )
        scale = Scale.signed("Features", shared_limit(core))
        tiles = [
            Tile(image, self.dataset.image_names[self.chosen]),
            *(Tile(core[..., [at]], f"Core slice {at + 1}", scale) for at in range(core.shape[2])),
            Tile(rebuilt, f"Rebuilt, error {relative_error(image, rebuilt):.3f}"),
        ]
        return Pictures([tiles])

    def _scatter(self) -> Charts:
        classes = zip(self.dataset.class_names, class_members(self.dataset.labels), strict=True)
        series = [
            Series(name, x, y, CLASSES[at % len(CLASSES)], "points", variant=at)
            for at, (name, members) in enumerate(classes)
            for x, y in [self.points[members].T]
        ]
        across, up = (
            f"Principal axis {at + 1} ({share:.0%} of the variance)"
            for at, share in enumerate(self.shares)
        )
        return Charts([Chart(across, up, series)])

    def _arrays(self) -> Arrays:
        by_mode = zip(MODE_NAMES, self.model.bases_, self.model.singular_values_, strict=True)
        return {
            "features": Flattened(
                self.model.transform(self.dataset.images), 1, self.model.feature_shape_
            ),
            **named_images(self.dataset, np.arange(len(self.dataset))),
            **{
                f"{mode}_{name}": each
                for mode, basis, values in by_mode
                for name, each in (("basis", basis), ("singular_values", values))
            },
            **cores_of(self.total, "sum"),
        }

    def _rows(self) -> Rows:
        dataset = self.dataset
        for index, (x, y) in enumerate(self.points):
            image = dataset.images[[index]]
            rebuilt = self.model.inverse_transform(self.model.transform(image))
            yield {
                "image": dataset.image_names[index],
                "class": dataset.class_names[dataset.labels[index]],
                "error": relative_error(image, rebuilt),
                "principal_axis_1": x,
                "principal_axis_2": y,
            }

    def _script(self, loading: str) -> str:
        lines = f"""
            ranks = {tuple(self.model.ranks)}

            def error(model, images):
                rebuilt = model.inverse_transform(model.transform(images))
                return np.linalg.norm(images - rebuilt) / np.linalg.norm(images)

            for index in {list(self.shown)}:  # fitted to one image, it is that image's own network
                image = data.images[[index]]
                print(f"own error {{error(tnviz.SumOfNetworks(ranks).fit(image), image):.3f}}")

            model = tnviz.SumOfNetworks(ranks).fit(data.images)
            features = model.transform(data.images)
            for values, rank in zip(model.singular_values_, ranks):
                if len(values) > 1:
                    print("singular values kept", *(f"{{value:.1f}}" for value in values[:rank]))
            chosen = {self.chosen}
            print("features", *(f"{{value:z.1f}}" for value in features[chosen]))
            print(f"error {{error(model, data.images[[chosen]]):.3f}}")
            variances = np.linalg.svdvals(features - features.mean(axis=0)) ** 2
            print("variance", *(f"{{share:.0%}}" for share in variances[:2] / variances.sum()))
        """
        return script(f"data = {loading}\n{block(lines)}")
