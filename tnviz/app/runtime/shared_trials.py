"""The steps of trials, kept in the app's cache for all visitors."""

from collections.abc import Callable
from typing import Any

from tnviz.app.runtime.cache import cached, cached_in_memory
from tnviz.data.dataset import Dataset
from tnviz.data.samples import Samples
from tnviz.experiments import trials
from tnviz.experiments.papers import reproduction
from tnviz.experiments.steps import TrialSteps


def _kept(step: Callable[..., Any]) -> Callable[..., Any]:
    # An SVM holds its training rows, so classifiers would fill the disk. Their outcomes go there.
    return cached_in_memory(step) if step is trials.training else cached(step)


STEPS = TrialSteps(_kept)
stored_run = cached_in_memory(reproduction.stored)
data_checksum = cached(reproduction.checksum_of)
_outcomes = cached(trials.trial_outcome)


def run_trial(dataset: Samples, trial: trials.Trial) -> trials.Outcome:
    return trials.run_trial(STEPS, dataset, trial)


def known_outcome(dataset: Samples, trial: trials.Trial) -> trials.Outcome | None:
    """Give the trial's outcome if anyone has run it, without running it."""
    return _outcomes.known(STEPS, dataset, trial)


def tensorise(dataset: Dataset, tensor: str) -> Dataset:
    return trials.tensorised(STEPS, dataset, tensor)


def prepared(dataset: Dataset, method: str) -> Any:
    return trials.prepared_inputs(STEPS, dataset, method)
