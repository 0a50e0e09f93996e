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
    """Repeat an evaluation on the same splits, at each value of one setting.

    All strengths of a perturbation share each split's classifier. Features that lack the rank give
    `result` itself at every value, which `plot.accuracy_curves` draws as a level line.

    Args:
        setting: a rank ("terms", "rank", "sides", "colour" or "components"; or "r1", "r2" and so on
            for one mode of a sample), or a perturbation
            ("noise", "shift", "occlusion" or "brightness"), whose values are in per cent.
        values: by default those that /classify tries.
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
