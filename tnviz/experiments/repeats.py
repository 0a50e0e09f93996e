"""Repeats trials on many splits, in parallel."""

from collections.abc import Iterator, Sequence

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from tnviz.data.samples import Samples
from tnviz.experiments.steps import TrialSteps
from tnviz.experiments.trials import (
    Outcome,
    Trial,
    prepared_inputs,
    run_trial,
    steps_for_a_split,
    tensorised,
)
from tnviz.features.catalogue import FEATURES


def repeat_trials(
    samples: Samples, trials: Sequence[Trial], repeats: int, seed: int, jobs: int
) -> Iterator[list[float]]:
    """Yield the trials' accuracies on each of the seed's splits. `jobs` does not change them.

    It sets this process's thread limits while it works, so a server must not call it.
    """
    samples = samples.snapshot()
    shared = TrialSteps()
    # The work on single samples comes first, or each process would repeat it for every split.
    with threadpool_limits(1):
        for trial in trials:
            tensors = tensorised(shared, samples, trial.features.tensor)
            prepared_inputs(shared, tensors, FEATURES[trial.features.kind].method)
    work = (
        delayed(_accuracies)(shared, samples, [trial.repeated(repeat, seed) for trial in trials])
        for repeat in range(repeats)
    )
    return Parallel(jobs, return_as="generator")(work)


def run_trials(steps: TrialSteps, samples: Samples, trials: Sequence[Trial]) -> list[Outcome]:
    """Run trials on one BLAS thread."""
    # The number of threads changes the rounding, which a neural net's training magnifies.
    with threadpool_limits(1):
        return [run_trial(steps, samples, trial) for trial in trials]


def _accuracies(shared: TrialSteps, samples: Samples, trials: Sequence[Trial]) -> list[float]:
    outcomes = run_trials(steps_for_a_split(shared), samples, trials)
    return [outcome.accuracy for outcome in outcomes]
