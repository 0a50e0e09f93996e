"""Kisil, Calvi, Cichocki and Mandic (2018): common and individual features of the ORL faces."""

from pathlib import Path

from tnviz.data.dataset import Dataset
from tnviz.data.orl import load_orl, orl_copy
from tnviz.experiments.classifiers import ClassifierSpec
from tnviz.experiments.papers.claims import Beats, Reproduces
from tnviz.experiments.papers.paper import Paper
from tnviz.experiments.papers.tables import Table, tuned_table
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features, Trial

_SPLIT = Split(0.7)
_RAW = Features("raw")
_CPD = Features("cpd", (3,))
_LL1 = Features("ll1", (3, 20))
_INDIVIDUAL = "LL1 individual"
_NET = "NN as a net"
_NEIGHBOUR = "NN as neighbour"
_SCALED_NET = "Net, scaled"
_NAMED = ("SVM", "QD", "cKNN")  # the classifiers that the slides leave in no doubt
_COLUMNS = {
    "SVM": (ClassifierSpec("linear-svm"), _SPLIT),
    _NET: (ClassifierSpec("unscaled-mlp"), _SPLIT),
    _NEIGHBOUR: (ClassifierSpec("1-nn"), _SPLIT),
    "QD": (ClassifierSpec("qd"), _SPLIT),
    "cKNN": (ClassifierSpec("cosine-10-nn"), _SPLIT),
}

_PUBLISHED = Table.grid(
    "The paper's table",
    "Faces are recognised from their pixels, or from their individual parts: what remains after "
    "the CPD or LL1 removes the part common to the faces. SVM is a support vector machine, QD a "
    'quadratic discriminant, and cKNN nearest neighbours by cosine. The authors\' "NN" may mean '
    "a neural net or the nearest neighbour, so we try both.",
    {"Original": _RAW, "CPD": _CPD, "LL1": _LL1},
    _COLUMNS,
    published=[
        (83.9, 4.35, 4.35, 91.5, 79.0),
        (91.5, 81.8, 81.8, 89.8, 85.5),
        (94.7, 92.2, 92.2, 86.8, 84.3),
    ],
)
_BASELINES = Table.grid(
    "Fair baselines",
    "We add simpler features on the same splits, and a neural net whose inputs are centred and "
    "scaled.",
    {
        "Raw pixels": _RAW,
        "Minus the mean face": Features("centred"),
        "PCA, 40 numbers": Features("pca", (40,)),
        "Sum of networks, 36 numbers": Features("sum", (6, 6, 1)),
        "CPD individual": _CPD,
        _INDIVIDUAL: _LL1,
    },
    _COLUMNS | {_SCALED_NET: (ClassifierSpec("mlp"), _SPLIT)},
)
_BEST = "Tuned, on random splits"
_TUNED = tuned_table(
    {
        _BEST: {
            "Sum of networks": Trial(
                Features("sum", (12, 12, 1)), ClassifierSpec("lda-cosine", 0.7), _SPLIT
            ),
            "PCA": Trial(Features("pca", (80,)), ClassifierSpec("lda-cosine", 0.1), _SPLIT),
            "Raw pixels": Trial(_RAW, ClassifierSpec("lda-cosine", 0.7), _SPLIT),
        }
    }
)


def _load(source: Path | None) -> Dataset:
    return orl_copy(source) if source else load_orl()


ORL = Paper(
    name="orl",
    set_label="ORL",
    citation="Kisil, Calvi, Cichocki and Mandic (2018)",
    load=_load,
    repeats=100,
    published=_PUBLISHED,
    baselines=_BASELINES,
    tuned=_TUNED,
    claims=(
        Reproduces(
            "With the SVM, QD and cKNN classifiers, LL1 features reach the published accuracies.",
            _PUBLISHED.pick(["LL1"], _NAMED),
            or_more=True,
        ),
        Reproduces(
            "With the SVM, QD and cKNN classifiers, CPD features reach the published accuracies.",
            _PUBLISHED.pick(["CPD"], _NAMED),
            or_more=True,
        ),
        Reproduces(
            "With the SVM, QD and cKNN classifiers, raw pixels match the published accuracies.",
            _PUBLISHED.pick(["Original"], _NAMED),
            "With SVM, the paper's gain over raw pixels depends on the low raw-pixel accuracy "
            "that the paper reports.",
        ),
        Reproduces(
            'A nearest-neighbour classifier matches the accuracies published for "NN".',
            _PUBLISHED.pick(_PUBLISHED.rows, [_NEIGHBOUR]),
        ),
        Reproduces(
            'A neural net matches the accuracies published for "NN".',
            _PUBLISHED.pick(_PUBLISHED.rows, [_NET]),
            "A neural net fails on raw pixels, as the published NN does. But neither meaning of "
            '"NN" reproduces all the published NN accuracies.',
        ),
        Beats(
            "With cKNN and with a neural net on unscaled inputs, LL1 features beat raw pixels.",
            _PUBLISHED.against("LL1", "Original", ["cKNN", _NET]),
            "cKNN and the unscaled net do badly when all images share a large common part, and "
            "LL1 removes that part.",
        ),
        Beats(
            "With cKNN and with a neural net on unscaled inputs, LL1 features beat pixels minus "
            "the mean face.",
            _BASELINES.against(_INDIVIDUAL, "Minus the mean face", ["cKNN", _NET]),
        ),
        Beats(
            "With SVM, QD, the nearest neighbour and a neural net on scaled inputs, LL1 features "
            "beat raw pixels.",
            _BASELINES.against(_INDIVIDUAL, "Raw pixels", ["SVM", _NEIGHBOUR, "QD", _SCALED_NET]),
            "These classifiers already ignore a part that all images share. LL1 also discards "
            "each face's weights on the common bases, although those weights help to identify the "
            "person.",
        ),
        Beats(
            "When both are tuned equally, 144 tensor features are more accurate than all 10,304 "
            "pixels.",
            _TUNED.against("Sum of networks", "Raw pixels", [_BEST]),
            "Even at equal accuracy, the tensor features describe a face with 72 times fewer "
            "numbers.",
        ),
    ),
    choices=(
        "The training images are divided into groups, each with one image per person. Each group "
        "is decomposed into 3 terms. In LL1, each term has rank L = 20.",
        "Every training or test image is fitted as a non-negative combination of all groups' "
        "common bases. This fit does not use the labels of the test images.",
        "SVM is linear with C = 100, on centred and scaled features. QD works on 40 principal "
        "components with shrinkage 0.5. In cKNN, 10 neighbours vote, and the nearest neighbour "
        "breaks a tie.",
        'The classifier "NN as a net" has 100 hidden units, trained for 60 epochs on grey levels '
        "of 0 to 255. We chose this net because it fails on raw pixels, as the published NN does. "
        "The net is therefore not a fair baseline.",
    ),
)
