"""The settings of the step New samples."""

from tnviz.app.settings.kinds import Menu, Multiselect, Setting, Slider, Toggle
from tnviz.app.widgets.uploads.saved_model import LINK_KEY

MAX_PROPOSED = 3

TARGETS = Multiselect(
    "targets",
    "Targets to predict",
    "The quantities to predict, chosen from the samples' numeric descriptors. A target may be "
    "unknown for some samples.",
    placeholder="None: only scores and flags",
    values_doc="descriptors from 1, or `none`",
    default_doc=f"the first {MAX_PROPOSED} that hold numbers",
)
FOLD_BY = Menu(
    "fold-by",
    "Cross-validate with",
    "Choose contiguous folds if your measurements drift over time, because shuffled folds would "
    "then underestimate the error. Samples that belong together, such as a batch or replicates, "
    "must stay in one fold.",
    options={"shuffled": "Shuffled folds", "contiguous": "Contiguous folds"},
    default="shuffled",
    values_doc="`shuffled`, `contiguous`, or a descriptor from 1",
)
FOLDS = Slider(
    "folds",
    "Folds",
    "The samples are divided into this many folds. Each fold is predicted by a model fitted to "
    "the other folds.",
    default=5,
    minimum=2,
    maximum=20,
)
REFIT = Toggle(
    "extra-term",
    "Refit with one more term",
    "A sample with a high residual is fitted again, with one more term for whatever the training "
    "samples lacked. Chemometrics calls this the second-order advantage.",
)
NEW_SAMPLE = Setting(
    "new-sample",
    "New sample",
    "The new sample whose data, model and residual are shown.",
    values_doc="a new sample, from 1",
    default_doc="the first in the table",
)
SAVED = Setting(
    LINK_KEY,
    "Saved model",
    "Shows a saved model in place of the analysis.",
    values_doc="`own`",
)
