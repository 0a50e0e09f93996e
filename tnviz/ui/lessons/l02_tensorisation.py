"""Stacking matrices that belong together."""

import numpy as np

from tnviz.checks import Floats, shape_text
from tnviz.course.examples import RECORDING_SHAPE, recording
from tnviz.data.tensors import PHOTO_CREDIT
from tnviz.exports import tensors
from tnviz.exports.code import block
from tnviz.figures.boards import img, tile
from tnviz.figures.images import Picture, plain, signed
from tnviz.figures.markup import Markup, div
from tnviz.figures.palette import PINK
from tnviz.figures.sheets import PIXELS, Pictures, Scale, Tile
from tnviz.figures.teaching.numbers import coloured, readout
from tnviz.figures.teaching.pictures import deck
from tnviz.ui.datasets import bundled, shapes
from tnviz.ui.lessons.kit import Knobs, Lesson, Link, Question, Scene

_KINDS = {
    "colour": "Colour image",
    "clip": "Video clip",
    "trials": "Trials",
    "subjects": "Subjects",
}
_MODES = {
    "colour": ("height", "width", "colour"),
    "clip": ("height", "width", "frame"),
    "trials": ("channel", "time", "trial"),
    "subjects": ("channel", "time", "trial", "subject"),
}
_STAR = 96  # the first of one object's views


def _scene(knobs: Knobs) -> Scene:
    kind = knobs.switch("kind", "Stack", _KINDS, "colour")
    link = Link("compare", "Decompose a real experiment of order 4", {"tensor": "kinetic"})
    if kind == "colour":
        x, making = bundled("photo").values, tensors.BUNDLED["photo"]
        planes = [plain(x * channel) for channel in np.eye(3)]
        parts = tile(img(plain(x), 250, "A photograph"), "One photograph", "")
        whole, source = (
            deck(planes, 250, len(x) / x.shape[1], _MODES[kind]),
            f"Photograph: {PHOTO_CREDIT}",
        )
        link = Link("compare", "Decompose this photograph", {"tensor": "photo"})
    elif kind == "clip":
        count = knobs.slider("frames", "Frames", 6, 2, 12)
        frames = shapes().images[_STAR : _STAR + count].mean(axis=3, keepdims=True)
        x, planes = np.moveaxis(frames[..., 0], 0, -1), [plain(frame) for frame in frames]
        making = (
            f"frames = tnviz.load_shapes().images[{_STAR} : {_STAR + count}].mean(axis=3)\n"
            "x = np.stack(frames, axis=-1)"
        )
        parts = _loose(planes, 64, 1, f"{count} frames of {shape_text(x.shape[:2])}")
        whole, source = deck(planes, 170, 1, _MODES[kind]), "The frames are views of a drawn shape."
        link = Link(
            "compare",
            "Decompose a stack of such views",
            {"tensor": "group", "data": "shapes", "group": "star"},
        )
    else:
        x = recording() if kind == "subjects" else recording()[..., 0]
        making = _recording_code(x.shape)
        subjects = np.moveaxis(x.reshape(*x.shape[:3], -1), (3, 2), (0, 1))
        decks = [[signed(trial[..., None], 1) for trial in trials] for trials in subjects]
        source = "The recordings are made up."
        if kind == "trials":
            parts = _loose(
                decks[0], 130, 0.5, f"{len(decks[0])} trials of {shape_text(x.shape[:2])}"
            )
            whole = deck(decks[0], 220, 0.5, _MODES[kind])
        else:
            parts, whole = Markup(""), _row_of_decks(decks)
    arrow = [div("operator", "→")] * bool(parts)
    summary = f"{shape_text(x.shape)}: order {x.ndim}, with {x.size:,} entries"
    further = r"\,\pink{s}" * (x.ndim == 4)
    return Scene(
        formula=rf"x_{{\blue{{i}}\,\orange{{j}}\,\green{{k}}{further}}} = "
        rf"\text{{entry }} (\blue{{i}}, \orange{{j}}) \text{{ of matrix }} \green{{k}}"
        + r"\text{ of subject } \pink{s}"
        * (x.ndim == 4),
        figure=div(
            "stack",
            div("stage close downward", parts, *arrow, whole),
            readout(summary),
            div("remark centred", source),
        ),
        link=link,
        code=f'{making}\nprint(x.shape, f"order {{x.ndim}}, with {{x.size:,}} entries")',
        results={"shape": x.shape, "entries": x.size},
        arrays={"X": x},
        figures={"The matrices": lambda: _printed(x, _MODES[kind])},
    )


def _recording_code(shape: tuple[int, ...]) -> str:
    code = f"""
        def subject():  # noise stands in for each trial's recording
            return np.stack([np.random.randn{shape[:2]} for _ in range({shape[2]})], axis=-1)
    """
    stacking = f"np.stack([subject() for _ in range({shape[-1]})], axis=-1)"
    return f"{block(code)}\n\nx = {stacking if len(shape) == 4 else 'subject()'}"


def _loose(pictures: list[Picture], width: int, aspect: float, title: str) -> Markup:
    cards = (img(each, width, f"Matrix {at + 1}", aspect) for at, each in enumerate(pictures))
    return tile(div("loose", *cards), title)


def _row_of_decks(decks: list[list[Picture]]) -> Markup:
    modes = _MODES["trials"]
    tiles = (
        tile(deck(each, 130, 0.6, () if at else modes), coloured(f"subject {at + 1}", PINK))
        for at, each in enumerate(decks)
    )
    return div("stage decks", *tiles)


def _printed(x: Floats, modes: tuple[str, ...]) -> Pictures:
    scale = Scale.signed("Signal", 1) if x.min() < 0 else PIXELS
    tiles = [
        Tile(
            x[:, :, *place, None],
            ", ".join(f"{m} {at + 1}" for m, at in zip(modes[2:], place, strict=True)),
            scale,
        )
        for place in np.ndindex(x.shape[2:])
    ]
    return Pictures.wrapped(tiles, 6)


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
        Data often come as many matrices that measure one thing under changing conditions. To
        **tensorise** them is to stack them, so that the condition becomes a mode, $\green{k}$.

        Some data are tensors by nature. A colour image is a red, a green and a blue plane. A clip
        is a pile of frames: a thousand frames of 1,000 × 1,000 pixels make an unwieldy matrix of
        1,000 × 1,000,000 in a row, but a cube of side 1,000 in a stack.

        Other tensors come from how an experiment is designed. Each trial gives a matrix of
        channels by time. Repeating it adds a third mode, and inviting more people a fourth.

        Stacking changes no number. It keeps track of which numbers belong together, so that we can
        ask what the matrices **share** and what each has **alone**.
    """,
    try_this="Step through the four stacks, and watch the order when you reach **Subjects**.",
    scene=_scene,
    question=_question,
)
