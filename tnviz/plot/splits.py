"""What a core loses when it is split."""

from collections.abc import Mapping

import numpy as np

from tnviz._support.palette import GREY, ORANGE, RUST, VIOLET
from tnviz._support.validation import instance_of, non_negative, whole_number
from tnviz._support.wording import error_text
from tnviz.decompositions.any_network.splitting import CoreSplit
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import PAGE_WIDTH, Chart, Series
from tnviz.plot.spec.layout import charts

_WIDTH = PAGE_WIDTH // 2 - 18
_HEIGHT = 150


def split_core(
    split: CoreSplit, bond: int, *, refitted: Mapping[int, float] | None = None
) -> Figure:
    """Chart the singular values of a split core, and the error for each size of the new bond.

    Parameters
    ----------
    split : CoreSplit
        A result of `tnviz.split_core`.
    bond : int
        The size of the new bond to mark.
    refitted : dict, optional
        Maps some sizes of the bond to the error after the split network was fitted again.

    Returns
    -------
    Figure
        The orange singular values are kept, and the grey ones are dropped. A good size for the bond
        is one after which the error levels off.

    Examples
    --------
    >>> x = tnviz.planted_tensor(rank=3, noise=0.2)
    >>> fit = tnviz.fit_einsum(x, "ia,ajk->ijk", dict(i=40, j=36, k=30, a=3))
    >>> figure = tnviz.plot.split_core(tnviz.split_core(x, fit, "B", "k"), bond=3)
    """
    max_bond = len(instance_of("split", split, CoreSplit).errors)
    bond = whole_number("bond", bond, maximum=max_bond)
    refits = {}
    for size, error in instance_of("refitted", refitted or {}, dict).items():
        size = whole_number("each size in refitted", size, maximum=max_bond)
        refits[size] = non_negative("each error", error)
    return charts(_singular_values(split, bond), _errors(split, bond, refits))


def _singular_values(split: CoreSplit, bond: int) -> Chart:
    shown = len(split.errors)
    count = len(split.singular_values)
    numbers = np.arange(1, shown + 1)
    values = split.singular_values[:shown] / (split.singular_values[0] or 1)
    hints = [f"Singular value {n}: {value:.3g} of the first" for n, value in enumerate(values, 1)]
    parts = ("kept", slice(bond), ORANGE), ("dropped", slice(bond, None), GREY)
    points = [
        Series(
            name,
            numbers[part],
            values[part],
            colour,
            "points",
            hints=hints[part],
            picks=numbers[part].tolist(),
        )
        for name, part, colour in parts
        if len(numbers[part])
    ]
    which = f"The first {shown} of the {count:,}" if count > shown else "The"
    x = Axis.counting("Number", shown, 8)
    y = Axis.logarithmic("Relative to the first", np.maximum(values, 1e-6), 5)
    return Chart(x, y, points, _WIDTH, _HEIGHT, f"{which} singular values of {split.core}")


def _errors(split: CoreSplit, bond: int, refitted: Mapping[int, float]) -> Chart:
    cut = dict(enumerate(split.errors, 1))
    curves = [_curve("only cut", cut, VIOLET, variant=1)]
    if refitted:
        curves.append(_curve("fitted again", refitted, RUST, variant=0))
    x = Axis.counting("Size of the new bond", len(cut), 8)
    y = Axis.spanning("Relative error", [0, max(*cut.values(), *refitted.values(), 1e-3)])
    return Chart(x, y, curves, _WIDTH, _HEIGHT, "The error after the split", highlight=(bond,))


def _curve(name: str, errors: Mapping[int, float], colour: str, variant: int) -> Series:
    sizes = sorted(errors)
    hints = [f"Bond of {size}, {name}: error {error_text(errors[size])}" for size in sizes]
    heights = [errors[size] for size in sizes]
    return Series(name, sizes, heights, colour, "curve", variant, size=6, hints=hints, picks=sizes)
