"""The settings of /common."""

from tnviz.app.settings.kinds import Setting, Switch, seed_setting
from tnviz.features.common_parts import METHODS

METHOD = Switch(
    "method",
    "Decomposition",
    "A CPD basis has rank 1; an LL1 basis has rank L.",
    options={name: method.label for name, method in METHODS.items()},
    default="ll1",
)
SEED = seed_setting("Picks other random samples for the group.")
IMAGE = Setting(
    "image",
    "Image",
    "The sample that was clicked.",
    values_doc="its index in the set",
    default_doc="the first shown",
)
