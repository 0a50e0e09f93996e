"""Lets trials share their work."""

from collections.abc import Callable, Hashable
from typing import Any, Concatenate, ParamSpec, TypeVar

from tnviz._support.fingerprints import contents

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Function = Callable[..., Any]


class _Remembered:
    """A function that keeps its results for as long as it exists."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._results: dict[Hashable, Any] = {}

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        key = contents((args, kwargs))
        if key not in self._results:
            self._results[key] = self._function(*args, **kwargs)
        return self._results[key]


class TrialSteps:
    """A store of fits and classifiers, through which calls of `tnviz.evaluate` share their work.

    Pass the same object as `steps` to several calls. A new classifier then refits no features, and
    a perturbation retrains nothing. The object holds every fit and classifier in memory until you
    drop it.

    Parameters
    ----------
    keep : callable, optional
        For the app, which passes its cache. It wraps a function so that the function keeps its
        results.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> settings = dict(features="sum", classifier="1-nn", repeats=2, steps=tnviz.TrialSteps())
    >>> clean = tnviz.evaluate(samples, **settings)
    >>> noisy = tnviz.evaluate(samples, perturbation=("noise", 50), **settings)
    """

    fingerprint = "steps"  # no result depends on where the earlier ones are kept

    def __init__(self, keep: Callable[[Function], Function] = _Remembered) -> None:
        self._keep = keep
        self._kept: dict[Function, Function] = {}

    def reuse(
        self,
        step: Callable[Concatenate["TrialSteps", Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Give the step's result for these arguments, and run it only if that is not kept.

        A step is a plain function. Its first argument is this object, through which it reuses
        others.
        """
        return self._wrapped(step)(self, *args, **kwargs)

    def sharing_only(self, *shared: Function) -> "TrialSteps":
        """Give a new holder that shares the results of these steps, and of no others."""
        steps = TrialSteps(self._keep)
        steps._kept = {step: self._wrapped(step) for step in shared}
        return steps

    def _wrapped(self, step: Function) -> Function:
        if step not in self._kept:
            # Threads that come at once must all get the same wrapper.
            self._kept.setdefault(step, self._keep(step))
        return self._kept[step]
