"""Stacking matrices that belong together."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tnviz._support.imports import importing
from tnviz._support.palette import PINK
from tnviz._support.types import Floats
from tnviz._support.wording import shape_text
from tnviz.course.examples import RECORDING_SHAPE, recording
from tnviz.course.figures import deck, interleaved, readout
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Question
from tnviz.course.materials import Materials
from tnviz.data.bundled import PHOTO_CREDIT
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import PIXELS, UNIT, Picture
from tnviz.plot.spec.layout import bold, column, operator, remark, row, tile
from tnviz.scripts.calls import Step, Variable
from tnviz.scripts.steps import photo

_KINDS = {
    "colour": "Colour image",
    "clip": "Video clip",
    "trials": "Trials",
    "subjects": "Subjects",
    "edges": "Edges",
}
_TRIAL_MODES = ("channel", "time", "trial")
_RANKS = {"stacking": (6, 6, 4), "pca": (144,)}  # each compresses to 144 numbers
_STAR = 96  # the first of one object's views
_MADE_UP = "The recordings are made up."
_EXPERIMENT = Link("compare", "Decompose a real experiment of order 4", {"tensor": "kinetic"})
_SUBJECT = """
    def subject():  # noise stands in for each trial's recording
        return np.stack([np.random.randn$matrix for _ in range($trials)], axis=-1)
"""


class _Stack(NamedTuple):
    """A tensor, with a figure of how it is stacked and a remark on its `source`."""

    x: Variable[Floats]
    stages: list[Figure]
    source: str
    link: Link


def _view(controls: LessonControls, materials: Materials) -> LessonView:
    kind = controls.switch("kind", "Stack", _KINDS, "colour")
    if kind == "edges":
        return _edges_view(materials)
    if kind == "colour":
        stack = _colour_planes(materials)
    elif kind == "clip":
        stack = _clip(materials, controls.slider("frames", "Frames", 6, 2, 12))
    elif kind == "trials":
        stack = _trials()
    else:
        stack = _subjects()

    x = stack.x.value
    indices = r"\blue{i}\,\orange{j}\,\green{k}"
    meaning = r"\text{entry } (\blue{i}, \orange{j}) \text{ of matrix } \green{k}"
    if x.ndim == 4:
        indices += r"\,\pink{s}"
        meaning += r"\text{ of subject } \pink{s}"
    return LessonView(
        formula=f"x_{{{indices}}} = {meaning}",
        figure=column(
            "stack",
            row("stage close downward", *interleaved(stack.stages, operator("→"))),
            readout(f"{shape_text(x.shape)}: order {x.ndim}, with {x.size:,} entries"),
            remark(stack.source, "centred"),
        ),
        link=stack.link,
        steps=[Step('print($x.shape, f"order {$x.ndim}, with {$x.size:,} entries")', x=stack.x)],
        results={"shape": x.shape, "entries": x.size},
        arrays={"X": x},
    )


def _colour_planes(materials: Materials) -> _Stack:
    x = materials.bundled("photo").values
    planes = _pictures([x * channel for channel in np.eye(3)], 250)
    stages = [
        tile(Picture(x, 250, "A photograph"), "One photograph", ""),
        deck(planes, ("height", "width", "colour")),
    ]
    link = Link("compare", "Decompose this photograph", {"tensor": "photo"})
    return _Stack(Variable("x", photo(), value=x), stages, f"Photograph: {PHOTO_CREDIT}", link)


def _clip(materials: Materials, count: int) -> _Stack:
    frames = materials.shapes().images[_STAR : _STAR + count].mean(axis=3, keepdims=True)
    x = np.moveaxis(frames[..., 0], 0, -1)
    making = Step(
        """
        frames = tnviz.load_shapes().images[$first : $end].mean(axis=3)
        x = np.stack(frames, axis=-1)
        """,
        first=_STAR,
        end=_STAR + count,
    )
    stages = [
        _loose(_pictures(frames, 64), f"{count} frames of {shape_text(x.shape[:2])}"),
        deck(_pictures(frames, 170), ("height", "width", "frame")),
    ]
    link = Link(
        "compare",
        "Decompose a larger stack of stars, in colour",
        {"tensor": "group", "data": "shapes", "group": "star"},
    )
    return _Stack(making.defines("x", x), stages, "The frames are views of a drawn shape.", link)


def _trials() -> _Stack:
    x = recording()[..., 0]
    trials = _trial_images(x)
    making = Step(f"{_SUBJECT}\n    x = subject()", matrix=x.shape[:2], trials=x.shape[2])
    stages = [
        _loose(_pictures(trials, 130, 0.5), f"{len(trials)} trials of {shape_text(x.shape[:2])}"),
        deck(_pictures(trials, 220, 0.5), _TRIAL_MODES),
    ]
    return _Stack(making.defines("x", x), stages, _MADE_UP, _EXPERIMENT)


def _subjects() -> _Stack:
    x = recording()
    making = Step(
        f"{_SUBJECT}\n    x = np.stack([subject() for _ in range($subjects)], axis=-1)",
        matrix=x.shape[:2],
        trials=x.shape[2],
        subjects=x.shape[3],
    )
    tiles = []
    for subject in range(x.shape[3]):
        pictures = _pictures(_trial_images(x[..., subject]), 130, 0.6)
        modes = _TRIAL_MODES if subject == 0 else ()
        tiles.append(tile(deck(pictures, modes), bold(f"subject {subject + 1}", PINK)))
    return _Stack(making.defines("x", x), [row("stage decks", *tiles)], _MADE_UP, _EXPERIMENT)


def _edges_view(materials: Materials) -> LessonView:
    # scikit-learn is slow to import, and the other stacks need not wait for it.
    with importing:
        from tnviz.course.comparison import REPEATS, Comparison, gain_text, score_bars
        from tnviz.features.catalogue import BASELINE, FLAT
        from tnviz.features.tensors import tensors_of
        from tnviz.plot.edges import edges

    comparison = Comparison(_RANKS, "rbf-svm", by_object=True, tensor="edges")
    results = comparison.results(materials)
    image = materials.shapes().images[_STAR]
    title = f"Accuracy on drawn shapes not seen in training, averaged over {REPEATS} splits"
    gain = f"Accuracy gain of edges over pixels: {gain_text(results[FLAT], results[BASELINE])}"
    return LessonView(
        formula=r"x_{\blue{i}\,\orange{j}\,\green{k}} = \text{edges near } (\blue{i}, \orange{j}) "
        r"\text{ in direction } \green{k}",
        figure=column("stack", edges(image), score_bars(title, results), remark(gain)),
        link=comparison.link("Question these scores, or try other images"),
        steps=[comparison.scoring()],
        results={f"accuracy_{name}": result.spread.mean for name, result in results.items()},
        arrays={"X": tensors_of(image[None], "edges")[0]},
    )


def _trial_images(subject: Floats) -> Floats:
    """Turn channel × time × trial into an image of one channel for each trial."""
    return np.moveaxis(subject, 2, 0)[..., None]


def _pictures(matrices: Iterable[Floats], width: int, aspect: float | None = None) -> list[Picture]:
    """Show matrices. Recordings, which are stretched to an `aspect`, take the signed scale."""
    scale = UNIT if aspect else PIXELS
    return [
        Picture(matrix, width, f"Matrix {number}", scale, aspect)
        for number, matrix in enumerate(matrices, start=1)
    ]


def _loose(pictures: list[Picture], title: str) -> Figure:
    return tile(row("loose", *pictures), title)


def _question(_materials: Materials) -> Question:
    channels, times, trials, subjects = RECORDING_SHAPE
    count = recording()[0, 0].size
    return Question(
        f"{subjects} subjects each do {trials} trials, which record {channels} channels at {times} "
        "times. How many channel × time matrices does the tensor hold?",
        count,
        f"There is one matrix for each trial of each subject: {trials} × {subjects} = {count}. "
        "With trials and subjects as two modes, a decomposition can tell what varies by trial "
        "from what varies by person.",
        hint="Each trial of each subject gives one matrix.",
    )


LESSON = Lesson(
    title="Tensorisation",
    short_title="Tensorising",
    text=r"""
        Data often come as matrices that measure one thing under changing conditions. To
        **tensorise** the matrices is to stack them, so that the condition becomes a mode,
        $\green{k}$.

        Some data are natural tensors. A colour image stacks a red, a green and a blue plane. A clip
        stacks frames. A thousand frames of 1,000 × 1,000 pixels make a cube of side 1,000, rather
        than an unwieldy 1,000 × 1,000,000 matrix.

        Other tensors come from an experiment's design. Each trial records a matrix of channels by
        time. Repeating the trial adds a third mode, and testing several people adds a fourth.

        Stacking changes no value. Each kind of condition gets its own mode, so we can ask what the
        matrices **share** and what each has **alone**.

        You can also **make** a mode, by stacking a picture's edge maps, one per direction.
        Classifiers then recognise shapes better: the choice of tensor matters more than the method.
    """,
    try_this=(
        "Try each **Stack**. Watch the tensor's order at **Subjects**, and the accuracies at "
        "**Edges**."
    ),
    view=_view,
    prediction=Choice(
        "Several subjects each do several trials, and each trial gives a matrix. Stacked, what "
        "order will they have?",
        {
            "4": "Channel, time, trial and subject each need an index.",
            "3, as it is one taller stack": (
                "The matrices would fit in one stack, but that stack would not record which "
                "trials belong to one subject."
            ),
            "One more for each subject": (
                "More subjects make the subject mode longer. They add no further mode."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "What do you gain by stacking matrices into a tensor?",
        {
            "It keeps track of which numbers belong together": (
                "With a mode for each condition, a decomposition can tell what varies by trial "
                "from what varies by person."
            ),
            "It takes less memory, as shared parts are stored once": (
                "The tensor holds the same numbers as the matrices. Only a decomposition saves "
                "memory."
            ),
            "It averages out the noise in each of the matrices": (
                "Stacking averages nothing: every matrix is still there, with its noise."
            ),
        },
    ),
)
