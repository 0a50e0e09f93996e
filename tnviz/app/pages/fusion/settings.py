"""The settings of /fusion."""

from tnviz._support.palette import SUMMANDS
from tnviz.app.settings.kinds import Setting, Slider, Switch, seed_setting

IMAGES = Slider(
    "images",
    "Images in the diagram",
    "Choose how many samples have their networks drawn in the diagram.",
    default=4,
    minimum=2,
    maximum=len(SUMMANDS),
)
SEED = seed_setting("Picks other random samples.")
IMAGE = Setting(
    "image",
    "Image",
    "The sample whose features are shown.",
    values_doc="its index in the set",
    default_doc="the first shown",
)
FIRST = Setting(
    "first",
    "First",
    "The sample to show first, such as a mistake from `/classify`.",
    values_doc="its name",
    default_doc="by the seed",
)
BLOCK = Setting(
    "block",
    "Block",
    "The block of the fused core that was clicked.",
    values_doc="from 0",
    default_doc="the first",
)
AXES = Switch(
    "axes",
    "Axes",
    "How many principal components the scatter plot shows.",
    options={"2": "2-D", "3": "3-D"},
    default="2",
    labelled=False,
)
