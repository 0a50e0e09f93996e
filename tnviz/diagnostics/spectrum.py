"""A tensor's HOSVD, from which the error at many ranks can be read without a fit."""

import math

import numpy as np

from tnviz._support.progress import report
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.method import MAX_RANK, Spectrum
from tnviz.decompositions.solvers.linalg import leading_vectors, mode_products, unfold
from tnviz.decompositions.solvers.target import Target
from tnviz.decompositions.tucker import possible_ranks, tucker


def spectrum(tensor: NamedTensor) -> Spectrum:
    """Compute the HOSVD. Missing entries are first filled in from a small Tucker fit."""
    target = Target.of(tensor.values, np.float64)
    values = target.values
    if target.holes:
        ranks = possible_ranks([min(math.ceil(size / 2), 8) for size in tensor.shape], tensor.shape)
        model = tucker(tensor.values, ranks, tol=1e-5, max_iter=5000).to_tensor()
        values = np.where(target.holes.known, values, np.nan_to_num(model) / target.scale)
        values /= np.linalg.norm(values)
    bases = []
    singular_values = []
    for mode in range(values.ndim):
        report("Finding singular vectors")
        fibres = unfold(values, mode)
        bases.append(leading_vectors(fibres, MAX_RANK).T)
        singular_values.append(np.linalg.norm(bases[-1] @ fibres, axis=1))
    core = mode_products(values, bases)
    return Spectrum(tensor.modes.names, tuple(singular_values), core, tensor.fingerprint)
