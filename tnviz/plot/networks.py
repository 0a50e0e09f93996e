"""Diagrams of networks, and a whole sum of them: its images, its cost and its recompression."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle, islice

from tnviz._support.errors import InputError
from tnviz._support.palette import GREY, SUMMANDS, VIOLET
from tnviz._support.types import Floats
from tnviz._support.validation import instance_of
from tnviz.data.dataset import Dataset
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.from_tensorly import as_fit, is_tensorly
from tnviz.features.cores import relative_error
from tnviz.networks.addition import NAMES, TOTAL, NetworkSum
from tnviz.networks.equations import EquationError
from tnviz.networks.graph import Graph
from tnviz.networks.network import TensorNetwork
from tnviz.plot.datasets import positions
from tnviz.plot.spec.diagrams.build import MEDIUM, SMALL, network_diagram
from tnviz.plot.spec.diagrams.layout import free_layout, row_layout
from tnviz.plot.spec.diagrams.shapes import Diagram, Style, Word
from tnviz.plot.spec.diagrams.sums import DiagramSum, Term
from tnviz.plot.spec.diagrams.wiring import Layout
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import PIXELS, ColourBar, Picture, Scale, Text
from tnviz.plot.spec.layout import bars, bold, column, equation, line, row, tile

_MAX_BRIGHTNESS = 1.05  # equal weights, rounded, can add to a little over 1

LayOut = Callable[[Graph], Layout]


def diagram(
    network_or_fit: TensorNetwork | Fit | NetworkSum, *, lay_out: LayOut = free_layout
) -> Figure:
    """Draw the tensor network of a fit, a network or a sum of networks.

    Parameters
    ----------
    network_or_fit : TensorNetwork, Fit or NetworkSum
        What to draw. A decomposition from TensorLy also serves.
    lay_out : callable, optional
        For the app, which passes a cached function that places the cores.

    Returns
    -------
    Figure
        Each node is a core, and each wire is an index, labelled with its size. A circle has a
        physical index, and a square has only bonds. A `NetworkSum` is drawn with its summands, as
        X + Y = Z. The figure can be saved as TikZ.

    Examples
    --------
    >>> fit = tnviz.tucker(tnviz.planted_tensor(rank=3), 3)
    >>> tnviz.plot.diagram(fit).save("tucker.tex")
    """
    if isinstance(network_or_fit, NetworkSum):
        return _sum_diagram(network_or_fit, lay_out(network_or_fit.total.graph))
    if isinstance(network_or_fit, Fit) or is_tensorly(network_or_fit):
        fit = as_fit(network_or_fit)
        network = fit.to_network()
        colours = [fit.colour]
        name = f"{fit.label}, {fit.ranks_text}"
    else:
        network = instance_of("network_or_fit", network_or_fit, TensorNetwork)
        colours = list(islice(cycle(SUMMANDS), len(network.summand_sizes)))
        name = ", ".join(network.graph.names)
    return _diagram(network, lay_out(network.graph), colours, name)


def small_diagram(fit: Fit) -> Diagram:
    network = fit.to_network()
    name = f"The network of {fit.label}, {fit.ranks_text}"
    return network_diagram(network, row_layout(network.graph), [fit.colour], SMALL, name)


def mistake(error: EquationError) -> Figure:
    """Quote an einsum with the character at fault marked."""
    fault = line("", error.after[:1] or " ", tag="mark")
    quoted = line("", error.before, fault, error.after[1:], tag="code")
    message = f"At character {error.position + 1}: {error.reason}"
    return column("stack typo", quoted, message, html={"role": "alert"})


def image_sum(z: NetworkSum, data: Dataset, images: Sequence[int]) -> Figure:
    """Show the images that some networks hold, and the image that their sum holds.

    Parameters
    ----------
    z : NetworkSum
        A sum of networks that were each fitted to one image. Each must have as many entries as an
        image.
    data : Dataset
        The set that has those images.
    images : sequence of int
        The position in `data` of each summand's image.

    Returns
    -------
    Figure
        Each summand has its weight, and its relative error against its image. A sum with a negative
        weight is drawn on a signed colour scale.

    Examples
    --------
    >>> faces = tnviz.load_orl().take(range(30))
    >>> networks = [tnviz.tucker(faces.images[n, :, :, 0], 8).to_network() for n in (0, 10)]
    >>> figure = tnviz.plot.image_sum(tnviz.NetworkSum(networks, [0.5, 0.5]), faces, [0, 10])
    """
    shape = data.image_shape
    images = positions("images", images, len(data))
    if instance_of("z", z, NetworkSum).contracted.size != data.images[0].size:
        raise InputError(
            f"z must have as many entries as an image, which has {data.images[0].size:,}."
        )
    width = min(150 * shape[1] // max(shape[:2]), 1000 // (len(images) + 1) - 64)
    parts: list[Figure | str] = []
    for weight, summand, tensor, image in zip(z.weights, NAMES, z.tensors, images, strict=False):
        rebuilt = tensor.reshape(shape)
        name = data.image_names[image]
        detail = f"{name}, error {relative_error(data.images[image], rebuilt):.2f}"
        picture = Picture(rebuilt, width, f"{name} as a network")
        factor = f"{_operator(weight, is_first=not parts)} {abs(weight):g} ×".lstrip()
        parts += [factor, tile(picture, summand, detail)]
    total = _sum_tile(z, z.contracted.reshape(shape), width, TOTAL, "contracted")
    return row("centred blend", equation(*parts, "=", total))


def storage(z: NetworkSum, smaller: TensorNetwork | None = None) -> Figure:
    """Check a sum of networks, and compare the ways to store it.

    Parameters
    ----------
    z : NetworkSum
        The sum.
    smaller : TensorNetwork, optional
        The result of `z.total.recompress(tol)`, which gets a bar too.

    Returns
    -------
    Figure
        The distance is the relative difference between the contracted sum and the sum of the
        contracted summands. It should be no more than rounding error. The bars count the numbers
        stored as blocks, as dense cores and as a full tensor.

    Examples
    --------
    >>> cores = {"A": (np.ones((4, 2)), ("i", "r")), "B": (np.ones((2, 5)), ("r", "j"))}
    >>> a = tnviz.TensorNetwork(cores)
    >>> z = tnviz.NetworkSum([a, a])
    >>> figure = tnviz.plot.storage(z, z.total.recompress())
    """
    blocks, dense_cores, tensor = instance_of("z", z, NetworkSum).storage
    costs = [
        ("As blocks", blocks, GREY),
        ("As dense cores", dense_cores, GREY),
        ("As a full tensor", tensor, GREY),
    ]
    if smaller:
        costs.append(("Recompressed", smaller.n_parameters, VIOLET))
    highest = max(cost for _, cost, _ in costs)
    entries = ((way, cost / highest, colour, f"{cost:,}") for way, cost, colour in costs)
    title = Text(f"Distance of {TOTAL} from {z.formula}")
    distance = column("distance", title, bold(distance_text(z.distance(z.contracted))))
    return row("check", distance, bars("bars", "Numbers stored", entries))


def recompression(
    z: NetworkSum,
    smaller: TensorNetwork,
    image_shape: Sequence[int] | None = None,
    *,
    lay_out: LayOut = free_layout,
) -> Figure:
    """Draw a sum of networks before and after recompression.

    Parameters
    ----------
    z : NetworkSum
        The sum.
    smaller : TensorNetwork
        The result of `z.total.recompress(tol)`.
    image_shape : (height, width, channels), optional
        If the sum holds an image, give its shape to see the recompressed image too.
    lay_out : callable, optional
        For the app, which passes a cached function that places the cores.

    Returns
    -------
    Figure
        The two diagrams have the same layout, so you can compare the sizes of their bonds.

    Examples
    --------
    >>> cores = {"A": (np.ones((4, 2)), ("i", "r")), "B": (np.ones((2, 5)), ("r", "j"))}
    >>> a = tnviz.TensorNetwork(cores)
    >>> z = tnviz.NetworkSum([a, a])
    >>> figure = tnviz.plot.recompression(z, z.total.recompress())
    """
    instance_of("smaller", smaller, TensorNetwork)
    name = f"{TOTAL} recompressed"
    layout = lay_out(z.total.graph)
    before = _diagram(z.total, layout, SUMMANDS[: len(z.summands)], TOTAL)
    terms = [
        Term("", Word(TOTAL, style="bold"), before),
        Term("≈", Word(name, VIOLET, "bold"), _diagram(smaller, layout, [VIOLET], name)),
    ]
    both = DiagramSum(terms, f"{TOTAL} before and after recompression")
    if not image_shape:
        return both
    picture = _sum_tile(z, smaller.contract(z.order).reshape(image_shape), 120, "Recompressed", "")
    return row("centred", equation(both, row("blend", picture)))


def distance_text(distance: float) -> str:
    if distance == 0:
        return "0"
    return f"{distance:.3f}" if distance >= 0.001 else f"{distance:.1e}"


def _diagram(
    network: TensorNetwork, layout: Layout, colours: Sequence[str], name: str, style: Style = MEDIUM
) -> Diagram:
    names = {index: index for index in network.graph.indices}
    return network_diagram(network, layout, colours, style, f"The network of {name}", names)


def _sum_diagram(z: NetworkSum, layout: Layout) -> DiagramSum:
    """Draw the summands and their sum, all in one layout."""
    colours = SUMMANDS[: len(z.summands)]
    style = SMALL if len(z.summands) > 2 else MEDIUM
    picks = {name: position for position, name in enumerate(z.parts)}
    terms: list[Term] = []
    for name, weight, summand, colour in zip(z.terms, z.weights, z.summands, colours, strict=True):
        operator = _operator(weight, is_first=False) if terms else ""
        drawn = replace(_diagram(summand, layout, [colour], name, style), picks=picks)
        terms.append(Term(operator, Word(name.removeprefix(operator), colour, "bold"), drawn))
    total = replace(_diagram(z.total, layout, colours, TOTAL), picks=picks)
    return DiagramSum([*terms, Term("=", Word(TOTAL, style="bold"), total)], f"{z.formula} = Z")


def _operator(weight: float, *, is_first: bool) -> str:
    if weight < 0:
        return "−"
    return "" if is_first else "+"


def _sum_tile(z: NetworkSum, image: Floats, width: int, name: str, detail: str) -> Figure:
    """Show a sum's image. A difference gets the signed scale, and a bright sum a longer one."""
    if min(z.weights) < 0:
        scale = Scale.shared(z.contracted)
    elif sum(z.weights) > _MAX_BRIGHTNESS:
        scale = Scale(0, sum(z.weights))
    else:
        scale = PIXELS
    key = None if scale == PIXELS else ColourBar(scale, image.shape[2])
    picture = Picture(image, width, f"{name} as an image", scale)
    return tile(column("stack", picture, key), name, detail)
