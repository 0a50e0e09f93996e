"""The settings of /classify, and links that set them."""

from urllib.parse import urlencode

from tnviz.app.settings.feature_ranks import MODE_RANKS, rank_setting
from tnviz.app.settings.kinds import (
    Menu,
    Multiselect,
    Setting,
    Slider,
    Steps,
    Switch,
    seed_setting,
)
from tnviz.app.settings.samples import DATA
from tnviz.experiments.classifiers import CLASSIFIERS, GAMMA, SHRINKAGE
from tnviz.experiments.papers import PAPERS
from tnviz.experiments.perturbations import PERTURBATIONS
from tnviz.experiments.sweeps import SWEEPS
from tnviz.experiments.trials import Trial, named_ranks
from tnviz.features.catalogue import BASELINE, FEATURES

KINDS = Multiselect(
    "features",
    "Features",
    "The features to compare. The flattened samples are always included as a baseline.",
    options={name: kind.label for name, kind in FEATURES.items() if name != BASELINE},
    default_doc="the method of the data set's paper, and a rival",
)
RANKS = {
    rank: rank_setting(rank)
    for kind in FEATURES.values()
    for rank in kind.ranks_for(len(MODE_RANKS))
}
CLASSIFIER = Menu(
    "classifier",
    "Classifier",
    "Every row of the scoreboard uses this classifier.",
    options={name: classifier.label for name, classifier in CLASSIFIERS.items()},
    default_doc="as in the set's paper",
)
HYPERPARAMETERS = {
    hyperparameter: Steps(
        hyperparameter.name,
        hyperparameter.label,
        hyperparameter.meaning,
        steps=hyperparameter.values,
        default=hyperparameter.default,
    )
    for hyperparameter in (GAMMA, SHRINKAGE)
}
HOLD_OUT = Switch(
    "split",
    "Hold out",
    "If you choose Images, single images are split at random between training and testing. If you "
    "choose Objects, the views of an object are either all used for training or all used for "
    "testing.",
    options={"images": "Images", "objects": "Objects"},
    default="images",
)
TRAIN_SHARE = Slider(
    "train",
    "Training share (%)",
    "The rest is tested.",
    default=75,
    minimum=10,
    maximum=90,
    step=5,
    per_cent=True,
    default_doc="70 on ORL, else 75",
)
REPEATS = Slider(
    "repeats",
    "Repeats",
    "Each repeat draws a new split into training and test samples.",
    default=10,
    maximum=max(paper.repeats for paper in PAPERS.values()),
)
SEED = seed_setting("Draws other splits.")

VIEW = Switch(
    "view",
    "View",
    "Which analysis of the result to show.",
    options={
        "mistakes": "Where it goes wrong",
        "rank": "Accuracy against rank",
        "perturb": "Perturbed test images",
        "own": "Your picture",
    },
    default="mistakes",
    labelled=False,
)
INSPECTED = Setting(
    "inspect",
    "Row",
    "The clicked row of the scoreboard.",
    values_doc="its features",
    default_doc="the first row",
)
CELL = Setting(
    "cell",
    "Cell",
    "The clicked cell of the confusion matrix.",
    values_doc="class indices, as `true-predicted`",
    default_doc="the commonest mistake",
)
IMAGE = Setting(
    "image",
    "Image",
    "The sample that is explained.",
    values_doc="its index in the set",
    default_doc="the first shown",
)
SWEEP = Menu(
    "vary",
    "Vary",
    "Which rank varies along the chart's horizontal axis.",
    options={name: sweep.label for name, sweep in SWEEPS.items()},
    default_doc="the first that applies",
)
PERTURBATION = Switch(
    "perturb",
    "Perturbation",
    "How the test samples are degraded.",
    options={name: kind.label for name, kind in PERTURBATIONS.items()},
    default="noise",
    labelled=False,
)
STRENGTHS = {
    name: Steps(
        name, kind.measure, kind.description, steps=list(kind.strengths), default=kind.strengths[-3]
    )
    for name, kind in PERTURBATIONS.items()
}


def link_to(data: str, trial: Trial, repeats: int) -> str:
    """Write a relative link that opens /classify on that many repeats of the trial."""
    kind = trial.features.kind
    values: list[tuple[Setting, object]] = [
        (DATA, data),
        (KINDS, [] if kind == BASELINE else [kind]),
    ]
    for rank, value in named_ranks(trial.features).items():
        values.append((RANKS[rank], value))
    values.append((CLASSIFIER, trial.classifier.kind))
    hyperparameter = CLASSIFIERS[trial.classifier.kind].hyperparameter
    if hyperparameter and trial.classifier.hyperparameter:
        values.append((HYPERPARAMETERS[hyperparameter], trial.classifier.hyperparameter))
    values += [
        (HOLD_OUT, "objects" if trial.split.by_object else "images"),
        (TRAIN_SHARE, round(100 * trial.split.train_share)),
        (REPEATS, repeats),
        (SEED, trial.split.seed),
    ]
    query = urlencode({setting.name: setting.link_text(value) for setting, value in values})
    return f"classify?{query}"
