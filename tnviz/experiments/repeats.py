"""Repeats trials on many splits, in parallel."""

from collections.abc import Iterator, Sequence

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from tnviz.data.dataset import Dataset
from tnviz.experiments.trials import Trial, evaluate


def repeat_trials(
    dataset: Dataset, trials: Sequence[Trial], repeats: int, seed: int, jobs: int
) -> Iterator[list[float]]:
    """Yield the trials' accuracies on each of the seed's splits. `jobs` does not change them.

    It sets this process's thread limits while it works, so a server must not call it.
    """
    dataset = dataset.snapshot()
    work = (
        delayed(_accuracies)(dataset, [trial.repeated(repeat, seed) for trial in trials])
        for repeat in range(repeats)
    )
    return Parallel(jobs, return_as="generator")(work)


def _accuracies(dataset: Dataset, trials: Sequence[Trial]) -> list[float]:
    # The number of threads changes the rounding, which a neural net's training magnifies.
    with threadpool_limits(1):
        return [evaluate(dataset, trial).accuracy for trial in trials]
