"""/draw without a browser. tests/browser covers the gestures, and test_downloads.py the scripts."""

import re

import numpy as np
import pytest

import tnviz
from tests.app.visiting import click, figure_text, prose, visit
from tnviz.app.pages.draw import fit
from tnviz.networks.examples import DRAWINGS


@pytest.mark.parametrize("name", DRAWINGS)
def test_every_example_gives_every_step(name):
    link = dict(zip(("network", "sizes", "cores"), DRAWINGS[name][2], strict=True))
    for view in ("contract", "split", "fit"):
        page = visit("draw", view=view, **link)
        assert "did not work" not in prose(page)
        assert page.info or "Residual" in figure_text(page) or view != "fit"


def test_the_bill_of_an_own_order_stands_beside_the_best():
    einsum, sizes, _ = DRAWINGS["chain"][2]
    text = figure_text(visit("draw", view="contract", network=einsum, sizes=sizes, order="0-1,x"))
    assert "A · B → AB|450|15,750|15,750|" in text
    assert re.search(r"done best\|25,250\|Best order\|15,125\|Left to right\|40,500", text)


def test_the_products_of_an_entry_add_up_to_it():
    text = figure_text(visit("draw", view="contract", network="bij,bjk->bik", entry=7))
    products, total = re.search(
        r"b = 1, i = 3, k = 2: (.*) = (\d+)", text.replace("|", "")
    ).groups()
    rng = np.random.default_rng(0)
    first, second = (rng.integers(1, 5, (3, 3, 3)) for _ in range(2))
    assert products == " + ".join(
        f"{a}·{b}" for a, b in zip(first[0, 2], second[0, :, 1], strict=True)
    )
    assert int(total) == (first @ second)[0, 2, 1]


def test_two_splits_make_a_train_that_ties_with_the_real_one(orl):
    page = click(visit("draw", view="split", network="ijk->ijk", bond=6), "Split A")
    assert click(page, "Split A").text_input[0].value == "ia,ajb,bk->ijk"
    x = orl.images[0, 2:110, 1:91, 0].reshape(12, 9, 90)
    train = tnviz.tensor_train(x, (6, 8))
    text = prose(page.button_group[0].set_value("fit").run())
    size, error = re.search(
        r"stores \*\*([\d,]+)\*\* numbers, and its error is \*\*([\d.]+)", text
    ).groups()
    assert (size, float(error)) == (f"{train.n_parameters:,}", pytest.approx(train.error, abs=1e-3))


def test_a_mistyped_einsum_is_pointed_at_and_the_drawing_stays():
    page = visit("draw", network="ij,jk", view="contract")
    page.text_input[0].set_value("ij,jk->iz").run()
    assert "At character 9: Index z is in the result, but on no core." in figure_text(page)
    assert page.session_state["chosen"]["network"] == "ij,jk"


def test_a_network_that_is_too_large_says_so():
    page = visit("draw", view="fit", network="aib,bjc,cka", sizes="a 900,b 900,c 900")
    assert "too large to fit" in page.info[0].value


def test_a_grid_can_be_added_to_another_but_a_trace_cannot():
    assert "To be added to another" in prose(visit("draw", network="ii"))
    assert "added to another" not in prose(visit("draw", network=DRAWINGS["grid"][2][0]))
    for einsum in (DRAWINGS["grid"][2][0], "iA,Aj"):
        assert "Distance of Z" in figure_text(visit("networks", topology="own", einsum=einsum))


def test_a_large_train_only_ties_with_the_train(monkeypatch):
    monkeypatch.setattr(fit, "run_next", lambda jobs, _: [job() for job in list(jobs)[:3]])
    assert "It is a tie" in prose(visit("draw", view="fit", network="ij,jk", sizes="j 45").run())
