"""The sentences that set a drawing's fit beside the standard decompositions."""

import math
from collections.abc import Sequence
from operator import attrgetter

from tnviz._support.wording import error_text
from tnviz.decompositions.any_network.fit import EinsumFit
from tnviz.decompositions.base.fit import Fit
from tnviz.networks.recognition import is_svd, model_name

RIVALS = {"cpd": "a CPD", "tucker": "a Tucker decomposition", "tt": "a tensor train"}
_TIE = 0.01  # of the error


def verdict(fit: EinsumFit, others: Sequence[Fit]) -> str:
    """Judge a fit by those of the `others` that are no larger. No model is its own rival."""
    size = fit.n_parameters
    entries = math.prod(fit.shape)
    if size >= entries:
        return f"The tensor itself has {entries:,} entries, so your network saves no storage."
    if is_svd(fit.graph):
        return (
            "**Your network is the truncated SVD,** the best approximation of its rank. On a "
            "matrix, the CPD, Tucker and the tensor train all reduce to the SVD."
        )
    method = model_name(fit.graph)
    small = sorted(
        (other for other in others if other.n_parameters <= size), key=attrgetter("error")
    )
    rivals = [other for other in small if other.name != method]
    sentences = [f"It is {RIVALS[method]}."] if method else []
    if rivals:
        sentences.append(_comparison(fit, rivals[0]))
    else:
        sentences.append("No other decomposition here stores so few numbers.")
    same_model = [
        other for other in small if other.name == method and other.model_ranks != fit.ranks
    ]
    better = [other for other in same_model if other.error < fit.error and not _is_tie(fit, other)]
    if better:
        ranks = ", ".join(map(str, better[0].model_ranks))
        sentences.append(
            f"With bonds of {ranks}, your network would reach an error of "
            f"{error_text(better[0].error)}."
        )
    return " ".join(sentences)


def _comparison(fit: EinsumFit, best: Fit) -> str:
    facts = (
        f"the best rival no larger than your network is {best.label}, with {best.n_parameters:,} "
        f"numbers and an error of {error_text(best.error)}"
    )
    if _is_tie(fit, best):
        return f"**It is a tie:** {facts}."
    if fit.error > best.error:
        return f"**Not better yet:** {facts}."
    # A win must not rest on the rivals' limits, or on their coarser steps in size.
    is_fair = best.n_parameters >= 0.9 * fit.n_parameters
    judgement = "Yours is better" if is_fair else "Yours is closer, but larger"
    return f"**{judgement}:** {facts}."


def _is_tie(fit: Fit, other: Fit) -> bool:
    return abs(fit.error - other.error) <= _TIE * other.error + 1e-6
