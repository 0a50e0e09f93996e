"""/draw without a browser. tests/browser covers the gestures, and test_downloads.py the scripts."""

import re

import numpy as np
import pytest

import tnviz
from tests.app.visiting import click, figure_text, prose, visit
from tests.support import distance
from tnviz.app.pages.draw import fit, picture
from tnviz.networks.examples import DRAWINGS


@pytest.fixture
def rivals(monkeypatch):
    """Fit those of the drawing's own size, so that the next run has a verdict."""
    monkeypatch.setattr(fit, "run_next", lambda jobs, _: [job() for job in list(jobs)[:3]])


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
    assert re.search(
        r"finished in the best way\|25,250\|Best order\|15,125\|Left to right\|40,500", text
    )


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


def test_two_splits_make_a_train_that_ties_with_the_real_one(orl, rivals):
    page = click(visit("draw", view="split", network="ijk->ijk", bond=6), "Split A")
    assert click(page, "Split A").text_input[0].value == "ia,ajb,bk->ijk"
    x = orl.images[0, 2:110, 1:91, 0].reshape(12, 9, 90)
    train = tnviz.tensor_train(x, (6, 8))
    text = prose(page.button_group[0].set_value("fit").run().run())
    size, error = re.search(
        r"stores \*\*([\d,]+)\*\* numbers, and its error is \*\*([\d.]+)", text
    ).groups()
    assert (size, float(error)) == (f"{train.n_parameters:,}", pytest.approx(train.error, abs=1e-3))
    assert "It is a tensor train." in text
    assert "rival is Tensor train" not in text


def test_a_split_previews_what_its_fit_gives():
    page = visit("draw", view="split", network="aib,bjc,cka->ijk", sizes="a 4,b 4,c 4")
    (preview,) = re.findall(r"Residual\|error ([\d.]+)", figure_text(page))
    page = click(page, "Split A").button_group[0].set_value("fit").run()
    assert f"its error is **{preview}**" in prose(page)
    assert float(preview) < 0.061


def test_a_split_that_drops_nothing_keeps_the_error():
    text = prose(visit("draw", view="split", network="ir,jr,kr->ijk", sizes="r 5", bond=5))
    assert "**0.099** before the split, and **0.099** once" in text


def test_a_refit_is_no_worse_than_its_cut_by_link_and_by_script(monkeypatch, offered):
    monkeypatch.setattr(picture, "_affordable_sweeps", lambda *_: 2)  # too few from a random start
    page = visit("draw", view="split", network="aib,bjc,cka->ijk", core="B", legs="bj")
    for core in "BD":
        page.session_state["chosen"].update(core=core, bond="3")
        page = page.run()
        (preview,) = re.findall(r"Residual\|error ([\d.]+)", figure_text(page))
        page = click(page, f"Split {core}")
    link = page.session_state["chosen"] | {"view": "fit"}
    assert link["cuts"] == "D B b j c,E D b j d"
    assert f"its error is **{preview}**" in prose(visit("draw", **link))
    script = {"np": np, "tnviz": tnviz}
    exec(offered[-1].script().text().split("tnviz.plot.show(")[0], script)
    assert f"{script['fit'].error:.3f}" == preview
    assert script["fit"].error <= script["split"].at(3).error + 1e-12


@pytest.mark.parametrize("splits", ["", "A", "A A i", "B A i a", "A B i j b", "A B i j b b,Z"])
def test_splits_that_do_not_lead_to_the_drawing_do_no_harm(splits):
    assert "Residual" in figure_text(visit("draw", view="fit", network="ia,ajb,bk", cuts=splits))


@pytest.mark.parametrize(
    ("network", "said"),
    [
        ("ir,jr,kr,r->ijk", "**0.099**. It is a CPD."),
        ("ir,r,jr->ij", "**0.086**. **Your network is the truncated SVD,**"),
    ],
)
def test_a_model_with_weights_is_named(rivals, network, said):
    assert said in prose(visit("draw", view="fit", network=network, sizes="r 5").run())


def test_a_refused_einsum_says_which_letters_it_takes_and_has_no_earlier_note():
    page = visit("draw")
    page.text_input[0].set_value("in hid, hid out -> in out").run()
    page.text_input[0].set_value("größe höhe, höhe -> größe").run()
    assert "a to z" in figure_text(page)
    assert "was read as" not in prose(page)


def test_a_split_keeps_the_drawn_sizes():
    einsum, sizes, cores = DRAWINGS["chain"][2]
    page = visit("draw", view="split", network=einsum, sizes=sizes, cores=cores, bond=2)
    assert click(page, "Split A").session_state["chosen"]["sizes"] == f"{sizes},f 2"


@pytest.mark.parametrize("network", ["ijk->ijk", "ijk->"], ids=["picture", "digits"])
def test_a_split_saves_its_two_parts_and_their_error(offered, orl, network):
    visit("draw", view="split", network=network, bond=2)
    arrays, (row,) = offered[-1].arrays(), offered[-1].rows()
    x = orl.images[0, 2:110, 1:91, 0].reshape(12, 9, 90)
    if network == "ijk->":
        x = np.random.default_rng(0).integers(1, 5, (3, 3, 3))
    model = np.einsum("ia,ajk->ijk", arrays["core_B"], arrays["core_A"])
    assert 0.01 < row["error"] == pytest.approx(distance(x, model), abs=1e-6)


def test_a_cpd_is_not_its_own_rival(orl, rivals):
    text = prose(visit("draw", view="fit", network="ir,jr,kr->ijk", sizes="r 5").run())
    cpd = tnviz.cpd(orl.images[0, 2:110, 1:91, 0].reshape(12, 9, 90), 5)
    assert f"its error is **{cpd.error:.3f}**. It is a CPD." in text
    assert "rival is CPD" not in text


def test_a_fit_that_has_not_converged_says_so(monkeypatch):
    monkeypatch.setattr(picture, "_affordable_sweeps", lambda *_: 2)
    assert "has not converged" in prose(visit("draw", view="fit", network="aib,bjc,cka->ijk"))


def test_two_readings_are_named_and_the_other_is_offered():
    page = visit("draw")
    page.text_input[0].set_value("'in hid, hid out -> in out'").run()
    assert page.text_input[0].value == "in hid, hid out -> in out"
    assert "Each word was read as one index" in prose(page)
    page = click(page, ":primary[Read letters instead]")
    assert page.text_input[0].value == "inhid,hidout->inout"
    assert "was read as" not in prose(page)
    assert "was read as" not in prose(visit("draw", network="ij, jk -> ik"))


def test_a_new_einsum_has_new_sizes_unless_the_earlier_are_asked_for():
    page = visit("draw", network="ij,jk->ik", sizes="i 100,j 7,z 2")
    assert "could not be used" in prose(page)
    page.text_input[0].set_value('np.einsum("ia,aj->ij", A, B)').run()
    assert page.session_state["chosen"]["sizes"] == "i 3,a 3,j 3"
    page = click(page, ":primary[Use the earlier sizes]")
    assert page.session_state["chosen"]["sizes"] == "i 100,a 3,j 7"


def test_words_give_every_step_and_a_sum():
    einsum = "row col, col out -> row out"
    for view, said in (("contract", "row col"), ("split", "Residual"), ("fit", "Residual")):
        assert said in figure_text(visit("draw", view=view, network=einsum, legs="col"))
    assert "Distance of Z" in figure_text(visit("networks", topology="own", einsum=einsum))


def test_a_mistyped_einsum_is_pointed_at_and_the_drawing_stays():
    page = visit("draw", network="ij,jk", view="contract")
    page.text_input[0].set_value("ij,jk->iz").run()
    assert "At character 9: Index z is in the result, but on no core." in figure_text(page)
    assert page.session_state["chosen"]["network"] == "ij,jk"


def test_a_network_that_is_too_large_says_so():
    page = visit("draw", view="fit", network="aib,bjc,cka", sizes="a 900,b 900,c 900")
    assert "too large to fit" in page.info[0].value


def test_a_grid_can_be_added_to_another_but_a_trace_cannot():
    assert "To add this network to another" in prose(visit("draw", network="ii"))
    assert "to another" not in prose(visit("draw", network=DRAWINGS["grid"][2][0]))
    for einsum in (DRAWINGS["grid"][2][0], "iA,Aj"):
        assert "Distance of Z" in figure_text(visit("networks", topology="own", einsum=einsum))


def test_two_matrices_are_the_truncated_svd(rivals):
    assert "truncated SVD" in prose(visit("draw", view="fit", network="ij,jk", sizes="j 45").run())
