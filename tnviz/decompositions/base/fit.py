"""What every decomposition returns."""

import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support import validation
from tnviz._support.errors import ConvergenceWarning, InputError, OpenChoice
from tnviz._support.fingerprints import contents
from tnviz._support.imports import late_import
from tnviz._support.notebook import HasSummary
from tnviz._support.properties import cached_property
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import real_array
from tnviz._support.wording import counted, shape_text
from tnviz.data.labels import Labels
from tnviz.data.modes import ModeKey, Modes
from tnviz.data.statistics import statistics_of
from tnviz.decompositions.solvers.linalg import column_norms, column_signs, unit_columns
from tnviz.decompositions.solvers.penalised.objective import Penalty
from tnviz.decompositions.solvers.projection import sample_weights
from tnviz.networks.network import TensorNetwork


class NotApplicable(InputError, AttributeError):
    """A property means nothing for this kind of fit. `hasattr` is then False."""


class Diagonal(NamedTuple):
    """The values of a diagonal core. The `diagonal` of a CPD or an LL1 fit is one.

    A CPD has one value for each term. An LL1 term has one for each of its L parts of rank 1.

    Attributes
    ----------
    values : array
        The norm of each term, or of each part.
    terms : array of int
        The term that each value belongs to, from 0.
    names : list of str
        The name of each value, such as "term 2" or "term 2, part 1".

    Examples
    --------
    >>> tnviz.cpd(tnviz.planted_tensor(2), 2).diagonal.names
    ['term 1', 'term 2']
    """

    values: Floats
    terms: Indices

    @classmethod
    def of(cls, strengths: Floats) -> "Diagonal":
        return cls(strengths, np.arange(len(strengths)))

    @property
    def has_parts(self) -> bool:
        """Whether a term has several values, each for a part of it that has rank 1."""
        return len(self.terms) > self.terms.max() + 1

    @property
    def parts(self) -> Indices:
        """Each value's number within its term, from 0."""
        return np.arange(len(self.terms)) - np.searchsorted(self.terms, self.terms)

    @property
    def names(self) -> list[str]:
        """Each value's name, as in "term 2" or "term 2, part 1"."""
        if not self.has_parts:
            return [f"term {term + 1}" for term in self.terms]
        pairs = zip(self.terms, self.parts, strict=True)
        return [f"term {term + 1}, part {part + 1}" for term, part in pairs]

    def relative(self, strengths: Floats) -> Floats:
        """Give each value over the norm of its term."""
        return self.values / np.where(strengths > 0, strengths, 1)[self.terms]


class Flattened(NamedTuple):
    """A matrix whose `axis` runs through an array of `shape`, row by row.

    Each saved file gets it in the order of its own language, so that a plain reshape undoes it.
    """

    matrix: Floats
    axis: Literal[0, 1]
    shape: tuple[int, ...]

    def in_order(self, order: Literal["C", "F"]) -> Floats:
        places = np.arange(self.matrix.shape[self.axis]).reshape(self.shape).ravel(order)
        return self.matrix if order == "C" else self.matrix.take(places, self.axis)


@dataclass(frozen=True, eq=False, repr=False)
class Fit(ABC, HasSummary):
    """A fitted decomposition. Every decomposition returns a subclass of this.

    If x was an `xarray.DataArray`, the fit keeps its names, labels, units and descriptors. These
    appear in its loadings, network and figures.

    Attributes
    ----------
    factors : tuple of array
        The fitted matrices or cores. Each subclass gives their shapes. If a slice of x was wholly
        missing, its row is NaN.
    error : float
        The relative error ‖x − fit‖ / ‖x‖, over the entries of x that are not missing.
    shape : tuple of int
        The shape of x.
    ranks : tuple of int
        The ranks. Each subclass says what they count.
    n_parameters : int
        How many numbers the fit stores.
    strengths : array
        The norm of each term. In a fit without a diagonal core, a term is the part that uses one
        column of the last mode's factor.
    diagonal : Diagonal or None
        The core, if it is diagonal.
    dims : tuple of str
        The names of the modes.
    coords : dict of str to array
        The labels along each mode. It is empty if x had no labels.
    modes : Modes
        The modes, with their units and descriptors.
    history : tuple of float
        The error after each sweep.
    converged : bool
        False if the fit stopped at `max_iter` while its error was still falling. It then gave a
        `ConvergenceWarning`.
    offsets : dict of int to array
        If x was centred while entries were missing, its means were only estimates, and the fit
        corrects them. Each key is the number of a centred mode. Its array holds the correction that
        the fit adds to each fibre along that mode. The array has size 1 in that mode. `error`,
        `to_tensor` and `transform` allow for the offsets. In a fit with a `scale_mode`, the offsets
        hold the level of each slice of that mode.
    smooth : tuple of int
        The numbers of the smooth modes.
    penalty : Penalty or None
        The penalty that validation chose, in a fit with `smooth` or from `complete`.
    held_out_error : float
        The error of that validation. It is NaN if there was none.
    scale_mode : int or None
        The number of the mode whose slices `complete` standardised while it fitted.
        `held_out_error` is then in standard deviations. All else is in the units of x.
    preparation : str
        The mark that `preprocess` left on x, or "".
    name, label : str
        The method's name in links and saved files, and its name in figures.

    Examples
    --------
    >>> fit = tnviz.cpd(tnviz.load_bundled("serology"), 2)
    >>> fit.dims, round(fit.error, 2)
    (('sample', 'antigen', 'receptor'), 0.51)
    >>> fit.to_network()
    <TensorNetwork A(sample=438, r=2) B(antigen=6, r=2) C(receptor=11, r=2)>
    """

    factors: tuple[Floats, ...]
    error: float
    _: KW_ONLY
    labelled_modes: Modes | None = None
    offsets: Mapping[int, Floats] = field(default_factory=dict)
    history: tuple[float, ...] = ()
    converged: bool = True
    preparation: str = ""
    smooth: tuple[int, ...] = ()
    penalty: Penalty | None = None
    held_out_error: float = math.nan
    scale_mode: int | None = None

    name: ClassVar[str]
    label: ClassVar[str]
    colour: ClassVar[str]
    term_meaning: ClassVar[str]

    def __repr__(self) -> str:
        facts = [f"error {self.error:.3g}", f"{self.n_parameters:,} parameters", *self.remarks]
        return f"<{self.label} of {shape_text(self.shape)}, {self.ranks_text}: {', '.join(facts)}>"

    @property
    def remarks(self) -> list[str]:
        """What a reader should know about how the fit was made, and how it ended."""
        remarks = []
        if self.scale_mode is not None:
            remarks.append(f"scaled within {self.dims[self.scale_mode]}")
        if not self.converged:
            remarks.append(f"not converged in {counted(len(self.history), 'sweep')}")
        return remarks

    def after(self, errors: Sequence[float], converged: bool) -> Self:
        """Give the fit with the record of its sweeps."""
        return replace(self, history=tuple(map(float, errors)), converged=bool(converged))

    def continued_as(self, later: Self) -> Self:
        """Give a later fit that began from this one, with what is known of this one's starts."""
        return later

    def warn_if_stopped_short(self) -> Self:
        """Give the fit back. A warning points at the caller's caller."""
        if not self.converged:
            message = (
                f"The {self.label} fit did not converge: it stopped after "
                f"{counted(len(self.history), 'sweep')}, at an error of {self.error:.4g}. Raise "
                "max_iter, or try a lower rank."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return self

    @property
    @abstractmethod
    def ranks(self) -> tuple[int, ...]: ...

    @property
    def model_ranks(self) -> tuple[int, ...]:
        """The ranks as the method's function takes them."""
        return self.ranks

    @property
    def ranks_text(self) -> str:
        ranks = self.model_ranks
        return f"rank {ranks[0]}" if len(ranks) == 1 else str(ranks)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.vectors))

    @property
    def modes(self) -> Modes:
        return self.labelled_modes or Modes.named(None, self.shape).prepared_by(self.preparation)

    @property
    def dims(self) -> tuple[str, ...]:
        """The modes' names."""
        return self.modes.names

    @property
    def coords(self) -> dict[str, Labels]:
        """The labels along each mode, if x had any."""
        return {mode.name: mode.labels for mode in self.modes if mode.labels is not None}

    def loadings(self, mode: ModeKey, scale: ModeKey | None = None) -> Any:
        """Give one mode's factor as a table, with a row for each label and a column for each term.

        In a CPD or an LL1 fit, the mode `scale` carries each term's size, and the columns of the
        other modes have norm 1. If a CPD has labels, each column outside the mode of samples is
        flipped so that its largest entry is positive. The samples' scores take the signs. Nothing
        is flipped if no score is negative.

        Parameters
        ----------
        mode : str or int
            The mode whose factor to give.
        scale : str or int, optional
            The mode that carries each term's size. By default it is the mode of samples. Tucker,
            the train and the ring keep their scale in their cores, so leave it out for those.

        Returns
        -------
        pandas.DataFrame
            The strongest term comes first. A label without data has NaN.

        Examples
        --------
        >>> fit = tnviz.cpd(tnviz.load_bundled("serology"), 2)
        >>> fit.loadings("receptor").idxmax().to_dict()
        {'term 1': 'FcR3B', 'term 2': 'IgG1'}
        """
        matrix = self.scaled_vectors(scale)[self.factor_number(mode)]
        diagonal = self.diagonal
        noun = "term" if diagonal else "column"
        names = [f"{noun} {column + 1}" for column in range(matrix.shape[1])]
        if diagonal and matrix.shape[1] == len(diagonal.names):
            names = diagonal.names
        index = self.modes[self.modes.number(mode)].index
        return late_import("pandas").DataFrame(matrix, index, names, copy=True)

    def factor_number(self, mode: object, argument: str = "mode") -> int:
        """Find which of `vectors` runs along a mode."""
        return self.modes.number(mode, argument)

    def scaled_vectors(self, scale: ModeKey | None = None) -> list[Floats]:
        """Give `vectors` with the scale in one mode, as `loadings` describes."""
        pairs = zip(self.zero_filled._scaled_vectors(scale), self.vectors, strict=True)
        return [np.where(np.isnan(own), np.nan, scaled) for scaled, own in pairs]

    def _scaled_vectors(self, scale: ModeKey | None) -> list[Floats]:
        diagonal = self.diagonal
        if not diagonal:
            if scale is not None:
                raise InputError(
                    f"scale is {scale!r}, but a {self.label} fit keeps its scale in its cores. "
                    "Leave out the argument scale."
                )
            return list(self.vectors)
        vectors = list(map(unit_columns, self.vectors))
        is_flat = scale is None and len(vectors) < len(self.shape)
        scaled = self.term_mode if is_flat else self.factor_number(scale, "scale")
        sizes = self.strengths if scaled == self.term_mode else diagonal.values
        vectors[scaled] = vectors[scaled] * sizes
        has_equal_columns = len({matrix.shape[1] for matrix in vectors}) == 1
        if self.labelled_modes and not is_flat and has_equal_columns:
            return _pointing_up(vectors, self.modes.number(None))
        return vectors

    @property
    def arrays(self) -> dict[str, object]:
        """The factors, the fit's other arrays, its ranks and its labels, named for saving."""
        named: dict[str, object] = {}
        named |= {f"factor_{number}": factor for number, factor in enumerate(self.factors, 1)}
        named |= {key: value for key, value in vars(self).items() if isinstance(value, np.ndarray)}
        named |= {f"offsets_{mode + 1}": offsets for mode, offsets in self.offsets.items()}
        if self.penalty:
            named |= {"penalty": self.penalty, "smooth_modes": np.array(self.smooth, int) + 1}
        if self.scale_mode is not None:
            named["scale_mode"] = self.scale_mode + 1
        named |= {"ranks": self.model_ranks, "history": np.array(self.history)}
        return {f"{self.name}_{key}": value for key, value in named.items()} | self.modes.arrays

    @cached_property
    def fingerprint(self) -> Hashable:
        return contents((self.arrays, self.error, self.remarks, self.preparation))

    def without_slices(self, positions: Mapping[int, list[int]]) -> Self:
        """Give the fit with NaN in the factors' rows at these positions of each mode."""
        if not positions:
            return self
        vectors = [matrix.copy() for matrix in self.vectors]
        for mode, rows in positions.items():
            vectors[mode][rows] = np.nan
        return self._with(vectors)

    @property
    def zero_filled(self) -> Self:
        """The fit with zeros in place of NaN, so that wholly missing slices add nothing to sums."""
        if not any(np.isnan(factor).any() for factor in self.factors):
            return self
        return replace(self, factors=tuple(map(np.nan_to_num, self.factors)))

    @property
    def diagonal(self) -> Diagonal | None:
        """The core, if it is diagonal. Otherwise the cores are those of `to_network`."""
        return None

    @property
    def term_mode(self) -> int:
        """Which of `vectors` has one column for each term."""
        return len(self.vectors) - 1

    @property
    def cancellation(self) -> float:
        """How many times larger the terms are than their sum. It is 1 if they cannot diverge."""
        return 1.0

    @property
    def n_parameters(self) -> int:
        """How many numbers the fit stores."""
        return sum(factor.size for factor in self.factors)

    def to_network(self) -> TensorNetwork:
        """Convert the fit to a tensor network.

        Returns
        -------
        TensorNetwork
            Its physical indices have the names and labels of the modes of x. It leaves out any
            `offsets`, and is 0 where a slice of x was wholly missing.
        """
        network = self.zero_filled._network()
        if not self.labelled_modes:
            return network
        own = self.modes if len(self.vectors) == len(self.shape) else self.modes[-1:]
        numbered = enumerate(own, len(self.vectors) - len(own) + 1)
        return network.renamed({f"i{n}": mode.name for n, mode in numbered}, self.coords)

    @abstractmethod
    def _network(self) -> TensorNetwork:
        """Build the network, with the physical indices i1, i2 and so on."""

    def to_tensorly(self) -> Any:
        """Export the fit to TensorLy's class for it, which TLViz takes too.

        An LL1 fit becomes a CP tensor that repeats each term's weights. A flat SVD becomes a CP
        tensor with two modes: all the leading modes flattened into one, and the last.
        To add the labels in TLViz, call its
        `postprocess(fit.to_tensorly(), x)`.

        Returns
        -------
        CPTensor, TuckerTensor, TTTensor or TRTensor
            It leaves out any `offsets`, and is 0 where a slice of x was wholly missing.
        """
        return self.zero_filled._tensorly()

    @abstractmethod
    def _tensorly(self) -> Any:
        """Build TensorLy's object from factors without NaN."""

    def to_xarray(self) -> Any:
        """Rebuild the dense tensor that the fit describes, with the labels of x.

        Returns
        -------
        xarray.DataArray
            The values of `to_tensor`, with their labels. If x was centred or scaled by
            `tnviz.preprocess`, so are these values.
        """
        return self.modes.labelled(self.to_tensor())

    def to_tensor(self) -> Floats:
        """Rebuild the dense tensor that the fit describes.

        Returns
        -------
        array
            It has the shape of x, and includes any `offsets`. Missing entries of x are filled in,
            but a wholly missing slice is NaN.
        """
        return self.part([slice(None)] * len(self.shape))

    @abstractmethod
    def _rebuild(self) -> Floats:
        """Multiply the factors out."""

    def transform(
        self,
        x: ArrayLike,
        *,
        mode: ModeKey | None = None,
        nonnegative_weights: bool = False,
        prepared: bool | None = None,
    ) -> Floats:
        """Find the least-squares weights of new samples, with the other factors held fixed.

        If the fit is of a result of `preprocess`, the new samples are centred and scaled with the
        same means and scales. Samples that `preprocess` has prepared already are left as they are.
        To predict a quantity from new samples, use `tnviz.calibrate`.

        Parameters
        ----------
        x : array or xarray.DataArray
            New samples, stacked along `mode`. A single sample may lack that mode. NaN marks a
            missing entry.
        mode : str or int, optional
            By default it is the mode of samples, which in a plain array is the last.
        nonnegative_weights : bool
            Whether to keep the weights at or above zero.
        prepared : bool, optional
            Whether x is centred and scaled already. A result of `preprocess` is recognised, so True
            is needed only for samples that you prepared by hand.

        Returns
        -------
        array
            A row of weights for each sample, like a row of `loadings(mode, scale=mode)`. A sample
            without any values gets NaN.

        Examples
        --------
        >>> x = tnviz.load_bundled("serology")
        >>> fit = tnviz.cpd(tnviz.preprocess(x[:400], centre="sample"), 2)
        >>> fit.transform(x[400:]).shape
        (38, 2)
        """
        along = self.modes.number(mode)
        bases = self.bases_along(along)
        if self.preparation and not prepared:
            samples = self._prepared_samples(x, along, is_surely_raw=prepared is False)
        else:
            samples = self._checked_samples(x, along)
        if along in self.offsets:
            samples = samples - self.offsets[along]
        # A sample's offsets along its own modes are unknown, like its weights.
        other_modes = [other for other in range(len(self.shape)) if other != along]
        centred = [other_modes.index(other) for other in self.offsets if other != along]
        return sample_weights(
            bases,
            np.moveaxis(samples, along, 0),
            centred,
            nonnegative=nonnegative_weights,
        )

    def bases_along(self, mode: int) -> Floats:
        """Stack what a weight of 1 adds to a slice of this mode, for each of its weights."""
        number = self.factor_number(mode)
        finite = self.zero_filled
        return np.moveaxis(finite._bases(finite._vectors_scaled_along(mode), number), mode, 0)

    def _prepared_samples(self, x: ArrayLike, along: int, *, is_surely_raw: bool) -> Floats:
        """Centre and scale samples as the fit's own were, unless they already are."""
        mark = "" if is_surely_raw else Modes.of(x).preparation
        statistics = statistics_of(self.modes, along)
        if statistics is None:
            if mark == self.preparation:
                return self._checked_samples(x, along)
            raise OpenChoice(
                "The model was fitted to centred or scaled data, but it has no means or scales "
                f"for new positions along {self.dims[along]}.",
                "Pass tnviz.preprocess(x, like=prepared), or pass prepared=True if x is centred "
                "and scaled already.",
            )
        new = statistics.layout.align(x)
        for note in new.notes:
            warnings.warn(note, stacklevel=3)
        if mark or is_surely_raw:
            return np.moveaxis(statistics.apply(new.values, mark), 0, along)
        return np.moveaxis(statistics.apply_unless_done(new.values), 0, along)

    def _vectors_scaled_along(self, mode: int) -> Sequence[Floats]:
        """Give `vectors` that rebuild the fit, with this mode's as its scaled `loadings`."""
        diagonal = self.diagonal
        if not diagonal:
            return self.vectors
        # The weights carry the scale already. Labels only change their signs, but not where terms
        # have parts, whose sizes would be lost in columns of norm 1.
        is_weights_mode = self.factor_number(mode) == self.term_mode
        if is_weights_mode and (diagonal.has_parts or not self.labelled_modes):
            return self.vectors
        return self.scaled_vectors(mode)

    def _checked_samples(self, x: ArrayLike, along: int) -> Floats:
        """Check that x holds samples like the fit's, and add the mode `along` to a lone one."""
        samples = real_array("x", x)
        modes = Modes.of(x)
        sample_shape = self.shape[:along] + self.shape[along + 1 :]
        if samples.ndim == len(sample_shape):
            samples = np.expand_dims(samples, along)
        if samples.shape[:along] + samples.shape[along + 1 :] != sample_shape:
            wanted = [f"{size:,}" for size in sample_shape]
            wanted.insert(along, "n")
            raise InputError(
                f"x has shape {shape_text(modes.shape)}, but must be {' × '.join(wanted)}, where "
                "n is the number of samples."
            )
        if modes.are_labelled and self.labelled_modes:
            name = self.dims[along]
            given = Modes(mode for mode in modes if mode.name != name)
            given.check_same(Modes(mode for mode in self.modes if mode.name != name))
        validation.refuse_infinities("x", samples)
        return samples

    def _bases(self, vectors: Sequence[Floats], number: int = -1) -> Floats:
        """Rebuild the tensor with one slice for each column of a factor, in place of its rows."""
        vectors = list(vectors)
        vectors[number] = np.eye(vectors[number].shape[1])
        return self._with(vectors)._rebuild()

    @cached_property
    def strengths(self) -> Floats:
        """Each term's norm. Any fit is a sum of terms, one for each vector of the last mode."""
        vectors = self.zero_filled.vectors
        bases = self._bases(vectors)
        return column_norms(bases.reshape(-1, bases.shape[-1])) * column_norms(vectors[-1])

    @property
    def vectors(self) -> tuple[Floats, ...]:
        """The factors as (size of the mode, columns)."""
        return self.factors

    def term(self, number: int) -> Self:
        """Give the fit with all other terms set to zero. Its `error` is still the whole fit's."""
        vectors = list(self.vectors)
        weights = vectors[self.term_mode]
        vectors[self.term_mode] = weights * np.eye(weights.shape[1])[number]
        return replace(self._with(vectors), offsets={})

    def part(self, selection: Sequence[slice]) -> Floats:
        """Compute `to_tensor()[selection]`, without building the rest."""
        values = self._rebuild_part(selection)
        for offsets in self.offsets.values():
            values = values + np.broadcast_to(offsets, self.shape)[tuple(selection)]
        return values

    def _rebuild_part(self, selection: Sequence[slice]) -> Floats:
        cut = [matrix[rows] for matrix, rows in zip(self.vectors, selection, strict=True)]
        return self._with(cut)._rebuild()

    def _with(self, vectors: Sequence[Floats]) -> Self:
        """Give the fit with other `vectors`."""
        return replace(self, factors=tuple(vectors))


def _pointing_up(vectors: list[Floats], samples: int) -> list[Floats]:
    """Move the columns' signs to the samples' factor, unless that is non-negative."""
    if vectors[samples].min() >= 0:
        return vectors
    for mode in range(len(vectors)):
        if mode != samples:
            signs = column_signs(vectors[mode])
            vectors[mode] = vectors[mode] * signs
            vectors[samples] = vectors[samples] * signs
    return vectors
