"""Stacking matrices that belong together."""

from collections.abc import Iterable

import numpy as np

from tnviz._support.imports import importing
from tnviz._support.palette import PINK
from tnviz._support.types import Floats
from tnviz._support.wording import shape_text
from tnviz.course.examples import RECORDING_SHAPE, recording
from tnviz.course.figures import (
    deck,
    readout,
)
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Question
from tnviz.data.built_in import bundled, shapes
from tnviz.data.bundled import PHOTO_CREDIT
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import PIXELS, UNIT, Picture
from tnviz.plot.spec.layout import bold, column, operator, remark, row, tile
from tnviz.scripts import lines as scripts
from tnviz.scripts.lines import lines

_KINDS = {
    "colour": "Colour image",
    "clip": "Video clip",
    "trials": "Trials",
    "subjects": "Subjects",
    "edges": "Edges",
}
_MODES = {
    "colour": ("height", "width", "colour"),
    "clip": ("height", "width", "frame"),
    "trials": ("channel", "time", "trial"),
    "subjects": ("channel", "time", "trial", "subject"),
}
_RANKS = {"stacking": (6, 6, 4), "pca": (144,)}  # each compresses to 144 numbers
_STAR = 96  # the first of one object's views


def _view(controls: LessonControls) -> LessonView:
    kind = controls.switch("kind", "Stack", _KINDS, "colour")
    if kind == "edges":
        return _edges_view()
    link = Link("compare", "Decompose a real experiment of order 4", {"tensor": "kinetic"})
    if kind == "colour":
        x, making = bundled("photo").values, scripts.PHOTO
        planes = _pictures([x * channel for channel in np.eye(3)], 250)
        parts: Figure | None = tile(Picture(x, 250, "A photograph"), "One photograph", "")
        whole, source = deck(planes, _MODES[kind]), f"Photograph: {PHOTO_CREDIT}"
        link = Link("compare", "Decompose this photograph", {"tensor": "photo"})
    elif kind == "clip":
        count = controls.slider("frames", "Frames", 6, 2, 12)
        frames = shapes().images[_STAR : _STAR + count].mean(axis=3, keepdims=True)
        x = np.moveaxis(frames[..., 0], 0, -1)
        making = (
            f"frames = tnviz.load_shapes().images[{_STAR} : {_STAR + count}].mean(axis=3)\n"
            "x = np.stack(frames, axis=-1)"
        )
        parts = _loose(_pictures(frames, 64), f"{count} frames of {shape_text(x.shape[:2])}")
        whole, source = (
            deck(_pictures(frames, 170), _MODES[kind]),
            "The frames are views of a drawn shape.",
        )
        link = Link(
            "compare",
            "Decompose a larger stack of stars, in colour",
            {"tensor": "group", "data": "shapes", "group": "star"},
        )
    else:
        x = recording() if kind == "subjects" else recording()[..., 0]
        making = _recording_code(x.shape)
        subjects = np.moveaxis(x.reshape(*x.shape[:3], -1), (3, 2), (0, 1))[..., None]
        source = "The recordings are made up."
        if kind == "trials":
            parts = _loose(
                _pictures(subjects[0], 130, 0.5),
                f"{x.shape[2]} trials of {shape_text(x.shape[:2])}",
            )
            whole = deck(_pictures(subjects[0], 220, 0.5), _MODES[kind])
        else:
            parts, whole = None, _row_of_decks(subjects)
    arrow = [operator("→")] * bool(parts)
    summary = f"{shape_text(x.shape)}: order {x.ndim}, with {x.size:,} entries"
    further = r"\,\pink{s}" * (x.ndim == 4)
    return LessonView(
        formula=rf"x_{{\blue{{i}}\,\orange{{j}}\,\green{{k}}{further}}} = "
        rf"\text{{entry }} (\blue{{i}}, \orange{{j}}) \text{{ of matrix }} \green{{k}}"
        + r"\text{ of subject } \pink{s}"
        * (x.ndim == 4),
        figure=column(
            "stack",
            row("stage close downward", parts, *arrow, whole),
            readout(summary),
            remark(source, "centred"),
        ),
        link=link,
        code=lines(making, 'print(x.shape, f"order {x.ndim}, with {x.size:,} entries")'),
        results={"shape": x.shape, "entries": x.size},
        arrays={"X": x},
    )


def _edges_view() -> LessonView:
    # scikit-learn is slow to import, and the other stacks need not wait for it.
    with importing:
        from tnviz.course.contest import REPEATS, Contest, gain_text, score_bars
        from tnviz.features.catalogue import BASELINE, FLAT
        from tnviz.features.tensors import tensors_of
        from tnviz.plot.edges import edges

    contest = Contest(_RANKS, "rbf-svm", by_object=True, tensor="edges")
    results, image = contest.results(), shapes().images[_STAR]
    title = f"Accuracy on drawn shapes that were not trained on, the mean of {REPEATS} splits"
    gain = f"The edges' gain over the pixels: {gain_text(results[FLAT], results[BASELINE])}"
    return LessonView(
        formula=r"x_{\blue{i}\,\orange{j}\,\green{k}} = \text{edges near } (\blue{i}, \orange{j}) "
        r"\text{ in direction } \green{k}",
        figure=column("stack", edges(image), score_bars(title, results), remark(gain)),
        link=contest.link("Question these scores, or try other images"),
        code=contest.code(),
        results={f"accuracy_{name}": each.spread.mean for name, each in results.items()},
        arrays={"X": tensors_of(image[None], "edges")[0]},
    )


def _recording_code(shape: tuple[int, ...]) -> str:
    code = f"""
        def subject():  # noise stands in for each trial's recording
            return np.stack([np.random.randn{shape[:2]} for _ in range({shape[2]})], axis=-1)
    """
    stacking = f"np.stack([subject() for _ in range({shape[-1]})], axis=-1)"
    return f"{lines(code)}\n\nx = {stacking if len(shape) == 4 else 'subject()'}"


def _pictures(matrices: Iterable[Floats], width: int, aspect: float | None = None) -> list[Picture]:
    """Recordings, which are stretched to an `aspect`, take the signed scale."""
    scale = UNIT if aspect else PIXELS
    return [
        Picture(m, width, f"Matrix {n}", scale, aspect) for n, m in enumerate(matrices, start=1)
    ]


def _loose(pictures: list[Picture], title: str) -> Figure:
    return tile(row("loose", *pictures), title)


def _row_of_decks(decks: Floats) -> Figure:
    modes = _MODES["trials"]
    tiles = (
        tile(deck(_pictures(each, 130, 0.6), () if at else modes), bold(f"subject {at + 1}", PINK))
        for at, each in enumerate(decks)
    )
    return row("stage decks", *tiles)


def _question() -> Question:
    channels, times, trials, subjects = RECORDING_SHAPE
    count = recording()[0, 0].size
    return Question(
        f"{subjects} subjects each do {trials} trials, which record {channels} channels at {times} "
        "times. How many channel × time matrices does the tensor hold?",
        count,
        f"There is one for each trial of each subject: {trials} × {subjects} = {count}. Kept as "
        "two modes, they let a decomposition tell what varies by trial from what varies by person.",
        hint="Each trial of each subject gives one matrix.",
    )


LESSON = Lesson(
    title="Tensorisation",
    short_title="Tensorising",
    text=r"""
        Data often come as matrices that measure one thing under changing conditions. To
        **tensorise** them is to stack them, so that the condition becomes a mode, $\green{k}$.

        Some data are tensors by nature. A colour image is a red, a green and a blue plane. A clip
        is a pile of frames: a thousand frames of 1,000 × 1,000 pixels make an unwieldy matrix of
        1,000 × 1,000,000 in a row, but a cube of side 1,000 in a stack.

        Other tensors come from how an experiment is designed. Each trial gives a matrix of
        channels by time. Repeating it adds a third mode, and inviting more people a fourth.

        Stacking changes no number. Each condition gets a mode, with its own patterns, so that we
        can ask what the matrices **share** and what each has **alone**.

        You can also **make** a mode. Stack a picture's edges by direction, and shapes are told
        apart better: the tensor matters more than the method.
    """,
    try_this=(
        "Step through the stacks. Watch the order at **Subjects**, and the scores at **Edges**."
    ),
    view=_view,
    prediction=Choice(
        "Several subjects each do several trials, and each trial gives a matrix. Stacked, what "
        "order will they have?",
        {
            "4": "Channel, time, trial and subject each need an index.",
            "3, as it is one taller stack": (
                "They would fit in one pile, but it would forget which trials belong to one "
                "subject."
            ),
            "One more for each subject": (
                "More subjects make that one mode longer. They add no further mode."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "What do you gain by stacking matrices into a tensor?",
        {
            "It keeps track of which numbers belong together": (
                "A decomposition can then tell what varies by trial from what varies by person."
            ),
            "It takes less memory, as shared parts are stored once": (
                "It holds the very same numbers. Only a decomposition makes it smaller."
            ),
            "It averages out the noise in each of the matrices": (
                "Nothing is added up: every matrix is still there, with its noise."
            ),
        },
    ),
)
