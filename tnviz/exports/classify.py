"""From /classify."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from tnviz.data.dataset import Dataset
from tnviz.experiments.explanation import total_confusion
from tnviz.experiments.summary import Gain, Spread, means_and_sds
from tnviz.experiments.trials import Outcome, Trial, fit_features
from tnviz.exports.code import arguments, block, script, table
from tnviz.exports.data import named_images
from tnviz.exports.takeaway import Arrays, Flattened, Rows, Takeaway
from tnviz.features.catalogue import BASELINE, FEATURES
from tnviz.figures.features_style import colour_of, variant_of
from tnviz.figures.sheets import Chart, Charts, Matrix, Scale, Series

Finished = Mapping[Trial, Outcome]


@dataclass(frozen=True)
class Curves:
    """For each kind of features, its first repeat at each value along the axis."""

    title: str
    trials: Mapping[str, Mapping[int, Trial]]


@dataclass(frozen=True)
class ClassifyView:
    """`trials` has each kind's first repeat, and `finished` whatever has been run so far."""

    dataset: Dataset
    trials: Mapping[str, Trial]
    repeats: int
    inspected: str
    finished: Finished
    curves: Curves | None

    def takeaway(self, loading: str) -> Takeaway:
        label = FEATURES[self.inspected].label
        figures: dict[str, Callable[[], Charts]] = {
            "Accuracy": self._accuracy,
            f"Confusion: {label}": self._confusion,
        }
        if self.curves:
            figures[f"Accuracy against: {self.curves.title}"] = self._curves
        contents = f"{label} features of every image, fitted on the first split; and the confusion"
        return Takeaway(figures, self._arrays, contents, self._rows, self._script(loading))

    def _outcomes(self, trial: Trial) -> list[Outcome]:
        wanted = (trial.repeated(repeat) for repeat in range(self.repeats))
        return [self.finished[each] for each in wanted if each in self.finished]

    def _scores(self, trial: Trial) -> list[float]:
        return [outcome.accuracy for outcome in self._outcomes(trial)]

    def _accuracy(self) -> Charts:
        baseline, split = self._scores(self.trials[BASELINE]), self.trials[BASELINE].split
        left, right = [], []
        for at, (kind, trial) in enumerate(self.trials.items()):
            if not (scores := self._scores(trial)):
                continue
            colour, spread = colour_of(kind), Spread.of(scores)
            places = at + (np.linspace(-0.2, 0.2, len(scores)) if spread.sd is not None else 0)
            left.append(Series("", places, scores, colour, "points"))
            left.append(Series("mean ± sd", [at], [spread.mean], "black", "hollow", spread.sd, 2))
            if kind != BASELINE and baseline:
                gain = Gain.of(scores, baseline, split)
                right.append(Series("", [at], [gain.mean], colour, "points", gain.margin, 1))
        names: dict[float, str] = dict(enumerate(FEATURES[kind].label for kind in self.trials))
        panels = [Chart("", "Test accuracy (%)", left, "A dot for each split", x_ticks=names)]
        if right:
            right.append(Series("", [-0.5, len(names) - 1.5], [0, 0], style="dashes"))
            title, ours = "Difference from raw pixels", dict(list(names.items())[:-1])
            panels.append(Chart("", "Points, with the 95% interval", right, title, x_ticks=ours))
        return Charts(panels)

    def _confusion(self) -> Charts:
        names, trial = self.dataset.class_names, self.trials[self.inspected]
        counts = total_confusion(self._outcomes(trial), len(names))
        scale = Scale("Test images, over all splits", 0, int(counts.max()) or 1)
        sizes, title = [1] * len(names), trial.features.label
        return Charts([Matrix("Predicted class", "True class", counts, scale, names, sizes, title)])

    def _curves(self) -> Charts:
        assert self.curves
        series = []
        values = sorted({value for trials in self.curves.trials.values() for value in trials})
        for kind, trials in self.curves.trials.items():
            scores = (self._scores(trials[value]) for value in values)
            means, sds = means_and_sds(scores)
            label, colour, variant = FEATURES[kind].label, colour_of(kind), variant_of(kind)
            if len(set(trials.values())) == 1:  # the setting does not change it
                series.append(Series(label, range(len(values)), means, colour, variant=variant))
            else:
                series.append(
                    Series(label, range(len(values)), means, colour, "curve", sds, variant)
                )
        ticks: dict[float, str] = dict(enumerate(map(str, values)))
        return Charts(
            [Chart(self.curves.title, "Test accuracy (%), mean ± sd", series, x_ticks=ticks)]
        )

    def _arrays(self) -> Arrays:
        dataset, trial = self.dataset, self.trials[self.inspected]
        fitted, every = fit_features(dataset, trial.features, trial.split), np.arange(len(dataset))
        bases = getattr(fitted, "bases_", ())
        by_mode = isinstance(bases, tuple)
        return {
            "features": Flattened(fitted.transform(dataset.images), 1, fitted.feature_shape_),
            **named_images(dataset, every),
            "is_training": np.isin(every, trial.split.indices(dataset)[0]),
            **(
                {f"basis_{n}": each for n, each in enumerate(bases, 1)}
                if by_mode
                else {"bases": bases}
            ),
            "confusion": total_confusion(self._outcomes(trial), len(dataset.class_names)),
            "class_names": dataset.class_names,
        }

    def _rows(self) -> Rows:
        for trial, outcome in self.finished.items():
            size = {"n_features": outcome.n_features, "seconds": outcome.seconds}
            yield {
                "split": trial.split.repeat + 1,
                "accuracy": outcome.accuracy,
                **size,
                **trial_row(trial),
            }

    def _script(self, loading: str) -> str:
        first = self.trials[BASELINE]
        setting = f"setting = dict({setting_code(first)}, seed={first.split.seed})"
        kinds = {kind: trial.features.ranks for kind, trial in self.trials.items()}
        scoring = f"""
            features = {kinds}  # each with its ranks
            results = {{
                kind: tnviz.evaluate(data, kind, ranks, repeats={self.repeats}, **setting)
                for kind, ranks in features.items()
            }}
            for kind, result in results.items():
                print(f"{{kind}}: {{result.accuracies.mean():.1f}}% from {{result.n_features:,}}")
                if kind != "raw":
                    gain, margin = result.gain_over(results["raw"])
                    print(f"  over raw: {{gain:+z.1f}}", f"± {{margin:.1f}}" if margin else "")
            confusion = results["{self.inspected}"].confusion
        """
        opening = f"data = {loading}\n{setting}"
        return script(opening, block(scoring), self._curve_code(self.curves) if self.curves else "")

    def _curve_code(self, curves: Curves) -> str:
        spoiled = [t.perturbation for each in curves.trials.values() for t in each.values()]
        if kind := next((each.kind for each in spoiled if each), None):
            return block(f"""
                for strength in {list(curves.trials[BASELINE])}:
                    for kind, ranks in features.items():
                        spoiled = dict(perturbation=("{kind}", strength), repeats={self.repeats})
                        result = tnviz.evaluate(data, kind, ranks, **spoiled, **setting)
                        print(f"{{kind}} at {{strength}}: {{result.accuracies.mean():.1f}}%")
            """)
        swept = (
            f'"{kind}": {[trial.features.ranks for trial in trials.values()]}'
            for kind, trials in curves.trials.items()
            if len(set(trials.values())) > 1
        )
        loop = f"""
            for kind, sweep in sweeps.items():
                for ranks in sweep:
                    result = tnviz.evaluate(data, kind, ranks, repeats={self.repeats}, **setting)
                    print(kind, ranks, f"{{result.accuracies.mean():.1f}}%")
        """
        return f"{table('sweeps', swept)}\n{block(loop)}"


def setting_code(trial: Trial) -> str:
    """The arguments of `tnviz.evaluate` that give the trial's classifier and kind of split."""
    return arguments(
        classifier=trial.learner.kind,
        dial=trial.learner.dial,
        train_share=trial.split.train_share,
        by_object=trial.split.by_object or None,
    )


def trial_row(trial: Trial) -> dict[str, object]:
    """Named as the arguments of `tnviz.evaluate` are."""
    spoiling = trial.perturbation
    return {
        **trial.settings,
        "seed": trial.split.seed,
        **({"perturbation": spoiling.kind, "strength": spoiling.strength} if spoiling else {}),
    }
