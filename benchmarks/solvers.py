"""Our solvers beside other libraries', as time to the same error. Run it with `make bench`.

Every CPD solver gets the same float64 tensor; ours does most sweeps in float32. The goal is the
error at which TensorLy's defaults stop, or ours if that is worse. Each solver is then timed from
the bare tensor through just the sweeps that it needs to reach the goal. A peer gets the faster of
its two usual starts.
"""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from time import perf_counter

import numpy as np
import tensorly.decomposition as tl
from cpd_peers import HALS, OPTIONAL, PARAFAC, TUNED, Factors, Peer
from tables import print_table
from tensorly import cp_to_tensor, tt_to_tensor, tucker_to_tensor
from tensorly.cp_tensor import CPTensor
from threadpoolctl import threadpool_limits
from timing import THREADS, race, ratio

import tnviz
from tnviz._support.types import Floats

TURNS = 3
TENSORLY_SWEEPS = 100  # its default
MAX_SWEEPS = 250


def error_of(x: Floats, model: Floats) -> float:
    return float(np.linalg.norm(x - model) / np.linalg.norm(x))


def cp_error(x: Floats, factors: Factors) -> float:
    return error_of(x, cp_to_tensor((None, factors)))


def sweeps_to(goal: float, x: Floats, rank: int, peer: Peer, start: str) -> int | None:
    if peer.watchable:
        reached: list[bool] = []  # the start, then each sweep

        def watch(fit: CPTensor, _: float) -> bool:
            reached.append(cp_error(x, fit.factors) <= goal)
            return reached[-1]

        peer.solve(x, rank, MAX_SWEEPS, start, watch)
        return len(reached) - 1 if reached[-1] else None
    factors: str | Factors = start
    for sweeps in range(1, MAX_SWEEPS + 1):
        factors = peer.solve(x, rank, 1, factors)
        if cp_error(x, factors) <= goal:
            return sweeps
    return None


def fastest_run(goal: float, x: Floats, rank: int, peer: Peer) -> tuple[Callable, str]:
    """Give a peer's run to the goal from the faster of its starts, and its sweeps.

    A peer that misses the goal from both is timed as if its last sweep had reached it.
    """
    needed = {start: sweeps_to(goal, x, rank, peer, start) for start in peer.starts}
    reaching = {start: sweeps for start, sweeps in needed.items() if sweeps}
    runs = {}
    for start, sweeps in (reaching or {peer.starts[-1]: MAX_SWEEPS}).items():
        run = partial(peer.solve, x, rank, sweeps, start)
        began = perf_counter()
        factors = run()
        runs[perf_counter() - began] = run, str(sweeps) if reaching else f"over {sweeps}"
        assert not reaching or cp_error(x, factors) < goal + 1e-4, f"{peer.name} fell short."
    return runs[min(runs)]


def cpd_rows(x: Floats, rank: int, peers: list[Peer], nonnegative: bool) -> Iterator[list[str]]:
    solve = partial(tnviz.cpd, x, rank, nonnegative_weights=nonnegative)
    with threadpool_limits(1):
        theirs = cp_error(x, peers[0].solve(x, rank, TENSORLY_SWEEPS, "svd"))
        goal = max(theirs, error_of(x, solve().to_tensor())) + 1e-9
        sweeps = next(n for n in count(1) if error_of(x, solve(max_iter=n).to_tensor()) <= goal)
        runs = [fastest_run(goal, x, rank, peer) for peer in peers]
    rivals = [partial(solve, max_iter=sweeps), *(run for run, _ in runs)]
    times = [race(*rivals, threads=threads, turns=TURNS) for threads in THREADS.values()]
    for index, (peer, (_, needed)) in enumerate(zip(peers, runs, strict=True), start=1):
        case = [f"{x.shape[-1]} faces, rank {rank}", peer.name, f"{goal:.4f}"]
        ratios = [ratio(seconds[0], seconds[index]) for seconds in times]
        yield [*case, f"{sweeps} / {needed}", *ratios]


def direct_rows(x: Floats) -> Iterator[list[str]]:
    """Time Tucker and the tensor train, each with both libraries' defaults."""
    cases = {
        "Tucker (20, 20, 20)": (
            partial(tnviz.tucker, x, (20, 20, 20)),
            partial(tl.tucker, x, [20, 20, 20]),
            tucker_to_tensor,
        ),
        "tensor train (20, 20)": (
            partial(tnviz.tensor_train, x, (20, 20)),
            partial(tl.tensor_train, x, [1, 20, 20, 1]),
            tt_to_tensor,
        ),
    }
    for name, (ours, theirs, rebuild) in cases.items():
        errors = f"{ours().error:.4f} / {error_of(x, rebuild(theirs())):.4f}"
        times = (race(ours, theirs, threads=threads, turns=TURNS) for threads in THREADS.values())
        yield [f"{x.shape[-1]} faces, {name}", errors, *(ratio(*pair) for pair in times)]


def main() -> None:
    warnings.simplefilter("ignore", tnviz.ConvergenceWarning)
    faces = np.moveaxis(tnviz.load_orl().images[..., 0], 0, -1).astype(np.float64)
    tensors = [np.ascontiguousarray(faces[..., ::step]) for step in (10, 1)]
    if len(OPTIONAL) < 2:
        print("pyttb or pyTensorlab is left out: install tnviz[peers].")
    header = ["Case", "Peer", "Error", "Sweeps, ours / peer's", *THREADS]
    cases = [(tensors[0], 10), (tensors[0], 40), (tensors[1], 10)]
    peers_by_title = {"CPD": [PARAFAC, TUNED, *OPTIONAL], "Non-negative weights": [HALS]}
    for title, peers in peers_by_title.items():
        rows = (row for case in cases for row in cpd_rows(*case, peers, HALS in peers))
        print_table(title, header, rows)
    rows = (row for x in tensors for row in direct_rows(x))
    print_table("Beside TensorLy's defaults", ["Case", "Error, ours / peer's", *THREADS], rows)


if __name__ == "__main__":
    main()
