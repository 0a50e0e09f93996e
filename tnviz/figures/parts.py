"""Boards that show images as common plus individual parts."""

from collections.abc import Mapping, Sequence

from tnviz.features.common_parts import METHODS, Parts
from tnviz.figures.boards import equation, img, panel, signed_legend, tile
from tnviz.figures.images import Picture, plain, shared_limit, signed
from tnviz.figures.markup import Markup, div, drawn, tag
from tnviz.figures.palette import method_colour

MOST_COMPARED = 8
_MOST_COMPARED_BASES = 3


def original_tile(parts: Parts, position: int, name: str, width: int) -> Markup:
    return tile(img(plain(parts.images[position]), width, f"Image {name}"), "Original", name)


def split_tiles(parts: Parts, position: int, limit: float, width: int) -> list[str]:
    """Common + individual, for one image."""
    own = parts.of(position)
    return [
        tile(img(plain(own.common[0]), width, "Its common part"), "Common", "from shared bases"),
        "+",
        tile(
            img(signed(own.individual[0], limit), width, "Its individual part"),
            "Individual",
            f"error {own.errors[0]:.3f}",
        ),
    ]


@drawn
def split_board(parts: Parts, position: int, name: str, method: str) -> Markup:
    """One image as common + individual, beside the bases and its weight on each."""
    limit, channels = shared_limit(parts.individual), parts.images.shape[3]
    split = equation(
        original_tile(parts, position, name, 160), "=", *split_tiles(parts, position, limit, 160)
    )
    width = 116 if len(parts.bases) <= 3 else 84 if len(parts.bases) <= 8 else 54
    heaviest = float(parts.weights.max()) or 1
    bases = [
        tag(
            "figure",
            img(signed(basis, 1), width, f"Basis {number}"),
            _bar(weight / heaviest, method_colour(method)),
            tag("figcaption", tag("b", f"× {weight:.2f}")),
        )
        for number, (basis, weight) in enumerate(
            zip(parts.bases, parts.weights[position], strict=True), start=1
        )
    ]
    return div(
        "panels",
        panel("The chosen image", split, div("right", signed_legend(limit, channels))),
        panel(
            "The common bases, and its weight on each",
            div("bases", *bases),
            signed_legend(1, channels),
        ),
    )


@drawn
def comparison_board(fits: Mapping[str, Parts], names: Sequence[str]) -> Markup:
    """Each method's strongest bases and its parts of the same images, one method above the next."""
    shown = slice(MOST_COMPARED)
    fits = {method: parts.of(shown) for method, parts in fits.items()}
    images = next(iter(fits.values())).images
    limit = shared_limit(*(parts.individual for parts in fits.values()))

    def row(title: str, pictures: Sequence[Picture]) -> Markup:
        cells = (img(p, 80, f"{title}: {name}") for p, name in zip(pictures, names, strict=False))
        return div("row", div("row-title", title), *cells)

    extent = f"The first {len(images)} of {len(names)} images" if len(images) < len(names) else ""
    blocks = [
        div(
            "method",
            div("lead", tag("span", extent)),
            row("Original", [plain(image) for image in images]),
        )
    ]
    for method, parts in fits.items():
        label, bases = METHODS[method].label, parts.bases[:_MOST_COMPARED_BASES]
        lead = div(
            "lead",
            tag("b", label),
            div("bases", *(img(signed(basis, 1), 62, f"A basis of {label}") for basis in bases)),
            tag("span", "Bases, ±1" if len(bases) == len(parts.bases) else "Strongest bases, ±1"),
        )
        rows = div(
            "rows",
            row("Common", [plain(image) for image in parts.common]),
            row("Individual", [signed(image, limit) for image in parts.individual]),
        )
        blocks.append(div("method", lead, rows, style=f"--colour: {method_colour(method)}"))
    return div("stack fit", *blocks, div("right", signed_legend(limit, images.shape[3])))


def _bar(share: float, colour: str) -> Markup:
    return div("bar", div("fill", style=f"width: {share:.0%}; background: {colour}"))
