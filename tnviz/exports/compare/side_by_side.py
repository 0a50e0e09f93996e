"""All methods' fits, and their error against parameters."""

from collections.abc import Sequence

from tnviz.comparison.fits import Choice, Point, Result
from tnviz.comparison.methods import METHODS
from tnviz.exports.code import block, script, table
from tnviz.exports.compare.shared import (
    ERROR_AXIS,
    Subject,
    call_code,
    factors_of,
    fit_pictures,
    point_row,
)
from tnviz.exports.takeaway import Rows, Takeaway
from tnviz.figures.compare.columns import error_text, fit_diagram, ranks_text
from tnviz.figures.compare.frontier import shown_error
from tnviz.figures.palette import method_colour
from tnviz.figures.sheets import Chart, Charts, Pictures, Series

FRONTIER = "Error against parameters"


def of_results(subject: Subject, results: Sequence[Result], points: Sequence[Point]) -> Takeaway:
    def pictures() -> Pictures:
        titles = (_title(r.choice, r.fit.error) for r in results)
        return fit_pictures(
            subject.plane,
            dict(zip(titles, (r.fit.part(subject.plane.selection) for r in results), strict=True)),
        )

    def rows() -> Rows:
        for each in results:
            yield {"shown_in": "columns", **point_row(each.point), "seconds": each.seconds}
        yield from ({"shown_in": "chart", **point_row(point)} for point in points)

    calls = (f'"{METHODS[r.choice.method].label}": {call_code(r.choice)}' for r in results)
    printing = """
        for name, fit in fits.items():
            print(f"{name}: error {fit.error:#.3g}, {fit.n_parameters:,} parameters")
    """
    return Takeaway(
        {
            "Fits and residuals": pictures,
            FRONTIER: lambda: _frontier(results, points),
            **{f"The network of {METHODS[r.choice.method].label}": fit_diagram(r) for r in results},
        },
        lambda: {name: each for r in results for name, each in factors_of(r).items()},
        "Every method's factors and core",
        rows,
        script(subject.making, f"{table('fits', calls)}\n{block(printing)}"),
    )


def _title(choice: Choice, error: float) -> str:
    return f"{METHODS[choice.method].label}\n{ranks_text(choice.ranks)}\nerror {error_text(error)}"


def _frontier(results: Sequence[Result], points: Sequence[Point]) -> Charts:
    current = [each.point for each in results]
    series = []
    for variant, (name, method) in enumerate(METHODS.items()):
        own = {
            (p.parameters, shown_error(p.error))
            for p in (*points, *current)
            if p.choice.method == name
        }
        if own:
            counts, errors = zip(*sorted(own), strict=True)
            series.append(
                Series(method.label, counts, errors, method_colour(name), "curve", None, variant)
            )
    return Charts([Chart("Parameters", ERROR_AXIS, series, log="xy")])
