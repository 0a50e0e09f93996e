"""/fusion: Algorithm 1 of Calvi, Kisil and Mandic (2018), step by step."""

from dataclasses import replace
from functools import partial

import streamlit as st

import tnviz
from tnviz import plot
from tnviz._support.wording import and_list, shape_text
from tnviz.app.pages.fusion import shared_work
from tnviz.app.pages.fusion.downloads import of_fusion
from tnviz.app.pages.fusion.settings import AXES, BLOCK, FIRST, IMAGE, IMAGES, SEED
from tnviz.app.runtime.shared_trials import tensorise
from tnviz.app.settings import samples
from tnviz.app.settings.feature_ranks import MODE_RANKS, rank_setting, rank_sliders
from tnviz.app.settings.samples import SampleSet
from tnviz.app.settings.tensor_choice import CHANNELS
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import escaped, heading, section
from tnviz.data.dataset import Dataset
from tnviz.data.samples import Samples
from tnviz.data.sampling import varied_sample
from tnviz.decompositions.tucker import possible_ranks
from tnviz.features.sum_of_networks import SumOfNetworks
from tnviz.features.tensors import PIXELS
from tnviz.networks.topologies import factor_name
from tnviz.plot.fusion import SampleSum
from tnviz.plot.sample_drawing import thumbnails_of
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.layout import thumbnails
from tnviz.scripts.calls import Call, Variable

SETTINGS = (
    *samples.SETTINGS,
    CHANNELS,
    *map(rank_setting, MODE_RANKS),
    IMAGES,
    SEED,
    FIRST,
    IMAGE,
    BLOCK,
    AXES,
)

_N_OFFERED = 18


def show() -> None:
    original = samples.choose_samples()
    chosen_set = original
    with st.sidebar:
        tensor = CHANNELS.show() if original.images else PIXELS
        if tensor != PIXELS:
            edges = Call(tnviz.tensorise, original.data, tensor).using(tensorise)
            chosen_set = SampleSet(Variable("data", edges))
        data = chosen_set.data
        dataset = chosen_set.samples
        noun = dataset.noun
        ranks = Variable("ranks", _choose_ranks(original.samples, tensor, dataset.sample_shape))
        count = replace(IMAGES, label=f"{noun.capitalize()}s in the diagram").show()
        seed = SEED.show()
    offered = _offered(dataset, seed)
    shown = Variable("shown", offered[:count])

    heading(
        "Fusing features by a sum of networks",
        f"Each {noun} becomes a tensor network, and the networks' sum gathers all their patterns. "
        f"The strongest patterns then describe any {noun} in a few numbers.",
    )
    with st.container():  # always there, so that the figures below keep their places
        if tensor != PIXELS:
            _show_edges(data, offered[0], tensor)
    image_sum = _show_sum(data, shown, ranks)
    fitting = Call(SumOfNetworks, ranks).method("fit", chosen_set.all())
    model = Variable("model", fitting, value=shared_work.fitted(dataset, ranks.value))
    section(
        "4. Their top singular vectors are the shared bases",
        f"From this step onwards, the sum of networks includes all {len(dataset):,} {noun}s. The "
        "upper row shows each concatenated factor's singular values, and the lower row shows the "
        "singular vectors that are kept.",
    )
    show_figure("bases", "The shared bases", Call(plot.shared_bases, model))
    chosen = _show_features(chosen_set, offered, model)
    n_axes = _show_scatter(data, model, chosen)
    st.caption("Method: Algorithm 1 of Calvi, Kisil and Mandic (2018).")
    original.show_downloads(of_fusion(chosen_set, model, image_sum.total, tensor, n_axes))


def _offered(dataset: Samples, seed: int) -> list[int]:
    """Draw samples of all classes, after any that the link puts first."""
    drawn = varied_sample(dataset.labels, _N_OFFERED, seed).tolist()
    first = FIRST.picked(dataset.sample_names, default=drawn[0])
    return list(dict.fromkeys([first, *drawn]))[:_N_OFFERED]


def _choose_ranks(dataset: Samples, tensor: str, shape: tuple[int, ...]) -> tuple[int, ...]:
    ranks = rank_sliders(MODE_RANKS[: len(shape)], dataset, tensor)
    usable = possible_ranks(ranks, shape)
    if usable != ranks:
        st.caption(
            f":material/info: One {dataset.noun}'s core can be at most {shape_text(usable)}, "
            "because no rank can exceed the product of the others. The factors' extra columns "
            "still widen the shared basis, and so add features."
        )
    return ranks


def _show_edges(data: Variable[Dataset], index: int, tensor: str) -> None:
    section(
        "First, each image becomes a tensor of edges",
        "Each slice shows where the image gets brighter in one direction, given by the slice's "
        "small key. Below, such tensors are drawn as strokes along the image's edges, coloured by "
        "direction.",
    )
    picture = data.attribute("pictures").item(index)
    show_figure("edges", "The tensor of edges", Call(plot.edges, picture, colour=tensor == "both"))


def _show_sum(
    data: Variable[Samples], shown: Variable[list[int]], ranks: Variable[tuple[int, ...]]
) -> SampleSum:
    """Show steps 1 to 3, and give the sum that they draw."""
    noun = data.value.noun
    modes = data.value.sample_modes.names
    factors = and_list(factor_name(mode) for mode in range(len(modes)))
    section(
        f"1. Each {noun} becomes a Tucker network",
        f"A core G of {shape_text(ranks.value)} is joined to factors {factors}, for "
        f"{and_list(map(escaped, modes))}. Each number is the size of an index. The picture on "
        "the right is the network's reconstruction.",
    )
    networks = Call(plot.image_networks, data, shown, ranks).using(shared_work.image_networks)
    show_figure("own-networks", f"Each {noun}'s network", networks)

    image_sum = shared_work.summed(data.value, shown.value, ranks.value)
    turning = "Drag to turn it, and click" if len(modes) > 2 else "Click"
    section(
        "2. Add the networks",
        "Bond sizes add up, and physical sizes stay the same. The fused core is "
        f"**{shape_text(image_sum.core_shape)}**: one block from each {noun}, and zero everywhere "
        f"else. Larger entries have stronger colours. {turning} a block to see its {noun}.",
    )
    block = BLOCK.picked(range(len(shown.value)))
    core = Call(plot.fused_core, data, shown, ranks, block=block).using(shared_work.fused_core)
    show_figure("sum", "The sum and its core", core, picked=block, on_pick=BLOCK.write)

    section(
        "3. The factors lie side by side",
        f"Each fused factor joins the {noun}s' own factors side by side, underlined in each "
        f"{noun}'s colour. Each {noun}'s factors are scaled to absorb the norm of its core. So "
        f"{noun}s with larger norms have more weight in the fused factors. The next step finds "
        "the columns that recur.",
    )
    joined = Call(plot.fused_factors, data, shown, ranks).using(shared_work.fused_factors)
    show_figure("concatenation", "The factors side by side", joined)
    return image_sum


def _show_features(
    chosen_set: SampleSet, offered: list[int], model: Variable[SumOfNetworks]
) -> int:
    """Show step 5, and give the index of the chosen sample."""
    dataset = chosen_set.samples
    one = "an image" if chosen_set.images else "a sample"
    first, second, *others = map(escaped, dataset.sample_modes.names)
    reading = (
        f"The features form a new core, with a row for each basis vector of mode {first}, and a "
        f"column for each basis vector of mode {second}."
    )
    if others:
        reading += f" There is one such grid for each basis vector of {and_list(others)}."
    section(
        f"5. {one.capitalize()}'s features are its projection on those bases",
        f"Click {one}. {reading}",
    )
    chosen = offered[IMAGE.picked(offered)]
    choices = partial(_thumbnails, dataset, offered)
    show_figure("offered", "", choices, picked=chosen, on_pick=IMAGE.write)
    features = Call(plot.features, model, chosen_set.one(chosen), name=dataset.sample_names[chosen])
    show_figure("features-of-one", f"One {dataset.noun}'s features", features)
    return chosen


def _thumbnails(dataset: Samples, offered: list[int]) -> Figure:
    names = [dataset.sample_names[index] for index in offered]
    return thumbnails(thumbnails_of(dataset, offered), offered, names, 48)


def _show_scatter(data: Variable[Samples], model: Variable[SumOfNetworks], marked: int) -> int:
    """Show step 6, and give its number of axes."""
    title, control = st.columns((5, 1), vertical_alignment="bottom")
    with title:
        section(
            "6. The whole set in those features",
            f"Each mark is one of the {len(data.value):,} {data.value.noun}s, plotted on the "
            "features' principal components. The positions were computed without the class "
            "labels. Point at a mark to identify it. Click a class to hide it, or click it twice "
            "to see it alone.",
        )
    with control:
        n_axes = int(AXES.show())
    scatter = Call(plot.scatter, model, data, axes=n_axes, marked=marked)
    show_figure("scatter", "The whole set", scatter.using(shared_work.scatter))
    return n_axes
