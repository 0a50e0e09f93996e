"""The model that new samples are predicted with, and what the page says of it."""

from collections import defaultdict
from dataclasses import dataclass

from tnviz import plot
from tnviz._support.wording import and_list
from tnviz.app.pages.analyse.page_figure import PageFigure
from tnviz.experiments.calibration.model import Calibration
from tnviz.scripts.calls import Call, Variable

_ALIKE = 1.1  # errors within this ratio count as equal


@dataclass(frozen=True)
class ModelInUse:
    """A model, with the steps of a script that make it or open it.

    Attributes:
        has_example: tnviz has new samples of its own for it.
    """

    recorded: Variable[Calibration]
    has_example: bool = False

    @property
    def model(self) -> Calibration:
        return self.recorded.value

    @property
    def verdict(self) -> str:
        """Say how well the model predicts, beside PLS and the mean."""
        table = self.model.validation
        if table.empty:
            return (
                "The model has no target to predict. It gives each new sample's scores, and flags "
                "unusual samples."
            )
        by_finding = defaultdict(list)
        for name, errors in zip(table.index, table.to_numpy(), strict=True):
            by_finding[_finding(*errors)].append(name)
        sentences = []
        for finding, names in by_finding.items():
            is_all = len(names) == len(table) > 2
            subject = f"all {len(names)} targets" if is_all else and_list(names)
            sentences.append(finding.format(subject))
        return " ".join(sentences)

    @property
    def errors(self) -> list[str]:
        """A sentence with the numbers for each target that was cross-validated."""
        table = self.model.validation
        return [
            f"For {name}, the model's root mean squared error is {error:.3g}. PLS regression has "
            f"an error of {pls:.3g}, and always predicting the mean has an error of {mean:.3g}."
            for name, (error, pls, mean, count) in zip(table.index, table.to_numpy(), strict=True)
            if count
        ]

    def validation_figure(self) -> PageFigure | None:
        model = self.model
        if not model.validation["samples"].any():
            return None
        return PageFigure(
            "Cross-validation" if model.cross_validated is None else "Predicted against measured",
            "Each training sample was predicted by a model that never saw it. The centring, "
            "scaling, fit and regression are redone for each cross-validation fold.",
            Call(plot.calibration, self.recorded),
        )


def _finding(error: float, pls: float, mean: float, count: float) -> str:
    """Give a sentence in which {} stands for the targets."""
    if not count:
        return "Too few samples have a value for {}, so the predictions are not cross-validated."
    if _ALIKE * error > mean:
        rival = "PLS does better" if _ALIKE * pls < mean else "Nor does PLS"
        return f"For {{}}, the model predicts no better than the mean. {rival}."
    if error > _ALIKE * pls:
        return "For {}, the model predicts better than the mean, but PLS does better still."
    if pls > _ALIKE * error:
        return "For {}, the model predicts better than the mean and better than PLS."
    return "For {}, the model predicts better than the mean. PLS is about as accurate."
