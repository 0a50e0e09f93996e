"""Calvi, Kisil and Mandic (2018): features of ETH-80 from the sum of tensor networks."""

from tnviz.data.eth80 import load_eth80
from tnviz.experiments.classifiers import ClassifierSpec
from tnviz.experiments.papers.claims import Beats, Reproduces
from tnviz.experiments.papers.paper import Paper
from tnviz.experiments.papers.tables import Table, tuned_table
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features, Trial

_IMAGES = Split(0.75)
_OBJECTS = Split(0.8, by_object=True)
_RAW = Features("raw")
_SUM = Features("sum", (3, 3, 3))
_STACKING = Features("stacking", (3, 3, 3))
_SVM = ClassifierSpec("fixed-rbf-svm")
_FITTED_SVM = ClassifierSpec("rbf-svm", 1)
_SUMMED = "Sum of networks"
_STACKED = "Tensor stacking"
_FITTED = "SVM, γ fitted"
_UNSEEN = "SVM, new objects"
_FITTED_UNSEEN = "γ fitted, new objects"
_COLUMNS = {
    "SVM": (_SVM, _IMAGES),
    "kNN": (ClassifierSpec("3-nn"), _IMAGES),
    "MLP": (ClassifierSpec("mlp"), _IMAGES),
    "RF": (ClassifierSpec("forest"), _IMAGES),
}

_PUBLISHED = Table.grid(
    "The paper's table",
    "Eight classes of object are recognised from 3,072 pixel values, or from 27 features. Two "
    "methods make the features: tensor stacking and the sum of networks. SVM is a support vector "
    "machine, kNN nearest neighbours, MLP a neural net and RF a random forest.",
    {"Original": _RAW, _STACKED: _STACKING, _SUMMED: _SUM},
    _COLUMNS,
    published=[
        (89.84, 88.31, 85.43, 83.33),
        (92.94, 88.55, 88.28, 89.75),
        (94.81, 90.51, 89.23, 86.20),
    ],
)
_BASELINES = Table.grid(
    "Fair baselines",
    "We add PCA with 27 features, and an SVM whose kernel parameter γ is fitted to the spread of "
    "the training features. We also test on new objects, which were never seen in training.",
    {
        "Raw pixels": _RAW,
        "PCA, 27 numbers": Features("pca", (27,)),
        _STACKED: _STACKING,
        _SUMMED: _SUM,
    },
    _COLUMNS
    | {
        _FITTED: (_FITTED_SVM, _IMAGES),
        _UNSEEN: (_SVM, _OBJECTS),
        _FITTED_UNSEEN: (_FITTED_SVM, _OBJECTS),
    },
)
_BEST = "Tuned, on random splits"
_BEST_UNSEEN = "Tuned, on new objects"
_TUNED = tuned_table(
    {
        _BEST: {
            _SUMMED: Trial(_SUM, ClassifierSpec("laplacian-svm", 2), _IMAGES),
            "PCA": Trial(Features("pca", (80,)), ClassifierSpec("rbf-svm", 2), _IMAGES),
            "Raw pixels": Trial(_RAW, ClassifierSpec("laplacian-svm", 1), _IMAGES),
        },
        _BEST_UNSEEN: {
            _SUMMED: Trial(
                Features("sum", (6, 6, 3)), ClassifierSpec("laplacian-svm", 2), _OBJECTS
            ),
            "PCA": Trial(Features("pca", (160,)), ClassifierSpec("rbf-svm", 2), _OBJECTS),
            "Raw pixels": Trial(_RAW, ClassifierSpec("laplacian-svm", 1), _OBJECTS),
        },
    }
)

ETH80 = Paper(
    name="eth80",
    set_label="ETH-80",
    citation="Calvi, Kisil and Mandic (2018)",
    load=load_eth80,
    repeats=50,
    published=_PUBLISHED,
    baselines=_BASELINES,
    tuned=_TUNED,
    claims=(
        Reproduces(
            "The SVM and kNN classifiers match the published accuracies.",
            _PUBLISHED.pick(_PUBLISHED.rows, ["SVM", "kNN"]),
        ),
        Reproduces(
            "The MLP and RF classifiers match the published accuracies.",
            _PUBLISHED.pick(_PUBLISHED.rows, ["MLP", "RF"]),
            "The authors may have scaled the MLP's inputs, or chosen the colour mode's basis, "
            "differently from us. Our choices are described below.",
        ),
        Beats(
            "With the paper's SVM and kNN classifiers, sum-of-networks features beat raw pixels.",
            _PUBLISHED.against(_SUMMED, "Original", ["SVM", "kNN"]),
        ),
        Beats(
            "With the paper's SVM and kNN classifiers, sum-of-networks features beat "
            "tensor-stacking features.",
            _PUBLISHED.against(_SUMMED, _STACKED, ["SVM", "kNN"]),
        ),
        Beats(
            "When the SVM's kernel parameter γ is fitted to each input, sum-of-networks features "
            "beat raw pixels.",
            _BASELINES.against(_SUMMED, "Raw pixels", [_FITTED]),
            "We reproduce the paper's table with γ = 1 / number of features. That γ works far "
            "better with 27 features than with 3,072 raw pixels.",
        ),
        Beats(
            "On objects never seen in training, sum-of-networks features beat raw pixels.",
            _BASELINES.against(_SUMMED, "Raw pixels", [_UNSEEN, _FITTED_UNSEEN]),
            "A random split of the images is an easier test, because the same objects appear in "
            "training and testing.",
        ),
        Beats(
            "When both are tuned equally, sum-of-networks features beat raw pixels.",
            _TUNED.against(_SUMMED, "Raw pixels", [_BEST, _BEST_UNSEEN]),
        ),
    ),
    choices=(
        "Each image is cropped to a square around its object, then reduced to 32 × 32 pixels. "
        "Uncropped images do not reproduce the paper's table.",
        "SVM has C = 100 and γ = 1 / number of features. MLP has two layers of 50 units, on "
        "centred and scaled features. We chose C and the layer sizes to match the published "
        "accuracies.",
        "When the three neighbours of kNN all disagree, the nearest neighbour decides. "
        "scikit-learn takes the first class instead, which lowers kNN's accuracy by up to half a "
        "point.",
        "The colour mode has full rank 3, so any basis for it fits equally well. We use the "
        "colours' principal components as the basis, which raises the random forest's accuracy.",
        "Tests on new objects hold out 2 of the 10 objects of each class.",
    ),
    stored_note="The stored run's images were reduced from 64 × 64 pixels.",
)
