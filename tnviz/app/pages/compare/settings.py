"""The settings of /compare."""

from tnviz._support.wording import and_list
from tnviz.app.runtime import url_state
from tnviz.app.settings.kinds import (
    Menu,
    Multiselect,
    Setting,
    Slider,
    Sliders,
    Steps,
    Switch,
    Toggle,
    seed_setting,
)
from tnviz.app.widgets.uploads.upload import OWN
from tnviz.data.bundled import BUNDLED
from tnviz.decompositions.base.method import Option
from tnviz.decompositions.base.terms import RIDGE
from tnviz.decompositions.methods import METHODS
from tnviz.plot.inside_fit import DEFAULT_COUNT

_LABELS = {name: method.label for name, method in METHODS.items()}
_PENALISED = [method.label for method in METHODS.values() if Option.RIDGE in method.options]

COMPRESS, DENOISE = "compress", "denoise"
TASK = Switch(
    "task",
    "Task",
    "The task that the models are fitted for and scored on.",
    options={COMPRESS: "Compress", "fill": "Fill holes", DENOISE: "Remove noise"},
    default=COMPRESS,
    labelled=False,
    width="content",
    resets_zoom=True,
)

# The fits

SHOWN_METHODS = Multiselect(
    "methods",
    "Methods",
    "The methods are shown side by side, in this order.",
    options=_LABELS,
    default=("cpd", "ll1", "tucker", "tt", "svd"),
)
RANKS = {
    name: Sliders(name, label, "A method's ranks, set by hand.", default_doc="by the budget")
    for name, label in _LABELS.items()
}
BUDGET = Steps(
    "budget",
    "Parameter budget",
    "The most numbers that a method may store. Each method uses the ranks that give its lowest "
    "error within this limit.",
    default=0,
    clears=list(RANKS),
    values_doc="a number of parameters",
    default_doc="depends on the tensor",
)
PENALTY = Toggle(
    "penalty",
    "Penalise large terms",
    f"For {and_list(_PENALISED)}, this option adds {RIDGE:g} times the terms' squared norms to "
    "the squared error. The penalty stops the terms from growing and cancelling.",
    default_doc="`on` for a group of images; otherwise `off`",
)

# The views

FRAME = Setting(
    "frame",
    "Frame",
    "The position of an animation's slider.",
    values_doc="a rank or a sweep",
    default_doc="the last",
)
FIRST_COLUMN = Slider(
    "column",
    "From column",
    "The first term or factor column that is drawn in colour.",
    default=1,
    keyword="first",
)
N_COLUMNS = Slider(
    "columns",
    "In colour",
    "Choose how many terms or factor columns are drawn in colour. The rest are grey.",
    default=DEFAULT_COUNT,
    keyword="count",
)
VIEW = Switch(
    "view",
    "View",
    "Which view of the fits to show.",
    options={
        "columns": "Side by side",
        "rising": "Raise the rank",
        "replay": "Replay the fit",
        "inside": "Inside a fit",
        "advice": "Which rank?",
    },
    default="columns",
    labelled=False,
    clears=[FRAME.name],
)
VIEWED_METHOD = Switch(
    "fit",
    "Method",
    "The method to show, in views that show a single fit.",
    options=_LABELS,
    default="cpd",
    labelled=False,
    clears=[FRAME.name, FIRST_COLUMN.name],
    resets_zoom=True,
)

# The tensor

POSITION = Sliders(
    "at",
    "Position",
    "Choose which slice the pictures show. Give one position for each mode that is not on the "
    "pictures' axes.",
    default_doc="the first image, or the strongest plane",
)
PLANE = Menu(
    "plane",
    "Pictures show",
    "The two modes of your own tensor that the pictures show.",
    clears=[POSITION.name, "strokes"],
    values_doc="two modes from 1, as in `1,3`",
    default_doc="the two longest",
)
# What suits one tensor means nothing for the next.
FOR_ONE_TENSOR = (
    *RANKS,
    BUDGET.name,
    POSITION.name,
    FRAME.name,
    "strokes",
    "fibres",
    "smooth-along",
    "scale-within",
)
TENSOR = Menu(
    "tensor",
    "Tensor",
    "The tensor that is decomposed.",
    options={
        "image": "One image",
        "group": "A group of images",
        "set": "A whole set",
        "planted": "A planted tensor",
        **{name: entry[0] for name, entry in BUNDLED.items()},
        OWN: "Your own tensor",
    },
    default="group",
    clears=[*FOR_ONE_TENSOR, PENALTY.name, *url_state.TENSOR_KEYS],
    resets_zoom=True,
)
IMAGE = Slider(
    "image",
    "Image index",
    "Choose an image by its index in the data set. The first image has index 0.",
    default=0,
    minimum=0,
)
PLANTED_RANK = Slider(
    "planted",
    "Planted rank",
    "The number of outer products in the planted (synthetic) tensor.",
    default=4,
    maximum=8,
    clears=list(RANKS),
    keyword="rank",
)
NOISE = Slider(
    "noise",
    "Noise (%)",
    "The noise added to the planted (synthetic) tensor, in per cent of the signal's norm.",
    default=20,
    minimum=0,
    maximum=400,
    step=5,
    per_cent=True,
)
SEED = seed_setting("Picks other random images for a group, or generates another planted tensor.")
