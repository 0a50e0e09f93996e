"""The downloads of /classify."""

from collections.abc import Sequence

import numpy as np

from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.saving.downloads import Arrays, Downloads, Rows, image_labels
from tnviz.decompositions.base.fit import Flattened
from tnviz.experiments.trials import Features, fit_features
from tnviz.features.tensors import PIXELS, tensorise
from tnviz.scripts.lines import Script, call, lines, listing


def of_trials(state: ClassifyState, view: Script, loading: str, unfinished: int) -> Downloads:
    """`view` continues the script with the lower view, from `data`, `rows` and `settings`."""
    dataset, trial = state.dataset, state.trials[state.inspected]

    def arrays() -> Arrays:
        fitted = fit_features(dataset, trial.features, trial.split)
        tensors = tensorise(dataset, trial.features.tensor).images
        bases = getattr(fitted, "bases_", ())
        by_mode = {f"basis_{n}": each for n, each in enumerate(bases, 1)}
        return {
            "features": Flattened(fitted.transform(tensors), 1, fitted.feature_shape_),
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
                "tensor": each.features.tensor,
                "seed": each.split.seed,
                **({"perturbation": changed.kind, "strength": changed.strength} if changed else {}),
            }

    def script() -> Script:
        shared = {
            k: v for k, v in trial.settings.items() if k not in ("features", "ranks", "tensor")
        }
        kinds = (f"{name!r}: {_arguments(each.features)}" for name, each in state.trials.items())
        evaluating = lines(
            f"settings = {call('dict', **shared, repeats=state.repeats, seed=trial.split.seed)}",
            f"rows = {listing(kinds, '{}')}",
            "results = {name: tnviz.evaluate(data, **rows[name], **settings) for name in rows}",
        )
        figures: Sequence[str] = ["tnviz.plot.accuracies([*results.values()])", *view.figures]
        return Script([f"data = {loading}", evaluating, *view.steps], figures)

    label = trial.features.label
    contents = f"{label} features of every image, fitted on the first split; and the confusion"
    return Downloads(arrays, contents, rows, script, {}, unfinished)


def _arguments(features: Features) -> str:
    tensor = None if features.tensor == PIXELS else features.tensor
    return call("dict", features=features.kind, ranks=features.ranks or None, tensor=tensor)
