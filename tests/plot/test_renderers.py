"""What every renderer must do alike: leave out NaN, keep a chart's shading, and line things up."""

import re
from dataclasses import replace

import numpy as np
import pytest

import tnviz
from tests.plot.reading import (
    elements,
    print_charts,
    print_pictures,
    print_text,
    printed,
    screen_charts,
    screen_text,
)
from tnviz import plot
from tnviz.plot.render.html import to_html
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.kinds import Bar, Chart, Core, Patch, Picture, Scale, Series
from tnviz.plot.spec.layout import row

NAN = np.nan
HOLED = [1, 2, NAN, 3, NAN, 4, 2, np.inf]


def chart(style, *, is_static=False, y=HOLED, **options):
    hints, picks = list("abcdefgh"), range(8)
    series = Series("", np.arange(8), y, style=style, hints=hints, picks=picks, **options)
    axes = Axis("x", 0, 10, {}), Axis("y", 0, 5, {})
    return Chart(*axes, [series], 300, 100, is_static=is_static)


def on_screen(figure, name):
    return [element for element in elements(to_html(figure)) if element["tag"] == name]


def assert_no_nan(figure):
    markup = re.sub(r"base64,[\w+/=]+|<script.*?</script>", "", to_html(figure))
    assert not re.findall(r".{0,30}(?<![a-z])(?:nan|inf)\b", markup)
    assert not re.search(r"\b(NaN|Infinity)\b", to_html(figure))
    assert "|nan|" not in print_text(printed(figure))
    drawn = re.sub(r'base64,[^"]*', "", figure.to_bytes("svg").decode())
    assert not re.search(r"\b(nan|inf)\b", drawn)


@pytest.mark.parametrize("style", ["line", "curve", "points", "rings", "bars", "text"])
def test_no_kind_of_series_writes_nan(style):
    spread = [0.1, NAN, *[0.1] * 6]
    charts = (
        chart(style, is_static=is_static, y=y, spread=spread)
        for is_static in (False, True)
        for y in (HOLED, [NAN] * 8)
    )
    assert_no_nan(row("", *charts))


def test_a_line_breaks_at_nan_and_a_lone_point_gets_a_dot():
    figure = chart("line")
    lines = [line["points"] for line in on_screen(figure, "polyline")]
    assert lines == ["0.00,80.00 10.00,60.00", "30.00,40.00", "50.00,20.00 60.00,60.00"]
    assert [
        (mark["x"], mark["y"]) for mark in on_screen(figure, "svg") if "%" in mark.get("x", "")
    ] == [("30.00%", "40.00%")]
    (trace,) = screen_charts(figure)[0]["data"]
    assert trace["y"] == [1, 2, None, 3, None, 4, 2, None]
    assert np.flatnonzero(trace["marker"]["size"]).tolist() == [3]
    (line,) = print_charts(printed(figure))[0].lines
    np.testing.assert_array_equal(line.get_ydata(), [*HOLED[:-1], NAN])
    assert (line.get_marker(), line.get_markevery()) == ("o", [3])


def test_points_at_nan_are_left_out_and_the_rest_keep_their_hints():
    assert "|a|b|d|f|g|" in screen_text(chart("curve", is_static=True))


def test_axes_and_scales_go_by_the_known_values():
    assert Axis.spanning("", HOLED) == Axis.spanning("", [1, 4])
    assert Axis.logarithmic("", HOLED) == Axis.logarithmic("", [1, 4])
    assert Axis.of_accuracy("", HOLED) == Axis.of_accuracy("", [1, 4])
    assert Axis.around("", np.array(HOLED), 300) == Axis.around("", np.array([1, 4]), 300)
    assert Axis.spanning("", [NAN]) == Axis.spanning("", [0, 1])
    assert Scale.shared(np.array([2.0, *[NAN] * 999])).high == 2


@pytest.mark.parametrize("shape", [(2, 3), (2, 3, 1)])
@pytest.mark.parametrize("largest", [4, 4.5])
def test_a_cores_missing_entry_is_empty_and_leaves_the_others_as_they_are(shape, largest):
    values = np.reshape([1, NAN, 2, 3, 1, largest], shape)
    patch = Patch(values, (0,) * len(shape), "#2f83d0", "X")
    whole = patch._replace(values=np.nan_to_num(values, nan=1))
    assert np.array_equal(patch.shades, np.where(np.isnan(values), 0, whole.shades))
    core = Core(shape, [patch], "ijk"[: len(shape)], np.full(len(shape), 28.0), "A core")
    assert_no_nan(core)
    assert ("|1|2|3|1|4|" in screen_text(core)) == (largest == 4)


def test_pictures_and_bars_leave_nan_out():
    numbered = Picture(np.array([[[0.5], [NAN]]]), 80, "Numbered", numbers=".1f")
    assert_no_nan(row("", numbered, Bar(NAN, "#2f83d0")))
    holed = Picture(np.array([[[0, 0, 0], [0, NAN, 0]]]), 80, "Holed", marks_missing=True)
    (image,) = print_pictures(printed(holed), "Holed")
    assert np.rint(255 * image.get_array()).tolist() == [[[0, 0, 0], [0xD5, 0x50, 0x1E]]]


def test_a_train_of_data_with_holes_is_drawn_without_nan():
    fit = tnviz.tensor_train(tnviz.load_bundled("il2"), 2)
    assert_no_nan(row("", plot.factors(fit), plot.core(fit)))
    assert b"nan" not in plot.diagram(fit).to_bytes("tex")


@pytest.mark.parametrize("is_static", [False, True])
def test_a_still_has_its_charts_shade_and_outline(is_static):
    figure = chart("curve", is_static=is_static)
    (shade,) = on_screen(replace(figure, highlight=(3,)), "rect")
    assert (shade["x"], shade["width"], shade["height"]) == ("25.00%", "10.00%", "100%")
    (outline,) = on_screen(replace(figure, highlight=(3, 1)), "rect")
    assert (outline["x"], outline["y"], outline["height"]) == ("25.00%", "70.00%", "20.00%")


def corners(figure):
    """Count the different left edges and top edges of the printed pictures."""
    boxes = [axes.get_position() for axes in printed(figure).axes]
    return len({round(box.x0, 4) for box in boxes}), len({round(box.y1, 4) for box in boxes})


def test_a_printed_gallery_lines_up_whatever_the_counts_and_the_names(orl):
    labels = np.repeat(range(6), [3, 22, 8, 1, 12, 7])
    data = replace(
        orl,
        images=orl.images[: len(labels), ::4, ::4],
        labels=labels,
        class_names=("a", "a very long name, which takes a second line", *"cdef"),
        image_names=tuple(f"{'IMG_2024' * (at % 5)}{at}.png" for at in range(len(labels))),
    )
    assert corners(plot.gallery(data)) == (4, 2)
    assert corners(plot.gallery(data, "c")) == (5, 2)
    objects = replace(data, groups=100 * labels + np.arange(len(labels)) // 9)
    assert corners(plot.gallery(objects, "e")) == (1, 3)
