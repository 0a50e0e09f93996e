"""The pieces that boards of pictures are laid out from. `ui/components/board.css` styles them."""

import math
from collections.abc import Mapping, Sequence

from tnviz.checks import Floats
from tnviz.figures.images import Picture, plain
from tnviz.figures.markup import Markup, div, drawn, tag
from tnviz.figures.palette import GREYS, SIGNED

_TALLEST = 2  # times the width that a board has room for


def img(
    picture: Picture, width: int, alt: str, aspect: float | None = None, *, is_exact: bool = False
) -> Markup:
    """The picture at `width` pixels, crisp if that enlarges it.

    `aspect` stretches it to that height over width. A tall one is narrowed, unless it `is_exact`.
    """
    proportion = aspect or picture.height / picture.width
    width = width if is_exact else min(width, math.ceil(_TALLEST * width / proportion))
    return tag(
        "img",
        src=picture.uri,
        alt=alt,
        width=width,
        height=round(width * proportion),
        class_="crisp" if width >= picture.width or width * proportion > picture.height else None,
        style=f"aspect-ratio: {1 / proportion:.5g}",
    )


def tile(content: Markup, title: str, detail: str = "") -> Markup:
    """A picture with up to two lines beneath it."""
    return tag("figure", content, tag("figcaption", tag("b", title), tag("span", detail)))


def equation(*parts: str) -> Markup:
    """Tiles in a row. A plain string between them is an operator."""
    return div("equation", *(p if isinstance(p, Markup) else div("operator", p) for p in parts))


def panel(title: str, *content: Markup) -> Markup:
    return div("panel", div("panel-title", title), *content)


def choice(value: int, name: str | None, *content: Markup) -> Markup:
    """A button that tells the page `value` when it is clicked. Its own text can name it."""
    return tag("button", *content, data_pick=value, title=name, aria_label=name)


@drawn
def thumbnails(images: Floats, values: Sequence[int], names: Sequence[str], width: int) -> Markup:
    """One button for each image."""
    buttons = (
        choice(value, name, img(plain(image), width, ""))
        for image, value, name in zip(images, values, names, strict=True)
    )
    return div("thumbnails", *buttons)


def signed_legend(limit: float, channels: int = 1) -> Markup:
    """The scale of `images.signed`."""
    middle = "0" if channels == 1 else "0 per channel"
    return legend(SIGNED if channels == 1 else GREYS, f"−{limit:g}", middle, f"+{limit:g}")


def legend(stops: Sequence[str], *ticks: str) -> Markup:
    return div(
        "legend",
        div("ramp", style=f"background: linear-gradient(90deg, {', '.join(stops)})"),
        div("ticks", *(tag("span", tick) for tick in ticks)),
    )


def frame_slider(title: str, readings: Mapping[int, str]) -> Markup:
    """The control of `ui/components/scrubber.js`. `readings` names each step."""
    shown = (tag("b", reading, data_step=step) for step, reading in readings.items())
    steps = ",".join(map(str, readings))
    return tag(
        "label",
        div("panel-title", title, *shown),
        tag("input", type="range", min=0, max=len(readings) - 1, data_steps=steps),
    )
