"""The sentences that set a drawing's fit beside the standard decompositions."""

import math
from collections.abc import Sequence

from tnviz._support.wording import error_text
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.einsum_fit import EinsumFit
from tnviz.networks import graph

RIVALS = {"cpd": "a CPD", "tucker": "a Tucker decomposition", "tt": "a tensor train"}
_TIE = 0.01  # of the error


def verdict(fit: EinsumFit, others: Sequence[Fit]) -> str:
    """Judge a fit by those of the `others` that are no larger. No model is its own rival."""
    size, entries = fit.n_parameters, math.prod(fit.shape)
    if size >= entries:
        return f"The tensor itself has {entries:,}, so nothing is saved."
    method = _method_of(fit)
    if method == "cpd" and len(fit.equation.output) == 2:
        return (
            "**It is the truncated SVD,** which no other matrix of its rank beats. On a matrix, "
            "the CPD, Tucker and the train all come to that."
        )
    small = [each for each in others if each.n_parameters <= size]
    rivals = [each for each in small if each.name != method]
    sentences = [f"It is {RIVALS[method]}."] if method else []
    if rivals:
        sentences.append(_comparison(fit, min(rivals, key=lambda each: each.error)))
    else:
        sentences.append("No other decomposition here is that small.")
    kin = [each for each in small if each.name == method and each.model_ranks != fit.ranks]
    if better := [each for each in kin if each.error < fit.error and not _is_tie(fit, each)]:
        best = min(better, key=lambda each: each.error)
        ranks = ", ".join(map(str, best.model_ranks))
        sentences.append(f"With bonds of {ranks}, it would reach {error_text(best.error)}.")
    return " ".join(sentences)


def _method_of(fit: EinsumFit) -> str | None:
    physical = tuple(fit.equation.output)
    topology = graph.without_weights(fit.equation.topology, physical)
    if graph.cpd_bond(topology, physical):
        return "cpd"
    if graph.is_tucker(topology, physical):
        return "tucker"
    return "tt" if graph.is_train(topology, physical) else None


def _comparison(fit: EinsumFit, best: Fit) -> str:
    found = (
        f"within that size, its best rival is {best.label}, with {best.n_parameters:,} numbers "
        f"and an error of {error_text(best.error)}"
    )
    if _is_tie(fit, best):
        return f"**It is a tie:** {found}."
    if fit.error > best.error:
        return f"**Not better yet:** {found}."
    # A win must not rest on the rivals' limits, or on their coarser steps in size.
    is_fair = best.n_parameters >= 0.9 * fit.n_parameters
    return f"**{'Yours is better' if is_fair else 'Yours is closer, but larger'}:** {found}."


def _is_tie(fit: Fit, other: Fit) -> bool:
    return abs(fit.error - other.error) <= _TIE * other.error + 1e-6
