"""What one run of /classify shows, and the trials that it still waits for."""

from dataclasses import dataclass, field

from tnviz.data.dataset import Dataset
from tnviz.experiments.classifiers import Learner
from tnviz.experiments.splits import Split
from tnviz.experiments.summary import Spread
from tnviz.experiments.trials import Features, Outcome, Trial, evaluate
from tnviz.exports.classify import ClassifyView, Curves

_CURVE_REPEATS = 3  # a curve has many points to fill


@dataclass
class Contest:
    """`inspected` is the kind of features whose mistakes are shown.

    A view that draws `curves` leaves them here, to be saved with the rest.
    """

    dataset: Dataset
    features: list[Features]
    learner: Learner
    split: Split
    repeats: int
    inspected: str
    curves: Curves | None = None
    _asked: dict[Trial, Outcome | None] = field(default_factory=dict)

    @property
    def trials(self) -> dict[str, Trial]:
        """The first repeat of each kind of features."""
        return {each.kind: Trial(each, self.learner, self.split) for each in self.features}

    @property
    def curve_repeats(self) -> int:
        return min(self.repeats, _CURVE_REPEATS)

    @property
    def curve_note(self) -> str:
        if self.curve_repeats == 1:
            return "Each point is from one split."
        return f"Each point is the mean ± sd of the first {self.curve_repeats} splits."

    def outcomes(self, trial: Trial, repeats: int | None = None) -> list[Outcome]:
        """The first repeats, as far as anyone has run them. The rest become pending."""
        found: list[Outcome] = []
        for repeat in range(repeats or self.repeats):
            each = trial.repeated(repeat)
            outcome = self._asked.setdefault(each, evaluate.known(self.dataset, each))
            if outcome and len(found) == repeat:
                found.append(outcome)
        return found

    def curve(self, trials: dict[int, Trial]) -> dict[int, Spread]:
        """The accuracy of those trials that have a result."""
        done = {at: self.outcomes(trial, self.curve_repeats) for at, trial in trials.items()}
        return {at: Spread.of([o.accuracy for o in each]) for at, each in done.items() if each}

    @property
    def wanted(self) -> int:
        return len(self._asked)

    def pending(self) -> list[Trial]:
        """Every first repeat before any second, so that a whole picture comes soonest."""
        waiting = (trial for trial, outcome in self._asked.items() if outcome is None)
        return sorted(waiting, key=lambda trial: trial.split.repeat)

    def view(self) -> ClassifyView:
        finished = {trial: outcome for trial, outcome in self._asked.items() if outcome}
        return ClassifyView(
            self.dataset, self.trials, self.repeats, self.inspected, finished, self.curves
        )
