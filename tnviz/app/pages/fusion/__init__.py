"""/fusion: Algorithm 1 of Calvi, Kisil and Mandic (2018), step by step."""

from functools import partial

import streamlit as st

from tnviz import plot
from tnviz._support.palette import SUMMANDS
from tnviz._support.wording import and_list, shape_text
from tnviz.app.pages.fusion.downloads import of_fusion
from tnviz.app.runtime import url_state
from tnviz.app.runtime.cache import cached
from tnviz.app.widgets import controls
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.datasets import choose_dataset, loading_code, show_downloads_of
from tnviz.app.widgets.display import heading, section
from tnviz.app.widgets.tensor_choice import choose_tensor
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import varied_sample
from tnviz.decompositions.tucker import possible_ranks
from tnviz.experiments.trials import prepared
from tnviz.features.cores import mode_names
from tnviz.features.ranks import TUCKER_RANKS
from tnviz.features.sum_of_networks import SumOfNetworks
from tnviz.features.tensors import PIXELS, tensorise
from tnviz.networks.topologies import TUCKER_CORE
from tnviz.plot.fusion import summed
from tnviz.plot.spec.layout import thumbnails

_OFFERED = 18


@cached
def _fitted(dataset: Dataset, ranks: tuple[int, ...]) -> SumOfNetworks:
    return SumOfNetworks(ranks).fit(prepared(dataset, "sum"))


def show() -> None:
    images = choose_dataset()
    with st.sidebar:
        dataset = tensorise(images, tensor := choose_tensor())
        ranks = controls.rank_sliders(TUCKER_RANKS, dataset.image_shape, tensor)
        if (usable := possible_ranks(ranks, dataset.image_shape)) != ranks:
            st.caption(
                f":material/info: One image's core can use no more than {shape_text(usable)}: no "
                "rank above the product of the others. The extra columns still widen the shared "
                "basis, and so add features."
            )
        count = controls.slider(
            "images", "Images in the diagram", 4, 2, len(SUMMANDS), "How many networks are drawn."
        )
        seed = controls.seed("Draws other images.")
    offered = varied_sample(dataset.labels, _OFFERED, seed).tolist()

    heading(
        "Fusing features by a sum of networks",
        "Adding the images' own networks gathers their patterns in one place. The strongest "
        "patterns then describe any image in a few numbers.",
    )
    shown = offered[:count]
    with st.container():  # always there, so that the figures below keep their places
        if tensor != PIXELS:
            section(
                "First, each image becomes a tensor of edges",
                "A slice shows where the image gets brighter in one direction, which its small key "
                "draws. Below, a tensor is shown as strokes along its edges, with a colour for "
                "each direction.",
            )
            edges = partial(plot.edges, images.images[shown[0]], colour=tensor == "both")
            show_figure("edges", "The tensor of edges", edges)
    block = _show_sum(dataset, shown, ranks)
    model = _fitted(dataset, ranks)
    section(
        "4. Their top singular vectors are the shared bases",
        f"From here on the sum takes in all {len(dataset):,} images. Above are the singular values "
        "of each concatenated factor, and below the vectors that are kept.",
    )
    show_figure("bases", "The shared bases", partial(plot.shared_bases, model))
    chosen = _show_features(dataset, offered, model)
    title, control = st.columns((5, 1), vertical_alignment="bottom")
    with title:
        section(
            "6. The whole set in those features",
            f"Each mark is one of the {len(dataset):,} images, on the directions along which the "
            "features vary most. No label was used to place them. Point at a mark to see its "
            "image. Click a class to hide it, or click it twice to see it alone.",
        )
    with control:
        axes = int(controls.switch("axes", "Axes", {"2": "2-D", "3": "3-D"}, "2", labelled=False))
    scatter = partial(plot.scatter, model, dataset, axes=axes, marked=chosen)
    show_figure("scatter", "The whole set", scatter)
    st.caption("Method: Algorithm 1 of Calvi, Kisil and Mandic (2018).")
    show_downloads_of(
        images, of_fusion(dataset, loading_code(), tensor, model, shown, block, chosen, axes)
    )


def _show_sum(dataset: Dataset, shown: list[int], ranks: tuple[int, ...]) -> int:
    """Show steps 1 to 3, and return the clicked block."""
    block = controls.picked("block", range(len(shown)))
    section(
        "1. Each image becomes a Tucker network",
        f"A core G of {shape_text(ranks)} is joined to factors A, B and C, for "
        f"{and_list(mode_names(dataset.image_shape[2]))}. A number is the size of an index. The "
        "right picture is what the network rebuilds.",
    )
    networks = partial(plot.image_networks, dataset, shown, ranks)
    show_figure("own-networks", "Each image's network", networks)
    total = summed(dataset, shown, ranks)[1]
    fused_shape = [total.sizes[bond] for bond in total.topology[TUCKER_CORE]]
    section(
        "2. Add the networks",
        f"Bond sizes add and physical sizes stay. The fused core is **{shape_text(fused_shape)}**: "
        "one block from each image, and zero everywhere else. Larger entries are more vivid. "
        "Drag to turn it, and click a block for its image.",
    )
    core = partial(plot.fused_core, dataset, shown, ranks, block=block)
    show_figure(
        "sum", "The sum and its core", core, picked=block, on_pick=partial(url_state.write, "block")
    )
    section(
        "3. The factors lie side by side",
        "Each fused factor is the images' own factors in a row, underlined here in their colours. "
        "Each image's factors are scaled by the cube root of its core's norm, so a stronger image "
        "counts for more. Similar columns recur, which is what the next step finds.",
    )
    factors = partial(plot.fused_factors, dataset, shown, ranks)
    show_figure("concatenation", "The factors side by side", factors)
    return block


def _show_features(dataset: Dataset, offered: list[int], model: SumOfNetworks) -> int:
    chosen = offered[controls.picked("image", offered)]
    section(
        "5. An image's features are its projection on those bases",
        "Click an image. Each grid is a slice of its new core: rows follow the height basis and "
        "columns the width basis, with one grid for each vector of the third basis.",
    )
    images, names = dataset.pictures[offered], [dataset.image_names[at] for at in offered]
    choices, choose = (
        partial(thumbnails, images, offered, names, 48),
        partial(url_state.write, "image"),
    )
    show_figure("offered", "", choices, picked=chosen, on_pick=choose)
    one = partial(plot.features, model, dataset.images[chosen], name=dataset.image_names[chosen])
    show_figure("features-of-one", "One image's features", one)
    return chosen
