"""Features against raw pixels on Shapes. A lesson's scores, link and code come from one setting."""

from collections.abc import Mapping
from dataclasses import dataclass

import tnviz
from tnviz._support.palette import GREEN, GREY
from tnviz.course.lesson import Link
from tnviz.course.materials import Materials
from tnviz.experiments.classifiers import ClassifierSpec
from tnviz.experiments.evaluation import Evaluation
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features, Trial, run_trial
from tnviz.features.catalogue import BASELINE, FEATURES
from tnviz.features.tensors import PIXELS
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.layout import bars
from tnviz.scripts.calls import Call, Step, Variable

TRAIN_SHARE = 0.75
REPEATS = 10


@dataclass(frozen=True)
class Comparison:
    """A view of /classify. `ranks` names the kinds of features, all found in the `tensor`."""

    ranks: Mapping[str, tuple[int, ...]]
    classifier: str
    by_object: bool
    tensor: str = PIXELS

    @property
    def rows(self) -> list[Features]:
        """List the rows of the scoreboard: the features, the flat tensor and the raw pixels."""
        own = [Features(kind, ranks, self.tensor) for kind, ranks in self.ranks.items()]
        return list(dict.fromkeys([*own, Features(BASELINE, (), self.tensor), Features(BASELINE)]))

    def results(self, materials: Materials) -> dict[str, Evaluation]:
        shapes = materials.shapes()
        split = Split(TRAIN_SHARE, self.by_object)
        results = {}
        for features in self.rows:
            trial = Trial(features, ClassifierSpec(self.classifier), split)
            outcomes = [
                run_trial(materials.trial_steps, shapes, trial.repeated(repeat))
                for repeat in range(REPEATS)
            ]
            results[features.name] = Evaluation(shapes, trial, outcomes)
        return results

    def link(self, label: str) -> Link:
        """Name every setting, since the page's defaults differ with the data and the tensor."""
        ranks = {
            rank.name: value
            for kind, values in self.ranks.items()
            for rank, value in zip(FEATURES[kind].ranks, values, strict=True)
        }
        parameters = {
            "data": "shapes",
            "channels": self.tensor,
            "features": ",".join(self.ranks),
            **ranks,
            "classifier": self.classifier,
            "split": "objects" if self.by_object else "images",
            "train": round(100 * TRAIN_SHARE),
            "repeats": REPEATS,
        }
        return Link("classify", label, parameters)

    def scoring(self) -> Step:
        """Record the loop that prints the scores."""
        setting = {
            "classifier": self.classifier,
            "train_share": TRAIN_SHARE,
            "by_object": self.by_object,
            "repeats": REPEATS,
        }
        return Step(
            """
            for tensor, features, ranks in $rows:
                result = tnviz.evaluate($data, features, ranks, tensor=tensor, **$setting)
                print(tensor, features, f"{result.accuracies.mean():.1f}%")
            """,
            data=Variable("data", Call(tnviz.load_shapes)),
            setting=Variable("setting", setting),
            rows=Variable("rows", [(row.tensor, row.kind, row.ranks) for row in self.rows]),
        )


def score_bars(title: str, results: Mapping[str, Evaluation]) -> Figure:
    entries = []
    for name, result in results.items():
        mean = result.spread.mean
        colour = GREY if name == BASELINE else GREEN
        entries.append((result.trial.features.label, mean / 100, colour, f"{mean:.1f}%"))
    return bars("bars scores", title, entries)


def gain_text(ours: Evaluation, baseline: Evaluation) -> str:
    """Give the gain, and call it luck wherever /classify does."""
    gain = ours.gain(baseline)
    if gain.is_clear:
        return f"{gain.text()} points, with 95% confidence."
    return f"{gain.text()} points. That may be luck."
