"""The settings of the front page."""

from tnviz.app.settings.kinds import Setting

STEP = Setting("step", "Rank", "The LL1 rank on the slider.", values_doc="L", default_doc="20")
ITEM = Setting(
    "item", "Face", "The face that was clicked.", values_doc="its index", default_doc="the first"
)
# Not the other pages' control, whose module would delay the first page by the upload's readers.
DATA = Setting(
    "data",
    "Data set",
    "The set that the other pages open on.",
    values_doc="as on those pages",
    default_doc="`orl`",
)
