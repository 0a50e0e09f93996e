"""Curves of accuracy against one setting: a rank, or the strength of a perturbation."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.validation import instance_of, one_of, whole_number
from tnviz.experiments.evaluation import Evaluation, evaluate_trials
from tnviz.experiments.perturbations import PERTURBATIONS, Perturbation
from tnviz.experiments.sweeps import SWEEPS
from tnviz.experiments.trials import Trial
from tnviz.features.tensors import tensor_shape

Curve = dict[int, Evaluation]


def sweep(result: Evaluation, setting: str, values: Iterable[int] | None = None) -> Curve:
    """Repeat an evaluation on the same splits, at several values of one setting.

    Parameters
    ----------
    result : Evaluation
        A result of `tnviz.evaluate`, which gives all the other settings.
    setting : str
        The rank or the perturbation to vary:

        - "terms": the number of terms of CPD or LL1 features.
        - "rank": the rank L of LL1 features.
        - "components": the number of principal components.
        - "r1" to "r5": the rank of one mode, for "sum" and "stacking".
        - "sides": the first two of those ranks together, which are an image's height and width.
        - "colour": the third of those ranks.
        - "noise", "shift", "occlusion" or "brightness": the strength of that perturbation, in per
          cent. All the strengths share each split's classifier.
    values : iterable of int, optional
        The values to try. By default they are those of the app's Classify page.

    Returns
    -------
    dict
        It maps each value to an `Evaluation`. If the features have no such rank, every value maps
        to `result` itself. `tnviz.plot.accuracy_curves` draws a list of such dicts.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> result = tnviz.evaluate(samples, "sum", (3, 3), classifier="1-nn", repeats=3)
    >>> curve = tnviz.sweep(result, "r2", [1, 3, 6])
    >>> {rank: own.n_features for rank, own in curve.items()}
    {1: 3, 3: 9, 6: 18}
    """
    instance_of("result", result, Evaluation)
    one_of("setting", setting, [*SWEEPS, *PERTURBATIONS])
    if values is None:
        values = _usual_values(result, setting)
    trial_at = {value: varied(result.trial, setting, value) for value in _checked(setting, values)}
    new_trials = [trial for trial in dict.fromkeys(trial_at.values()) if trial != result.trial]
    new_results = evaluate_trials(result.dataset, new_trials, len(result.outcomes))
    result_of = {evaluation.trial: evaluation for evaluation in (result, *new_results)}
    return {value: result_of[trial] for value, trial in trial_at.items()}


def varied(trial: Trial, setting: str, value: int) -> Trial:
    """Give the trial with one of `SWEEPS` or `PERTURBATIONS` at this value."""
    if setting in SWEEPS:
        return replace(trial, features=SWEEPS[setting].applied_to(trial.features, value))
    return replace(trial, perturbation=Perturbation(setting, value) if value else None)


def _usual_values(result: Evaluation, setting: str) -> Iterable[int]:
    if setting in SWEEPS:
        shape = tensor_shape(result.dataset, result.trial.features.tensor)
        if any((rank.mode or 0) >= len(shape) for rank in SWEEPS[setting].ranks):
            raise InputError(f"setting is {setting!r}, but a sample has only {len(shape)} modes.")
        return SWEEPS[setting].values(shape)
    return PERTURBATIONS[setting].strengths


def _checked(setting: str, values: Iterable[int]) -> list[int]:
    listed = list(values) if np.iterable(values) else []
    if not listed:
        raise InputError(f"values is {values!r}, but must be a list of at least one whole number.")
    if setting in SWEEPS:
        return [whole_number("each of values", value) for value in listed]
    return [PERTURBATIONS[setting].checked_strength("each of values", value) for value in listed]
