"""A rising rank, or a fit sweep by sweep."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tnviz.comparison.fits import Choice, Frame, fitted
from tnviz.comparison.methods import METHODS
from tnviz.exports.code import block, script
from tnviz.exports.compare.shared import (
    ERROR_AXIS,
    Subject,
    call_code,
    factors_of,
    fit_pictures,
)
from tnviz.exports.takeaway import Takeaway
from tnviz.figures.compare.columns import error_text, ranks_text
from tnviz.figures.compare.frontier import shown_error
from tnviz.figures.palette import method_colour
from tnviz.figures.sheets import Chart, Charts, Pictures, Series

_MOST_FRAMES = 7


def of_film(
    subject: Subject,
    choice: Choice,
    frames: Sequence[Frame],
    current: int,
    errors: Mapping[int, float],
    *,
    is_replay: bool,
) -> Takeaway:
    """Of a rising rank or of the sweeps. `current` is the place in `frames` of the one on show."""
    axis = "Sweep" if is_replay else "Rank" if len(choice.ranks) == 1 else "Highest of the ranks"
    colour = method_colour(choice.method)

    spread = np.unique(np.linspace(0, len(frames) - 1, _MOST_FRAMES).round().astype(int))

    def pictures(shown: Iterable[int]) -> Pictures:
        parts = {}
        for position, ranks, error, part in (frames[at] for at in shown):
            step = f"sweep {position}" if is_replay else ranks_text(ranks)
            parts[f"{step}\n{error_text(error)}"] = part
        return fit_pictures(subject.plane, parts)

    def curve() -> Charts:
        label, values = METHODS[choice.method].label, [*map(shown_error, errors.values())]
        series = Series(
            label, list(errors), values, colour, "line" if len(errors) > 40 else "curve"
        )
        return Charts([Chart(axis, ERROR_AXIS, [series], log="y")])

    if is_replay:
        call = call_code(choice, "callback=lambda fit: errors.append(fit.error)")
        code = f"""
            errors = []
            fit = {call}
            for sweep in {[frame.position for frame in frames]}:
                print(f"sweep {{sweep}}: error {{errors[sweep - 1]:#.3g}}")
        """
        rows = [{"sweep": at, "ranks": choice.ranks, "error": e} for at, e in errors.items()]
    else:
        call = call_code(choice, variable="ranks")
        code = f"""
            for ranks in {[frame.ranks for frame in frames]}:
                fit = {call}
                print(ranks, f"error {{fit.error:#.3g}}")
        """
        rows = [{"ranks": frame.ranks, "error": frame.error} for frame in frames]
    return Takeaway(
        {
            "The step on show": lambda: pictures([current]),
            "Fits and residuals": lambda: pictures(spread),
            "The error curve": curve,
        },
        lambda: {
            **factors_of(fitted(subject.plane.tensor, choice)),
            "errors": list(errors.values()),
        },
        "The last fit's factors, and the errors",
        lambda: rows,
        script(subject.making, block(code)),
        {"method": METHODS[choice.method].label, "ridge": choice.ridge},
    )
