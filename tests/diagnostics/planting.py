"""Positive tensors whose terms are known."""

import numpy as np


def positive_tensor(*, signed_modes=(), noise=0.0, holes=0.0, shape=(24, 20, 12), rank=3, seed=0):
    """Give a tensor and its factors. Its first term is a baseline that lifts the rest above 0."""
    rng = np.random.default_rng(seed)
    factors = [
        rng.standard_normal((size, rank)) if mode in signed_modes else rng.random((size, rank)) ** 2
        for mode, size in enumerate(shape)
    ]
    for factor in factors:
        factor[:, 0] = 1 + 0.5 * rng.random(len(factor))
    baseline, *terms = np.einsum("ir,jr,kr->rijk", *factors)
    rest = sum(terms)
    lift = max((-rest / baseline).max(), 0.1)
    factors[0][:, 0] *= lift
    x = lift * baseline + rest + noise * rest.std() * rng.standard_normal(shape)
    x[rng.random(shape) < holes] = np.nan
    return x, factors


def shared_loadings(noise=0.05, shape=(24, 12, 8)):
    """Give a positive LL1 tensor and its factors: 2 terms of rank 2, shared along the last mode."""
    rng = np.random.default_rng(0)
    a, b, c = (rng.random(size) ** 3 for size in zip(shape, (4, 4, 2), strict=True))
    x = np.einsum("il,jl,kl->ijk", a, b, c.repeat(2, axis=1))
    return x + noise * x.std() * rng.standard_normal(shape), (a, b, c)
