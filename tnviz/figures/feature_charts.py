"""Charts of shared bases and of similarities."""

from collections.abc import Mapping, Sequence

import numpy as np

from tnviz.checks import Floats, Indices, shape_text
from tnviz.features.analysis import Similarity
from tnviz.features.cores import MODE_NAMES
from tnviz.figures.axes import Axes, Axis, key
from tnviz.figures.boards import panel, signed_legend
from tnviz.figures.images import signed
from tnviz.figures.markup import Markup, div, drawn, number_text, tag
from tnviz.figures.palette import GREY, VIOLET

_KEPT = VIOLET  # no summand has this colour
_DASHES = ("none", "7 3", "2 3")
_POSITIONS = ("Row, from the top", "Column, from the left")
_CHANNELS = ("red", "green", "blue")


@drawn
def similarity_board(
    similarities: Mapping[str, Similarity], labels: Indices, class_names: Sequence[str]
) -> Markup:
    """Titled matrices of cosine similarity, between images that are sorted by class."""
    titles = ("Images, by class", "Images, by class")
    sizes = np.bincount(labels)
    axes = Axes.of_classes(titles, class_names[: len(sizes)], sizes, side=400)
    panels = []
    for title, similarity in similarities.items():
        picture = signed(similarity.matrix[..., None], 1)
        matrix = tag("image", href=picture.uri, width=axes.width, class_="crisp")
        means = div(
            "means",
            "Mean within classes ",
            _mean(similarity.within),
            ", between classes ",
            _mean(similarity.between),
        )
        chart = axes.draw(f"Cosine similarities: {title}", matrix, ruled=False)
        panels.append(panel(title, means, chart))
    return div("stack", div("halves", *panels), div("centred", signed_legend(1)))


def _mean(value: float) -> Markup:
    return tag("b", "undefined" if np.isnan(value) else number_text(value, "z.2f"))


@drawn
def bases_board(singular_values: Sequence[Floats], bases: Sequence[Floats], count: int) -> Markup:
    """For each mode, the singular values of `count` concatenated factors, and the vectors kept."""
    layout, width = ("columns", 260) if len(bases[-1]) > 1 else ("halves", 420)
    panels = []
    for mode, (values, basis) in enumerate(zip(singular_values, bases, strict=True)):
        size, rank = basis.shape
        title = f"{MODE_NAMES[mode].capitalize()}: {shape_text((size, rank * count))}"
        if size == 1:  # the colour mode of grey images has nothing to choose
            continue
        content = [*_singular_values(values, rank, title, width), *_vectors(basis, mode, width)]
        if rank == size:
            tie = "At full rank the values tie, so the images' own spread sets the basis."
            content.append(div("remark", tie))
        panels.append(panel(title, *content))
    return div(layout, *panels)


def _singular_values(values: Floats, kept: int, name: str, width: int) -> tuple[Markup, Markup]:
    shown = values[: max(10, kept + 4)]
    x, y = Axis.counting("Singular vector", len(shown)), Axis.spanning("Value", (0, shown[0]))
    axes = Axes(x, y, width, 100)
    bars = (
        axes.box((n - 0.4, n + 0.4), (0, value), f"{value:.1f}", fill=_KEPT if n <= kept else GREY)
        for n, value in enumerate(shown, start=1)
    )
    colours = {"kept": _KEPT, "dropped": GREY}
    legend = key({word: {"stroke": colour, "stroke_width": 9} for word, colour in colours.items()})
    return legend, axes.draw(f"Singular values. {name}", *bars)


def _vectors(basis: Floats, mode: int, width: int) -> tuple[Markup, Markup]:
    size, rank = basis.shape
    is_colour = MODE_NAMES[mode] == "colour"
    if is_colour:
        x = Axis("Channel", 0.5, size + 0.5, dict(enumerate(_CHANNELS, start=1)))
    else:
        x = Axis.counting(_POSITIONS[mode], size)
    axes = Axes(x, Axis.spanning("Entry", np.append(basis, 0)), width, 130)
    styles: dict[str, Mapping[str, object]] = {
        f"vector {number}": {"stroke": _KEPT, "stroke_width": 2.2, "stroke_dasharray": dashes}
        for number, dashes in enumerate(_DASHES[:rank], start=1)
    }
    faint = {"stroke": GREY, "opacity": 0.35}
    positions = range(1, size + 1)
    marks = [
        axes.line(positions, column, **styles.get(f"vector {number}", faint))
        for number, column in enumerate(basis.T, start=1)
    ]
    if is_colour:
        marks += [
            axes.dot(row + 1, float(value), f"{value:.2f}", r=3.5, fill=_KEPT)
            for (row, _), value in np.ndenumerate(basis)
        ]
    legend = key(styles | ({"rest": faint} if rank > len(styles) else {}))
    return legend, axes.draw(f"The shared {MODE_NAMES[mode]} basis", *reversed(marks))
