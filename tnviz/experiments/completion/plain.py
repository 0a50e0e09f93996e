"""Fills holes and removes noise with no tensor model: the rivals that a model has to beat."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.fingerprints import contents
from tnviz._support.imports import late_import
from tnviz._support.progress import report
from tnviz._support.properties import cached_property
from tnviz._support.types import Floats
from tnviz.data.modes import Modes
from tnviz.decompositions.base.smoothing import Split
from tnviz.decompositions.solvers.linalg import unfold
from tnviz.experiments.completion.completing import Smooth, split_of
from tnviz.experiments.completion.interpolation import blurred, interpolated
from tnviz.experiments.completion.scaling import Scale

_WIDTHS = (0.4, 0.55, 0.75, 1, 1.4, 2, 3, 4, 6, 9)
_NEIGHBOURS = (1, 3, 10, 30)
_MAX_SAMPLES = 4000  # for nearest neighbours, whose distances are a dense matrix


@dataclass(frozen=True, eq=False, repr=False)
class PlainFill:
    """A tensor that was filled in or denoised without a decomposition, from `plain_fill`.

    Attributes
    ----------
    label : str
        "Interpolation", "Blur", "Neighbours" or "Mean".
    setting : str
        Its variant, such as "biharmonic". "RGB" means that the channels share their detail.
    held_out_error : float
        Its relative error on the known entries that were held out to choose it.
    modes : Modes
        The modes of the tensor.
    scale_mode : int or None
        The number of the mode whose slices were standardised. `held_out_error` is then in standard
        deviations.

    Examples
    --------
    >>> damaged = tnviz.hide(tnviz.load_bundled("mixtures"), 0.5)
    >>> plain = tnviz.plain_fill(damaged, smooth=["emission", "excitation"])
    >>> int(damaged.fillna(plain.to_xarray()).isnull().sum())
    0
    """

    label: str
    setting: str
    held_out_error: float
    modes: Modes
    _values: Floats
    scale_mode: int | None = None

    def __repr__(self) -> str:
        facts = f"held-out error {self.held_out_error:.3g}"
        if self.scale_mode is not None:
            facts += f", scaled within {self.modes[self.scale_mode].name}"
        return f"<{self.label}, {self.setting}: {facts}>"

    @cached_property
    def fingerprint(self) -> Hashable:
        return contents((self.label, self.setting, self.held_out_error, self._values))

    def to_tensor(self) -> Floats:
        """Give its value for every entry, as a fit's `to_tensor` does."""
        return self._values.copy()

    def to_xarray(self) -> Any:
        """Give the values as an `xarray.DataArray`, with the labels of the tensor."""
        return self.modes.labelled(self.to_tensor())


class _Rival(NamedTuple):
    label: str
    setting: str
    apply: Callable[[Floats], Floats]


def plain_fill(
    x: ArrayLike,
    *,
    smooth: Smooth = None,
    scale: Scale = None,
    denoise: bool = False,
    seed: int = 0,
) -> PlainFill:
    """Fill the holes of x, or remove its noise, by the plain method that validates best.

    Along smooth modes it tries interpolation and a Gaussian blur. It also tries the mean along each
    mode, and the mean of the nearest samples. These methods are judged on the same held-out entries
    as the models of `tnviz.complete`.

    Parameters
    ----------
    x, smooth, scale, seed
        As in `tnviz.complete`.
    denoise : bool
        Whether to replace the known entries too. If x has no holes, they are always replaced.

    Returns
    -------
    PlainFill

    References
    ----------
    Damelin and Hoang (2018) for biharmonic interpolation, Knutsson and Westin (1993) for blurring
    data with holes, and Troyanskaya and others (2001) for filling from the nearest samples.

    Examples
    --------
    >>> damaged = tnviz.hide(tnviz.load_bundled("photo"), 0.8)
    >>> tnviz.plain_fill(damaged, smooth=["height", "width"]).label
    'Interpolation'
    """
    split = split_of(x, smooth, scale, seed)
    split.warn_of_extrapolation(depth=3)
    return best_plain_fill(split, denoise=denoise)


def best_plain_fill(split: Split, *, denoise: bool) -> PlainFill:
    denoise = denoise or bool(split.whole.known.all())
    training = np.where(split.training.known, split.training.values, np.nan)
    scaling = split.scaling

    def result_of(rival: _Rival, values: Floats) -> Floats:
        result = rival.apply(values)
        return np.where(scaling.is_constant, 0, result) if scaling else result

    errors = {}
    for family in _families(split, denoise=denoise):
        # Within a family, the error falls and then rises.
        last_error = np.inf
        for rival in family:
            report("Trying plain methods")
            errors[rival] = split.error_without_offsets(result_of(rival, training))
            if errors[rival] > last_error and len(family) > len(_NEIGHBOURS):
                break
            last_error = errors[rival]
    best = min(errors, key=errors.__getitem__)
    given = split.target.with_nan() * split.target.scale
    if scaling:
        standardised = scaling.standardised(split.target.with_nan())
        values = scaling.restored(result_of(best, standardised)) * split.target.scale
    else:
        values = best.apply(given)
    if not denoise:
        values = np.where(np.isnan(given), values, given)
    modes = split.target.modes
    return PlainFill(best.label, best.setting, errors[best], modes, values, split.scale_mode)


def _families(split: Split, *, denoise: bool) -> Iterator[Sequence[_Rival]]:
    modes = split.target.modes
    roughness = split.roughness
    if roughness:
        yield [
            _Rival("Blur", f"σ = {width:g}", partial(blurred, roughness=roughness, width=width))  # noqa: RUF001
            for width in _WIDTHS
        ]
    if roughness and not denoise:
        colours = split.whole.colours
        yield [
            _Rival(
                "Interpolation",
                name if shared is None else f"{name}, RGB",
                partial(
                    interpolated, modes=modes, roughness=roughness, order=order, colours=shared
                ),
            )
            for order, name in ((1, "harmonic"), (2, "biharmonic"))
            for shared in dict.fromkeys([None, colours])
        ]
    for number, mode in enumerate(modes):
        yield [_Rival("Mean", f"along {mode.name}", partial(_fibre_means, mode=number))]
    samples = modes.number(None)
    if samples not in split.smooth and 3 < modes[samples].size <= _MAX_SAMPLES:
        yield [
            _Rival("Neighbours", f"nearest {count}", partial(_nearest, mode=samples, count=count))
            for count in _NEIGHBOURS
            if count < modes[samples].size
        ]


def _fibre_means(values: Floats, mode: int) -> Floats:
    counts = np.count_nonzero(~np.isnan(values), axis=mode, keepdims=True)
    means = np.nansum(values, mode, keepdims=True) / np.maximum(counts, 1)
    return np.broadcast_to(np.where(counts > 0, means, np.nanmean(values)), values.shape)


def _nearest(values: Floats, mode: int, count: int) -> Floats:
    """Average each entry over the `count` nearest samples that have it, as `KNNImputer` does.

    That class goes column by column, which takes minutes for samples with many entries. A sample
    is the nearest to itself, so a known entry is averaged with those of its neighbours.
    """
    rows = unfold(values, mode)
    known = ~np.isnan(rows)
    distances = late_import("sklearn.metrics").pairwise.nan_euclidean_distances(rows)
    result = unfold(_fibre_means(values, mode), mode).copy()
    zero_filled = np.nan_to_num(rows)
    for sample, own in enumerate(distances):
        # Beyond these, hardly any entry still lacks a neighbour.
        reach = int(4 * count / known.mean()) + 20
        order = np.argsort(own)[: min(np.count_nonzero(~np.isnan(own)), reach)]
        has_entry = known[order]
        is_used = has_entry & (has_entry.cumsum(axis=0, dtype=np.int16) <= count + known[sample])
        counts = is_used.sum(axis=0)
        sums = np.einsum("se,se->e", zero_filled[order], is_used)
        np.divide(sums, counts, out=result[sample], where=counts > 0)
    moved = np.moveaxis(values, mode, 0).shape
    return np.moveaxis(result.reshape(moved), 0, mode)
