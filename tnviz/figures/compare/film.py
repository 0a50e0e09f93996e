"""A fit that changes step by step in the browser, beside its error curve."""

from collections.abc import Callable, Mapping, Sequence

from tnviz.comparison.fits import Frame
from tnviz.figures.axes import Axes, Axis
from tnviz.figures.boards import equation, frame_slider, tile
from tnviz.figures.compare.columns import error_text
from tnviz.figures.compare.frontier import error_axis, shown_error
from tnviz.figures.compare.plane import Plane
from tnviz.figures.markup import Markup, div, tag


def film(
    plane: Plane,
    frames: Sequence[Frame],
    errors: Mapping[int, float],
    *,
    axis_title: str,
    reading: Callable[[Frame], str],
    colour: str,
) -> Markup:
    """`errors` has the curve, which may hold more positions than there are frames."""
    width = plane.width_within(175, 230)
    limit = plane.residual_limit(frame.part for frame in frames)
    splits = (
        div(
            "frame",
            equation(
                tile(plane.picture(frame.part, width, "The fit"), "Fit", reading(frame)),
                "+",
                tile(
                    plane.residual(frame.part, limit, width, "The residual"),
                    "Residual",
                    f"error {error_text(frame.error)}",
                ),
            ),
            data_step=frame.position,
        )
        for frame in frames
    )
    original = tile(plane.picture(plane.values, width, "The original"), "Original", plane.name)
    pictures = div(
        "panel",
        equation(original, "=", *splits),
        div("spread", plane.legend(), plane.residual_legend(limit)),
    )

    axes = Axes(Axis.counting(axis_title, max(errors)), error_axis(errors.values()), 290, 215)
    curve = axes.line(errors, map(shown_error, errors.values()), stroke=colour, stroke_width=2.5)
    dots = (
        axes.dot(
            f.position, shown_error(f.error), reading(f), r=6, fill=colour, data_step=f.position
        )
        for f in frames
    )
    chart = axes.draw(f"Error against {axis_title.lower()}", curve, *dots)
    slider = frame_slider("Drag: ", {frame.position: reading(frame) for frame in frames})
    controls = div(
        "transport",
        tag("button", "▶ Play", class_="play"),
        slider,
        hidden="" if len(frames) == 1 else None,
    )
    return div("stack film", controls, div("panels", pictures, chart), style=f"--colour: {colour}")
