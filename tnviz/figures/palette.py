"""One colour per thing. Each is legible on light and dark ground, and to colour-blind readers."""

BLUE, ORANGE, GREEN, PINK = "#2f83d0", "#e08a00", "#00a077", "#cc6fa8"
SKY, RUST, OLIVE, VIOLET = "#56b4e9", "#d5501e", "#a3a01c", "#8468d8"
GREY = "#8a8f9a"

SUMMANDS = (BLUE, ORANGE, GREEN, PINK, SKY, RUST)
MODES = (BLUE, ORANGE, GREEN)
CLASSES = (RUST, SKY, OLIVE, VIOLET, ORANGE, GREEN, PINK, GREY)
_METHODS = {
    "raw": GREY,
    "centred": OLIVE,
    "pca": VIOLET,
    "cpd": ORANGE,
    "ll1": BLUE,
    "sum": GREEN,
    "stacking": PINK,
    "tucker": GREEN,
    "tt": PINK,
    "svd": GREY,
}

# Diverges in hue from a grey zero, but only rises in lightness, so that a face stays a face.
SIGNED = ("#071a4a", "#27559f", "#8b8d92", "#f0b24e", "#fff8dc")
GREYS = ("#000", "#fff")


def method_colour(name: str) -> str:
    return _METHODS.get(name, SKY)
