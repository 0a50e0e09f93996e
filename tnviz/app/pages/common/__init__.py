"""/common: what a group of images shares, and what is each image's own."""

from functools import partial

import streamlit as st

from tnviz import plot
from tnviz.app.pages.common.downloads import CommonSettings, of_group, with_picture
from tnviz.app.runtime import url_state
from tnviz.app.widgets import controls
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.datasets import choose_dataset, loading_code, show_downloads_of
from tnviz.app.widgets.display import heading, section
from tnviz.app.widgets.groups import choose_group, group_members
from tnviz.app.widgets.uploads.picture import show_own_parts
from tnviz.data.dataset import Dataset
from tnviz.features.common_parts import METHODS
from tnviz.features.ranks import BASIS_RANK, TERMS
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.layout import thumbnails


def show() -> None:
    dataset = choose_dataset()
    with st.sidebar:
        method, settings = _controls(dataset)
    members = settings.members
    image = members[controls.picked("image", members)]

    heading(
        "Common and individual parts",
        f"A group of {len(members)} of the set's {len(dataset):,} images is decomposed together. "
        "Click one to see it as a weighted sum of bases that they all share, plus a rest that is "
        "its own.",
    )
    group, choose = partial(_thumbnails, dataset, members), partial(url_state.write, "image")
    show_figure("group-images", "", group, picked=image, on_pick=choose)
    model, parts = settings.fit(method)
    split = partial(plot.parts, model, dataset.images[image], name=dataset.image_names[image])
    show_figure("split", "The chosen image", split)
    st.caption(
        f"The error is the individual part's norm over the original's. Across the group, "
        f"{METHODS[method].label} leaves **{parts.error:.3f}**. {_colour_key(dataset)}"
    )
    own = show_own_parts(dataset, model, "data")
    if settings.terms >= len(members):
        st.sidebar.caption(
            f":material/info: With R at least the group's size, {len(members)}, each image can "
            "have a basis to itself. A basis then need not be common to several."
        )
    _show_comparison(settings)
    st.space("xsmall")
    section(
        "Cosine similarity, before and after",
        "Each cell compares two images from a sample of the whole set. Classes are easier to tell "
        "apart by angle where the squares on the diagonal stand out from the rest.",
    )
    similarity = partial(plot.similarity, model, dataset, seed=settings.seed)
    show_figure("similarity", "Cosine similarity", similarity)
    downloads = of_group(settings, method, image, loading_code())
    show_downloads_of(dataset, with_picture(downloads, settings, method, own) if own else downloads)
    st.caption("Method: Kisil, Calvi, Cichocki and Mandic (2018).")


def _controls(dataset: Dataset) -> tuple[str, CommonSettings]:
    labels = {name: method.label for name, method in METHODS.items()}
    method = controls.switch(
        "method", "Decomposition", labels, "ll1", "A CPD basis has rank 1; an LL1 basis, rank L."
    )
    terms, rank = controls.rank_sliders((TERMS, BASIS_RANK), dataset.image_shape)
    if not METHODS[method].has_rank:
        st.caption(f"{labels[method]} ignores L. It sets LL1 in the comparison further down.")
    group = choose_group(dataset)
    seed = controls.seed("Draws other images into the group.")
    members = group_members(dataset, group, seed).tolist()
    return method, CommonSettings(dataset, members, terms, rank, seed)


def _thumbnails(dataset: Dataset, members: list[int]) -> Figure:
    names = [dataset.image_names[at] for at in members]
    return thumbnails(dataset.images[members], members, names, 44 if len(members) > 12 else 72)


def _colour_key(dataset: Dataset) -> str:
    if dataset.image_shape[2] == 1:
        return "In the bases and the individual part, grey is zero, yellow above and blue below."
    return "In the bases and the individual part, mid grey is zero in every colour channel."


def _show_comparison(settings: CommonSettings) -> None:
    models, splits = zip(*map(settings.fit, METHODS), strict=True)
    pairs = zip(METHODS.values(), splits, strict=True)
    errors = " and ".join(f"{method.label} **{parts.error:.3f}**" for method, parts in pairs)
    st.space("xsmall")
    section(
        "CPD above LL1, on the same images",
        f"Both have R = {settings.terms}, but a CPD basis is one column times one row, and an LL1 "
        f"basis sums L = {settings.rank} such products. Errors across the group: {errors}.",
    )
    show_figure(
        "comparison", "CPD above LL1", partial(plot.compare_parts, models, splits[0].images)
    )
