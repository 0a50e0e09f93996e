"""Diagrams of networks, and a whole sum of them: its images, its cost and its recompression."""

from collections.abc import Sequence
from dataclasses import replace

from tnviz._support.errors import InputError
from tnviz._support.palette import GREY, SUMMANDS, VIOLET
from tnviz._support.types import Floats
from tnviz._support.validation import instance_of
from tnviz.data.dataset import Dataset
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.from_tensorly import as_fit, is_tensorly
from tnviz.features.cores import relative_error
from tnviz.networks.addition import NAMES, TOTAL, NetworkSum
from tnviz.networks.equations import EquationError
from tnviz.networks.network import TensorNetwork
from tnviz.plot.datasets import positions
from tnviz.plot.spec.diagrams.build import MEDIUM, SMALL, network_diagram
from tnviz.plot.spec.diagrams.layout import free_layout, row_layout
from tnviz.plot.spec.diagrams.shapes import Diagram, Word
from tnviz.plot.spec.diagrams.sums import DiagramSum, Term
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import PIXELS, ColourBar, Picture, Scale, Text
from tnviz.plot.spec.layout import bars, bold, column, equation, line, row, tile

_BRIGHTEST = 1.05  # equal weights, rounded, can add to a little over 1


def diagram(network_or_fit: TensorNetwork | Fit | NetworkSum) -> Figure:
    """Draw a network or a fit. A `NetworkSum` is drawn with its summands, as X + Y = Z."""
    if isinstance(whole := network_or_fit, NetworkSum):
        return _sum_diagram(whole)
    if isinstance(whole, Fit) or is_tensorly(whole):
        whole = as_fit(whole)
        return _diagram(whole.to_network(), [whole.colour], f"{whole.label}, {whole.ranks_text}")
    count = len(instance_of("network_or_fit", whole, TensorNetwork).summand_sizes)
    colours = [SUMMANDS[at % len(SUMMANDS)] for at in range(count)]
    return _diagram(whole, colours, ", ".join(whole.topology))


def small_diagram(fit: Fit) -> Diagram:
    network, name = fit.to_network(), f"The network of {fit.label}, {fit.ranks_text}"
    return network_diagram(network, row_layout(network.topology), [fit.colour], SMALL, name)


def mistake(error: EquationError) -> Figure:
    """Quote an einsum with the character at fault marked."""
    fault = line("", error.after[:1] or " ", tag="mark")
    quoted = line("", error.before, fault, error.after[1:], tag="code")
    said = f"At character {error.position + 1}: {error.reason}"
    return column("stack typo", quoted, said, html={"role": "alert"})


def image_sum(z: NetworkSum, data: Dataset, images: Sequence[int]) -> Figure:
    """Show what each summand rebuilds of its image in `data`, and what their sum does."""
    parts: list[Figure | str] = []
    shape, images = data.image_shape, positions("images", images, len(data))
    if instance_of("z", z, NetworkSum).contracted.size != data.images[0].size:
        raise InputError(f"z must have as many entries as an image, {data.images[0].size:,}.")
    width = min(150 * shape[1] // max(shape[:2]), 1000 // (len(images) + 1) - 64)
    for weight, summand, tensor, at in zip(z.weights, NAMES, z.tensors, images, strict=False):
        rebuilt, sign = tensor.reshape(shape), "− " if weight < 0 else "+ " if parts else ""
        name = data.image_names[at]
        detail = f"{name}, error {relative_error(data.images[at], rebuilt):.2f}"
        picture = Picture(rebuilt, width, f"{name} as a network")
        parts += [f"{sign}{abs(weight):g} ×", tile(picture, summand, detail)]
    total = _sum_tile(z, z.contracted.reshape(shape), width, TOTAL, "contracted")
    return row("centred blend", equation(*parts, "=", total))


def storage(z: NetworkSum, smaller: TensorNetwork | None = None) -> Figure:
    """Show how far the fused cores are from the true sum, and what each way to store it costs."""
    ways = ("As blocks", "As dense cores", "As a full tensor")
    costs = [
        (way, cost, GREY)
        for way, cost in zip(ways, instance_of("z", z, NetworkSum).storage, strict=True)
    ]
    costs += [("Recompressed", smaller.n_parameters, VIOLET)] if smaller else []
    most = max(cost for _, cost, _ in costs)
    entries = ((way, cost / most, colour, f"{cost:,}") for way, cost, colour in costs)
    title, gap = Text(f"Distance of {TOTAL} from {z.formula}"), z.distance(z.contracted)
    distance = column("distance", title, bold(distance_text(gap)))
    return row("check", distance, bars("bars", "Numbers stored", entries))


def recompression(
    z: NetworkSum, smaller: TensorNetwork, image_shape: Sequence[int] | None = None
) -> Figure:
    """Draw a sum before and after recompression, and then as an image if it holds one."""
    name, colours = f"{TOTAL} recompressed", SUMMANDS[: len(z.summands)]
    instance_of("smaller", smaller, TensorNetwork)
    terms = [
        Term("", Word(TOTAL, style="bold"), _diagram(z.total, colours, TOTAL)),
        Term("≈", Word(name, VIOLET, "bold"), _diagram(smaller, [VIOLET], name, z)),
    ]
    both = DiagramSum(terms, f"{TOTAL} before and after recompression")
    if not image_shape:
        return both
    picture = _sum_tile(z, smaller.contract(z.order).reshape(image_shape), 120, "Recompressed", "")
    return row("centred", equation(both, row("blend", picture)))


def distance_text(distance: float) -> str:
    return f"{distance:.3f}" if distance >= 0.001 else f"{distance:.1e}" if distance else "0"


def _diagram(
    network: TensorNetwork, colours: Sequence[str], name: str, z: NetworkSum | None = None
) -> Diagram:
    """Every network of one sum gets that sum's layout."""
    whole = z.total if z else network
    style = SMALL if z and len(z.summands) > 2 and network in z.summands else MEDIUM
    layout, names = free_layout(whole.topology), {index: index for index in whole.sizes}
    return network_diagram(network, layout, colours, style, f"The network of {name}", names)


def _sum_diagram(z: NetworkSum) -> DiagramSum:
    colours, terms = SUMMANDS[: len(z.summands)], list[Term]()
    picks = {name: position for position, name in enumerate(z.parts)}
    for name, summand, colour in zip(z.terms, z.summands, colours, strict=True):
        sign = ("−" if name.startswith("−") else "+") if terms else ""
        drawn = replace(_diagram(summand, [colour], name, z), picks=picks)
        terms.append(Term(sign, Word(name.removeprefix(sign), colour, "bold"), drawn))
    total = replace(_diagram(z.total, colours, TOTAL), picks=picks)
    return DiagramSum([*terms, Term("=", Word(TOTAL, style="bold"), total)], f"{z.formula} = Z")


def _sum_tile(z: NetworkSum, image: Floats, width: int, name: str, detail: str) -> Figure:
    """A difference gets the signed scale, and a sum that would burn out gets a longer one."""
    white = sum(z.weights)
    scale = Scale(0, white) if white > _BRIGHTEST else PIXELS
    scale = Scale.shared(z.contracted) if min(z.weights) < 0 else scale
    key = None if scale == PIXELS else ColourBar(scale, image.shape[2])
    picture = Picture(image, width, f"{name} as an image", scale)
    return tile(column("stack", picture, key), name, detail)
