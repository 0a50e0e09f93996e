"""Test sets, leakage and fair baselines."""

import math

import numpy as np

from tnviz._support.imports import importing
from tnviz._support.palette import ORANGE
from tnviz.course.figures import framed, readout
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Question
from tnviz.course.materials import Materials
from tnviz.data.dataset import Dataset
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Group, Picture
from tnviz.plot.spec.layout import bold, column, row, tile

_VIEWS = 12
_CLASSIFIERS = {"fixed-rbf-svm": "Same for both rows", "rbf-svm": "Suited to each"}
_SPLITS = {"images": "Random images", "objects": "Whole objects"}
_RANKS = {"sum": (3, 3, 3)}


def _view(controls: LessonControls, materials: Materials) -> LessonView:
    # scikit-learn is slow to import, and the other lessons need not wait for it.
    with importing:
        from tnviz.course.comparison import REPEATS, Comparison, gain_text, score_bars
        from tnviz.course.leakage import leak

    classifier = controls.switch(
        "classifier", "The classifier's setting", _CLASSIFIERS, "fixed-rbf-svm"
    )
    split = controls.switch("split", "Hold out", _SPLITS, "images")
    comparison = Comparison(_RANKS, classifier, by_object=split == "objects")
    results = comparison.results(materials)
    data = materials.shapes()
    leaked = materials.keeping(leak)(data, results["raw"].trial.split)
    closest = _pair(data, leaked.test[0], leaked.nearest[0])
    return LessonView(
        formula=r"\text{gain} = \green{\text{our accuracy}} - \grey{\text{the baseline's}},"
        r"\quad\allowbreak\text{both on the same } \orange{\text{test images}}",
        figure=column(
            "stack",
            row("stage", _views(data, leaked.test.tolist()), closest),
            score_bars(f"Test accuracy on Shapes, averaged over {REPEATS} splits", results),
            readout(f"Gain: {gain_text(results['sum'], results['raw'])}"),
        ),
        link=comparison.link("Question this result"),
        steps=[comparison.scoring()],
        results={f"accuracy_{name}": result.spread.mean for name, result in results.items()},
        arrays={f"accuracies_{name}": result.accuracies for name, result in results.items()},
    )


def _pair(data: Dataset, tested: int, nearest: int) -> Figure:
    return row(
        "stage close",
        tile(
            framed(Picture(data.images[tested], 84, "A test image"), ORANGE),
            bold("Test", ORANGE),
            data.image_names[tested],
        ),
        tile(
            Picture(data.images[nearest], 84, "Its nearest training image"),
            "Nearest in training",
            data.image_names[nearest],
        ),
    )


def _views(data: Dataset, test: list[int]) -> Figure:
    cells: list[Figure] = []
    for index in np.flatnonzero(data.labels == 0).tolist():
        picture = Picture(data.images[index], 26, "")
        cells.append(row("tested", picture, colour=ORANGE) if index in test else picture)
    described = {"role": "img", "aria_label": "One class, with its test images outlined"}
    sheet = Group(_VIEWS, cells, "views", html=described)
    return tile(sheet, "One class: a row for each object", "test images are outlined")


def _question(materials: Materials) -> Question:
    with importing:
        from tnviz.course.comparison import TRAIN_SHARE
        from tnviz.course.leakage import leak
        from tnviz.experiments.splits import Split

    data = materials.shapes()
    leaked = materials.keeping(leak)(data, Split(TRAIN_SHARE))
    images = int((data.labels == 0).sum())
    held = int((data.labels[leaked.test] == 0).sum())
    odds = math.comb(images, _VIEWS) / math.comb(held, _VIEWS)
    return Question(
        f"Go back to Random images. Each object has {_VIEWS} views, and {held} of a class's "
        f"{images} images are held out at random. What per cent of the test images show an object "
        "that was seen in training?",
        leaked.seen,
        f"On this split, {leaked.seen:.0f}% of the test images show an object seen in training. "
        f"An object is unseen only if all {_VIEWS} of its views are among the {held} test images, "
        f"which happens about once in {odds / 1e6:.0f} million.",
        is_per_cent=True,
        hint=(
            "With Random images, take any outlined image. Its row shows one object, and the views "
            "without an outline are training images. What per cent of the outlined images share a "
            "row with a training image?"
        ),
    )


LESSON = Lesson(
    title="Judging a result",
    short_title="Judging",
    text=r"""
        A **classifier** guesses an image's class. Here it sees either 27 fused features (lesson 11)
        or, as a **baseline** to beat, raw pixels. We fit everything on a **training set**, score on
        a separate **test set**, and average over many such splits. Kisil and others use 100 splits,
        each training on 7 of a person's 10 images.

        **Was the baseline treated fairly?** A classifier setting that suits our features may
        cripple raw pixels. With equal tuning, most classifiers in Kisil's paper are more accurate
        on raw pixels than on that paper's face features.

        **Did the test leak?** If the training set holds another view of a test object, a classifier
        can recognise that object without learning its class. Testing only on unseen objects is
        harder, and usually more relevant.

        The app's Papers page examines the papers of Kisil and Calvi for such faults.
    """,
    try_this=(
        "Choose **Suited to each**, and watch the gain. Then choose **Whole objects**, and watch "
        "both accuracies."
    ),
    view=_view,
    prediction=Choice(
        "With one setting for both, our features lead raw pixels. What will the lead do when each "
        "gets a setting that suits it?",
        {
            "Vanish": (
                "Our features led only because the rule that set the SVM's kernel parameter γ "
                "works badly with raw pixels."
            ),
            "Stay, as both were treated the same before": (
                "Using the same setting is not always fair. Setting the SVM's kernel parameter γ "
                "to 1 / (number of inputs) works far better with our 27 features than with "
                "thousands of raw pixels."
            ),
            "Grow, as our features gain from it too": (
                "The SVM's kernel parameter γ already suited our features, so adapting γ mainly "
                "helps the raw pixels."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "You try 50 settings, and report the best one's test accuracy. What is wrong with that?",
        {
            "The test set helped to choose, so it flatters": (
                "Choose the setting on separate validation data, and use the test set once."
            ),
            "Nothing, as no model was trained on the test set": (
                "Choosing by test accuracy is a kind of training: the best setting won partly by "
                "luck on these test images."
            ),
            "Nothing, if the test set was drawn at random": (
                "A random test set scores a single model fairly. If you pick the best of 50 "
                "models on that set, the winner's score is too high."
            ),
        },
    ),
)
