"""One colour per thing. Each is legible on light and dark ground, and to colour-blind readers."""

BLUE = "#2f83d0"
ORANGE = "#e08a00"
GREEN = "#00a077"
PINK = "#cc6fa8"
SKY = "#56b4e9"
RUST = "#d5501e"
OLIVE = "#a3a01c"
VIOLET = "#8468d8"
GREY = "#8a8f9a"
INK = "#1d2433"  # a renderer replaces it with its theme's text colour

SUMMANDS = (BLUE, ORANGE, GREEN, PINK, SKY, RUST)
TERMS = (*SUMMANDS, VIOLET, OLIVE)
MODES = (BLUE, ORANGE, GREEN)
CLASSES = (RUST, SKY, OLIVE, VIOLET, ORANGE, GREEN, PINK, GREY)
FEATURE_METHODS = {
    "raw": GREY,
    "flat": SKY,
    "centred": OLIVE,
    "pca": VIOLET,
    "cpd": ORANGE,
    "ll1": BLUE,
    "sum": GREEN,
    "stacking": PINK,
}

# Diverges in hue from a grey zero, but only rises in lightness, so that a face stays a face.
SIGNED = ("#071a4a", "#27559f", "#8b8d92", "#f0b24e", "#fff8dc")
MEASURED = ("#440154", "#3b528b", "#21918c", "#5ec962", "#fde725")  # five stops of viridis
QUARTERS = (VIOLET, SKY, GREEN, ORANGE)  # from low to high
MISSING = RUST
GREYS = ("#000000", "#ffffff")
