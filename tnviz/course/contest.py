"""Features against raw pixels on Shapes. A lesson's scores, link and code come from one setting."""

from collections.abc import Mapping
from dataclasses import dataclass

from tnviz._support.palette import GREEN, GREY
from tnviz.course.lesson import Link
from tnviz.data.built_in import shapes
from tnviz.experiments.classifiers import ClassifierSpec
from tnviz.experiments.evaluation import Evaluation
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features, Trial, evaluate
from tnviz.features.catalogue import BASELINE, FEATURES
from tnviz.features.tensors import PIXELS
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.layout import bars
from tnviz.scripts.lines import call, lines, listing

TRAIN_SHARE = 0.75
REPEATS = 10


@dataclass(frozen=True)
class Contest:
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

    def results(self) -> dict[str, Evaluation]:
        split = Split(TRAIN_SHARE, self.by_object)
        results = {}
        for features in self.rows:
            trial = Trial(features, ClassifierSpec(self.classifier), split)
            outcomes = [evaluate(shapes(), trial.repeated(repeat)) for repeat in range(REPEATS)]
            results[features.name] = Evaluation(shapes(), trial, outcomes)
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

    def code(self) -> str:
        setting = call(
            "dict",
            classifier=self.classifier,
            train_share=TRAIN_SHARE,
            by_object=self.by_object,
            repeats=REPEATS,
        )
        rows = listing(repr((each.tensor, each.kind, each.ranks)) for each in self.rows)
        scoring = """
            for tensor, features, ranks in rows:
                result = tnviz.evaluate(data, features, ranks, tensor=tensor, **setting)
                print(tensor, features, f"{result.accuracies.mean():.1f}%")
        """
        return lines(
            "data = tnviz.load_shapes()", f"setting = {setting}", f"rows = {rows}", scoring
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
