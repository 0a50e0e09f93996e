"""Other people's decompositions as our fits."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.imports import late_import
from tnviz._support.types import Floats
from tnviz._support.validation import real_array
from tnviz.data.modes import Modes
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.terms import standardised
from tnviz.decompositions.cpd import CPDFit
from tnviz.decompositions.solvers.target import Target
from tnviz.decompositions.tensor_ring import RingFit
from tnviz.decompositions.tensor_train import TrainFit
from tnviz.decompositions.tucker import TuckerFit

_CLASSES = ("CPTensor", "TuckerTensor", "TTTensor", "TRTensor")


def from_tensorly(decomposition: Any, x: ArrayLike | None = None) -> Fit:
    """Import a CP, Tucker, tensor train or tensor ring from TensorLy as a fit.

    A CP's terms are sorted, strongest first. The other kinds keep their factors as they are. The
    figures of fits also take TensorLy's objects directly. `Fit.to_tensorly` converts the other way.

    Parameters
    ----------
    decomposition : CPTensor, TuckerTensor, TTTensor, TRTensor, tuple or list
        One of TensorLy's objects. It may also be a pair (weights, factors), a pair (core, factors),
        or a list of cores. If the factors are TLViz's DataFrames, their labels are kept.
    x : array or xarray.DataArray, optional
        The tensor that was decomposed. It gives the fit its `error` and its labels. Without it, the
        error is NaN.

    Returns
    -------
    CPDFit, TuckerFit, TrainFit or RingFit
        The same model, as a fit of tnviz.

    Examples
    --------
    >>> from tensorly.decomposition import parafac
    >>> x = tnviz.load_bundled("serology")
    >>> fit = tnviz.from_tensorly(parafac(x.values, 2), x)
    >>> fit.dims, round(fit.error, 2)
    (('sample', 'antigen', 'receptor'), 0.51)
    """
    try:
        fit = decomposition if isinstance(decomposition, Fit) else _converted(decomposition)
    except InputError:
        raise
    except (TypeError, ValueError, IndexError) as error:
        raise InputError(
            f"This {type(decomposition).__name__} cannot be converted to a fit. Give TensorLy's "
            "CP, Tucker, tensor train or tensor ring, and check that the shapes of its parts "
            "match."
        ) from error
    if x is None:
        return fit
    target = Target.of(x, np.float64)
    target.modes.check_same(fit.modes)
    fit = replace(fit, error=target.error(fit.to_tensor() / target.scale))
    return target.labelled(fit.without_slices(target.empty_slices))


def as_fit(fit: Any, x: ArrayLike | None = None) -> Fit:
    """Give a fit as it is, and convert anything else."""
    return fit if isinstance(fit, Fit) else from_tensorly(fit, x)


def is_tensorly(value: object) -> bool:
    """Tell whether it is of one of TensorLy's classes, or a pair of a head and its factors."""
    is_pair = isinstance(value, tuple) and len(value) == 2 and isinstance(value[1], list)
    return is_pair or type(value).__name__ in _CLASSES


def _converted(decomposition: Any) -> Fit:
    parts = list(decomposition)
    if len(parts) == 2 and isinstance(parts[1], list | tuple):
        return _from_factors(*parts)
    cores = tuple(map(_array, parts))
    late_import("tensorly.tr_tensor").TRTensor(cores)  # a train is a ring with a bond of size 1
    if len(cores[0]) == 1 and type(decomposition).__name__ != "TRTensor":
        return TrainFit(cores, math.nan)
    return RingFit(cores, math.nan)


def _from_factors(head: Any, given: Sequence[Any]) -> Fit:
    """Convert a CP's weights or a Tucker core, with its factors."""
    factors = tuple(map(_array, given))
    fit: Fit
    if head is None or np.ndim(head) == 1:
        weights = np.ones(factors[0].shape[1]) if head is None else _array(head)
        fit = _cpd(late_import("tensorly.cp_tensor").CPTensor((weights, list(factors))))
    else:
        late_import("tensorly.tucker_tensor").TuckerTensor((head, factors))  # for its checks
        fit = TuckerFit(factors, math.nan, _array(head))
    if not all(hasattr(factor, "iloc") for factor in given):
        return fit
    names = [str(table.index.name or f"mode {number}") for number, table in enumerate(given, 1)]
    modes = Modes(Modes.of(table)[0] for table in given)
    return replace(fit, labelled_modes=modes.renamed(names))


def _cpd(cp: Any) -> CPDFit:
    *leading, last = (factor.reshape(len(factor), -1) for factor in cp.factors)
    if not leading:
        raise ValueError("A CPD needs two modes.")
    factors = [*leading, last * cp.weights]
    nonnegative = [mode for mode, factor in enumerate(factors) if factor.min() >= 0]
    return CPDFit(tuple(standardised(factors, nonnegative)[0]), math.nan)


def _array(part: Any) -> Floats:
    array = real_array("A part of the decomposition", part)
    if not np.isfinite(array).all():
        raise InputError("The decomposition holds NaN or infinite values.")
    return array.astype(np.float64)
