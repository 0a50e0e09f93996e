"""The picture or tensor that a drawing is fitted to, folded into its open indices."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from streamlit.delta_generator import DeltaGenerator

from tnviz._support.errors import InputError
from tnviz._support.wording import counted, shape_text
from tnviz.app.pages.draw import state
from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.waiting import progress_bar
from tnviz.app.widgets import controls
from tnviz.app.widgets.uploads.intake import require_upload
from tnviz.app.widgets.uploads.upload import OWN
from tnviz.data.built_in import bundled, orl
from tnviz.data.dataset import Dataset
from tnviz.data.tensors import NamedTensor, stacked_images
from tnviz.decompositions.einsum_fit import EinsumFit, fit_einsum, split_core
from tnviz.decompositions.solvers.network_solver import quick_max_iter
from tnviz.experiments.summands import folded_shape
from tnviz.networks import graph
from tnviz.networks.drawing import Drawing
from tnviz.networks.equations import EquationError
from tnviz.networks.splits import Split
from tnviz.plot.planes import Plane
from tnviz.scripts.lines import call, lines

_KINDS = {"face": "A face", "photo": "A photograph", OWN: "Your own data"}
_MOST_ENTRIES = 2_000_000
_SECONDS_TO_FIT = 3

cached_split = cached(split_core)


class _Job(NamedTuple):
    """The arguments of `fit_einsum`. Its start is the `cut`, if a split made the network."""

    einsum: str
    sizes: dict[str, int]
    names: list[str]
    seed: int
    max_iter: int
    cut: "_Cut | None"


class _Cut(NamedTuple):
    before: _Job
    core: str
    legs: str
    bond: int


@dataclass(frozen=True)
class Picture:
    """`making` is the code that makes it, as `x`. The `splits` made the drawing."""

    plane: Plane
    making: str
    drawing: Drawing
    seed: int
    splits: tuple[Split, ...]

    def after(self, split: Split, bond: int) -> "Picture":
        return replace(self, drawing=split.after(bond), splits=(*self.splits, split))

    @property
    def before(self) -> "Picture":
        """The same picture, before the last split."""
        return replace(self, drawing=self.splits[-1].before, splits=self.splits[:-1])

    @property
    def tensor(self) -> NamedTensor:
        return self.plane.tensor

    @cached_property
    def problem(self) -> str:
        """Why the drawing cannot hold it, if it cannot."""
        count = len(self.drawing.physical)
        if count < 2:
            return (
                f"A picture needs two open legs or more, and this network has {count}. Add some in "
                "step 1."
            )
        if min(shape := folded_shape(self.drawing.equation, self.tensor.shape)) < 2:
            return (
                f"{shape_text(self.tensor.shape)} folds into at most "
                f"{counted(sum(n > 1 for n in shape), 'mode')}, and this network has {count} open "
                "legs."
            )
        if (entries := self.tensor.values.size) > _MOST_ENTRIES:
            return (
                f"This tensor has {entries:,} entries, and the page fits up to {_MOST_ENTRIES:,}."
            )
        return ""

    @cached_property
    def open_sizes(self) -> dict[str, int]:
        """The sizes of the open indices: as drawn if those multiply to its entries."""
        if self.problem:
            return {}
        drawn = {index: self.drawing.sizes[index] for index in self.drawing.physical}
        if math.prod(drawn.values()) == self.tensor.values.size:
            return drawn
        return dict(zip(drawn, folded_shape(self.drawing.equation, self.tensor.shape), strict=True))

    @property
    def folded(self) -> Drawing:
        return replace(self.drawing, sizes={**self.drawing.sizes, **self.open_sizes})

    @cached_property
    def max_iter(self) -> int:
        folded = self.folded
        return quick_max_iter(folded.topology, folded.physical, folded.sizes, _SECONDS_TO_FIT)

    @cached_property
    def _job(self) -> _Job:
        drawing, cut = self.drawing, None
        if self.splits:
            last = self.splits[-1]
            cut = _Cut(self.before._job, last.core, last.legs_text, drawing.sizes[last.bond])
        sizes = dict(sorted(self.folded.sizes.items()))
        return _Job(drawing.einsum, sizes, list(drawing.topology), self.seed, self.max_iter, cut)

    @property
    def fitting(self) -> partial[EinsumFit | str]:
        """The call that fits the drawing, which is made once for all steps and visitors."""
        return partial(_fit, self.tensor, self._job)

    @property
    def known_fit(self) -> EinsumFit | str | None:
        """The result of `fitting`, if that has been called."""
        return _fit.known(*self.fitting.args)

    def fit(self) -> EinsumFit | str:
        """Fit the drawing, or else say why not."""
        if self.problem:
            return self.problem
        with progress_bar():
            return self.fitting()

    def convergence(self, fit: EinsumFit) -> str:
        """Say so if the fit has not converged."""
        if fit.converged:
            return ""
        return (
            f"**The fit has not converged:** its error was still falling after "
            f"{counted(len(fit.history), 'sweep')}. To go on, raise `max_iter` in Show the code."
        )

    def remarks(self, fit: EinsumFit) -> str:
        """Say how the picture and the fit differ from the drawing."""
        drawing, tensor = self.folded, self.tensor
        folds = ", ".join(f"{index}\u00a0=\u00a0{fit.sizes[index]}" for index in drawing.physical)
        sentences = [
            f"The picture's {shape_text(tensor.shape)} entries are folded, row by row, into "
            f"{folds}. To fold it your way, draw open legs that multiply to "
            f"{tensor.values.size:,} in step 1."
        ]
        if lowered := [f"{i} to {n}" for i, n in fit.sizes.items() if n < drawing.sizes[i]]:
            sentences.append(f"The fit lowers the bonds that it cannot fill: {', '.join(lowered)}.")
        if drawing.sizes != self.drawing.sizes or lowered:
            sentences.append("Your drawing keeps its own sizes.")
        if _is_random(drawing):
            sentences.append("The fit starts at random, so another seed may do better.")
        if tensor.credit:
            sentences.append(f"Data: {tensor.credit}")
        return " ".join(sentences)

    @property
    def fitting_code(self) -> str:
        """The call that gives the fit of `x`, given the last `split`."""
        job = self._job
        code = ["x", repr(job.einsum), repr(job.sizes)]
        if start := _start(self.tensor, job.cut):
            code.append(f"start=split.at({start.sizes[self.splits[-1].bond]})")
        return call(
            "tnviz.fit_einsum", *code, names=job.names, seed=job.seed, max_iter=job.max_iter
        )

    @property
    def _fits_code(self) -> str:
        """The code that makes `fit`, by way of each split."""
        code, cut = f"fit = {self.fitting_code}", self._job.cut
        if not cut or not _start(self.tensor, cut):
            return code
        splitting = f"split = tnviz.split_core(x, fit, {cut.core!r}, {cut.legs!r})"
        return lines(self.before._fits_code, splitting, code)

    @property
    def code(self) -> str:
        """The code that makes `x`, its `plane` and the `fit`."""
        tensor = self.tensor
        axes = None if tensor.is_image else tensor.plane
        showing = call(
            "tnviz.plot.plane",
            "x",
            modes=tensor.modes.names,
            axes=axes,
            name=self.plane.name or None,
        )
        return lines(self.making, f"plane = {showing}", self._fits_code, "print(fit)")


@cached
def _fit(tensor: NamedTensor, job: _Job) -> EinsumFit | str:
    einsum, sizes, names, seed, max_iter, cut = job
    start = _start(tensor, cut)
    try:
        return fit_einsum(
            tensor, einsum, sizes, names=names, seed=seed, max_iter=max_iter, start=start
        )
    except InputError as error:
        return error.reason if isinstance(error, EquationError) else str(error)


def _start(tensor: NamedTensor, cut: _Cut | None) -> EinsumFit | None:
    """Cut the fit from before a split, if there is one."""
    if cut is None or isinstance(before := _fit(tensor, cut.before), str):
        return None
    split = cached_split(tensor, before, cut.core, cut.legs)
    return split.at(min(cut.bond, len(split.errors)))


def choose_picture(drawing: Drawing, sidebar: DeltaGenerator) -> Picture:
    """Ask in the sidebar, and for an upload on the page."""
    with sidebar:
        kind = controls.menu("picture", "Fit it to", _KINDS, "face", clears=["bond"])
        is_tree = graph.is_tree(drawing.topology, drawing.physical)
        seed = 0 if is_tree else controls.seed("Starts the fit elsewhere, if it starts at random.")
    tensor, making = _built_in(kind) if kind != OWN else _uploaded(sidebar)
    plane = Plane.at(tensor, tensor.default_position)
    return Picture(plane, making, drawing, seed, state.splits())


def _is_random(drawing: Drawing) -> bool:
    physical = drawing.physical
    topology = graph.without_weights(drawing.topology, physical)
    has_own_solver = graph.cpd_bond(topology, physical) or graph.ll1_bonds(topology, physical)
    return not (graph.is_tree(topology, physical) or has_own_solver)


@cached
def _built_in(kind: str) -> tuple[NamedTensor, str]:
    """Each is cropped to sides with many factors, so that it folds into many modes."""
    if kind == "face":
        making = "x = tnviz.load_orl().images[0, 2:110, 1:91, 0]"
        return stacked_images(orl().images[:1, 2:110, 1:91], orl().credit), making
    photo, making = bundled("photo"), 'x = tnviz.load_bundled("photo").values[5:101]'
    return stacked_images(photo.values[None, 5:101], photo.credit), making


def _uploaded(sidebar: DeltaGenerator) -> tuple[NamedTensor, str]:
    upload = require_upload()
    if not isinstance(data := upload.content, Dataset):
        return data, f"x = {upload.code}"
    with sidebar:
        at = controls.slider("image", "Image index", 0, 0, len(data) - 1, "The first is 0.")
    making = f"x = {upload.code}.images[{at}].squeeze()"
    return stacked_images(data.images[at : at + 1]), making
