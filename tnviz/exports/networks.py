"""From /networks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from tnviz.exports.code import block, script, table
from tnviz.exports.takeaway import Arrays, Rows, Takeaway, cores_of
from tnviz.figures.diagrams.shapes import Diagram
from tnviz.figures.images import shared_limit
from tnviz.figures.networks.overview import sum_scale
from tnviz.figures.sheets import Pictures, Scale, Tile
from tnviz.networks.network import TensorNetwork
from tnviz.workbench.addition import NAMES, TOTAL
from tnviz.workbench.bench import Bench
from tnviz.workbench.summands import small_shape

_MOST_SLICES = 40


@dataclass(frozen=True)
class NetworksView:
    """`tol` is None where the sum cannot be recompressed. `part` is the clicked core or bond."""

    bench: Bench
    tol: float | None
    part: str

    @property
    def _smaller(self) -> TensorNetwork | None:
        return None if self.tol is None else self.bench.recompressed(self.tol)

    def takeaway(self, diagrams: Mapping[str, Diagram], loading: str) -> Takeaway:
        bench = self.bench
        figures: dict[str, Diagram | Callable[[], Pictures]] = {**diagrams}
        if self.part in bench.addition.total.topology:
            figures[f"Core {self.part} of {TOTAL}, slice by slice"] = self._core
        settings = {"einsum": str(bench.equation), "tolerance": self.tol, "seed": bench.seed}
        if bench.dataset:
            figures["The images"] = self._images
        contents = "The cores of every summand and of the sum, and the sum as a tensor"
        return Takeaway(
            figures, self._arrays, contents, self._rows, self._script(loading), settings
        )

    def _core(self) -> Pictures:
        total = self.bench.addition.total
        core, indices = total.core(self.part), total.topology[self.part]
        core = np.atleast_2d(core)
        scale = Scale.signed(
            "Entries", shared_limit(core[core != 0], clipped=0.03) if core.any() else 1
        )
        places = list(np.ndindex(core.shape[2:]))
        tiles = [
            Tile(
                core[:, :, *place, None],
                ", ".join(f"{i} = {at + 1}" for i, at in zip(indices[2:], place, strict=True)),
                scale,
            )
            for place in places[:_MOST_SLICES]
        ]
        note = f"{indices[0]} runs down and {indices[1]} across." if len(indices) > 1 else ""
        if np.abs(core).max() > scale.high:
            note += " The largest entries are clipped, so that the rest show."
        if len(tiles) < len(places):
            note += f" These are the first {len(tiles)} of {len(places):,} slices."
        return Pictures.wrapped(tiles, note=note)

    def _images(self) -> Pictures:
        addition, dataset = self.bench.addition, self.bench.dataset
        assert dataset
        shape, scale = dataset.image_shape, sum_scale(addition)
        tiles = [
            Tile(tensor.reshape(shape), f"{name}\n{dataset.image_names[image]}")
            for name, tensor, image in zip(NAMES, addition.tensors, self.bench.images, strict=False)
        ]
        tiles.append(Tile(addition.contracted.reshape(shape), TOTAL, scale))
        if smaller := self._smaller:
            image = smaller.contract(addition.order).reshape(shape)
            tiles.append(Tile(image, f"{TOTAL} recompressed", scale))
        return Pictures([tiles], note=f"{TOTAL} = {addition.formula}")

    def _networks(self) -> dict[str, TensorNetwork]:
        addition, smaller = self.bench.addition, self._smaller
        named = dict(zip(NAMES, addition.summands, strict=False)) | {TOTAL: addition.total}
        return named | ({"recompressed": smaller} if smaller else {})

    def _arrays(self) -> Arrays:
        addition = self.bench.addition
        arrays = {"weights": addition.weights, TOTAL: addition.contracted}
        for name, network in self._networks().items():
            arrays |= cores_of(network, name)
        return arrays

    def _rows(self) -> Rows:
        addition = self.bench.addition
        weights = dict(zip(NAMES, addition.weights, strict=False))
        for name, network in self._networks().items():
            is_sum = name not in weights
            yield {
                "network": name,
                "weight": weights.get(name),
                "parameters": network.n_parameters,
                "distance": addition.distance(network.contract(addition.order)) if is_sum else None,
                **{f"size_{index}": size for index, size in network.sizes.items()},
            }

    def _script(self, loading: str) -> str:
        bench, equation = self.bench, self.bench.equation
        distinct = list(dict.fromkeys(bench.addition.summands))
        bonds = (str(dict(zip(equation.bonds, sizes, strict=True))) for sizes in bench.bonds)
        if bench.dataset:
            shape = bench.addition.contracted.shape
            making = f"""
                images = data.images[{bench.images[: len(distinct)]}].reshape(-1, *{shape})
                einsum, names = "{equation}", "{"".join(equation.topology)}"
                networks = [
                    tnviz.fit_network(x, einsum, b, names=names) for x, b in zip(images, bonds)
                ]
                for x, network in zip(images, networks):
                    rest = x - network.contract(order)
                    print(f"error {{np.linalg.norm(rest) / np.linalg.norm(x):.2f}}")
            """
        else:
            making = f"""
                cores = {dict(zip(equation.names, equation.inputs, strict=False))}
                networks = []
                for number, sizes in enumerate(bonds):
                    sizes |= {dict(zip(equation.output, small_shape(equation), strict=True))}
                    draw = np.random.default_rng([{bench.seed}, number]).integers
                    networks.append(tnviz.TensorNetwork({{
                        name: (draw(1, 10, [sizes[index] for index in indices]), tuple(indices))
                        for name, indices in cores.items()
                    }}))
            """
        copies = f" * {len(bench.addition.summands)}" * (len(distinct) == 1)
        adding = f"""
            terms = [w * each for w, each in zip({bench.addition.weights}, networks{copies})]
            z = sum(terms)
            exact = sum(term.contract(order) for term in terms)
            print(z, f"stores {{z.n_parameters:,}} as blocks; the tensor has {{exact.size:,}}")
            dense = tnviz.TensorNetwork({{n: (z.core(n), axes) for n, axes in z.topology.items()}})
            print(f"{{dense.n_parameters:,}} as dense cores")
            print("They contract to the sum:", np.allclose(dense.contract(order), exact))
        """
        shrinking = f"""
            smaller = z.recompress(tol={self.tol})
            error = np.linalg.norm(smaller.contract(order) - exact) / np.linalg.norm(exact)
            print(smaller, f"stores {{smaller.n_parameters:,}}, with an error of {{error:.3f}}")
        """
        opening = [f"data = {loading}"] * bool(bench.dataset)
        opening += [f"order = {tuple(equation.output)}", table("bonds", bonds, "[]"), block(making)]
        return script("\n".join(opening), block(adding), block(shrinking) * (self.tol is not None))
