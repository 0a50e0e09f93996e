"""/fusion: Algorithm 1 of Calvi, Kisil and Mandic (2018), step by step."""

from functools import partial
from typing import NamedTuple

import streamlit as st

from tnviz.checks import Floats, shape_text
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import varied_sample
from tnviz.decompositions.tucker import possible_ranks
from tnviz.experiments.trials import prepared
from tnviz.exports.fusion import FusionView
from tnviz.features.analysis import principal_plane
from tnviz.features.image_networks import ImageNetworks, ImageSpectra
from tnviz.features.ranks import TUCKER_RANKS
from tnviz.features.sum_of_networks import SumOfNetworks
from tnviz.figures import fusion
from tnviz.figures.boards import thumbnails
from tnviz.figures.feature_charts import bases_board
from tnviz.figures.markup import Markup, drawn
from tnviz.figures.palette import SUMMANDS
from tnviz.figures.scatter import scatter_chart
from tnviz.memo import memo
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import TUCKER_CORE
from tnviz.ui import address, controls
from tnviz.ui.components import board
from tnviz.ui.datasets import choose_dataset, loading_code, offer_from
from tnviz.ui.display import heading, section

_OFFERED = 18
_fusions = memo(megabytes=50)


class _Fused(NamedTuple):
    model: SumOfNetworks
    points: Floats
    shares: Floats


@_fusions
def _fused(dataset: Dataset, ranks: tuple[int, ...]) -> _Fused:
    model = SumOfNetworks(ranks).fit(prepared(dataset, "sum"))
    return _Fused(model, *principal_plane(model.transform(dataset.images)))


@_fusions
def _summed(
    dataset: Dataset, shown: list[int], ranks: tuple[int, ...]
) -> tuple[ImageNetworks, TensorNetwork]:
    own = ImageSpectra.of(dataset.images[shown]).truncated(ranks)
    first, *others = own.networks()
    return own, sum(others, start=first)


@drawn
def _boards(
    dataset: Dataset, shown: list[int], ranks: tuple[int, ...], block: int
) -> tuple[Markup, Markup, Markup]:
    """Of steps 1 to 3."""
    images, names = dataset.images[shown], [dataset.image_names[index] for index in shown]
    own, total = _summed(dataset, shown, ranks)
    return (
        fusion.own_networks_board(images, own, names),
        fusion.sum_board(total, images, names, block),
        fusion.concatenation_board(total),
    )


@drawn
def _scatter(dataset: Dataset, ranks: tuple[int, ...], chosen: int) -> Markup:
    _, points, shares = _fused(dataset, ranks)
    return scatter_chart(dataset, points, shares, chosen)


def show() -> None:
    dataset = choose_dataset()
    with st.sidebar:
        ranks = controls.rank_sliders(TUCKER_RANKS, dataset.image_shape)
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
    _show_sum(dataset, shown, ranks)
    fused = _fused(dataset, ranks)
    _show_bases(dataset, fused.model)
    chosen = _show_features(dataset, offered, fused.model)
    section(
        "6. The whole set in those features",
        f"Each mark is one of the {len(dataset):,} images, on the two directions along which the "
        "features vary most. No label was used to place them. Point at a class to single it out.",
    )
    board("scatter", _scatter(dataset, ranks, chosen))
    st.caption("Method: Algorithm 1 of Calvi, Kisil and Mandic (2018).")
    own, total = _summed(dataset, shown, ranks)
    view = FusionView(dataset, shown, own, total, *fused, chosen)
    offer_from(dataset, view.takeaway(loading_code()))


def _show_sum(dataset: Dataset, shown: list[int], ranks: tuple[int, ...]) -> None:
    block = controls.picked("block", range(len(shown)))
    own_networks, their_sum, concatenation = _boards(dataset, shown, ranks, block)
    section(
        "1. Each image becomes a Tucker network",
        f"A core G of {shape_text(ranks)} is joined to factors A, B and C, for height, width and "
        "colour. A number is the size of an index. The right picture is what the network rebuilds.",
    )
    board("own-networks", own_networks)

    _, total = _summed(dataset, shown, ranks)
    fused_shape = [total.sizes[bond] for bond in total.topology[TUCKER_CORE]]
    section(
        "2. Add the networks",
        f"Bond sizes add and physical sizes stay. The fused core is **{shape_text(fused_shape)}**: "
        "one block from each image, and zero everywhere else. Larger entries are more vivid. "
        "Drag to turn it, and click a block for its image.",
    )
    board("sum", their_sum, picked=block, on_pick=partial(address.write, "block"))
    section(
        "3. The factors lie side by side",
        "Each fused factor is the images' own factors in a row, underlined here in their colours. "
        "Each image's factors are scaled by the cube root of its core's norm, so a stronger image "
        "counts for more. Similar columns recur, which is what the next step finds.",
    )
    board("concatenation", concatenation)


def _show_bases(dataset: Dataset, model: SumOfNetworks) -> None:
    section(
        "4. Their top singular vectors are the shared bases",
        f"From here on the sum takes in all {len(dataset):,} images. Above are the singular values "
        "of each concatenated factor, and below the vectors that are kept.",
    )
    board("bases", bases_board(model.singular_values_, model.bases_, len(dataset)))


def _show_features(dataset: Dataset, offered: list[int], model: SumOfNetworks) -> int:
    chosen = offered[controls.picked("image", offered)]
    section(
        "5. An image's features are its projection on those bases",
        "Click an image. Each grid is a slice of its new core: rows follow the height basis and "
        "columns the width basis, with one grid for each colour basis vector.",
    )
    board(
        "offered",
        thumbnails(
            dataset.images[offered], offered, [dataset.image_names[at] for at in offered], 48
        ),
        picked=chosen,
        on_pick=partial(address.write, "image"),
    )
    features = model.transform(dataset.images[[chosen]])
    core = features.reshape(model.ranks)
    rebuilt = model.inverse_transform(features)[0]
    name = dataset.image_names[chosen]
    board("features-of-one", fusion.features_board(dataset.images[chosen], core, rebuilt, name))
    return chosen
