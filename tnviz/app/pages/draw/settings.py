"""The settings of /draw."""

from tnviz.app.settings.kinds import Menu, Setting, Slider, Switch, seed_setting
from tnviz.app.widgets.uploads.upload import OWN

NETWORK = Setting(
    "network",
    "Einsum",
    "The drawn network.",
    values_doc="an einsum",
    default_doc="a train",
    resets_zoom=True,
)
SIZES = Setting(
    "sizes",
    "Sizes",
    "The size of each index, and the direction of an open leg in degrees.",
    values_doc="as in `i 4 180,a 2`",
    default_doc="3",
)
CORES = Setting(
    "cores",
    "Cores",
    "The name and the place of each core.",
    values_doc="as in `A 0 0,B 100 0`",
    default_doc="laid out",
)
VIEW = Switch(
    "view",
    "Step",
    "What to do with the drawing.",
    options={"draw": "1 Draw", "contract": "2 Contract", "split": "3 Split", "fit": "4 Fit"},
    default="draw",
    labelled=False,
)

ORDER = Setting(
    "order", "Order", "The pairs of cores that you have merged.", values_doc="as in `0-1,0-2`"
)
ENTRY = Setting(
    "entry",
    "Entry",
    "The entry of the result whose products are shown.",
    values_doc="its position, from 0",
    default_doc="0",
)

CORE = Setting(
    "core",
    "Core",
    "The core to split.",
    values_doc="its name",
    default_doc="the largest",
    resets_zoom=True,
)
LEGS = Setting(
    "legs",
    "Legs",
    "The indices that move to the new core in a split.",
    values_doc="as in the einsum",
    default_doc="those up to its first open leg",
    resets_zoom=True,
)
BOND = Slider(
    "bond",
    "Size of the new bond",
    "How many singular values the split keeps.",
    default=8,
    default_doc="about half of them, up to 8",
)
CUTS = Setting(
    "cuts",
    "Cuts",
    "The splits that made the drawing. Each split lists the new core, the old core and the old "
    "core's indices.",
    values_doc="as in `D A i r`",
)

PICTURE = Menu(
    "picture",
    "Fit it to",
    "The picture or tensor that the network is fitted to.",
    options={"face": "A face", "photo": "A photograph", OWN: "Your own data"},
    default="face",
    clears=[BOND.name],
    resets_zoom=True,
)
IMAGE = Slider(
    "image",
    "Image index",
    "Which of your images the network is fitted to, counted from 0.",
    default=0,
    minimum=0,
)
SEED = seed_setting("The seed for fits that start from random values.")

OF_THE_DRAWING = (NETWORK, SIZES, CORES)
# What was chosen within one network means nothing in the next.
WITHIN_A_NETWORK = (ORDER, ENTRY, CORE, LEGS, BOND, CUTS)
