"""Builds HTML and SVG in which any plain string stays text."""

from html import escape


class Markup(str):
    """A string that is HTML or SVG already."""


def tag(name: str, /, *children: str, **attributes: object) -> Markup:
    """Write an element. `class_` becomes `class` and `data_x` `data-x`, and None is left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    if name == "img":
        return Markup(f"<img{written}>")
    inside = "".join(child if isinstance(child, Markup) else escape(child) for child in children)
    return Markup(f"<{name}{written}>{inside}</{name}>")


def div(classes: str, /, *children: str, **attributes: object) -> Markup:
    return tag("div", *children, class_=classes, **attributes)


def svg(
    box: tuple[float, float, float, float],
    description: str,
    *children: Markup,
    role: str = "img",
    **attributes: object,
) -> Markup:
    """Draw the box (left, top, width, height), which shrinks to fit but never grows."""
    reading = {"role": role, "aria_label": description} if description else {"aria_hidden": "true"}
    view = " ".join(map(_value, box))
    return tag("svg", *children, viewBox=view, width=box[2], **reading, **attributes)


def _value(value: object) -> str:
    return f"{value:z.5g}" if isinstance(value, float) else escape(str(value))
