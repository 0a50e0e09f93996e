"""Other libraries' CPD solvers behind one signature."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np
from tensorly.cp_tensor import CPTensor
from tensorly.decomposition import non_negative_parafac_hals, parafac

from tnviz._support.types import Floats

Factors = list[Floats]


class Peer(NamedTuple):
    """`solve(x, rank, sweeps, start)` starts from one of `starts`, or from factors.

    A peer that cannot be resumed is `watchable`: `solve` takes a callback in TensorLy's manner.
    """

    name: str
    solve: Callable[..., Factors]
    starts: tuple[str, ...]
    watchable: bool = False


def _tensorly(solve: Callable, x: Floats, rank: int, sweeps: int, start: str | Factors) -> Factors:
    init = start if isinstance(start, str) else CPTensor((None, start))
    weights, (*leading, last) = solve(x, rank, sweeps, init, random_state=0)
    return [*leading, last * weights]


def _tuned(x: Floats, rank: int, sweeps: int, start: str, watch: Callable | None = None) -> Factors:
    # The line search reads the list of errors, which with tol=0 is kept only on request.
    options = {"tol": 0, "linesearch": True, "return_errors": True, "random_state": 0}
    return parafac(x.astype(np.float32), rank, sweeps, start, callback=watch, **options)[0].factors


def _pyttb(x: Floats, rank: int, sweeps: int, start: str | Factors) -> Factors:
    import pyttb

    np.random.seed(0)  # noqa: NPY002
    init = start if isinstance(start, str) else pyttb.ktensor(start)
    fit = pyttb.cp_als(pyttb.tensor(x), rank, 0, sweeps, init=init, printitn=0)[0]
    *leading, last = fit.factor_matrices
    return [*leading, last * fit.weights]


def _pytensorlab(x: Floats, rank: int, sweeps: int, start: str | Factors) -> Factors:
    from pytensorlab import PolyadicTensor
    from pytensorlab.algorithms.cpd_opt import CPDAlsOptions, cpd_als

    if isinstance(start, str):
        draw = getattr(np.random.default_rng(0), start)
        start = [draw(size=(size, rank)) for size in x.shape]
    options = CPDAlsOptions(max_iterations=sweeps, display=0)
    return list(cpd_als(x, PolyadicTensor(start), options)[0].factors)


PARAFAC = Peer("TensorLy `parafac`", partial(_tensorly, partial(parafac, tol=0)), ("svd", "random"))
TUNED = Peer("`parafac`, float32, line search", _tuned, ("svd", "random"), watchable=True)
HALS = Peer(
    "TensorLy HALS",
    partial(_tensorly, partial(non_negative_parafac_hals, nn_modes={2}, tol=0)),
    ("svd", "random"),
)
OPTIONAL = [
    peer
    for module, peer in {
        "pyttb": Peer("pyttb `cp_als`", _pyttb, ("nvecs", "random")),
        "pytensorlab": Peer("pyTensorlab `cpd_als`", _pytensorlab, ("uniform", "normal")),
    }.items()
    if find_spec(module)
]
