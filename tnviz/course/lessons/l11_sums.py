"""The sum of networks, and why it fuses features (Calvi, Kisil and Mandic, 2018)."""

from dataclasses import replace

import numpy as np

import tnviz
from tnviz import plot
from tnviz._support.palette import GREY, SUMMANDS, VIOLET
from tnviz._support.types import Floats
from tnviz._support.wording import counted, shape_text
from tnviz.course.figures import matrix_picture, readout
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Pick, Question
from tnviz.course.materials import Materials
from tnviz.data.sampling import varied_sample
from tnviz.decompositions.solvers.linalg import leading_vectors
from tnviz.experiments.summands import of_integers
from tnviz.features.sample_networks import SampleSpectra
from tnviz.networks.addition import TOTAL, NetworkSum
from tnviz.networks.examples import TOPOLOGIES
from tnviz.networks.network import TensorNetwork
from tnviz.plot.spec.diagrams.build import Style, network_diagram
from tnviz.plot.spec.diagrams.layout import free_layout, row_layout
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Picture
from tnviz.plot.spec.layout import bold, column, operator, remark, row, tile
from tnviz.scripts.calls import Call, Code, Step, Variable

_STAGES = {"chain": "Matrix chain", "tucker": "Tucker", "images": "Images"}
_CORES = {"chain": "B", "tucker": "G"}
_STYLE = Style(radius=17, font=15, pitch=100, leg=12)


def _beside(name: str) -> str:
    return rf"[\blue{{\mathbf {name}_X}}\; \orange{{\mathbf {name}_Y}}]"


_FORMULAS = {
    "chain": rf"\blue{{\mathbf X}} + \orange{{\mathbf Y}} = {_beside('A')}"
    r"\begin{bmatrix} \blue{\mathbf B_X} & 0 \\ 0 & \orange{\mathbf B_Y} \end{bmatrix}"
    r"\begin{bmatrix} \blue{\mathbf C_X} \\ \orange{\mathbf C_Y} \end{bmatrix}",
    "tucker": r"\blue{\underline{\mathbf X}} + \orange{\underline{\mathbf Y}} = "
    r"\operatorname{diag}(\blue{\underline{\mathbf G}_X}, \orange{\underline{\mathbf G}_Y})"
    + "".join(rf"\times_{mode} {_beside(name)}" for mode, name in enumerate("ABC", start=1)),
    "images": rf"\violet{{\text{{basis}}}} = \text{{top singular vectors of }} {_beside('A')}",
}


def _view(controls: LessonControls, materials: Materials) -> LessonView:
    stage = controls.switch("stage", "Add two", _STAGES, "chain")
    if stage == "images":
        return _fusing(materials, controls.slider("rank", "Rank in space", 3, 1, 6))
    x = controls.slider("x", "Bonds of X", 3, 1, 4)
    y = controls.slider("y", "Bonds of Y", 2, 1, 4)
    z = _sum(stage, x, y)
    cores = list(z.total.topology)
    picked = controls.picked("core", len(cores), cores.index(_CORES[stage]))

    blocks, dense, _ = z.storage
    counting = Step(
        """
        z = $x + $y
        dense = sum(z.core(name).size for name in z.topology)
        print(f"{z.n_parameters} of its cores' {dense} entries lie in blocks")
        """,
        x=_of_ones("x", z.summands[0]),
        y=_of_ones("y", z.summands[1]),
    )
    return LessonView(
        formula=_FORMULAS[stage],
        figure=column(
            "stack",
            materials.keeping(_diagram)(stage, x, y),
            plot.core(z, cores[picked]),
            remark(
                f"{TOTAL} is X + Y. Of the {dense} entries in its cores, {blocks} come from X or Y."
            ),
        ),
        link=Link(
            "networks",
            "Check this sum, and shrink it again",
            {"topology": stage, "x": x, "y": y, "part": cores[picked]},
        ),
        steps=[counting],
        results={"entries_in_blocks": blocks, "entries_in_dense_cores": dense},
        arrays=z.arrays,
        picked=picked,
        pick=Pick("core"),
    )


def _sum(topology: str, *bond_sizes: int) -> NetworkSum:
    _, graph = TOPOLOGIES[topology]
    summands = [
        of_integers(graph, (size,) * len(graph.bonds), (0, index))
        for index, size in enumerate(bond_sizes)
    ]
    return NetworkSum(summands, order=graph.output)


def _diagram(topology: str, *bond_sizes: int) -> Figure:
    total = _sum(topology, *bond_sizes).total
    if topology == "chain":
        layout = free_layout(total.graph)
        names = {index: index for index in total.sizes}
    else:
        layout = row_layout(total.graph)
        names = {}
    diagram = network_diagram(total, layout, SUMMANDS[:2], _STYLE, f"{TOTAL} = X + Y", names)
    return replace(diagram, picks={name: index for index, name in enumerate(total.topology)})


def _of_ones(name: str, network: TensorNetwork) -> Variable[TensorNetwork]:
    """Record a network of the same shapes. No count depends on its entries."""
    cores = {
        core: Code("(np.ones($shape), $indices)", shape=network.core(core).shape, indices=indices)
        for core, indices in network.topology.items()
    }
    return Variable(name, Call(tnviz.TensorNetwork, cores))


def _fusing(materials: Materials, rank: int) -> LessonView:
    shapes = materials.shapes()
    chosen = varied_sample(shapes.labels, 2, seed=0).tolist()  # those that /fusion opens on
    images = shapes.images[chosen]
    ranks = (rank, rank, min(rank**2, 3))
    first, second = SampleSpectra.of(images).truncated(ranks).networks()
    total = first + second
    features = int(np.prod(ranks))
    summary = (
        f"With a shared basis for each mode, {images[0].size:,} pixel values become "
        f"{shape_text(ranks)} = {counted(features, 'feature')}."
    )
    transforming = Step(
        """
        images = tnviz.load_shapes().images[$chosen]
        features = tnviz.SumOfNetworks(ranks=$ranks).fit_transform(images)
        print(f"{images[0].size:,} values become {features.shape[1]} features")
        """,
        chosen=chosen,
        ranks=ranks,
    )
    return LessonView(
        formula=_FORMULAS["images"],
        figure=column(
            "stack",
            row(
                "stage",
                _summand("X", images[0], first.core("A"), SUMMANDS[0]),
                _summand("Y", images[1], second.core("A"), SUMMANDS[1]),
            ),
            _shared_basis(total.core("A"), rank),
            readout(summary),
        ),
        link=Link(
            "fusion",
            "Follow the algorithm from these two images to the whole set",
            {"data": "shapes", "r1": rank, "r2": rank, "r3": ranks[2], "images": 2},
        ),
        steps=[transforming],
        results={"features": features},
        arrays={name: total.core(name) for name in total.topology},
    )


def _summand(name: str, image: Floats, factor: Floats, colour: str) -> Figure:
    width = 14 * factor.shape[1]
    columns = matrix_picture(factor, colour, width, 130, f"The height factor of {name}")
    return row(
        "stage close",
        tile(Picture(image, 130, f"Image {name}"), bold(name, colour)),
        tile(columns, bold(f"A of {name}", colour)),
    )


def _shared_basis(fused: Floats, rank: int) -> Figure:
    basis = leading_vectors(fused, rank)
    before = matrix_picture(fused, GREY, 28 * rank, 130, "The fused factor")
    after = matrix_picture(basis, VIOLET, 14 * rank, 130, "The shared basis")
    return row(
        "stage close",
        tile(before, "A of the sum", shape_text(fused.shape)),
        operator("→"),
        tile(after, bold("Shared basis", VIOLET), shape_text(basis.shape)),
    )


def _question(_materials: Materials) -> Question:
    core = _sum("tucker", 3, 2).total.core("G")
    filled = np.count_nonzero(core)
    zeros = core.size - filled
    return Question(
        "Two Tucker cores of 3 × 3 × 3 and 2 × 2 × 2 have no zeros. How many zeros are in the "
        "core of the two networks' sum?",
        int(zeros),
        f"The sum's core has {shape_text(core.shape)} = {core.size} entries, and the two blocks "
        f"fill {filled}. The {zeros} zeros keep X's factors from mixing with Y's.",
        hint="The sum's core has size 5 along each mode. Subtract the entries of the two blocks.",
    )


LESSON = Lesson(
    title="The sum of networks",
    short_title="Sums",
    text=r"""
        Two networks of the same form can be added without contracting either. Let
        $\blue{\mathbf X}$ and $\orange{\mathbf Y}$ each be a product of three matrices. Put their
        first matrices side by side, their middle matrices on a block diagonal, and their last
        matrices above each other. The off-diagonal zeros prevent cross terms, so the new product is
        $\blue{\mathbf X} + \orange{\mathbf Y}$.

        When you add any two connected networks, **bond sizes add, and open edges keep their
        sizes**. In Tucker networks, the factors are concatenated, and the cores become diagonal
        blocks. Click a node to see its blocks.

        Calvi and others (2018) use such sums for **feature fusion**. Each image's Tucker factors
        hold its patterns. Adding the images' networks concatenates those factors into one matrix
        per mode.

        The top singular vectors of each mode's concatenated factors are the patterns that recur
        across images. An image's features are its coordinates along those vectors.
    """,
    try_this=(
        "Choose **Tucker** and drag the core to turn it. Then choose **Images**, and compare the "
        "first column of each factor A."
    ),
    view=_view,
    prediction=Choice(
        "You will add two Tucker networks, with cores of 3 × 3 × 3 and 2 × 2 × 2. What will the "
        "sum's core be?",
        {
            "5 × 5 × 5, with two blocks and many zeros": (
                "The two cores become diagonal blocks, so each multiplies only its own network's "
                "factors."
            ),
            "3 × 3 × 3, with the entries added": (
                "Each core multiplies its own network's factor matrices, so the two cores' "
                "entries cannot be added."
            ),
            "6 × 6 × 6, as the sizes multiply": (
                "Bond sizes multiply in an entry-by-entry product of two networks. In a sum, the "
                "sizes add."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "Why not simply add the two networks node by node?",
        {
            "Their product would then mix X's pieces with Y's": (
                "(A + C)(B + D) has the cross terms AD and CB. The zeros between the blocks "
                "prevent such terms."
            ),
            "You can, as long as all their bonds have the same sizes": (
                "With equal bond sizes you can add the nodes, but the result has cross terms, so "
                "it is not X + Y."
            ),
            "It would store more numbers": (
                "Adding node by node would store fewer numbers, but it would not give the sum."
            ),
        },
    ),
)
