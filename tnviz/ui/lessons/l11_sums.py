"""The sum of networks, and why it fuses features (Calvi, Kisil and Mandic, 2018)."""

import numpy as np

from tnviz.checks import counted, shape_text
from tnviz.decompositions.linalg import leading_vectors
from tnviz.exports.code import block
from tnviz.exports.networks import NetworksView
from tnviz.features.image_networks import ImageSpectra
from tnviz.figures.boards import img, tile
from tnviz.figures.diagrams.build import Style, network_diagram
from tnviz.figures.diagrams.layout import free_layout, row_layout
from tnviz.figures.diagrams.svg import inline_svg
from tnviz.figures.fusion import sum_diagram
from tnviz.figures.images import plain
from tnviz.figures.markup import div
from tnviz.figures.networks.parts import core_board
from tnviz.figures.palette import GREY, SUMMANDS, VIOLET
from tnviz.figures.teaching.numbers import coloured, readout
from tnviz.figures.teaching.pictures import matrix_picture
from tnviz.ui.datasets import shapes
from tnviz.ui.lessons.kit import Knobs, Lesson, Link, Question, Scene
from tnviz.workbench.addition import TOTAL
from tnviz.workbench.bench import Bench
from tnviz.workbench.topologies import TOPOLOGIES

_STAGES = {"chain": "Matrix chain", "tucker": "Tucker", "images": "Images"}
_CORES = {"chain": "B", "tucker": "G"}
_STYLE = Style(radius=17, font=15, pitch=100, leg=12)
_IMAGES = [0, 96]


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


def _bench(topology: str, x: int, y: int) -> Bench:
    _, equation = TOPOLOGIES[topology]
    return Bench(
        equation, tuple((size,) * len(equation.bonds) for size in (x, y)), (1.0, 1.0), 0, None
    )


def _scene(knobs: Knobs) -> Scene:
    stage = knobs.switch("stage", "Add two", _STAGES, "chain")
    if stage == "images":
        return _fusing(knobs.slider("rank", "Rank in space", 3, 1, 6))
    x, y = knobs.slider("x", "Bonds of X", 3, 1, 4), knobs.slider("y", "Bonds of Y", 2, 1, 4)
    bench = _bench(stage, x, y)
    addition = bench.addition
    cores = list(addition.total.topology)
    core = cores[knobs.picked("core", len(cores), cores.index(_CORES[stage]))]
    total = addition.total
    layout = (free_layout if stage == "chain" else row_layout)(total.topology)
    names = {index: index for index in total.sizes if stage == "chain"}
    diagram = network_diagram(total, layout, SUMMANDS[:2], _STYLE, f"{TOTAL} = X + Y", names)
    saved = NetworksView(bench, None, core).takeaway({"The sum": diagram}, "")
    blocks, dense, _ = addition.storage
    why = div("remark", f"{TOTAL} is X + Y. {blocks} of its cores' {dense} entries lie in blocks.")
    return Scene(
        formula=_FORMULAS[stage],
        figure=div(
            "stack",
            inline_svg(diagram, {name: at for at, name in enumerate(cores)}),
            core_board(addition, core, {}),
            why,
        ),
        link=Link(
            "networks",
            "Check this sum, and shrink it again",
            {"topology": stage, "x": x, "y": y, "part": core},
        ),
        code=saved.script.partition("\n\n")[2],
        results={"entries_in_blocks": blocks, "entries_in_dense_cores": dense},
        arrays=saved.arrays(),
        figures=saved.figures,
        picked=cores.index(core),
        on_pick=lambda value: knobs.set("core", value),
    )


def _fusing(rank: int) -> Scene:
    images, ranks = shapes().images[_IMAGES], (rank, rank, min(rank**2, 3))
    first, second = ImageSpectra.of(images).truncated(ranks).networks()
    total = first + second
    summands = (
        div(
            "stage close",
            tile(img(plain(image), 130, f"Image {name}"), coloured(name, colour)),
            tile(
                matrix_picture(
                    own.core("A"), colour, 14 * rank, 130, f"The height factor of {name}"
                ),
                coloured(f"A of {name}", colour),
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
        div("operator", "→"),
        tile(
            matrix_picture(basis, VIOLET, 14 * rank, 130, "The shared basis"),
            coloured("Shared basis", VIOLET),
            shape_text(basis.shape),
        ),
    )
    features = int(np.prod(ranks))
    summary = (
        f"With such a basis for each mode, {images[0].size:,} pixel values become "
        f"{shape_text(ranks)} = {counted(features, 'feature')}."
    )
    code = f"""
        images = tnviz.load_shapes().images[{_IMAGES}]
        features = tnviz.SumOfNetworks(ranks={ranks}).fit_transform(images)
        print(f"{{images[0].size:,}} values become {{features.shape[1]}} features")
    """
    return Scene(
        formula=_FORMULAS["images"],
        figure=div(
            "stack",
            div("stage", *summands),
            div("stage close", *fusing),
            readout(summary),
        ),
        link=Link(
            "fusion",
            "Follow the algorithm on a whole set",
            {"data": "shapes", "r1": rank, "r2": rank, "r3": ranks[2], "images": 2},
        ),
        code=block(code),
        results={"features": features},
        arrays={name: total.core(name) for name in total.topology},
        figures={"The sum": sum_diagram(total)},
    )


def _question() -> Question:
    core = _bench("tucker", 3, 2).addition.total.core("G")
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
    scene=_scene,
    question=_question,
)
