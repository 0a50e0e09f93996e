"""From each view of /compare."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tnviz.checks import Floats
from tnviz.comparison.advice import AGREED, CONSISTENT, Advice
from tnviz.comparison.fits import Choice, Frame, Point, Result, fitted
from tnviz.comparison.inside import Diagonal, core_of, mode_vectors, term_pictures
from tnviz.comparison.methods import METHODS
from tnviz.decompositions.tucker import TuckerFit
from tnviz.exports.code import block, script, table
from tnviz.exports.takeaway import Arrays, Rows, Takeaway
from tnviz.figures.compare.columns import error_text, fit_diagram, ranks_text
from tnviz.figures.compare.frontier import shown_error
from tnviz.figures.compare.plane import Plane
from tnviz.figures.images import shared_limit
from tnviz.figures.palette import SUMMANDS, method_colour
from tnviz.figures.sheets import PIXELS, Chart, Charts, Pictures, Scale, Series, Tile

FRONTIER = "Error against parameters"
_ERROR = "Relative error"
_MOST_TILES, _MOST_FRAMES, _VECTORS = 24, 7, 4


@dataclass(frozen=True)
class CompareView:
    """`making` is the code that makes the tensor `x`."""

    plane: Plane
    making: str

    def side_by_side(self, results: Sequence[Result], points: Sequence[Point]) -> Takeaway:
        def pictures() -> Pictures:
            titles = (_title(r.choice, r.fit.error) for r in results)
            return self._fits(
                dict(zip(titles, (r.fit.part(self.plane.selection) for r in results), strict=True))
            )

        def rows() -> Rows:
            for each in results:
                point = Point(each.choice, each.fit.n_parameters, each.fit.error)
                yield {"shown_in": "columns", **_row(point), "seconds": each.seconds}
            yield from ({"shown_in": "chart", **_row(point)} for point in points)

        calls = (f'"{METHODS[r.choice.method].label}": {call_code(r.choice)}' for r in results)
        printing = """
            for name, fit in fits.items():
                print(f"{name}: error {fit.error:#.3g}, {fit.n_parameters:,} parameters")
        """
        return Takeaway(
            {
                "Fits and residuals": pictures,
                FRONTIER: lambda: _frontier(results, points),
                **{
                    f"The network of {METHODS[r.choice.method].label}": fit_diagram(r)
                    for r in results
                },
            },
            lambda: {name: each for r in results for name, each in factors_of(r).items()},
            "Every method's factors and core",
            rows,
            script(self.making, f"{table('fits', calls)}\n{block(printing)}"),
        )

    def film(
        self,
        choice: Choice,
        frames: Sequence[Frame],
        errors: Mapping[int, float],
        *,
        is_replay: bool,
    ) -> Takeaway:
        """Of a rising rank or of the sweeps: every step, as the slider is the browser's own."""
        axis = (
            "Sweep" if is_replay else "Rank" if len(choice.ranks) == 1 else "Highest of the ranks"
        )
        colour = method_colour(choice.method)

        def pictures() -> Pictures:
            shown = np.unique(np.linspace(0, len(frames) - 1, _MOST_FRAMES).round().astype(int))
            parts = {}
            for position, ranks, error, part in (frames[at] for at in shown):
                step = f"sweep {position}" if is_replay else ranks_text(ranks)
                parts[f"{step}\n{error_text(error)}"] = part
            return self._fits(parts)

        def curve() -> Charts:
            label, values = METHODS[choice.method].label, [*map(shown_error, errors.values())]
            series = Series(
                label, list(errors), values, colour, "line" if len(errors) > 40 else "curve"
            )
            return Charts([Chart(axis, _ERROR, [series], log="y")])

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
            call = call_code(choice._replace(ranks=_Symbolic(len(choice.ranks))))  # type: ignore[arg-type]
            code = f"""
                for ranks in {[frame.ranks for frame in frames]}:
                    fit = {call}
                    print(ranks, f"error {{fit.error:#.3g}}")
            """
            rows = [{"ranks": frame.ranks, "error": frame.error} for frame in frames]
        return Takeaway(
            {"Fits and residuals": pictures, "The error curve": curve},
            lambda: {
                **factors_of(fitted(self.plane.tensor, choice)),
                "errors": list(errors.values()),
            },
            "The last fit's factors, and the errors",
            lambda: rows,
            script(self.making, block(code)),
            {"method": METHODS[choice.method].label, "ridge": choice.ridge},
        )

    def inside(self, result: Result, first_column: int) -> Takeaway:
        tensor, fit, choice = self.plane.tensor, result.fit, result.choice

        def terms() -> list[tuple[Floats, float]]:
            return term_pictures(tensor, fit, self.plane.selection)

        def pictures() -> Pictures:
            scale, numbered = Scale.signed("Each term, scaled", 1), enumerate(terms(), start=1)
            tiles = [Tile(p, f"Term {at}\nnorm {share:.3f}", scale) for at, (p, share) in numbered]
            return Pictures.wrapped(
                tiles[:_MOST_TILES], 8, self.plane.directions, self.plane.aspect
            )

        code = f"""
            fit = {call_code(choice)}
            norms = fit.strengths / np.sqrt(np.nansum(np.square(x, dtype=float)))
            print("norms of the terms", *(f"{{norm:.3f}}" for norm in norms))
        """
        return Takeaway(
            {
                "The terms": pictures,
                "The factor vectors": lambda: _vectors(mode_vectors(tensor, fit), first_column),
                "The core": lambda: self._core(result),
                "The network": fit_diagram(result),
            },
            lambda: factors_of(result),
            "This fit's factors and core",
            lambda: ({"term": at, "norm": share} for at, (_, share) in enumerate(terms(), start=1)),
            script(self.making, block(code)),
            _row(Point(choice, fit.n_parameters, fit.error)),
        )

    def advice(self, advice: Advice, singular_values: Mapping[str, Floats]) -> Takeaway:
        is_matrix = len(self.plane.tensor.shape) == 2

        def evidence() -> Charts:
            ranks, errors, _, consistency, agreement = zip(*advice.evidence, strict=True)

            def chart(
                title: str, values: Iterable[float], level: float = 0, log: str = ""
            ) -> Chart:
                shown = list(values)
                series = [
                    Series("", ranks, shown, method_colour("cpd"), "curve"),
                    Series("suggested", [advice.rank], [shown[advice.rank - 1]], "black", "hollow"),
                    *[Series("threshold", ranks, [level] * len(ranks), style="dashes")]
                    * bool(level),
                ]
                return Chart("CPD rank", title, series, log=log)

            panels = [
                chart(_ERROR, map(shown_error, errors), log="y"),
                chart("Core consistency (%)", np.maximum(consistency, 0), CONSISTENT),
                chart("Agreement of restarts", agreement, AGREED),
            ]
            return Charts(panels[: 1 if is_matrix else None])

        def spectra() -> Charts:
            return Charts(
                [
                    Chart("Singular vector", "Share of the norm", [series], mode.capitalize(), "y")
                    for mode, values in singular_values.items()
                    for shown in [np.maximum(values[:20], 1e-6)]
                    for series in [Series("", np.arange(len(shown)) + 1, shown, style="curve")]
                ],
                2 if len(singular_values) == 4 else 3,
            )

        code = """
            advice = tnviz.suggest_rank(x)
            print(f"Suggested CPD rank: {advice.rank}.", advice.reason)
            for each in advice.evidence:
                print(f"rank {each.rank}: error {each.error:.3g}")
        """
        return Takeaway(
            {"The evidence": evidence, "Each mode's singular values": spectra},
            lambda: {f"singular_values_{n}": v for n, v in enumerate(singular_values.values(), 1)},
            "Each mode's singular values, of the tensor at norm 1",
            lambda: (each._asdict() for each in advice.evidence),
            script(self.making, block(code)),
            {"suggested_rank": advice.rank},
        )

    def _fits(self, parts: Mapping[str, Floats]) -> Pictures:
        plane, picture = self.plane, self.plane.tensor.picture
        values = PIXELS if plane.tensor.is_image else Scale("Values", *plane.limits)
        residuals = Scale.signed("Residuals", plane.residual_limit(parts.values()))
        original = Tile(picture(plane.values), f"Original\n{plane.name}", values)
        above = [Tile(picture(part), title, values) for title, part in parts.items()]
        below = [Tile(picture(plane.values - part), "", residuals) for part in parts.values()]
        return Pictures(
            [[*above, original], below], ["Fit", "Residual"], plane.directions, plane.aspect
        )

    def _core(self, result: Result) -> Pictures | Charts:
        core = core_of(self.plane.tensor, result.fit)
        if isinstance(core, Diagonal):
            places, colour = np.arange(len(core.values)) + 1, method_colour(result.choice.method)
            bars = Series("", places, core.values, colour, "bars")
            return Charts([Chart("Place on the diagonal", "Value", [bars])])
        matrices = [matrix for slices in core for matrix in slices.matrices.values()]
        least = 1e-3 * max(np.abs(matrix).max() for matrix in matrices)
        scale = Scale.signed("Entries", shared_limit(*matrices, least=least, clipped=0.03))
        rows = [[Tile(m[..., None], name, scale) for name, m in s.matrices.items()] for s in core]
        return Pictures(rows, note=" ".join(f"{slices.title}." for slices in core))


class _Symbolic(list[str]):
    """Stands for ranks that a script holds in its variable `ranks`."""

    def __init__(self, count: int) -> None:
        super().__init__(f"ranks[{at}]" for at in range(count))

    def __str__(self) -> str:
        return "ranks"


def call_code(choice: Choice, *more: str) -> str:
    call = METHODS[choice.method].call.format(*choice.ranks, ranks=choice.ranks)
    return ", ".join([call[:-1], *[f"ridge={choice.ridge}"] * bool(choice.ridge), *more]) + ")"


def _title(choice: Choice, error: float) -> str:
    return f"{METHODS[choice.method].label}\n{ranks_text(choice.ranks)}\nerror {error_text(error)}"


def _row(point: Point) -> dict[str, object]:
    method, ranks, ridge = point.choice
    fit = {"parameters": point.parameters, "error": point.error}
    return {"method": METHODS[method].label, "ranks": ranks, "ridge": ridge, **fit}


def factors_of(result: Result) -> Arrays:
    fit, name = result.fit, result.choice.method
    factors = {f"{name}_factor_{at}": each for at, each in enumerate(fit.factors, start=1)}
    core = {f"{name}_core": fit.core} if isinstance(fit, TuckerFit) else {}
    return {**factors, **core, f"{name}_ranks": result.choice.ranks}


def _frontier(results: Sequence[Result], points: Sequence[Point]) -> Charts:
    current = [Point(each.choice, each.fit.n_parameters, each.fit.error) for each in results]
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
    return Charts([Chart("Parameters", _ERROR, series, log="xy")])


def _vectors(vectors: Mapping[str, Floats], first: int) -> Charts:
    panels = [
        Chart(
            mode.capitalize(),
            "Entry",
            [
                Series(f"column {first + at}", np.arange(len(column)) + 1, column, SUMMANDS[at])
                for at, column in enumerate(matrix.T[first - 1 :][:_VECTORS])
            ],
        )
        for mode, matrix in vectors.items()
    ]
    return Charts(panels, 2 if len(panels) == 4 else 3)
