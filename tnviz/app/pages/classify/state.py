"""What one run of /classify shows, and the trials that it still waits for."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tnviz.app.runtime.shared_trials import STEPS, known_outcome
from tnviz.app.settings.samples import SampleSet
from tnviz.data.samples import Samples
from tnviz.experiments.classifiers import ClassifierSpec
from tnviz.experiments.evaluation import Evaluation
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features, Outcome, Trial


@dataclass
class ClassifyState:
    """The chosen trials, with their outcomes so far.

    Attributes:
        inspected: the name of the row whose mistakes are shown.
        earlier: the last run's outcomes, since a view may need more than the shared cache holds.
    """

    chosen_set: SampleSet
    features: list[Features]
    classifier: ClassifierSpec
    split: Split
    repeats: int
    inspected: str
    earlier: Mapping[Trial, Outcome] = field(default_factory=dict)
    _asked: dict[Trial, Outcome | None] = field(default_factory=dict)

    @property
    def dataset(self) -> Samples:
        return self.chosen_set.samples

    @property
    def trials(self) -> dict[str, Trial]:
        """The first repeat of each kind of features."""
        return {row.name: Trial(row, self.classifier, self.split) for row in self.features}

    @property
    def curve_note(self) -> str:
        if self.repeats == 1:
            return "Each point is from one split."
        return f"Each point is the mean ± sd of the scoreboard's {self.repeats} splits."

    def result(self, trial: Trial, repeats: int | None = None) -> Evaluation:
        """Give the first repeats, as far as anyone has run them. The rest become pending."""
        outcomes: list[Outcome] = []
        for repeat in range(repeats or self.repeats):
            outcome = self._ask_for(trial.repeated(repeat))
            if outcome and len(outcomes) == repeat:
                outcomes.append(outcome)
        return Evaluation(self.dataset, trial, outcomes, STEPS)

    def _ask_for(self, trial: Trial) -> Outcome | None:
        """Look a trial up once in a run, so that all of the run's figures agree."""
        if trial not in self._asked:
            self._asked[trial] = self.earlier.get(trial) or known_outcome(self.dataset, trial)
        return self._asked[trial]

    @property
    def wanted(self) -> int:
        return len(self._asked)

    @property
    def finished(self) -> dict[Trial, Outcome]:
        return {trial: outcome for trial, outcome in self._asked.items() if outcome}

    def pending(self) -> list[Trial]:
        """List the unfinished trials in the order to run them.

        Every first repeat leads, so that a whole picture comes soonest. The scoreboard's other
        repeats follow, and then the curves'.
        """
        rows = set(self.trials.values())

        def order(trial: Trial) -> tuple[bool, int]:
            repeat = trial.split.repeat
            can_wait = repeat > 0 and trial.repeated(0) not in rows
            return can_wait, repeat

        unfinished = [trial for trial, outcome in self._asked.items() if not outcome]
        return sorted(unfinished, key=order)
