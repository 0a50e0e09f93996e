"""Whether a CPD can be trusted."""

import numpy as np

from tnviz.checks import Floats
from tnviz.decompositions.cpd import CPDFit
from tnviz.decompositions.linalg import mode_products
from tnviz.imports import importing


def core_consistency(x: Floats, fit: CPDFit) -> float:
    """100 · (1 − ||G − I||² / R), where G is the best Tucker core on the fit's factors.

    A CPD claims that G is the diagonal I. Near 100, letting the terms interact would gain nothing;
    near or below 0, there are too many terms.
    """
    # The score depends on which factor carries the scale, so all carry an equal share.
    share = fit.strengths ** (1 / x.ndim)
    core = mode_products(x, [np.linalg.pinv(_unit(f) * share) for f in fit.factors])
    core[np.diag_indices(len(core), core.ndim)] -= 1
    return float(100 * (1 - np.square(core).sum() / len(core)))


def agreement(first: CPDFit, second: CPDFit) -> float:
    """The cosine between the least alike pair of terms, once they are matched: 1 if all agree."""
    with importing:
        from scipy.optimize import linear_sum_assignment

    pairs = zip(first.factors, second.factors, strict=True)
    cosines = np.abs(np.prod([_unit(a).T @ _unit(b) for a, b in pairs], axis=0))
    return float(cosines[linear_sum_assignment(cosines, maximize=True)].min())


def _unit(factor: Floats) -> Floats:
    norms = np.linalg.norm(factor, axis=0)
    return factor / np.where(norms > 0, norms, 1)
