"""Nodes, edges and contraction."""

from collections.abc import Iterable

from tnviz._support.palette import BLUE
from tnviz._support.wording import shape_text
from tnviz.course.figures import (
    readout,
)
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Question
from tnviz.experiments.summands import of_integers
from tnviz.networks.equations import Equation
from tnviz.networks.examples import TOPOLOGIES
from tnviz.networks.network import TensorNetwork
from tnviz.plot.spec.diagrams.build import Style, network_diagram
from tnviz.plot.spec.diagrams.layout import free_layout
from tnviz.plot.spec.diagrams.shapes import Diagram
from tnviz.plot.spec.layout import bold, column, line, operator, remark, row
from tnviz.scripts.lines import lines

_STYLE = Style(radius=24, font=19, pitch=125, leg=24)
_NETWORKS = {
    "dot": ("Dot product", Equation(("a", "a"), "")),
    "product": ("Matrix product", Equation(("ia", "aj"), "ij")),
    "cpd": TOPOLOGIES["cpd"],
    "tucker": TOPOLOGIES["tucker"],
    "train": ("Train", Equation(("ia", "ajb", "bk"), "ijk")),
}


def _view(controls: LessonControls) -> LessonView:
    labels = {name: label for name, (label, _) in _NETWORKS.items()}
    name = controls.switch("network", "Network", labels, "product")
    _, equation = _NETWORKS[name]
    size = controls.slider("bond", "Size of each bond", 2, 1, 4)
    network = of_integers(equation, [size] * len(equation.bonds), (0, 0))
    x = network.contract(equation.output)
    before, after = _diagram(network), _diagram(TensorNetwork({"X": (x, tuple(equation.output))}))

    def letters(indices: Iterable[str]) -> str:
        return "".join(rf"\blue{{{i}}}" if i in equation.bonds else i for i in indices)

    cores = r"\,".join(
        f"{name}_{{{letters(indices)}}}"
        for name, indices in zip(equation.names, equation.inputs, strict=False)
    )
    einsum = (bold(each, BLUE) if each in equation.bonds else each for each in str(equation))
    names = ", ".join(network.topology)
    shapes = ", ".join(
        f"{n} has shape {shape_text(network.core(n).shape)}" for n in network.topology
    )
    outcome = shape_text(x.shape) or "one number"
    making = (f"{name} = np.ones({network.core(name).shape})" for name in network.topology)
    code = f"""
        X = np.einsum("{equation}", {names})
        print(X.shape, "from", sum(core.size for core in ({names})), "numbers")
    """
    return LessonView(
        formula=rf"X_{{{letters(equation.output)}}} = \sum_{{{letters(equation.bonds)}}} {cores}",
        figure=column(
            "stack",
            row("stage close drawn", before, operator("="), after),
            readout(line("", 'einsum("', *einsum, f'", {names})', tag="code"), f" gives {outcome}"),
            remark(f"{shapes}: {network.n_parameters} numbers in all.", "centred"),
        ),
        link=Link(
            "draw",
            "Change this network, or draw your own",
            {
                "network": str(equation),
                "sizes": ",".join(f"{i} {n}" for i, n in network.sizes.items()),
                "cores": ",".join(network.topology),
            },
        ),
        code=lines(*making, code),
        results={"shape": x.shape, "numbers_stored": network.n_parameters},
        arrays={name: network.core(name) for name in network.topology} | {"X": x},
    )


def _diagram(network: TensorNetwork) -> Diagram:
    """Only its bonds are blue."""
    names, layout = {index: index for index in network.sizes}, free_layout(network.topology)
    drawn = network_diagram(
        network, layout, [BLUE], _STYLE, f"The network of {', '.join(network.topology)}", names
    )
    return drawn.recoloured(network.topology, None)


def _question() -> Question:
    _, equation = _NETWORKS["train"]
    network = of_integers(equation, (2, 6), (0, 0))
    first, second, third = (shape_text(network.core(name).shape) for name in network.topology)
    x = network.contract(equation.output)
    return Question(
        f"A train has cores of {first}, {second} and {third}. How many entries does it contract "
        "to?",
        x.size,
        f"The bonds of size 2 and 6 are summed away. The open edges leave {shape_text(x.shape)} = "
        f"{x.size}.",
        hint="Sizes that two neighbours share are summed away. Multiply the rest.",
    )


LESSON = Lesson(
    title="Diagram notation",
    short_title="Diagrams",
    text=r"""
        Formulas with many indices are easier to draw than to write. Draw each tensor as a
        **node**, with one **edge** for each index. A vector has one edge, a matrix two and a
        scalar none.

        Joining two edges means: multiply, and sum over that index. This is a **contraction**, and
        the joined edge is a **bond**, drawn in blue. Its
        ends must have the same size. Where a
        bond branches, as in the CPD, several tensors share one index.

        Edges that stay open are the **physical** indices, and they alone give the result its
        shape. A node with an open edge is drawn round, and one without is square.

        Such a drawing is a **tensor network**. NumPy's `einsum` spells the same thing in letters:
        one group for each node, and the open edges after the arrow.
    """,
    try_this="Choose **Tucker** and raise the size of the bonds. The pieces store more. Does the "
    "shape of the result change?",
    view=_view,
    prediction=Choice(
        "You will raise the size of every bond. What will happen to the shape of the result?",
        {
            "Nothing": "Bonds are summed away, so only the open edges give the result its shape.",
            "Its sides grow with the bonds": (
                "The pieces grow and store more, but no bond is an index of the result."
            ),
            "It gains a mode": "A mode is an open edge. A larger bond is still one closed edge.",
        },
    ),
    question=_question,
    idea=Choice(
        "A network has five nodes and no open edge. What does it stand for?",
        {
            "One number": "Every index is summed, as in a dot product or a trace.",
            "A tensor of order 5": "Nodes are the pieces. The order is the number of open edges.",
            "Nothing: it is not a valid network": (
                "It is valid, and often useful: a norm or an inner product looks like this."
            ),
        },
    ),
)
