"""The settings of the tasks Fill holes and Remove noise."""

from tnviz.app.settings.kinds import (
    MAX_SEED,
    NONE,
    Menu,
    Multiselect,
    NumberField,
    Setting,
    Slider,
    Steps,
)

PAINTED, OWN_HOLES = "painted", "own"
AUTOMATIC = "auto"

PATTERN = Menu(
    "holes",
    "Holes",
    "Which entries are hidden from the methods. Each method is scored on the hidden entries only.",
    options={
        "entries": "Scattered entries",
        "fibres": "Whole fibres",
        "block": "A block",
        PAINTED: "Painted by you",
        OWN_HOLES: "The data's own",
    },
    default="entries",
    clears=["hidden"],
    default_doc="`entries`; `own` for your own tensor with missing entries",
    resets_zoom=True,
)
HIDDEN = Steps(
    "hidden",
    "Hidden (%)",
    "The share of the entries, or of the fibres, that is hidden.",
    default=80,
    steps=(2, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95),
    default_doc="80; 50 for fibres; 10 for a block",
)
FIBRES = Menu(
    "fibres",
    "Fibres run along",
    "Choose the mode that the hidden fibres run along. A fibre is the line of entries that you "
    "get by varying this mode's index and fixing the other indices.",
    values_doc="a mode, from 1",
    default_doc="the colours, or else the last mode",
)
STROKES = Setting(
    "strokes",
    "Strokes",
    "The painted holes. Each stroke lists its slice (counted from 0), its radius, and the row and "
    "column of each of its points.",
    values_doc="as in `0.4.50.20.50.70`, with `_` between strokes; or `none`",
    default_doc="one bar",
)
BRUSH = Slider(
    "brush",
    "Brush radius",
    "The radius of the brush, in pixels of the picture.",
    default=4,
    maximum=20,
)
ADDED_NOISE = Steps(
    "added-noise",
    "Added noise (%)",
    "The norm of the noise, in per cent of the data's norm. If a mode is scaled, it is in per cent "
    "of each variable's standard deviation.",
    default=20,
    steps=(2, 5, 10, 20, 30, 50, 75, 100, 200),
)
SMOOTH = Multiselect(
    "smooth-along",
    "Smooth along",
    "Choose the modes along which neighbouring entries are alike. The amount of smoothing is "
    "chosen on held-out entries.",
    placeholder="No mode",
    values_doc="modes from 1, or `none`",
    default_doc="height and width, or the long modes of numbers",
)
SCALE = Menu(
    "scale-within",
    "Scale within",
    "Choose the mode of variables that have different units. Each variable is then standardised, "
    "so that all count equally. Automatic does this only if it predicts held-out entries clearly "
    "better. Errors under different choices cannot be compared.",
    options={AUTOMATIC: "Automatic", NONE: "No mode"},
    default=AUTOMATIC,
    values_doc="`auto`, `none`, or a mode from 1",
)
DRAW = NumberField(
    "draw", "Draw", "The seed of the random holes or noise.", default=0, minimum=0, maximum=MAX_SEED
)
SAVED_FILL = Menu(
    "fill-with",
    "Fill with",
    "The method that fills your data's missing entries in the saved file.",
    values_doc="a method, or `plain`",
    default_doc="the one with the lowest validation error",
)
