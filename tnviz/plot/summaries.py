"""How a fit, a network, a data set and a result show themselves in a notebook."""

import math
from functools import singledispatch
from typing import Any

from tnviz._support.wording import counted, error_text, shape_text
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import varied_sample
from tnviz.decompositions.base.fit import Fit
from tnviz.experiments.evaluation import Evaluation
from tnviz.networks.addition import NetworkSum
from tnviz.networks.network import TensorNetwork
from tnviz.plot.datasets import mosaic
from tnviz.plot.networks import diagram
from tnviz.plot.render.html import to_html
from tnviz.plot.render.markup import tag
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Picture
from tnviz.plot.spec.layout import bold, column

Summary = tuple[Figure | None, str, dict[str, str]]  # a picture, a title and named facts
_MAX_DRAWN = 12  # cores, or summands. More would take long to lay out, and be unreadable.
# Notebooks drop style sheets, and diagrams need a light ground.
_CARD = (
    "display:inline-flex;flex-wrap:wrap;align-items:center;gap:8px 20px;padding:12px;"
    "border:1px solid #d5d8de;border-radius:8px;background:#fff;color:#1d2433;"
    "font:13px/1.5 system-ui,sans-serif"
)


def summary_html(subject: object) -> str:
    picture, title, facts = _summary(subject)
    lines = (column("", bold(f"{name}: "), text) for name, text in facts.items())
    return str(tag("div", to_html(picture), to_html(column("", bold(title), *lines)), style=_CARD))


@singledispatch
def _summary(advice: Any) -> Summary:
    """Describe any of the classes that have a summary. This one is for rank advice."""
    return None, advice.verdict, {"Why": advice.reason}


@_summary.register
def _fit(fit: Fit) -> Summary:
    compression = math.prod(fit.shape) / fit.n_parameters
    size = f"{fit.n_parameters:,}, a compression of {compression:,.1f}×"
    facts = {"Tensor": shape_text(fit.shape), "Error": error_text(fit.error), "Parameters": size}
    if fit.labelled_modes:
        facts["Modes"] = " × ".join(fit.dims)
    if fit.remarks:
        facts["Note"] = "; ".join(fit.remarks)
    picture = diagram(fit) if len(fit.shape) <= _MAX_DRAWN else None
    return picture, f"{fit.label}, {fit.ranks_text}", facts


@_summary.register(NetworkSum)
@_summary.register(TensorNetwork)
def _network(whole: TensorNetwork | NetworkSum) -> Summary:
    network = whole.total if isinstance(whole, NetworkSum) else whole
    is_small = max(len(network.topology), len(network.summand_sizes)) <= _MAX_DRAWN
    cores = {
        name: shape_text(network.sizes[index] for index in indices)
        for name, indices in network.topology.items()
    }
    facts = {**cores, "Parameters": f"{network.n_parameters:,}"}
    title = f"A network of {counted(len(cores), 'core')}"
    return diagram(network) if is_small else None, title, facts


@_summary.register
def _dataset(data: Dataset) -> Summary:
    sample = data.images[varied_sample(data.labels, 16, 0)]
    facts = {"Images": f"{len(data):,} of {shape_text(data.image_shape)}"}
    facts["Classes"] = f"{len(data.class_names):,}"
    if data.notes:
        facts["Notes"] = " ".join(data.notes)
    return Picture(mosaic(sample, min(len(sample), 8)), 360, "A sample of it"), data.name, facts


@_summary.register
def _result(result: Evaluation) -> Summary:
    trial = result.trial
    splits = counted(len(result.outcomes), "split")
    facts = {
        "Accuracy": f"{result.spread.text()}% on {splits}",
        "Features": f"{result.n_features:,}",
        "Settings": trial.summary,
    }
    if result.is_unbalanced:
        facts["Balanced accuracy"] = f"{result.balanced_accuracies.mean():.1f}%"
        facts["The commonest class"] = f"{result.commonest_class.spread.mean:.1f}%"
    return None, f"{trial.features.label} on {result.dataset.name}", facts
