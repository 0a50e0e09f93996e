"""The settings of /analyse, besides those of the preparation. A model's follow from its entry."""

from tnviz.app.runtime import url_state
from tnviz.app.settings.kinds import NONE, Menu, Multiselect, Slider, Sliders, Switch
from tnviz.app.settings.preparation import EXAMPLES
from tnviz.app.widgets.uploads.upload import OWN
from tnviz.data.bundled import BUNDLED
from tnviz.decompositions.base.method import Check, Method, Option
from tnviz.decompositions.methods import ADVISED, METHODS
from tnviz.diagnostics.descriptors import CLOSE

MAX_RANK = 16
BEST = "best"

_MODELS = [method for method in METHODS.values() if method.reading]

TENSOR = Menu(
    "tensor",
    "Tensor",
    "The measurements to analyse.",
    options={name: BUNDLED[name][0] for name in EXAMPLES} | {OWN: "Your own data"},
    default="serology",
    clears=(*url_state.TENSOR_KEYS, "at", "view"),
    resets_zoom=True,
)
VIEW = Switch(
    "view",
    "Step",
    "The step of the analysis.",
    options={
        "look": "1 Look",
        "prepare": "2 Prepare",
        "rank": "3 Choose the rank",
        "components": "4 Read the components",
        "check": "5 Check",
        "new": "6 New samples",
        "save": "7 Take it away",
    },
    default="components",
    labelled=False,
    default_doc="`components`; `look` for your own",
)
POSITION = Sliders(
    "at",
    "Slices shown",
    "Choose which slice is shown at the start. Give one position for each mode that is not on the "
    "picture's axes.",
    default_doc="the first sample, where the values are largest",
)

MODEL = Switch(
    "model",
    "Model",
    " ".join(method.reading.use for method in _MODELS if method.reading),
    options={method.name: method.label for method in _MODELS},
    default=ADVISED.name,
    resets_zoom=True,
)
ADVISED_RANK = Slider(
    f"{ADVISED.name}-rank",
    "Rank",
    "The number of terms.",
    default=1,
    maximum=MAX_RANK,
    default_doc="the suggested rank",
    resets_zoom=True,
)
RANKS = {
    method.name: Sliders(
        f"{method.name}-ranks",
        f"{method.label} ranks",
        f"The ranks of {method.label}.",
        values_doc=f"up to {MAX_RANK}, with commas",
        default_doc=f"{method.usual_rank} each",
        resets_zoom=True,
    )
    for method in _MODELS
    if Check.RANK_ADVICE not in method.checks
}
SHARED = Menu(
    "shared",
    "Shared along",
    "Each term of this model is a sum of rank-1 tensors. Choose the mode in which those tensors "
    "share one loading vector.",
    values_doc="a mode, from 1",
    default_doc="the last that is not the samples'",
    resets_zoom=True,
)
_NONNEGATIVE_BY_ADVICE = Multiselect(
    "nonnegative",
    "Non-negative along",
    "Amounts and spectra cannot be negative. But positive data can also be a baseline plus terms "
    "with negative values. So tnviz chooses the default by comparing quick fits with and without "
    "non-negativity.",
    placeholder="No mode",
    values_doc="modes from 1, or `none`",
    default_doc="by the data",
)


def _nonnegative_setting(method: Method) -> Multiselect:
    """Declare a model's non-negative modes. Those that follow the advice on signs share theirs."""
    if Check.SIGN_ADVICE in method.checks:
        return _NONNEGATIVE_BY_ADVICE
    return Multiselect(
        f"{method.name}-nonnegative",
        "Non-negative along",
        f"The modes in which {method.label} has no negative entries. If you choose all modes, the "
        "core is non-negative too.",
        placeholder="No mode",
        values_doc="modes from 1, or `none`",
    )


NONNEGATIVE = {
    method.name: _nonnegative_setting(method)
    for method in _MODELS
    if Option.NONNEGATIVE in method.options
}
SMOOTH = Multiselect(
    "smooth",
    "Smooth along",
    "Keeps the loadings smooth along these modes, allowing for the spacing of each mode's "
    "coordinates (such as wavelengths). The amount of smoothing is chosen on held-out entries. "
    "Smoothing helps with noisy spectra and with gaps.",
    placeholder="No mode",
    values_doc="modes from 1, or `none`",
)
STARTS = Slider(
    "starts",
    "Starts",
    "The model is fitted from this many starting points, and the best fit is kept.",
    default=3,
    maximum=20,
)
HIGHEST = Slider(
    "highest",
    "Highest rank to check",
    "Every rank up to this limit is fitted and checked. The suggested rank is always below the "
    "limit.",
    default=6,
    minimum=3,
    maximum=MAX_RANK,
)

COLOUR = Menu(
    "colour",
    "Colour the scores by",
    "The descriptor (such as a group) that colours the samples. Numeric values are coloured by "
    "quartile.",
    options={NONE: "Nothing"},
    default=NONE,
    values_doc="a descriptor from 1, or `none`",
    default_doc="the first with groups",
)
AGAINST = Menu(
    "against",
    "Plot them against",
    "By default, each term's scores are plotted against the descriptor (such as a group or a "
    "concentration) that they match best. The match is measured by the absolute correlation or "
    f"the AUC, and must be at least {CLOSE}.",
    options={BEST: "What each goes with best", NONE: "The samples in order"},
    default=BEST,
    values_doc="a descriptor from 1, `best` or `none`",
)
SAMPLE = Menu(
    "sample",
    "Click a dot, or choose one",
    "The sample whose data, model and residual are shown.",
    values_doc="a sample, from 1",
    default_doc="the most outlying",
)
