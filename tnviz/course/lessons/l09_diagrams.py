"""Nodes, edges and contraction."""

from collections.abc import Iterable
from typing import Any

from tnviz._support.palette import BLUE
from tnviz._support.types import Floats
from tnviz._support.wording import shape_text
from tnviz.course.figures import readout
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Question
from tnviz.course.materials import Materials
from tnviz.experiments.summands import of_integers
from tnviz.networks.examples import TOPOLOGIES
from tnviz.networks.graph import Graph
from tnviz.networks.network import TensorNetwork
from tnviz.plot.spec.diagrams.build import Style, network_diagram
from tnviz.plot.spec.diagrams.layout import free_layout
from tnviz.plot.spec.diagrams.shapes import Diagram
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.layout import bold, column, line, operator, remark, row
from tnviz.scripts.calls import Code, Step, Variable

_STYLE = Style(radius=24, font=19, pitch=125, leg=24)
_NETWORKS = {
    "dot": ("Dot product", Graph(("a", "a"), "")),
    "product": ("Matrix product", Graph(("ia", "aj"), "ij")),
    "cpd": TOPOLOGIES["cpd"],
    "tucker": TOPOLOGIES["tucker"],
    "train": ("Train", Graph(("ia", "ajb", "bk"), "ijk")),
}


def _view(controls: LessonControls, materials: Materials) -> LessonView:
    labels = {name: label for name, (label, _) in _NETWORKS.items()}
    chosen = controls.switch("network", "Network", labels, "product")
    size = controls.slider("bond", "Size of each bond", 2, 1, 4)
    _, graph = _NETWORKS[chosen]
    network = _network(chosen, size)
    x = network.contract(graph.output)
    cores = {name: network.core(name) for name in network.topology}

    names = ", ".join(cores)
    einsum = (bold(letter, BLUE) if letter in graph.bonds else letter for letter in str(graph))
    call = line("", 'einsum("', *einsum, f'", {names})', tag="code")
    shapes = ", ".join(f"{name} has shape {shape_text(core.shape)}" for name, core in cores.items())
    return LessonView(
        formula=_formula(graph),
        figure=column(
            "stack",
            materials.keeping(_before_and_after)(chosen, size),
            readout(call, f" gives {shape_text(x.shape) or 'one number'}"),
            remark(f"{shapes}: {network.n_parameters} numbers in all.", "centred"),
        ),
        link=Link(
            "draw",
            "Change this network, or draw your own",
            {
                "network": str(graph),
                "sizes": ",".join(f"{index} {length}" for index, length in network.sizes.items()),
                "cores": ",".join(cores),
            },
        ),
        steps=_script(graph, cores),
        results={"shape": x.shape, "numbers_stored": network.n_parameters},
        arrays=cores | {"X": x},
    )


def _network(name: str, bond_size: int) -> TensorNetwork:
    _, graph = _NETWORKS[name]
    return of_integers(graph, [bond_size] * len(graph.bonds), (0, 0))


def _formula(graph: Graph) -> str:
    def letters(indices: Iterable[str]) -> str:
        return "".join(rf"\blue{{{index}}}" if index in graph.bonds else index for index in indices)

    named = zip(graph.names, graph.inputs, strict=False)
    cores = r"\,".join(f"{name}_{{{letters(indices)}}}" for name, indices in named)
    return rf"X_{{{letters(graph.output)}}} = \sum_{{{letters(graph.bonds)}}} {cores}"


def _script(graph: Graph, cores: dict[str, Floats]) -> list[Step | Variable[Any]]:
    variables: list[Variable[Any]] = [
        Variable(name, Code("np.ones($shape)", shape=core.shape)) for name, core in cores.items()
    ]
    contracting = Step(
        """
        X = np.einsum($einsum, $names)
        print(X.shape, "from", sum(core.size for core in ($names)), "numbers")
        """,
        einsum=str(graph),
        names=Code(", ".join(cores)),
    )
    return [*variables, contracting]


def _before_and_after(name: str, bond_size: int) -> Figure:
    _, graph = _NETWORKS[name]
    network = _network(name, bond_size)
    contracted = TensorNetwork({"X": (network.contract(graph.output), tuple(graph.output))})
    return row("stage close drawn", _diagram(network), operator("="), _diagram(contracted))


def _diagram(network: TensorNetwork) -> Diagram:
    """Draw a network, with only its bonds in blue."""
    names = {index: index for index in network.sizes}
    alt = f"The network of {', '.join(network.topology)}"
    drawn = network_diagram(network, free_layout(network.graph), [BLUE], _STYLE, alt, names)
    return drawn.recoloured(network.topology, None)


def _question(_materials: Materials) -> Question:
    _, graph = _NETWORKS["train"]
    network = of_integers(graph, (2, 6), (0, 0))
    first, second, third = (shape_text(network.core(name).shape) for name in network.topology)
    x = network.contract(graph.output)
    return Question(
        f"A train has cores of {first}, {second} and {third}. How many entries does the "
        "contracted tensor have?",
        x.size,
        "The bonds of size 2 and 6 are summed away. The open edges remain, so the tensor has "
        f"{shape_text(x.shape)} = {x.size} entries.",
        hint=(
            "An index that two neighbouring cores share is summed away. Multiply the sizes of the "
            "other indices."
        ),
    )


LESSON = Lesson(
    title="Diagram notation",
    short_title="Diagrams",
    text=r"""
        Formulas with many indices are easier to draw than to write. Draw each tensor as a **node**,
        with one **edge** for each index. A vector has one edge, a matrix two and a scalar none.

        Joining two edges means multiplying their tensors and summing over the shared index. This is
        a **contraction**, and the joined edge is a **bond**, drawn in blue. The two joined indices
        must have equal sizes. Where a bond branches, as in the CPD, several tensors share one
        index.

        Edges left open, or unjoined, are the **physical** indices, and they alone give the result
        its shape. A node with an open edge is drawn round, and other nodes are square.

        A drawing of joined nodes is a **tensor network**. NumPy's `einsum` uses one letter per
        index. Each node is a group of letters, and the open edges follow the arrow, `->`.
    """,
    try_this=(
        "Choose **Tucker** and raise the size of the bonds. The nodes now store more numbers. "
        "Does the shape of the result change?"
    ),
    view=_view,
    prediction=Choice(
        "You will raise the size of every bond. What will happen to the shape of the result?",
        {
            "Nothing": "Bonds are summed away, so only the open edges give the result its shape.",
            "Its sides grow with the bonds": (
                "The nodes store more numbers, but no bond is an index of the result."
            ),
            "It gains a mode": (
                "Each mode of the result is an open edge. A larger bond opens no new edge."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "A network has five nodes and no open edge. What does it stand for?",
        {
            "One number": (
                "Every index is summed over, so the result is one number, as in a dot product or "
                "a trace."
            ),
            "A tensor of order 5": (
                "The result's order is the number of open edges, and not the number of nodes."
            ),
            "Nothing: it is not a valid network": (
                "A network with no open edge is valid and often useful: it can compute a norm or "
                "an inner product."
            ),
        },
    ),
)
