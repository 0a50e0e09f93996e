"""Reads a figure's numbers back from what its renderers make of it."""

import base64
import io
import json
import re
from html import unescape
from html.parser import HTMLParser

import numpy as np
from matplotlib.text import Text
from PIL import Image, ImageColor

from tnviz._support.palette import SIGNED
from tnviz.plot.render.html import to_html

WIDEST_PRINT = 17.5  # cm


class _Elements(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.elements = []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.elements.append({"tag": tag, **dict(attributes)})


def elements(markup):
    """Each element's attributes, with its name as "tag"."""
    return _Elements(markup).elements


def screen_text(figure):
    """With a bar for each run of tags."""
    return unescape(re.sub(r"(<script.*?</script>|<[^>]*>)+", "|", to_html(figure)))


def screen_charts(figure):
    return [
        json.loads(source) for source in re.findall(r"<script.*?>(.*?)</script>", to_html(figure))
    ]


def screen_pictures(figure, alt):
    """The pictures whose description begins so, as RGBA from 0 to 255."""
    images = (e for e in elements(to_html(figure)) if e["tag"] == "img")
    return [pixels(image["src"]) for image in images if image["alt"].startswith(alt)]


def pixels(data_uri):
    file = io.BytesIO(base64.b64decode(data_uri.split(",")[1]))
    return np.asarray(Image.open(file).convert("RGBA")).astype(int)


def heatmap_values(trace):
    z = trace["z"]
    if isinstance(z, list):
        return np.array(z, float)
    return np.frombuffer(base64.b64decode(z["bdata"]), z["dtype"]).reshape(
        json.loads(f"[{z['shape']}]")
    )


def printed(figure):
    """The matplotlib figure, which must fit a journal's page."""
    canvas = figure.to_matplotlib()
    assert 2.54 * canvas.get_figwidth() <= WIDEST_PRINT
    return canvas


def print_text(canvas):
    return "|" + "".join(f"{t.get_text()}|" for t in canvas.findobj(Text) if t.get_text())


def print_charts(canvas):
    return [axes for axes in canvas.axes if axes.axison and axes.get_label() != "Colour bar"]


def print_pictures(canvas, alt):
    own = (axes for axes in canvas.axes if axes.images and not axes.axison)
    return [axes.images[0] for axes in own if axes.get_label().startswith(alt)]


def assert_texts(figure, canvas, *texts):
    for text in texts:
        assert f"|{text}|" in screen_text(figure)
        assert f"|{text}|" in print_text(canvas)


def assert_pictures(figure, canvas, alt, expected):
    """On screen and in print, the pictures named so hold these values, on the same scale."""
    both = screen_pictures(figure, alt), print_pictures(canvas, alt)
    assert len(expected) > 0
    for values, pixels, image in zip(map(np.atleast_3d, expected), *both, strict=True):
        low, high = image.get_clim()
        shares, is_known = np.clip((values - low) / (high - low), 0, 1), ~np.isnan(values[..., 0])
        in_print = np.atleast_3d(image.get_array().data)[is_known]
        own = (values if values.shape[2] == 1 else shares)[is_known]
        np.testing.assert_allclose(in_print, own, atol=1e-4 * (high - low))
        colours = 255 * shares
        if low == -high and values.shape[2] == 1:
            ramps = np.transpose([ImageColor.getrgb(stop) for stop in SIGNED])
            colours = np.dstack([np.interp(shares, np.linspace(0, 1, 5), r) for r in ramps])
        assert np.abs(pixels[..., :3] - colours)[is_known].max() <= 2.5
        assert np.array_equal(pixels[..., 3] > 0, is_known)


def assert_series(figure, canvas, chart, name, y, x=None, at=-1):
    """The chart with that number has the series on screen, in `to_plotly()` and in print.

    `at` chooses among series of one name.
    """
    trace = [trace for trace in screen_charts(figure)[chart]["data"] if trace["name"] == name][at]
    axis = f"x{chart + 1 if chart else ''}"
    own = [t for t in figure.to_plotly().data if t.name == name and t.xaxis == axis][at]
    axes = print_charts(canvas)[chart]
    if trace.get("type") == "bar":
        bars = [group for group in axes.containers if _name(group) == name][at]
        in_print = [bar.get_center()[0] for bar in bars], bars.datavalues
    else:
        in_print = [line for line in axes.lines if _name(line) == name][at].get_data()
    for across, up in ((trace["x"], trace["y"]), (own.x, own.y), in_print):
        np.testing.assert_allclose(np.array(up, float), y, rtol=1e-4, atol=1e-5)
        if x is not None:
            np.testing.assert_allclose(np.array(across, float), x, rtol=1e-4, atol=1e-5)


def assert_heatmaps(figure, canvas, chart, *expected):
    on_screen = map(heatmap_values, screen_charts(figure)[chart]["data"])
    in_print = (image.get_array().filled(np.nan) for image in print_charts(canvas)[chart].images)
    for values, *drawn in zip(expected, on_screen, in_print, strict=True):
        for image in drawn:
            np.testing.assert_allclose(image, values, atol=1e-5)


def _name(artist):
    """matplotlib numbers those without a name."""
    return re.sub(r"^_(child|container)\d+$", "", artist.get_label() or "")
