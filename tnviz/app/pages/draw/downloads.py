"""The downloads of /draw. Every script holds the drawing's `np.einsum` with the chosen order."""

import math
from collections.abc import Mapping, Sequence

from tnviz._support.types import Floats
from tnviz.app.saving import download_menus
from tnviz.app.saving.downloads import Arrays, Downloads, Rows
from tnviz.decompositions.base.fit import Fit
from tnviz.networks.drawing import Drawing
from tnviz.networks.plans import Plan
from tnviz.scripts.lines import Script, lines, wrapped_list

_MOST_ENTRIES, _MOST_MULTIPLICATIONS = 10**6, 10**9


def is_small(plan: Plan) -> bool:
    """Tell whether it is quick to fill the cores with numbers and contract them."""
    entries = max(plan.largest, *map(math.prod, plan.shapes))
    return entries <= _MOST_ENTRIES and plan.multiplications <= _MOST_MULTIPLICATIONS


def placing(drawing: Drawing) -> tuple[dict[str, tuple[int, int]], dict[str, int]]:
    """Give the `places` and `legs` that the figures take."""
    places = {name: (round(at.real), round(at.imag)) for name, at in drawing.places.items()}
    return places, dict(drawing.legs)


def show_downloads(
    drawing: Drawing,
    plan: Plan,
    figures: Sequence[str],
    code: str = "",
    fits: Sequence[Fit] = (),
    unfinished: int = 0,
    cores: Mapping[str, Floats] | None = None,
) -> None:
    """Offer the drawing's files and script.

    Args:
        code: follows that of the plan.
        fits: the rows of the table. The first is the drawing's own.
        cores: by default, those of that fit, or else random digits if the network is small.
    """
    if cores is not None:
        held = ", and the cores after the split"
    elif fits:
        held = ", and the fitted cores"
    else:
        held = ", and the cores' random digits" if is_small(plan) else ""

    def arrays() -> Arrays:
        own = fits[0].factors if fits else drawing.digits() if is_small(plan) else ()
        by_name = cores or dict(zip(drawing.topology, own, strict=False))
        return {"order": plan.order, **{f"core_{name}": core for name, core in by_name.items()}}

    def rows() -> Rows:
        if fits:
            return (
                {
                    "method": f.label,
                    "ranks": f.model_ranks,
                    "parameters": f.n_parameters,
                    "error": f.error,
                }
                for f in fits
            )
        return (
            {
                "step": n,
                "formula": s.einsum,
                "multiplications": s.multiplications,
                "entries": s.size,
            }
            for n, s in enumerate(plan.steps, 1)
        )

    script = Script([*_einsum_code(drawing, plan), code], figures)
    download_menus.show_downloads(
        Downloads(
            arrays,
            f"The order of contraction{held}",
            rows,
            lambda: script,
            drawing.link,
            unfinished,
            "Error against parameters",
        )
    )


def _einsum_code(drawing: Drawing, plan: Plan) -> list[str]:
    names, (places, legs) = ", ".join(drawing.topology), placing(drawing)
    # np.einsum takes only letters.
    letters = repr(str(drawing.equation.in_letters())) if drawing.equation.has_words else "einsum"
    contracting = f"""
        def contract({names}):
            return np.einsum({letters}, {names}, optimize=["einsum_path", *order])
    """
    running = """
        rng = np.random.default_rng(0)
        arrays = [np.asarray(rng.integers(1, 5, shape), float) for shape in shapes]
        result = contract(*arrays)
    """
    return [
        lines(
            f'einsum = "{drawing.einsum}"',
            wrapped_list("shapes = ", plan.shapes),
            wrapped_list("order = ", plan.order),
        ),
        contracting,
        running if is_small(plan) else "",
        lines(
            "plan = tnviz.contraction(einsum, *shapes, order=order)",
            "print(plan)",
            f"places = {places}",
            f"legs = {legs}",
        ),
    ]
