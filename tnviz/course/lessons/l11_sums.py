"""The sum of networks, and why it fuses features (Calvi, Kisil and Mandic, 2018)."""

from dataclasses import replace

import numpy as np

from tnviz import plot
from tnviz._support.palette import GREY, SUMMANDS, VIOLET
from tnviz._support.wording import counted, shape_text
from tnviz.course.figures import (
    matrix_picture,
    readout,
)
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Pick, Question
from tnviz.data.built_in import shapes
from tnviz.data.sampling import varied_sample
from tnviz.decompositions.solvers.linalg import leading_vectors
from tnviz.experiments.summands import of_integers
from tnviz.features.image_networks import ImageSpectra
from tnviz.networks.addition import TOTAL, NetworkSum
from tnviz.networks.examples import TOPOLOGIES
from tnviz.plot.spec.diagrams.build import Style, network_diagram
from tnviz.plot.spec.diagrams.layout import free_layout, row_layout
from tnviz.plot.spec.kinds import Picture
from tnviz.plot.spec.layout import bold, column, operator, remark, row, tile
from tnviz.scripts import lines as scripts
from tnviz.scripts.lines import lines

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
    + "".join(rf"\times_{n} {_beside(name)}" for n, name in enumerate("ABC", start=1)),
    "images": rf"\violet{{\text{{basis}}}} = \text{{top singular vectors of }} {_beside('A')}",
}


def _sum(topology: str, *bonds: int) -> NetworkSum:
    _, equation = TOPOLOGIES[topology]
    sizes = ((size,) * len(equation.bonds) for size in bonds)
    summands = [of_integers(equation, each, (0, at)) for at, each in enumerate(sizes)]
    return NetworkSum(summands, order=equation.output)


def _code(z: NetworkSum) -> str:
    """Ones stand in for the entries, on which no count depends."""
    making = []
    for name, own in zip("xy", z.summands, strict=True):
        cores = (f"{c!r}: (np.ones({own.core(c).shape}), {i})" for c, i in own.topology.items())
        making.append(f"{name} = tnviz.TensorNetwork({scripts.listing(cores, '{}')})")
    counting = """
        z = x + y
        dense = sum(z.core(name).size for name in z.topology)
        print(f"{z.n_parameters} of its cores' {dense} entries lie in blocks")
    """
    return lines(*making, counting)


def _view(controls: LessonControls) -> LessonView:
    stage = controls.switch("stage", "Add two", _STAGES, "chain")
    if stage == "images":
        return _fusing(controls.slider("rank", "Rank in space", 3, 1, 6))
    x, y = controls.slider("x", "Bonds of X", 3, 1, 4), controls.slider("y", "Bonds of Y", 2, 1, 4)
    z = _sum(stage, x, y)
    cores = list(z.total.topology)
    core = cores[controls.picked("core", len(cores), cores.index(_CORES[stage]))]
    total = z.total
    layout = (free_layout if stage == "chain" else row_layout)(total.topology)
    names = {index: index for index in total.sizes if stage == "chain"}
    diagram = network_diagram(total, layout, SUMMANDS[:2], _STYLE, f"{TOTAL} = X + Y", names)
    blocks, dense, _ = z.storage
    why = remark(f"{TOTAL} is X + Y. {blocks} of its cores' {dense} entries lie in blocks.")
    return LessonView(
        formula=_FORMULAS[stage],
        figure=column(
            "stack",
            replace(diagram, picks={name: at for at, name in enumerate(cores)}),
            plot.core(z, core),
            why,
        ),
        link=Link(
            "networks",
            "Check this sum, and shrink it again",
            {"topology": stage, "x": x, "y": y, "part": core},
        ),
        code=_code(z),
        results={"entries_in_blocks": blocks, "entries_in_dense_cores": dense},
        arrays=z.arrays,
        picked=cores.index(core),
        pick=Pick("core"),
    )


def _fusing(rank: int) -> LessonView:
    chosen = varied_sample(shapes().labels, 2, seed=0).tolist()  # those that /fusion opens on
    images, ranks = shapes().images[chosen], (rank, rank, min(rank**2, 3))
    first, second = ImageSpectra.of(images).truncated(ranks).networks()
    total = first + second
    summands = (
        row(
            "stage close",
            tile(Picture(image, 130, f"Image {name}"), bold(name, colour)),
            tile(
                matrix_picture(
                    own.core("A"), colour, 14 * rank, 130, f"The height factor of {name}"
                ),
                bold(f"A of {name}", colour),
            ),
        )
        for image, own, name, colour in zip(images, (first, second), "XY", SUMMANDS, strict=False)
    )
    fused = total.core("A")
    basis = leading_vectors(fused, rank)
    fusing = (
        tile(
            matrix_picture(fused, GREY, 28 * rank, 130, "The fused factor"),
            "A of the sum",
            shape_text(fused.shape),
        ),
        operator("→"),
        tile(
            matrix_picture(basis, VIOLET, 14 * rank, 130, "The shared basis"),
            bold("Shared basis", VIOLET),
            shape_text(basis.shape),
        ),
    )
    features = int(np.prod(ranks))
    summary = (
        f"With such a basis for each mode, {images[0].size:,} pixel values become "
        f"{shape_text(ranks)} = {counted(features, 'feature')}."
    )
    code = f"""
        images = tnviz.load_shapes().images[{chosen}]
        features = tnviz.SumOfNetworks(ranks={ranks}).fit_transform(images)
        print(f"{{images[0].size:,}} values become {{features.shape[1]}} features")
    """
    return LessonView(
        formula=_FORMULAS["images"],
        figure=column(
            "stack",
            row("stage", *summands),
            row("stage close", *fusing),
            readout(summary),
        ),
        link=Link(
            "fusion",
            "Follow the algorithm from these two images to the whole set",
            {"data": "shapes", "r1": rank, "r2": rank, "r3": ranks[2], "images": 2},
        ),
        code=lines(code),
        results={"features": features},
        arrays={name: total.core(name) for name in total.topology},
    )


def _question() -> Question:
    core = _sum("tucker", 3, 2).total.core("G")
    zeros, filled = np.count_nonzero(core == 0), np.count_nonzero(core)
    return Question(
        "Two Tucker cores of 3 × 3 × 3 and 2 × 2 × 2 have no zeros. How many has the core of their "
        "sum?",
        int(zeros),
        f"It is {shape_text(core.shape)} = {core.size}, and the two blocks fill {filled}. The "
        f"{zeros} zeros keep X's factors from mixing with Y's.",
        hint="The sum is 5 along each side. Take away the two blocks.",
    )


LESSON = Lesson(
    title="The sum of networks",
    short_title="Sums",
    text=r"""
        Two networks of the same form can be added without contracting either. Begin with two chains
        of matrices, $\blue{\mathbf X}$ and $\orange{\mathbf Y}$. Put their first matrices side by
        side, their last ones above each other, and the middle ones on a diagonal. The zeros keep
        blue from ever meeting orange, so the product is the sum.

        One rule covers any connected network: **bond sizes add, and physical sizes stay**. In a
        Tucker network the factors are concatenated, and the cores become blocks on a diagonal.
        Click a node to see its blocks.

        Calvi and others (2018) turn this into **feature fusion**. An image's factors hold its own
        patterns, so a sum gathers all the images' patterns in one matrix for each mode. Its top
        singular vectors are the patterns that recur. Any image's features are its coordinates on
        those.
    """,
    try_this="Choose **Tucker** and drag the large cube round. Then choose **Images**, and compare "
    "the first column of each A.",
    view=_view,
    prediction=Choice(
        "You will add two Tucker networks, with cores of 3 × 3 × 3 and 2 × 2 × 2. What will the "
        "sum's core be?",
        {
            "5 × 5 × 5, with two blocks and many zeros": (
                "The blocks lie on its diagonal, so each meets only its own factors."
            ),
            "3 × 3 × 3, with the entries added": (
                "The cores belong to different factors, so their entries cannot be added."
            ),
            "6 × 6 × 6, as the sizes multiply": (
                "Bonds multiply in an entry-by-entry product of two networks. In a sum they add."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "Why not simply add the two networks node by node?",
        {
            "Their product would then mix X's pieces with Y's": (
                "(A + C)(B + D) has the cross terms AD and CB. The zeros keep those out."
            ),
            "You can, as long as all their bonds have the same sizes": (
                "The shapes then match, but the result is not X + Y: it has cross terms."
            ),
            "It would store more numbers": "It would store fewer. It just would not be the sum.",
        },
    ),
)
