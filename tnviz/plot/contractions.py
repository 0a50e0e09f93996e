"""An einsum as a diagram, its contraction step by step, and the products in one entry."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.palette import BLUE, GREEN, GREY, ORANGE, TERMS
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
from tnviz.networks.equations import Equation
from tnviz.networks.plans import Plan, Step
from tnviz.networks.spelling import term_text
from tnviz.plot.spec.diagrams.build import drawn_diagram, laid_out
from tnviz.plot.spec.diagrams.shapes import Diagram
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Animation, Group, Item, Slider, Text
from tnviz.plot.spec.layout import bars, bold, button, cell, column, line, remark, row, table, tile

Places = Mapping[str, tuple[float, float]]
MOST_ENTRIES = 128  # of an array whose numbers are shown
PARTS_OF_A_FRAME = 100  # a click reports its frame times this, plus its place in `parts`
SMALLEST_SCALE = 0.5  # of a step's diagram, which scrolls in less room
_MOST_FACTORS = 60  # that are written out


def einsum(
    plan: Plan, places: Places | None = None, legs: Mapping[str, int] | None = None
) -> Diagram:
    """Draw the network of a plan from `tnviz.contraction`, which may have up to 25 cores.

    Args:
        places: each core's name with its (x, y) in pixels, where y runs down. By default they are
            A, B, C and so on, laid out so that few wires cross.
        legs: the direction of some open legs, in degrees clockwise from the right.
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
) -> Animation:
    """Animate a plan step by step, above its running bill. It takes the arguments of `einsum`.

    Args:
        steps: show only so many, and make the cores and bonds buttons.
        at: the step to open on; by default the last.
    """
    first = _drawing(plan, places, legs)
    count = (
        len(plan.steps)
        if steps is None
        else whole_number("steps", steps, least=0, most=len(plan.steps))
    )
    drawings = stages(first, plan.steps[:count])
    diagrams = list(map(drawn_diagram, drawings))
    boxes = [each.box for each in diagrams]
    low = complex(min(b.left for b in boxes), min(b.top for b in boxes))
    high = complex(max(b.left + b.width for b in boxes), max(b.top + b.height for b in boxes))
    frames, rows, spent = [], [], 0
    for number, (drawing, diagram) in enumerate(zip(drawings, diagrams, strict=True)):
        picks = {name: PARTS_OF_A_FRAME * number + n for n, name in enumerate(parts(drawing))}
        said: Item = remark("No step is taken yet.")
        if number:
            step, made = plan.steps[number - 1], list(drawing.topology)[-1]
            names = [list(drawings[number - 1].topology)[n] for n in step.pair]
            diagram = diagram.recoloured([made], ORANGE)
            said, spent = _formula(step, names, made), spent + step.multiplications
            label = row("", row("now", Text("▸"), step=number), f"{' · '.join(names)} → {made}")
            counts = map(large_number_text, (step.size, step.multiplications, spent))
            rows.append([cell(label, header="row"), *map(cell, counts)])
        is_open = steps is not None and number < len(plan.steps)
        diagram = replace(diagram, picks=picks if is_open else {}, room=(low, high))
        least = {"style": f"--least:{SMALLEST_SCALE * (high - low).real:.0f}px"}
        frames.append(column("frame", row("scrolling", diagram, html=least), said, step=number))
    headings = [
        cell(each, header="col") for each in ("Step", "Entries", "Multiplications", "So far")
    ]
    readings = {n: f"step {n} of {len(plan.steps)}" if n else "the start" for n in range(count + 1)}
    content = column(
        "stack steps contraction",
        line("panel-title", bold(title)) if title else None,
        *frames,
        Slider("Drag: ", readings, can_play=True),
        table("bill", headings, *rows) if rows else None,
    )
    return Animation(content, count if at is None else whole_number("at", at, least=0, most=count))


def costs(plans: Mapping[str, Plan]) -> Figure:
    """Set the multiplications of several named plans side by side, as bars."""
    if not isinstance(plans, Mapping) or not plans:
        raise InputError('plans must be a dict of plans, such as {"Best": plan}.')
    counts = [instance_of("each plan", each, Plan).multiplications for each in plans.values()]
    entries = (
        (
            str(name),
            count / (max(counts) or 1),
            GREEN if count == min(counts) else GREY,
            large_number_text(count),
        )
        for name, count in zip(plans, counts, strict=True)
    )
    return bars("bars", "Multiplications in all", entries)


def products(
    plan: Plan, arrays: Sequence[ArrayLike], entry: int = 0, names: Sequence[str] | None = None
) -> Figure:
    """Show small arrays and their result, with the products that add up to one of its entries.

    Args:
        entry: its position in the flattened result. A click on another reports that one's.
        names: of the arrays, and then of the result.
    """
    equation, sizes = instance_of("plan", plan, Plan).equation, plan.sizes
    if not has_few_entries(plan):
        raise InputError(f"Each array, and the result, may have up to {MOST_ENTRIES} entries.")
    cores = [real_array("each array", each) for each in arrays]
    result, names = plan.run(*cores), names or [*equation.names, "result"]
    if len(names) != len(cores) + 1:
        raise InputError(f"names must hold {len(cores) + 1}: the arrays', and then the result's.")
    place = np.unravel_index(
        whole_number("entry", entry, least=0, most=result.size - 1), result.shape
    )
    fixed, summed = dict(zip(equation.output, map(int, place), strict=True)), equation.bonds
    terms, most = list[Item](), max(_MOST_FACTORS // len(cores), 1)
    for values in islice(_counting([sizes[index] for index in summed]), most):
        at = fixed | dict(zip(summed, values, strict=True))
        terms += [" + "] if terms else []
        for n, (core, own) in enumerate(zip(cores, equation.inputs, strict=True)):
            value = core[
                tuple(at[index] % size for index, size in zip(own, core.shape, strict=True))
            ]
            terms += ["·"] if n else []
            terms.append(bold(_number(value), TERMS[n % len(TERMS)]))
    count = math.prod(sizes[index] for index in summed)
    if count > most:
        terms.append(f" + … ({counted(count, 'product')} in all)")
    where = ", ".join(f"{index} = {n + 1}" for index, n in fixed.items())
    tiles: list[Item] = [
        _numbers(name, core, own, fixed, TERMS[n % len(TERMS)])
        for n, (name, core, own) in enumerate(zip(names, cores, equation.inputs, strict=False))
    ]
    tiles += [
        line("operator", "→"),
        _numbers(names[-1], result, equation.output, fixed, GREY, picks=True),
    ]
    total = line(
        "sum",
        f"{names[-1]} at {where}: " if where else f"{names[-1]}: ",
        *terms,
        " = ",
        bold(_number(result[place])),
    )
    return column("stack products", row("tiles", *tiles), total)


def lone_sums_text(indices: Sequence[str]) -> str:
    """Say why the indices that no other core has cost no multiplication."""
    subject = f"Index {indices[0]} is" if len(indices) == 1 else f"Indices {and_list(indices)} are"
    return f"{subject} summed first, by additions alone."


def has_few_entries(plan: Plan) -> bool:
    return max(map(math.prod, (*plan.shapes, plan.shape))) <= MOST_ENTRIES and plan.largest < 10**6


def stages(drawing: Drawing, steps: Sequence[Step]) -> list[Drawing]:
    """List the drawing before any step, and after each."""
    found = [drawing]
    for number, step in enumerate(steps, 1):
        found.append(found[-1].merged(step, number))
    return found


def parts(drawing: Drawing) -> list[str]:
    return [*drawing.topology, *drawing.sizes]


def _drawing(plan: Plan, places: Places | None, legs: Mapping[str, int] | None) -> Drawing:
    equation = instance_of("plan", plan, Plan).equation
    if (count := len(equation.inputs)) > LIMITS.cores:
        raise InputError(f"This network has {count} cores, but a diagram takes {LIMITS.cores}.")
    try:
        spots = {str(name): complex(*place) for name, place in (places or {}).items()}
        directions = {index: round(angle) for index, angle in (legs or {}).items()}
    except (TypeError, AttributeError, ValueError) as error:
        raise InputError('places must be like {"A": (0, 0)}, and legs like {"i": 180}.') from error
    if spots and not len(set(spots.values())) == len(spots.keys() - plan.sizes) == count:
        raise InputError(f"places must give {count} cores their own places, and no index's name.")
    topology = replace(equation, given_names=tuple(spots)).topology
    return laid_out(Drawing(topology, tuple(equation.output), plan.sizes, spots, directions))


def _formula(step: Step, names: Sequence[str], made: str) -> Group:
    def tensor(name: str, indices: Sequence[str], colour: str | None = None) -> list[Item]:
        return [bold(name, colour), line("", term_text(indices), tag="sub"), " "]

    summed = Equation.of(step.inputs, step.output).bonds
    right = [each for pair in zip(names, step.inputs, strict=True) for each in tensor(*pair)]
    sigma = tensor("Σ", summed, BLUE) if summed else []
    cost, shape = large_count(step.multiplications, "multiplication"), shape_text(step.shape)
    result = f"an array of {shape}" if shape else "one number"
    said = f"It takes {cost}, and makes {result}."
    if step.lone and len(step.pair) == 2:
        said += f" {lone_sums_text(step.lone)}"
    formula = line("formula", *tensor(made, step.output, ORANGE), "= ", *sigma, *right)
    return column("", formula, remark(said))


def _counting(sizes: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Count through an array's positions, as `np.ndindex` does for a small one."""
    strides = [math.prod(sizes[at + 1 :]) for at in range(len(sizes))]
    for number in range(math.prod(sizes)):
        yield tuple(number // stride % size for stride, size in zip(strides, sizes, strict=True))


def _numbers(
    name: str,
    values: Any,
    indices: Sequence[str],
    fixed: Mapping[str, int],
    colour: str,
    *,
    picks: bool = False,
) -> Group:
    """Write an array as matrices of its last two indices, and tint the entries that are used."""
    cells: list[Item] = []
    for number, (place, value) in enumerate(np.ndenumerate(values)):
        chosen = dict(zip(indices, place, strict=True)) | dict(fixed)
        is_used = all(
            chosen[i] % size == n for i, n, size in zip(indices, place, values.shape, strict=True)
        )
        entry = line("entry", _number(value), colour=colour if is_used else None)
        cells.append(button(number, None, entry) if picks else entry)
    across, each = [1, *values.shape][-1], math.prod(values.shape[-2:])
    matrices = []
    for at, place in enumerate(np.ndindex(values.shape[:-2])):
        where = ", ".join(f"{index} = {n + 1}" for index, n in zip(indices, place, strict=False))
        grid = Group(across, cells[at * each : (at + 1) * each], "digits")
        matrices.append(column("", grid, remark(where) if where else None))
    axes = zip(indices[::-1], ("across", "down"), strict=False)
    detail = ", ".join(reversed([f"{index} {way}" for index, way in axes]))
    return tile(row("tiles", *matrices), bold(name, None if picks else colour), detail)


def _number(value: float) -> str:
    return number_text(float(value), ",.0f" if value % 1 == 0 and abs(value) < 1e12 else ".3g")
