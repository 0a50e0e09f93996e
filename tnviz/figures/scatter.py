"""A whole set as points that can be pointed at."""

from tnviz.checks import Floats, shortened
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import class_members
from tnviz.figures.axes import Axes, Axis
from tnviz.figures.markup import Markup, div, svg, tag
from tnviz.figures.palette import CLASSES

# Five outlines and eight colours give 40 classes a mark each. Each starts at its centre.
_OUTLINES = (
    "m-{r} 0a{r} {r} 0 1 0 {d} 0a{r} {r} 0 1 0-{d} 0",
    "m-{r}-{r}h{d}v{d}h-{d}z",
    "m0-{r}l{r} {r}-{r} {r}-{r}-{r}z",
    "m0-{r}l{r} {d}h-{d}z",
    "m0 {r}l{r}-{d}h-{d}z",
)
_WIDTH, _HEIGHT, _MOST_IN_KEY = 920, 400, 40


def scatter_chart(dataset: Dataset, points: Floats, shares: Floats, chosen: int) -> Markup:
    """Every image on the features' two principal axes, with a ring on the chosen one."""
    x, y = (
        Axis.spanning(f"Principal axis {at + 1} ({share:.0%} of the variance)", points[:, at], 8)
        for at, share in enumerate(shares)
    )
    axes, radius = Axes(x, y, _WIDTH, _HEIGHT), 3 if len(dataset) > 1000 else 4.5
    places = [axes.at(*point) for point in points.tolist()]
    groups, entries = [], []
    for label, members in enumerate(class_members(dataset.labels)):
        outline = _OUTLINES[label % len(_OUTLINES)].format(r=radius, d=2 * radius)
        colour, name = CLASSES[label % len(CLASSES)], dataset.class_names[label]
        marks = (
            tag(
                "path",
                tag("title", dataset.image_names[at]),
                d=f"M0 {places[at][1]:.0f}{outline}",
                style=f"translate: {axes.across(places[at][0])}",
            )
            for at in members
        )
        groups.append(tag("g", *marks, fill=colour, data_series=label))
        sample = svg((-6, -6, 12, 12), "", tag("path", d=f"M0 0{outline}", fill=colour))
        entries.append(div("item", sample, shortened(name, 24), data_series=label, tabindex=0))

    (left, top), name = places[chosen], dataset.image_names[chosen]
    side = 1 if left < _WIDTH / 2 else -1
    ring = tag("circle", cx=axes.across(left), cy=top, r=9, class_="chosen")
    caption = tag(
        "text",
        name,
        x=axes.across(left),
        dx=14 * side,
        y=top,
        text_anchor="start" if side > 0 else "end",
        class_="chosen",
    )
    chart = axes.draw("All images as points, marked by class", *groups, ring, caption)
    return div("stack scatter", div("key", *entries[:_MOST_IN_KEY]), chart)
