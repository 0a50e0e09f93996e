"""The downloads of /classify."""

from collections.abc import Sequence

import numpy as np

from tnviz.app.downloads import Arrays, Downloads, Rows, image_labels
from tnviz.app.pages.classify.state import ClassifyState
from tnviz.decompositions.fit import Flattened
from tnviz.experiments.trials import fit_features
from tnviz.scripts import Script, call, lines, listing


def of_trials(state: ClassifyState, view: Script, loading: str, unfinished: int) -> Downloads:
    """`view` continues the script with the lower view, from `data`, `settings` and `results`."""
    dataset, trial = state.dataset, state.trials[state.inspected]

    def arrays() -> Arrays:
        fitted = fit_features(dataset, trial.features, trial.split)
        bases = getattr(fitted, "bases_", ())
        by_mode = {f"basis_{n}": each for n, each in enumerate(bases, 1)}
        return {
            "features": Flattened(fitted.transform(dataset.images), 1, fitted.feature_shape_),
            **image_labels(dataset),
            "is_training": np.isin(range(len(dataset)), trial.split.indices(dataset)[0]),
            **(by_mode if isinstance(bases, tuple) else {"bases": bases}),
            "confusion": state.result(trial).confusion,
            "class_names": dataset.class_names,
        }

    def rows() -> Rows:
        for each, outcome in state.finished.items():
            size = {"n_features": outcome.n_features, "seconds": outcome.seconds}
            changed = each.perturbation
            yield {
                "split": each.split.repeat + 1,
                "accuracy": outcome.accuracy,
                **size,
                **each.settings,
                "seed": each.split.seed,
                **({"perturbation": changed.kind, "strength": changed.strength} if changed else {}),
            }

    def script() -> Script:
        shared = {
            name: v for name, v in trial.settings.items() if name not in ("features", "ranks")
        }
        kinds = (f"{kind!r}: {each.features.ranks}" for kind, each in state.trials.items())
        evaluating = lines(
            f"settings = {call('dict', **shared, repeats=state.repeats, seed=trial.split.seed)}",
            f"ranks = {listing(kinds, '{}')}",
            "results = {k: tnviz.evaluate(data, k, ranks[k], **settings) for k in ranks}",
        )
        figures: Sequence[str] = ["tnviz.plot.accuracies([*results.values()])", *view.figures]
        return Script([f"data = {loading}", evaluating, *view.steps], figures)

    label = trial.features.label
    contents = f"{label} features of every image, fitted on the first split; and the confusion"
    return Downloads(arrays, contents, rows, script, {}, unfinished)
