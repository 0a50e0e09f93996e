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
    """Holds the results of steps, so that none is done twice.

    A step is a plain function. Its first argument is this object, through which it reuses others.

    Args:
        keep: wraps a step so that it keeps its results. The app passes its cache. By default the
            results last as long as this object.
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
        """Give the step's result for these arguments, and run it only if that is not kept."""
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
