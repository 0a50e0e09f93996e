"""The figures of a sum of networks hold its own numbers, on screen and in print."""

import re

import numpy as np
import pytest

import tnviz
from tests.plot.reading import (
    WIDEST_PRINT,
    assert_pictures,
    assert_texts,
    print_text,
    printed,
    screen_text,
)
from tnviz import plot


def test_a_core_shows_each_summands_entries_and_then_the_fused_ones(z):
    figure = plot.core(z, "B")
    own = [block.values for block in z.own_blocks("B")]
    entries = np.concatenate([core.ravel() for core in (*own, z.total.core("B"))])
    canvas = printed(figure)
    on_screen = re.findall(r"(?<=\|)\d+(?=\|)", screen_text(figure))
    in_print = [t.get_text() for a in canvas.axes for t in a.texts if t.get_text().isdigit()]
    assert list(map(int, on_screen)) == entries.tolist()
    assert sorted(map(int, in_print)) == sorted(entries)
    assert_texts(figure, canvas, "B of Z", "5 × 3", "a = 5", "j = 3")


def test_a_bond_is_shared_out_among_the_summands(z):
    figure = plot.bond(z, "a")
    for text in (screen_text(figure), print_text(printed(figure))):
        assert re.findall(r"\d to \d", text) == ["1 to 3", "4 to 5"]
        assert re.findall(r"\d × \d", text) == ["4 × 5", "5 × 3"]


def test_storage_and_recompression_count_the_numbers_and_the_bond(z):
    smaller = z.total.recompress(tol=1e-9)
    figure = plot.storage(z, smaller)
    for text in (screen_text(figure), print_text(printed(figure))):
        assert "|As blocks|35|As dense cores|35|As a full tensor|12|Recompressed|21|" in text
    figure = plot.recompression(z, smaller)
    for text in (screen_text(figure), print_text(printed(figure))):
        assert re.findall(r"a=([\d+]+)", re.sub(r"[\s|]", "", text)) == ["3+2", "3"]


def test_a_sum_of_images_shows_each_network_contracted(small):
    chains = [tnviz.fit_network(small.images[n, ..., 0], "ia,aj", {"a": 2}) for n in (1, 9)]
    z = tnviz.NetworkSum(chains, (1, -0.5))
    x, y = (chain.contract("ij") for chain in chains)
    figure = plot.image_sum(z, small, [1, 9])
    canvas = printed(figure)
    assert_pictures(figure, canvas, "b/9 as a network", [y])
    assert_pictures(figure, canvas, "Z as an image", [x - 0.5 * y])
    assert_texts(figure, canvas, "− 0.5 ×")


@pytest.mark.parametrize("count", [2, 3, 6])
def test_a_saved_sum_fits_a_page_in_every_format(fits, count):
    figure = plot.diagram(tnviz.NetworkSum([fits["tucker"].to_network()] * count))
    points = re.search(rb"/MediaBox \[ 0 0 (\S+)", figure.to_bytes("pdf"))[1]
    assert 2.54 * float(points) / 72 <= WIDEST_PRINT
    width, unit = re.search(
        r'<svg[^>]* width="([\d.]+)(\w*)"', figure.to_bytes("svg").decode()
    ).groups()
    assert float(width) * {"": 2.54 / 96, "pt": 2.54 / 72, "cm": 1, "mm": 0.1}[unit] <= WIDEST_PRINT
