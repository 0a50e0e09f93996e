"""A whole sum: its diagrams, its images and its check."""

from collections.abc import Sequence

import numpy as np

from tnviz.checks import Floats
from tnviz.features.cores import relative_error
from tnviz.figures.boards import equation, img, legend, signed_legend, tile
from tnviz.figures.diagrams.build import MEDIUM, SMALL, network_diagram
from tnviz.figures.diagrams.layout import free_layout
from tnviz.figures.diagrams.shapes import Diagram, Word
from tnviz.figures.diagrams.sums import Term
from tnviz.figures.images import plain, shared_limit, signed
from tnviz.figures.markup import Markup, div, tag
from tnviz.figures.palette import GREY, GREYS, SUMMANDS, VIOLET
from tnviz.figures.sheets import PIXELS, Scale
from tnviz.networks.equations import EquationError
from tnviz.networks.network import TensorNetwork
from tnviz.workbench.addition import NAMES, TOTAL, Addition

_BRIGHTEST = 1.05  # equal weights, rounded, can add to a little over 1


def diagram_of(
    addition: Addition, network: TensorNetwork, colours: Sequence[str], name: str
) -> Diagram:
    """Every network of one sum gets the same layout."""
    layout = free_layout(addition.total.topology)
    names = {index: index for index in addition.total.sizes}
    is_one_of_many = len(addition.summands) > 2 and network in addition.summands
    style = SMALL if is_one_of_many else MEDIUM
    return network_diagram(network, layout, colours, style, f"The network of {name}", names)


def sum_terms(addition: Addition) -> list[Term]:
    colours = SUMMANDS[: len(addition.summands)]
    terms: list[Term] = []
    for name, summand, colour in zip(addition.terms, addition.summands, colours, strict=True):
        diagram = diagram_of(addition, summand, [colour], name)
        operator = ("−" if name.startswith("−") else "+") if terms else ""
        terms.append(Term(operator, Word(name.removeprefix(operator), colour, "bold"), diagram))
    total = diagram_of(addition, addition.total, colours, TOTAL)
    return [*terms, Term("=", Word(TOTAL, style="bold"), total)]


def smaller_diagram(addition: Addition, smaller: TensorNetwork) -> Diagram:
    return diagram_of(addition, smaller, [VIOLET], f"{TOTAL} recompressed")


def recompression_terms(addition: Addition, smaller: TensorNetwork) -> list[Term]:
    colours, name = SUMMANDS[: len(addition.summands)], f"{TOTAL} recompressed"
    return [
        Term("", Word(TOTAL, style="bold"), diagram_of(addition, addition.total, colours, TOTAL)),
        Term("≈", Word(name, VIOLET, "bold"), smaller_diagram(addition, smaller)),
    ]


def images_board(addition: Addition, originals: Floats, names: Sequence[str]) -> Markup:
    """What each network rebuilds, and what their sum does."""
    shape = originals.shape[1:]
    parts: list[str] = []
    width = min(150 * shape[1] // max(shape[:2]), 1000 // (len(names) + 1) - 64)
    for weight, summand, tensor, original, name in zip(
        addition.weights, NAMES, addition.tensors, originals, names, strict=False
    ):
        rebuilt, sign = tensor.reshape(shape), "− " if weight < 0 else "+ " if parts else ""
        detail = f"{name}, error {relative_error(original, rebuilt):.2f}"
        picture = img(plain(rebuilt), width, f"{name} as a network")
        parts += [f"{sign}{abs(weight):g} ×", tile(picture, summand, detail)]
    total = sum_tile(addition, addition.contracted.reshape(shape), width, TOTAL, "contracted")
    return div("centred blend", equation(*parts, "=", total))


def sum_tile(addition: Addition, image: Floats, width: int, name: str, detail: str) -> Markup:
    scale, text = sum_scale(addition), f"{name} as an image"
    if scale == PIXELS:
        return tile(img(plain(image), width, text), name, detail)
    if scale.is_signed:
        picture, key = signed(image, scale.high), signed_legend(scale.high, image.shape[2])
    else:
        picture, key = plain(image / scale.high), legend(GREYS, "0", f"{scale.high:g}")
    return tile(div("stack", img(picture, width, text), key), name, detail)


def sum_scale(addition: Addition) -> Scale:
    """A difference gets the signed scale, and a sum that would burn out gets a longer one."""
    if min(addition.weights) < 0:
        return Scale.signed(TOTAL, shared_limit(addition.contracted))
    white = sum(addition.weights)
    return Scale(TOTAL, 0, white) if white > _BRIGHTEST else PIXELS


def distance_text(distance: float) -> str:
    return f"{distance:.3f}" if distance >= 0.001 else f"{distance:.1e}" if distance else "0"


def check_board(addition: Addition, smaller: TensorNetwork | None) -> Markup:
    """The distance, beside what each way of storing the sum costs."""
    costs = dict(
        zip(("As blocks", "As dense cores", "As a full tensor"), addition.storage, strict=True)
    )
    colours = dict.fromkeys(costs, GREY)
    if smaller:
        costs["Recompressed"], colours["Recompressed"] = smaller.n_parameters, VIOLET
    shares = np.array(list(costs.values())) / max(costs.values())
    bars = (
        part
        for (name, cost), share in zip(costs.items(), shares, strict=True)
        for part in (
            tag("span", name),
            div("bar", div("fill", style=f"width: {share:.1%}; background: {colours[name]}")),
            tag("b", f"{cost:,}"),
        )
    )
    distance = div(
        "distance",
        tag("span", f"Distance of {TOTAL} from {addition.formula}"),
        tag("b", distance_text(addition.distance(addition.contracted))),
    )
    return div(
        "check", distance, div("costs", tag("span", "Numbers stored", class_="title"), *bars)
    )


def mistake_board(text: str, error: EquationError) -> Markup:
    """The text with the character at fault marked."""
    at = error.position
    marked = tag("code", text[:at], tag("mark", text[at : at + 1] or " "), text[at + 1 : at + 40])
    return div("stack typo", marked, tag("span", f"At character {at + 1}: {error}"), role="alert")
