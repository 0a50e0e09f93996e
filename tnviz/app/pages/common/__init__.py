"""/common: what a group of samples shares, and what is each one's own."""

from functools import partial

import streamlit as st

from tnviz import plot
from tnviz.app.pages.common.downloads import of_group, with_picture
from tnviz.app.pages.common.group import Group
from tnviz.app.pages.common.settings import IMAGE, METHOD, SEED
from tnviz.app.settings import samples
from tnviz.app.settings.feature_ranks import rank_setting, rank_sliders
from tnviz.app.settings.groups import GROUP, choose_group, group_members
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import heading, section
from tnviz.app.widgets.uploads.picture import show_own_parts
from tnviz.data.dataset import Dataset
from tnviz.data.samples import Samples
from tnviz.features.common_parts import METHODS, CommonBases
from tnviz.features.ranks import BASIS_RANK, TERMS
from tnviz.plot.sample_drawing import thumbnails_of
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.layout import thumbnails
from tnviz.scripts.calls import Call, Code, Variable

SETTINGS = (
    *samples.SETTINGS,
    METHOD,
    rank_setting(TERMS),
    rank_setting(BASIS_RANK),
    GROUP,
    SEED,
    IMAGE,
)

# A template, because naming the class would import scikit-learn, which this page does not need.
_FITTING = (
    "tnviz.CommonIndividual($method, terms=$terms, rank=$rank, random_state=$seed).fit($images)"
)


def show() -> None:
    chosen_set = samples.choose_samples()
    dataset = chosen_set.samples
    data = chosen_set.data
    noun = dataset.noun
    with st.sidebar:
        method, group = _choose_method_and_group(dataset)
    members = chosen_set.some(Variable("group", group.members))
    images = Variable("images" if chosen_set.images else "members", members)

    def fitted(method: str) -> Variable[CommonBases]:
        ranks = {"terms": group.terms, "rank": group.rank}
        fitting = Code(_FITTING, method=method, **ranks, seed=group.seed, images=images)
        return Variable(method, fitting, value=group.model(method))

    heading(
        "Common and individual parts",
        f"A group of {len(group.members)} of the set's {len(dataset):,} {noun}s is decomposed "
        f"together. Click any {noun} to see it as a weighted sum of the group's shared bases, "
        "plus an individual part.",
    )
    chosen = group.members[IMAGE.picked(group.members)]
    choices = partial(_thumbnails, dataset, group.members)
    show_figure("group-images", "", choices, picked=chosen, on_pick=IMAGE.write)
    model = fitted(method)
    image = chosen_set.one(chosen)
    split = Call(plot.parts, model, image, name=dataset.sample_names[chosen])
    show_figure("split", f"The chosen {noun}", split)
    st.caption(
        f"The error is the individual part's norm divided by the original {noun}'s norm. Across "
        f"the group, the error of {METHODS[method].label} is **{group.parts(method).error:.3f}**. "
        f"{_colour_key(dataset)}"
    )
    own = show_own_parts(data, model) if chosen_set.images else None
    if group.terms >= len(group.members):
        st.sidebar.caption(
            ":material/info: The number of bases R is at least the group's size, "
            f"{len(group.members)}, so each {noun} can have its own basis. In that case, the "
            f"{noun}s may share no basis."
        )

    # The comparison needs a second fit, so the similarity below it is sent first.
    comparison = st.container()
    if dataset.class_descriptor:
        _show_similarity(dataset, Call(plot.similarity, model, data, seed=group.seed))
    with comparison:
        models = [fitted(name) for name in METHODS]
        _introduce_comparison(group)
        show_figure("comparison", "CPD above LL1", Call(plot.compare_parts, models, images))
    _show_clusters(dataset, Call(plot.clusters, model, data, seed=group.seed))
    downloads = of_group(group, method)
    chosen_set.show_downloads(with_picture(downloads, group, own) if own else downloads)
    st.caption("Method: Kisil, Calvi, Cichocki and Mandic (2018).")


def _show_similarity(dataset: Samples, figure: Call[Figure]) -> None:
    st.space("xsmall")
    section(
        "Cosine similarity, before and after",
        f"Each cell compares two {dataset.noun}s, drawn from the whole set. The more the squares "
        "on the diagonal stand out, the better cosine similarity separates the classes.",
    )
    show_figure("similarity", "Cosine similarity", figure)


def _show_clusters(dataset: Samples, figure: Call[Figure]) -> None:
    reading = (
        f"Each mark is one {dataset.noun}. The left plot uses the weights on the common bases, "
        "and the right plot uses the same number of principal components."
    )
    if len(dataset.class_names) > 1:
        reading += (
            " The adjusted Rand index compares the classes with the clusters that k-means finds: "
            "1 is a perfect match, and 0 is chance."
        )
    st.space("xsmall")
    section("Do the weights form clusters?", reading)
    show_figure("clusters", "Clusters", figure)


def _choose_method_and_group(dataset: Samples) -> tuple[str, Group]:
    method = METHOD.show()
    terms, rank = rank_sliders((TERMS, BASIS_RANK), dataset)
    if not METHODS[method].has_rank:
        label = METHODS[method].label
        st.caption(
            f"{label} ignores the rank L, which affects only the LL1 fit further down this page."
        )
    group_name = choose_group(dataset)
    seed = SEED.show()
    members = group_members(dataset, group_name, seed).tolist()
    return method, Group(dataset, members, terms, rank, seed)


def _thumbnails(dataset: Samples, members: list[int]) -> Figure:
    names = [dataset.sample_names[index] for index in members]
    width = 44 if len(members) > 12 else 72
    return thumbnails(thumbnails_of(dataset, members), members, names, width)


def _colour_key(dataset: Samples) -> str:
    if not isinstance(dataset, Dataset):
        return (
            "The individual part is drawn on its own scale. Weights are never negative, so a "
            "pattern that occurs with both signs needs two bases."
        )
    if dataset.image_shape[2] == 1:
        return (
            "In the bases and the individual part, grey is zero, yellow is positive and blue is "
            "negative."
        )
    return "In the bases and the individual part, mid grey is zero in every colour channel."


def _introduce_comparison(group: Group) -> None:
    errors = " and ".join(
        f"{method.label} **{group.parts(name).error:.3f}**" for name, method in METHODS.items()
    )
    st.space("xsmall")
    section(
        f"CPD above LL1, on the same {group.dataset.noun}s",
        f"Both methods have R = {group.terms} bases. A CPD basis is one column times one row, "
        f"whereas an LL1 basis sums L = {group.rank} such products. Errors across the group: "
        f"{errors}.",
    )
