"""/fusion: Algorithm 1 of Calvi, Kisil and Mandic (2018), step by step."""

from functools import partial

import streamlit as st

import tnviz
from tnviz import plot
from tnviz._support.wording import and_list, shape_text
from tnviz.app.pages.fusion import shared_work
from tnviz.app.pages.fusion.downloads import of_fusion
from tnviz.app.pages.fusion.settings import AXES, BLOCK, IMAGE, IMAGES, SEED
from tnviz.app.runtime.shared_trials import tensorise
from tnviz.app.saving.sources import dataset_variable
from tnviz.app.settings.datasets import DATA, choose_dataset, show_downloads_of
from tnviz.app.settings.feature_ranks import rank_setting, rank_sliders
from tnviz.app.settings.tensor_choice import CHANNELS
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import heading, section
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import varied_sample
from tnviz.decompositions.tucker import possible_ranks
from tnviz.features.cores import mode_names
from tnviz.features.ranks import TUCKER_RANKS
from tnviz.features.sum_of_networks import SumOfNetworks
from tnviz.features.tensors import PIXELS
from tnviz.plot.fusion import ImageSum
from tnviz.plot.spec.layout import thumbnails
from tnviz.scripts.calls import Call, Variable

SETTINGS = (DATA, CHANNELS, *map(rank_setting, TUCKER_RANKS), IMAGES, SEED, IMAGE, BLOCK, AXES)

_N_OFFERED = 18


def show() -> None:
    original = choose_dataset()
    data = dataset_variable(original)
    with st.sidebar:
        tensor = CHANNELS.show()
        if tensor != PIXELS:
            data = Variable("data", Call(tnviz.tensorise, data, tensor).using(tensorise))
        dataset = data.value
        ranks = Variable("ranks", _choose_ranks(dataset, tensor))
        count = IMAGES.show()
        seed = SEED.show()
    offered = varied_sample(dataset.labels, _N_OFFERED, seed).tolist()
    shown = Variable("shown", offered[:count])

    heading(
        "Fusing features by a sum of networks",
        "Adding the images' own networks gathers their patterns in one place. The strongest "
        "patterns then describe any image in a few numbers.",
    )
    with st.container():  # always there, so that the figures below keep their places
        if tensor != PIXELS:
            _show_edges(data, offered[0], tensor)
    image_sum = _show_sum(data, shown, ranks)
    fitting = Call(SumOfNetworks, ranks).method("fit", data.attribute("images"))
    model = Variable("model", fitting, value=shared_work.fitted(dataset, ranks.value))
    section(
        "4. Their top singular vectors are the shared bases",
        f"From here on the sum takes in all {len(dataset):,} images. Above are the singular values "
        "of each concatenated factor, and below the vectors that are kept.",
    )
    show_figure("bases", "The shared bases", Call(plot.shared_bases, model))
    chosen = _show_features(data, offered, model)
    n_axes = _show_scatter(data, model, chosen)
    st.caption("Method: Algorithm 1 of Calvi, Kisil and Mandic (2018).")
    show_downloads_of(original, of_fusion(data, model, image_sum.total, tensor, n_axes))


def _choose_ranks(dataset: Dataset, tensor: str) -> tuple[int, ...]:
    ranks = rank_sliders(TUCKER_RANKS, dataset.image_shape, tensor)
    usable = possible_ranks(ranks, dataset.image_shape)
    if usable != ranks:
        st.caption(
            f":material/info: One image's core can use no more than {shape_text(usable)}: no "
            "rank above the product of the others. The extra columns still widen the shared "
            "basis, and so add features."
        )
    return ranks


def _show_edges(data: Variable[Dataset], index: int, tensor: str) -> None:
    section(
        "First, each image becomes a tensor of edges",
        "A slice shows where the image gets brighter in one direction, which its small key "
        "draws. Below, a tensor is shown as strokes along its edges, with a colour for "
        "each direction.",
    )
    picture = data.attribute("pictures").item(index)
    show_figure("edges", "The tensor of edges", Call(plot.edges, picture, colour=tensor == "both"))


def _show_sum(
    data: Variable[Dataset], shown: Variable[list[int]], ranks: Variable[tuple[int, ...]]
) -> ImageSum:
    """Show steps 1 to 3, and give the sum that they draw."""
    section(
        "1. Each image becomes a Tucker network",
        f"A core G of {shape_text(ranks.value)} is joined to factors A, B and C, for "
        f"{and_list(mode_names(data.value.image_shape[2]))}. A number is the size of an index. The "
        "right picture is what the network rebuilds.",
    )
    networks = Call(plot.image_networks, data, shown, ranks).using(shared_work.image_networks)
    show_figure("own-networks", "Each image's network", networks)

    image_sum = shared_work.summed(data.value, shown.value, ranks.value)
    section(
        "2. Add the networks",
        "Bond sizes add and physical sizes stay. The fused core is "
        f"**{shape_text(image_sum.core_shape)}**: one block from each image, and zero everywhere "
        "else. Larger entries are more vivid. Drag to turn it, and click a block for its image.",
    )
    block = BLOCK.picked(range(len(shown.value)))
    core = Call(plot.fused_core, data, shown, ranks, block=block).using(shared_work.fused_core)
    show_figure("sum", "The sum and its core", core, picked=block, on_pick=BLOCK.write)

    section(
        "3. The factors lie side by side",
        "Each fused factor is the images' own factors in a row, underlined here in their colours. "
        "Each image's factors are scaled by the cube root of its core's norm, so a stronger image "
        "counts for more. Similar columns recur, which is what the next step finds.",
    )
    factors = Call(plot.fused_factors, data, shown, ranks).using(shared_work.fused_factors)
    show_figure("concatenation", "The factors side by side", factors)
    return image_sum


def _show_features(
    data: Variable[Dataset], offered: list[int], model: Variable[SumOfNetworks]
) -> int:
    """Show step 5, and give the index of the chosen image."""
    dataset = data.value
    section(
        "5. An image's features are its projection on those bases",
        "Click an image. Each grid is a slice of its new core: rows follow the height basis and "
        "columns the width basis, with one grid for each vector of the third basis.",
    )
    chosen = offered[IMAGE.picked(offered)]
    names = [dataset.image_names[index] for index in offered]
    choices = partial(thumbnails, dataset.pictures[offered], offered, names, 48)
    show_figure("offered", "", choices, picked=chosen, on_pick=IMAGE.write)
    image = data.attribute("images").item(chosen)
    features = Call(plot.features, model, image, name=dataset.image_names[chosen])
    show_figure("features-of-one", "One image's features", features)
    return chosen


def _show_scatter(data: Variable[Dataset], model: Variable[SumOfNetworks], marked: int) -> int:
    """Show step 6, and give its number of axes."""
    title, control = st.columns((5, 1), vertical_alignment="bottom")
    with title:
        section(
            "6. The whole set in those features",
            f"Each mark is one of the {len(data.value):,} images, on the directions along which "
            "the features vary most. No label was used to place them. Point at a mark to see its "
            "image. Click a class to hide it, or click it twice to see it alone.",
        )
    with control:
        n_axes = int(AXES.show())
    scatter = Call(plot.scatter, model, data, axes=n_axes, marked=marked)
    show_figure("scatter", "The whole set", scatter.using(shared_work.scatter))
    return n_axes
