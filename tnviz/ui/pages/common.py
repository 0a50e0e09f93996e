"""/common: what a group of images shares, and what is each image's own."""

from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st

from tnviz.data.dataset import Dataset
from tnviz.data.sampling import balanced_sample
from tnviz.exports.common import CommonView, Similarities
from tnviz.features.analysis import cosine_similarity
from tnviz.features.common_parts import METHODS, Parts, decompose_group, explain_with
from tnviz.features.ranks import BASIS_RANK, TERMS
from tnviz.figures.boards import thumbnails
from tnviz.figures.feature_charts import similarity_board
from tnviz.figures.parts import comparison_board, split_board
from tnviz.memo import memo
from tnviz.ui import address, controls
from tnviz.ui.components import board
from tnviz.ui.datasets import choose_dataset, loading_code, offer_from
from tnviz.ui.display import heading, section
from tnviz.ui.groups import choose_group, group_members

_SIMILARITY_SAMPLE = 200
_analyses = memo(megabytes=100)


class _Settings(NamedTuple):
    group: str
    seed: int
    terms: int
    rank: int

    def for_method(self, method: str) -> "_Settings":
        """Without what the method ignores, so that its cached work outlasts a change of that."""
        return self if METHODS[method].has_rank else self._replace(rank=1)


@_analyses
def _decomposed(dataset: Dataset, method: str, settings: _Settings) -> Parts:
    images = dataset.images[group_members(dataset, settings.group, settings.seed)]
    return decompose_group(images, method, settings.terms, settings.rank, settings.seed)


@_analyses
def _similarities(dataset: Dataset, method: str, settings: _Settings) -> Similarities:
    sample = balanced_sample(dataset.labels, _SIMILARITY_SAMPLE, settings.seed)
    labels = dataset.labels[sample]
    parts = explain_with(_decomposed(dataset, method, settings).bases, dataset.images[sample])
    before, after = (cosine_similarity(items, labels) for items in (parts.images, parts.individual))
    return Similarities(sample, before, after)


def show() -> None:
    dataset = choose_dataset()
    with st.sidebar:
        method, settings = _controls(dataset)
    members = group_members(dataset, settings.group, settings.seed).tolist()
    names = [dataset.image_names[index] for index in members]
    position = controls.picked("image", members)

    heading(
        "Common and individual parts",
        f"A group of {len(members)} of the set's {len(dataset):,} images is decomposed together. "
        "Click one to see it as a weighted sum of bases that they all share, plus a rest that is "
        "its own.",
    )
    board(
        "group-images",
        thumbnails(dataset.images[members], members, names, 44 if len(members) > 12 else 72),
        picked=members[position],
        on_pick=partial(address.write, "image"),
    )
    parts = _decomposed(dataset, method, settings.for_method(method))
    board("split", split_board(parts, position, names[position], method))
    st.caption(
        f"The error is the individual part's norm over the original's. Across the group, "
        f"{METHODS[method].label} leaves **{parts.error:.3f}**. {_colour_key(dataset)}"
    )
    if settings.terms >= len(members):
        st.sidebar.caption(
            f":material/info: With R at least the group's size, {len(members)}, each image can "
            "have a basis to itself. A basis then need not be common to several."
        )
    fits = {name: _decomposed(dataset, name, settings.for_method(name)) for name in METHODS}
    _show_comparison(fits, settings, names)
    similarities = _similarities(dataset, method, settings.for_method(method))
    _show_similarity(dataset, method, similarities)
    view = CommonView(
        dataset,
        np.array(members),
        position,
        method,
        fits,
        similarities,
        settings.terms,
        settings.rank,
        settings.seed,
    )
    offer_from(dataset, view.takeaway(loading_code()))
    st.caption("Method: Kisil, Calvi, Cichocki and Mandic (2018).")


def _controls(dataset: Dataset) -> tuple[str, _Settings]:
    labels = {name: method.label for name, method in METHODS.items()}
    method = controls.switch(
        "method", "Decomposition", labels, "ll1", "A CPD basis has rank 1; an LL1 basis, rank L."
    )
    terms, rank = controls.rank_sliders((TERMS, BASIS_RANK), dataset.image_shape)
    if not METHODS[method].has_rank:
        st.caption(f"{labels[method]} ignores L. It sets LL1 in the comparison further down.")
    group = choose_group(dataset)
    seed = controls.seed("Draws other images into the group.")
    return method, _Settings(group, seed, terms, rank)


def _colour_key(dataset: Dataset) -> str:
    if dataset.image_shape[2] == 1:
        return "In the bases and the individual part, grey is zero, yellow above and blue below."
    return "In the bases and the individual part, mid grey is zero in every colour channel."


def _show_comparison(fits: dict[str, Parts], settings: _Settings, names: list[str]) -> None:
    errors = " and ".join(f"{METHODS[m].label} **{parts.error:.3f}**" for m, parts in fits.items())
    st.space("xsmall")
    section(
        "CPD above LL1, on the same images",
        f"Both have R = {settings.terms}, but a CPD basis is one column times one row, and an LL1 "
        f"basis sums L = {settings.rank} such products. Errors across the group: {errors}.",
    )
    board("comparison", comparison_board(fits, names))


def _show_similarity(dataset: Dataset, method: str, similarities: Similarities) -> None:
    sample, before, after = similarities
    labels = dataset.labels[sample]
    st.space("xsmall")
    section(
        "Cosine similarity, before and after",
        f"Each cell compares two of {len(labels)} images from the whole set. Classes are easier "
        "to tell apart by angle where the squares on the diagonal stand out from the rest.",
    )
    titled = {"Original images": before, f"Individual parts ({METHODS[method].label})": after}
    board("similarity", similarity_board(titled, labels, dataset.class_names))
