"""Test sets, leakage and fair baselines."""

import numpy as np

from tnviz.exports.code import block
from tnviz.figures.boards import img, tile
from tnviz.figures.images import plain
from tnviz.figures.markup import Markup, div, tag
from tnviz.figures.palette import GREEN, GREY, ORANGE
from tnviz.figures.sheets import Chart, Charts, Series
from tnviz.figures.teaching.numbers import coloured, readout
from tnviz.figures.teaching.pictures import framed
from tnviz.imports import importing
from tnviz.ui.datasets import shapes
from tnviz.ui.lessons.kit import Knobs, Lesson, Link, Question, Scene

_SHARE, _REPEATS, _VIEWS = 0.75, 5, 12
_CLASSIFIERS = {"fixed-rbf-svm": "Same for both rows", "rbf-svm": "Suited to each"}
_ROWS = {"sum": ("Sum of networks", (3, 3, 3), GREEN), "raw": ("Raw pixels", (), GREY)}


def _scene(knobs: Knobs) -> Scene:
    # scikit-learn is slow to import, and the other lessons need not wait for it.
    with importing:
        from tnviz.course.leakage import leak
        from tnviz.experiments.classifiers import Learner
        from tnviz.experiments.splits import Split
        from tnviz.experiments.summary import Gain
        from tnviz.experiments.trials import Features, Trial, evaluate

    classifier = knobs.switch(
        "classifier", "The classifier's setting", _CLASSIFIERS, "fixed-rbf-svm"
    )
    held = knobs.switch(
        "split", "Hold out", {"images": "Random images", "objects": "Whole objects"}, "images"
    )
    data, split = shapes(), Split(_SHARE, held == "objects")
    scores = {
        kind: [
            evaluate(
                data, Trial(Features(kind, ranks), Learner(classifier), split).repeated(at)
            ).accuracy
            for at in range(_REPEATS)
        ]
        for kind, (_, ranks, _) in _ROWS.items()
    }
    means = {kind: float(np.mean(each)) for kind, each in scores.items()}
    found = leak(data, split)
    gain = Gain.of(scores["sum"], scores["raw"], split)
    verdict = "" if gain.is_clear else " That may be luck."
    code = f"""
        data = tnviz.load_shapes()
        setting = dict(classifier="{classifier}", by_object={split.by_object}, repeats={_REPEATS})
        for features in {tuple(_ROWS)}:
            print(features, f"{{tnviz.evaluate(data, features, **setting).accuracies.mean():.1f}}%")
    """
    series = [
        Series("", [at], [means[kind]], _ROWS[kind][2], "bars") for at, kind in enumerate(_ROWS)
    ]
    ticks: dict[float, str] = dict(enumerate(label for label, *_ in _ROWS.values()))
    return Scene(
        formula=r"\text{gain} = \green{\text{our accuracy}} - \grey{\text{the baseline's}},"
        r"\quad\allowbreak\text{both on the same } \orange{\text{test images}}",
        figure=div(
            "stack",
            div("stage", _views(found.test.tolist()), _pair(found.test[0], found.nearest[0])),
            _bars(means),
            readout(f"Gain: {gain.text()} points, with 95% confidence.{verdict}"),
        ),
        link=Link(
            "classify",
            "Question this result",
            {
                "data": "shapes",
                "features": "sum",
                "classifier": classifier,
                "split": held,
                "repeats": _REPEATS,
            },
        ),
        code=block(code),
        results={f"accuracy_{kind}": mean for kind, mean in means.items()},
        arrays={f"accuracies_{kind}": each for kind, each in scores.items()},
        figures={
            "The accuracies": lambda: Charts(
                [Chart("", "Test accuracy (%)", series, x_ticks=ticks)]
            )
        },
    )


def _bars(means: dict[str, float]) -> Markup:
    bars = (
        part
        for kind, (label, _, colour) in _ROWS.items()
        for part in (
            tag("span", label),
            div("bar", div("fill", style=f"width: {means[kind]:.1f}%; background: {colour}")),
            tag("b", f"{means[kind]:.1f}%"),
        )
    )
    title = tag("span", f"Test accuracy on Shapes, the mean of {_REPEATS} splits", class_="title")
    return div("costs scores", title, *bars)


def _pair(tested: int, nearest: int) -> Markup:
    data = shapes()
    return div(
        "stage close",
        tile(
            framed(img(plain(data.images[tested]), 84, "A test image"), ORANGE),
            coloured("Test", ORANGE),
            data.image_names[tested],
        ),
        tile(
            img(plain(data.images[nearest]), 84, "Its nearest training image"),
            "Nearest in training",
            data.image_names[nearest],
        ),
    )


def _views(test: list[int]) -> Markup:
    data = shapes()
    cells = (
        div("tested" if at in test else "", img(plain(data.images[at]), 26, ""))
        for at in np.flatnonzero(data.labels == 0)
    )
    sheet = div(
        "views",
        *cells,
        style=f"--columns: {_VIEWS}; --colour: {ORANGE}",
        role="img",
        aria_label="One class, with its test images outlined",
    )
    return tile(sheet, "One class: a row for each object", "test images are outlined")


def _question() -> Question:
    with importing:
        from tnviz.course.leakage import leak
        from tnviz.experiments.splits import Split

    seen = leak(shapes(), Split(_SHARE)).seen
    return Question(
        f"Each object has {_VIEWS} views, and a random quarter of all images is held out. What per "
        "cent of the test images show an object that was seen in training?",
        seen,
        f"Counted on this split, {seen:.0f}%. An object is new only if all {_VIEWS} of its views "
        f"are held out, which happens about once in {4**_VIEWS / 1e6:.0f} million.",
        tolerance=1,
        hint="Is any row outlined from end to end?",
    )


LESSON = Lesson(
    title="Judging a result",
    short_title="Judging",
    text=r"""
        A **classifier** guesses an image's class. Here it sees either 27 fused features or, as a
        **baseline** to beat, raw pixels. We fit everything on a **training set**, score on a
        separate **test set**, and average over many such splits. The faces paper trains on 7 of
        each person's 10 images, 100 times.

        Then ask two questions. **Was the baseline treated fairly?** A setting that suits our
        features may cripple raw pixels. On the faces, equal care lets raw pixels win with most of
        that paper's classifiers.

        **Did the test leak?** If another view of the same object is in training, a classifier can
        recognise the object and know nothing about its class. Holding out whole objects is harder,
        and asks what we usually want to know. The Papers page examines both papers this way.
    """,
    try_this="Choose **Suited to each**: where is our lead? Then **Whole objects**: how much of "
    "both scores was leakage?",
    scene=_scene,
    question=_question,
)
