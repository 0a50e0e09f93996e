"""The data and the costly results that lessons draw on, kept in the caller's cache."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import cachetools

from tnviz._support.fingerprints import contents
from tnviz.data import built_in
from tnviz.experiments import budget
from tnviz.experiments.steps import TrialSteps

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Keep = Callable[[Callable[..., Any]], Callable[..., Any]]


def _keep_in_a_dict(function: Callable[..., Any]) -> Callable[..., Any]:
    return cachetools.cached({}, lambda *args, **kwargs: contents((args, kwargs)))(function)


class Materials:
    """Gives lessons the built-in data and their fits. By default they last as long as this object.

    Args:
        keep: wraps a function so that it keeps its results. The app passes its cache.
        keep_data: likewise, for the functions that load the built-in data.
    """

    fingerprint = "materials"  # no result depends on where the earlier ones are kept

    def __init__(self, keep: Keep = _keep_in_a_dict, keep_data: Keep = _keep_in_a_dict) -> None:
        self._keep = keep
        self._wrappers: dict[Callable[..., Any], Callable[..., Any]] = {}
        self.orl = self._wrapped(built_in.orl, keep_data)
        self.shapes = self._wrapped(built_in.shapes, keep_data)
        self.bundled = self._wrapped(built_in.bundled, keep_data)
        self.fitted = self.keeping(budget.fitted)
        self.trial_steps = TrialSteps(keep)

    def keeping(self, function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        """Give the function with its results kept."""
        return self._wrapped(function, self._keep)

    def _wrapped(
        self, function: Callable[Arguments, Result], keep: Keep
    ) -> Callable[Arguments, Result]:
        if function not in self._wrappers:
            self._wrappers[function] = keep(function)
        return self._wrappers[function]


def kept(
    work: Callable[Concatenate[Materials, Arguments], Result],
) -> Callable[Concatenate[Materials, Arguments], Result]:
    """Decorate a function, so that the `Materials` that it is given first keep its result."""

    @wraps(work)
    def through_materials(
        materials: Materials, /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        return materials.keeping(work)(materials, *args, **kwargs)

    return through_materials
