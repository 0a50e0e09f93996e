"""The settings of /papers."""

from tnviz.app.settings.kinds import Setting, Slider, Switch, seed_setting
from tnviz.experiments.papers import PAPERS

PAPER = Switch(
    "data",
    "Paper, by its data set",
    "The paper whose tables are measured.",
    options={name: paper.set_label for name, paper in PAPERS.items()},
    default="orl",
    resets_zoom=True,
)
SPLITS = Slider(
    "splits",
    "Splits",
    "Choose how many training/test splits a live rerun uses. The maximum is the number of splits "
    "in the paper.",
    default=3,
    values_doc="1 to the paper's number",
)
SEED = seed_setting("The seed for the random splits of a live rerun. The stored run has seed 0.")
LIVE = Setting(
    "live",
    "Rerun live",
    "Starts a live rerun of that paper.",
    values_doc=", ".join(f"`{name}`" for name in PAPERS),
    default_doc="the stored run",
)
