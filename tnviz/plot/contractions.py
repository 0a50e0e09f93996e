"""An einsum as a diagram, its contraction step by step, and the products in one entry."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import cycle, islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.palette import BLUE, GREEN, GREY, ORANGE, TERMS
from tnviz._support.types import Floats
from tnviz._support.validation import instance_of, real_array, whole_number
from tnviz._support.wording import (
    and_list,
    counted,
    large_count,
    large_number_text,
    number_text,
    shape_text,
)
from tnviz.networks.drawing import LIMITS, Drawing
from tnviz.networks.graph import Axes, Graph, Shape
from tnviz.networks.plans import Plan, Step
from tnviz.networks.spelling import term_text
from tnviz.plot.spec.diagrams.build import drawn_diagram, laid_out
from tnviz.plot.spec.diagrams.shapes import Diagram
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Animation, Group, Item, Slider, Text
from tnviz.plot.spec.layout import bars, bold, button, cell, column, line, remark, row, table, tile

Places = Mapping[str, tuple[float, float]]
MAX_ENTRIES = 128  # of an array whose numbers are shown
PARTS_OF_A_FRAME = 100  # a click reports its frame times this, plus its place in `Drawing.parts`
MIN_SCALE = 0.5  # of a step's diagram, which scrolls in less room
_MAX_FACTORS = 60  # that are written out


class _Merge(NamedTuple):
    """A step, with the names of the cores that it takes and of the one that it makes."""

    step: Step
    names: list[str]
    made: str


def einsum(
    plan: Plan, places: Places | None = None, legs: Mapping[str, int] | None = None
) -> Diagram:
    """Draw an einsum as a tensor network.

    Parameters
    ----------
    plan : Plan
        A result of `tnviz.contraction`, with up to 25 cores.
    places : dict, optional
        Each core's name with its (x, y) in pixels, where y runs down. By default the cores are
        named A, B, C and so on, and are placed so that few wires cross.
    legs : dict, optional
        The direction of some open indices, in degrees clockwise from the right.

    Returns
    -------
    Diagram
        Each node is an array, and each wire is an index. A wire between two cores is summed over,
        and an open leg is an index of the result. An index that occurs twice on one core is a loop.
        A dot marks an index whose wire has only one end, or has three or more ends.

    Examples
    --------
    >>> plan = tnviz.contraction("ij,jk->ik", (3, 4), (4, 2))
    >>> figure = tnviz.plot.einsum(plan, {"X": (0, 0), "Y": (140, 0)}, {"i": 180})
    """
    return drawn_diagram(_drawing(plan, places, legs))


def contraction(
    plan: Plan,
    places: Places | None = None,
    legs: Mapping[str, int] | None = None,
    *,
    steps: int | None = None,
    at: int | None = None,
    title: str = "",
    draw: Callable[[Drawing], Diagram] = drawn_diagram,
) -> Animation:
    """Animate a contraction step by step, above a table of what each step costs.

    Parameters
    ----------
    plan : Plan
        A result of `tnviz.contraction`, with up to 25 cores.
    places : dict, optional
        Each core's name with its (x, y) in pixels, where y runs down. By default the cores are
        named A, B, C and so on, and are placed so that few wires cross.
    legs : dict, optional
        The direction of some open indices, in degrees clockwise from the right.
    steps : int, optional
        Show only this many steps. In the app, the cores and bonds then become buttons.
    at : int, optional
        The step to open on, where 0 is the start. By default it is the last.
    title : str, optional
        A heading for the figure.
    draw : callable, optional
        For the app, which passes a cached function that makes each step's diagram.

    Returns
    -------
    Animation
        Each step merges two cores into the orange one. The table gives the entries of that core,
        the multiplications of the step, and their running total.

    Examples
    --------
    >>> plan = tnviz.contraction("ij,jk,kl->il", (10, 100), (100, 5), (5, 50))
    >>> tnviz.plot.contraction(plan).steps
    [0, 1, 2]
    """
    first = _drawing(plan, places, legs)
    total = len(plan.steps)
    count = total if steps is None else whole_number("steps", steps, minimum=0, maximum=total)
    opening = count if at is None else whole_number("at", at, minimum=0, maximum=count)
    drawings = first.stages(plan.steps[:count])
    diagrams = [draw(drawing) for drawing in drawings]
    low, high = _corners(diagrams)
    min_width = {"style": f"--least:{MIN_SCALE * (high - low).real:.0f}px"}
    merges = _merges(drawings, plan.steps)

    frames = []
    for number, (drawing, diagram) in enumerate(zip(drawings, diagrams, strict=True)):
        caption: Item = remark("No cores are contracted yet.")
        if number:
            caption = _formula(merges[number - 1])
            diagram = diagram.recoloured([merges[number - 1].made], ORANGE)
        picks = {}
        if steps is not None and number < total:
            picks = {name: PARTS_OF_A_FRAME * number + n for n, name in enumerate(drawing.parts)}
        stage = row("scrolling", replace(diagram, picks=picks, room=(low, high)), html=min_width)
        frames.append(column("frame", stage, caption, step=number))
    readings = {n: f"step {n} of {total}" if n else "the start" for n in range(count + 1)}
    content = column(
        "stack steps contraction",
        line("panel-title", bold(title)) if title else None,
        *frames,
        Slider("Drag: ", readings, can_play=True),
        _bill(merges) if merges else None,
    )
    return Animation(content, opening)


def costs(plans: Mapping[str, Plan]) -> Figure:
    """Compare the multiplications of several contraction plans, as bars.

    Parameters
    ----------
    plans : dict of Plan
        Results of `tnviz.contraction`, each under the name to show.

    Returns
    -------
    Figure
        The cheapest plan has the green bar.

    Examples
    --------
    >>> chain = "ij,jk,kl->il", (50, 5), (5, 100), (100, 10)
    >>> plans = {order: tnviz.contraction(*chain, order=order) for order in ("best", "left")}
    >>> figure = tnviz.plot.costs(plans)
    """
    if not isinstance(plans, Mapping) or not plans:
        raise InputError('plans must be a dict of plans, such as {"Best": plan}.')
    counts = [instance_of("each plan", plan, Plan).multiplications for plan in plans.values()]
    entries = []
    for name, count in zip(plans, counts, strict=True):
        colour = GREEN if count == min(counts) else GREY
        entries.append((str(name), count / (max(counts) or 1), colour, large_number_text(count)))
    return bars("bars", "Multiplications in all", entries)


def products(
    plan: Plan, arrays: Sequence[ArrayLike], entry: int = 0, names: Sequence[str] | None = None
) -> Figure:
    """Show small arrays and their contraction, with the products that add up to one entry.

    Parameters
    ----------
    plan : Plan
        A result of `tnviz.contraction`.
    arrays : sequence of array_like
        Arrays of the plan's shapes. Each of them, and the result, may have up to 128 entries.
    entry : int, default 0
        The entry to explain, as a position in the flattened result.
    names : sequence of str, optional
        A name for each array, and then one for the result.

    Returns
    -------
    Figure
        The entries that take part are tinted, and their sum of products is written below. The
        positions in the figure count from 1.

    Examples
    --------
    >>> a, b = np.arange(6).reshape(2, 3), np.arange(12).reshape(3, 4)
    >>> figure = tnviz.plot.products(tnviz.contraction("ij,jk->ik", a, b), [a, b], entry=5)
    """
    graph = instance_of("plan", plan, Plan).graph
    if not has_few_entries(plan):
        raise InputError(f"Each array, and the result, may have up to {MAX_ENTRIES} entries.")
    cores = [real_array("each array", array) for array in arrays]
    result = plan.run(*cores)
    names = names or [*graph.names, "result"]
    if len(names) != len(cores) + 1:
        raise InputError(
            f"names must hold {len(cores) + 1} names: one for each array, and one for the result."
        )
    entry = whole_number("entry", entry, minimum=0, maximum=result.size - 1)
    place = np.unravel_index(entry, result.shape)
    fixed = dict(zip(graph.output, map(int, place), strict=True))

    tiles: list[Item] = [
        _numbers(name, core, axes, fixed, colour)
        for name, core, axes, colour in zip(names, cores, graph.inputs, cycle(TERMS), strict=False)
    ]
    tiles.append(line("operator", "→"))
    tiles.append(_numbers(names[-1], result, graph.output, fixed, GREY, picks=True))
    where = _position_text(fixed.items())
    subject = f"{names[-1]} at {where}: " if where else f"{names[-1]}: "
    terms = _written_sum(plan, cores, fixed)
    total = line("sum", subject, *terms, " = ", bold(_number(result[place])))
    return column("stack products", row("tiles", *tiles), total)


def lone_sums_text(indices: Sequence[str]) -> str:
    """Say why the indices that no other core has cost no multiplication."""
    subject = f"Index {indices[0]} is" if len(indices) == 1 else f"Indices {and_list(indices)} are"
    return f"{subject} summed first, which needs no multiplications."


def has_few_entries(plan: Plan) -> bool:
    """Tell whether `products` can show a plan's numbers."""
    return max(map(math.prod, (*plan.shapes, plan.shape))) <= MAX_ENTRIES and plan.largest < 10**6


def _drawing(plan: Plan, places: Places | None, legs: Mapping[str, int] | None) -> Drawing:
    graph = instance_of("plan", plan, Plan).graph
    count = len(graph.names)
    if count > LIMITS.cores:
        raise InputError(
            f"This network has {count} cores, but a diagram can show at most {LIMITS.cores}."
        )
    try:
        spots = {str(name): complex(*place) for name, place in (places or {}).items()}
        directions = {index: round(angle) for index, angle in (legs or {}).items()}
    except (TypeError, AttributeError, ValueError) as error:
        raise InputError(
            'places must map cores to positions, as in {"A": (0, 0)}. legs must map indices to '
            'angles, as in {"i": 180}.'
        ) from error
    n_places = len(set(spots.values()))
    n_names = len(spots.keys() - plan.sizes)
    if spots and (n_places != count or n_names != count):
        raise InputError(
            f"places must give each of the {count} cores a different position. A core may not "
            "have the name of an index."
        )
    return laid_out(Drawing(graph.with_names(spots), plan.sizes, spots, directions))


def _corners(diagrams: Sequence[Diagram]) -> tuple[complex, complex]:
    """Give the top left and the bottom right of a box round all the diagrams."""
    boxes = [diagram.box for diagram in diagrams]
    left = min(box.left for box in boxes)
    top = min(box.top for box in boxes)
    right = max(box.left + box.width for box in boxes)
    bottom = max(box.top + box.height for box in boxes)
    return complex(left, top), complex(right, bottom)


def _merges(stages: Sequence[Drawing], steps: Sequence[Step]) -> list[_Merge]:
    return [
        _Merge(step, [before.graph.names[n] for n in step.pair], after.graph.names[-1])
        for step, (before, after) in zip(steps, pairwise(stages), strict=False)
    ]


def _bill(merges: Sequence[_Merge]) -> Group:
    headings = ("Step", "Entries", "Multiplications", "So far")
    rows = []
    spent = 0
    for number, (step, names, made) in enumerate(merges, 1):
        spent += step.multiplications
        label = row("", row("now", Text("▸"), step=number), f"{' · '.join(names)} → {made}")
        counts = map(large_number_text, (step.size, step.multiplications, spent))
        rows.append([cell(label, header="row"), *map(cell, counts)])
    return table("bill", [cell(heading, header="col") for heading in headings], *rows)


def _formula(merge: _Merge) -> Group:
    def tensor(name: str, indices: Sequence[str], colour: str | None = None) -> list[Item]:
        return [bold(name, colour), line("", term_text(indices), tag="sub"), " "]

    step = merge.step
    items = [*tensor(merge.made, step.output, ORANGE), "= "]
    summed = Graph(step.inputs, step.output).bonds
    if summed:
        items += tensor("Σ", summed, BLUE)
    for name, axes in zip(merge.names, step.inputs, strict=True):
        items += tensor(name, axes)
    cost = large_count(step.multiplications, "multiplication")
    result = f"an array of {shape_text(step.shape)}" if step.shape else "one number"
    sentence = f"This step takes {cost}, and makes {result}."
    if step.lone and len(step.pair) == 2:
        sentence += f" {lone_sums_text(step.lone)}"
    return column("", line("formula", *items), remark(sentence))


def _written_sum(plan: Plan, cores: Sequence[Floats], fixed: Mapping[str, int]) -> list[Item]:
    """Write out the first of the products that add up to one entry."""
    bonds = plan.graph.bonds
    bond_sizes = [plan.sizes[bond] for bond in bonds]
    shown = max(_MAX_FACTORS // len(cores), 1)
    items: list[Item] = []
    for values in islice(_counting(bond_sizes), shown):
        positions = {**fixed, **dict(zip(bonds, values, strict=True))}
        separator = " + "
        for core, axes, colour in zip(cores, plan.graph.inputs, cycle(TERMS), strict=False):
            value = core[_broadcast_place(positions, axes, core.shape)]
            items += [separator, bold(_number(value), colour)]
            separator = "·"
    count = math.prod(bond_sizes)
    if count > shown:
        items.append(f" + … ({counted(count, 'product')} in all)")
    return items[1:]


def _broadcast_place(positions: Mapping[str, int], axes: Axes, shape: Shape) -> tuple[int, ...]:
    """Find the entry of an array at these positions. An axis of size 1 serves all of them."""
    return tuple(positions[index] % size for index, size in zip(axes, shape, strict=True))


def _counting(sizes: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Count through an array's positions, as `np.ndindex` does for a small one."""
    strides = [math.prod(sizes[axis + 1 :]) for axis in range(len(sizes))]
    for number in range(math.prod(sizes)):
        yield tuple(number // stride % size for stride, size in zip(strides, sizes, strict=True))


def _numbers(
    name: str,
    values: Floats,
    axes: Axes,
    fixed: Mapping[str, int],
    colour: str,
    *,
    picks: bool = False,
) -> Group:
    """Write an array as matrices of its last two indices, and tint the entries that are used."""
    cells: list[Item] = []
    for number, (place, value) in enumerate(np.ndenumerate(values)):
        positions = {**dict(zip(axes, place, strict=True)), **fixed}
        is_used = _broadcast_place(positions, axes, values.shape) == place
        entry = line("entry", _number(float(value)), colour=colour if is_used else None)
        cells.append(button(number, None, entry) if picks else entry)
    across = values.shape[-1] if values.ndim else 1
    matrix_size = math.prod(values.shape[-2:])
    matrices = []
    for number, place in enumerate(np.ndindex(values.shape[:-2])):
        grid = Group(across, cells[number * matrix_size : (number + 1) * matrix_size], "digits")
        where = _position_text(zip(axes, place, strict=False))
        matrices.append(column("", grid, remark(where) if where else None))
    directions = zip(reversed(axes), ("across", "down"), strict=False)
    detail = ", ".join(reversed([f"{index} {direction}" for index, direction in directions]))
    return tile(row("tiles", *matrices), bold(name, None if picks else colour), detail)


def _position_text(positions: Iterable[tuple[str, int]]) -> str:
    """Write positions as in "i = 1, k = 3", counted from 1."""
    return ", ".join(f"{index} = {position + 1}" for index, position in positions)


def _number(value: float) -> str:
    is_whole = value % 1 == 0 and abs(value) < 1e12
    return number_text(float(value), ",.0f" if is_whole else ".3g")
