"""Entries, fibres and slices, and how fast their number grows."""

import numpy as np

from tnviz._support.palette import GREY, MODES, VIOLET
from tnviz._support.wording import counted, power_of_ten_text
from tnviz.course.blocks import SHAPE, counting_block, part_through, storage
from tnviz.course.figures import (
    cubes,
    entry_numbers,
    grid,
    numbered_options,
    place_of,
    place_text,
    readout,
)
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Pick, Question
from tnviz.course.materials import Materials
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart, Series
from tnviz.plot.spec.layout import charts, column, row, tile
from tnviz.scripts.calls import Code, Step

_SIDE = 100
_RANK = 10
_ORDERS = range(1, 9)
_KINDS = {"entry": "Entry", "fibre": "Fibre", "slice": "Slice"}
_FIBRES = ("column", "row", "tube")
_SLICES = ("horizontal", "lateral", "frontal")
_UNITS = ("bytes", "kB", "MB", "GB", "TB", "PB", "EB")


def _view(controls: LessonControls, _materials: Materials) -> LessonView:
    kind = controls.switch("part", "Pick out", _KINDS, "fibre")
    if kind == "entry":
        mode = 0
    else:
        mode = int(controls.switch("mode", "Mode", numbered_options(3), "2")) - 1
    order = controls.slider("order", "Order N, for the chart", 3, _ORDERS[0], _ORDERS[-1])
    x = counting_block()
    picked = controls.picked("entry", x.size, 4)

    free, name = {
        "entry": (set(), "A scalar: one entry"),
        "fibre": ({mode}, f"A vector: a {_FIBRES[mode]}"),
        "slice": ({0, 1, 2} - {mode}, f"A matrix: a {_SLICES[mode]} slice"),
    }[kind]
    part = part_through(place_of(picked, SHAPE), free)
    colour = VIOLET if kind == "entry" else MODES[mode]
    colours = np.full(SHAPE, GREY)
    colours[part] = colour
    shown = x[part][:, None] if free == {0} else x[part]
    taken = tile(grid(shown, colour, entry_numbers(SHAPE)[part]), f"X{place_text(part)}", name)

    entries, parameters = storage(_SIDE, order, _RANK)
    cost = readout(
        f"With {_SIDE} entries along each of {counted(order, 'mode')}, a tensor has {entries:,} "
        f"numbers, or {_bytes_text(8 * entries)}. The decomposition stores {parameters:,}."
    )
    indices = (":" if isinstance(index, slice) else str(index) for index in part)
    printing = Step(
        """
        x = np.arange(1, 25).reshape($shape, order="F")
        print(x[$part])  # Python counts from 0
        print(f"{$side**$order:,} entries; a CPD keeps {$rank * $side * $order:,}")
        """,
        shape=SHAPE,
        part=Code(", ".join(indices)),
        side=_SIDE,
        order=order,
        rank=_RANK,
    )
    return LessonView(
        formula=r"\underline{\mathbf X} \in \mathbb R^{\blue{I} \times \orange{J} \times \green{K}}"
        r"\quad\text{has entries}\quad x_{\blue{i}\orange{j}\green{k}}",
        figure=column(
            "stack",
            row("stage", cubes(x, colours), taken),
            row("stage", _storage_chart(order), cost),
        ),
        link=Link("data", "See a set of images as one tensor of order 4", {"data": "shapes"}),
        steps=[printing],
        results={"entries": entries, "cpd_parameters": parameters},
        arrays={"X": x, "part": x[part]},
        picked=picked,
        pick=Pick("entry"),
    )


def _storage_chart(marked: int) -> Figure:
    entries, parameters = zip(*(storage(_SIDE, order, _RANK) for order in _ORDERS), strict=True)
    series = []
    for label, counts, colour in (
        ("all the entries", entries, VIOLET),
        ("a decomposition (lesson 6)", parameters, GREY),
    ):
        series.append(Series(label, _ORDERS, np.array(counts, float), colour))
        series.append(Series("", [marked], [float(counts[marked - 1])], colour, "points", size=12))
    powers = {10.0**power: power_of_ten_text(power) for power in range(0, 17, 4)}
    x = Axis.counting("Order N", len(_ORDERS))
    y = Axis("Numbers stored", 1, 1e16, powers, is_log=True)
    return charts(Chart(x, y, series, 310, 105, is_static=True))


def _bytes_text(count: int) -> str:
    unit = min((len(str(count)) - 1) // 3, len(_UNITS) - 1)
    return f"{count / 1000**unit:,.3g} {_UNITS[unit]}"


def _question(_materials: Materials) -> Question:
    count = counting_block()[:, 0, :].size
    return Question(
        "How many different mode-2 fibres does the block have?",
        count,
        "A mode-2 fibre fixes i and k, and lets j run. "
        f"There are {SHAPE[0]} × {SHAPE[2]} = {count} ways to fix them.",
        hint="A mode-2 fibre is a row. Count the rows at the back of the block too.",
    )


LESSON = Lesson(
    title="From a number to a tensor",
    short_title="Tensors",
    text=r"""
        A scalar has no index, a vector has one index and a matrix has two. A **tensor**, written
        with an underline, may need any number of indices. Each index runs along a **mode**, and the
        number of modes is the **order**.

        The block shown has order 3. Mode 1, $\blue{i}$, runs down; mode 2, $\orange{j}$, across;
        and mode 3, $\green{k}$, away from you. Drag the block to see its back.

        Fixing all three indices gives an **entry**. Leaving one mode's index free gives a vector,
        called a **fibre** of that mode. Leaving two indices free gives a matrix, called a
        **slice**. A colon marks a free index.

        Each added mode multiplies the number of entries, as the chart's violet line shows. That
        growth is the **curse of dimensionality**. The grey line shows a decomposition's size, which
        grows only by a fixed amount per mode. This course teaches such decompositions.
    """,
    try_this="Choose **Slice** and click a few cubes. Then raise the order until the tensor would "
    "fill a disk of 8 TB.",
    view=_view,
    prediction=Choice(
        "With 100 along each mode, order 3 takes 8 MB. Which order fills a disk of 8 TB, a million "
        "times as much?",
        {
            "Order 6": (
                "Each mode multiplies the size by 100, so three more modes multiply it by a "
                "million."
            ),
            "Order 9": (
                "That answer assumes that each mode multiplies the storage by 10. Here each mode "
                "multiplies it by 100."
            ),
            "An order in the millions": (
                "That answer assumes that each mode adds a fixed amount to the size. In fact, "
                "each mode multiplies the size."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "A table has 1,000 rows and 500 columns. What is its order?",
        {
            "2": "It takes two indices to name an entry, however long each mode is.",
            "500": (
                "500 is the size of one mode. People say “500 dimensions”, but the order counts "
                "indices."
            ),
            "It depends on the numbers in it": (
                "A table's rank depends on the numbers in it. Its order depends only on how many "
                "indices there are."
            ),
        },
    ),
)
