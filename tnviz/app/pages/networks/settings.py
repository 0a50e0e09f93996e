"""The settings of /networks."""

from tnviz.app.settings.kinds import (
    Menu,
    Setting,
    Slider,
    Sliders,
    Steps,
    Switch,
    TextField,
    Toggle,
    seed_setting,
)
from tnviz.networks.addition import NAMES
from tnviz.networks.examples import TOPOLOGIES

OWN_EINSUM = "own"

BONDS = tuple(
    Sliders(
        summand.lower(),
        f"Bonds of {summand}",
        "A summand's bond sizes.",
        values_doc="one size for all bonds, or one for each with commas",
        default_doc="3, 2, …; for images 14, 12, …",
    )
    for summand in NAMES
)
SLICE = Sliders(
    "at",
    "Slice",
    "A core of order 4 or more cannot be drawn whole. Choose which slice of the core is drawn.",
    default_doc="1",
)
PART = Setting(
    "part",
    "Part",
    "The core or bond that was clicked.",
    clears=[SLICE.name],
    values_doc="its name",
    default_doc="the core with most bonds",
)
_SIZES = [SLICE.name, *(bonds.name for bonds in BONDS)]
TOPOLOGY = Menu(
    "topology",
    "Topology",
    "The graph that all summands share.",
    options={name: label for name, (label, _) in TOPOLOGIES.items()}
    | {OWN_EINSUM: "Your own einsum"},
    default="tucker",
    clears=[PART.name, *_SIZES],
)
EINSUM = TextField(
    "einsum",
    "Einsum",
    "A letter or word for each index, commas between cores, and the result after ->.",
    default="ia,ajb,bk->ijk",
    clears=TOPOLOGY.clears,
    values_doc="an einsum, read with `topology=own`",
)
FILL = Switch(
    "fill",
    "Fill with",
    "Choose whether the cores hold random integers from 1 to 9, or are fitted to images.",
    options={"integers": "Integers", "images": "Images"},
    default="integers",
    clears=_SIZES,
    default_doc="`integers`, or `images` with your own data",
)
SUMMANDS = Slider(
    "summands", "Summands", "How many are added.", default=2, minimum=2, maximum=len(NAMES)
)
WEIGHTS = tuple(
    Slider(
        f"weight-{summand.lower()}",
        f"Weight of {summand} (%)",
        "A negative weight subtracts the image.",
        default=50,
        minimum=-100,
        maximum=100,
        per_cent=True,
        default_doc="equal shares",
    )
    for summand in NAMES
)
TOLERANCE = Steps(
    "tol",
    "Tolerance",
    "The relative error allowed.",
    steps=(1e-10, 0.001, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5),
    default=1e-10,
    default_doc="1e-10; for different images 0.05",
)
COPIES = Toggle(
    "copies",
    "Add X to itself",
    "Every network in the sum becomes a copy of the first network, X. Recompression then shrinks "
    "the sum's bonds to the sizes of X's bonds, or smaller.",
    clears=[TOLERANCE.name],
)
SEED = seed_setting("Picks other random entries or images.")
