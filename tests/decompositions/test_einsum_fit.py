from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from tensorly.decomposition import tensor_train

import tnviz
from tests.support import distance
from tnviz.networks.examples import TOPOLOGIES

SIZES = {"i": 6, "j": 5, "k": 4, "l": 3, "a": 2, "b": 2, "c": 2}


def planted(einsum):
    rng = np.random.default_rng(1)
    shapes = ([SIZES[index] for index in term] for term in einsum.split("->")[0].split(","))
    return np.einsum(einsum, *map(rng.standard_normal, shapes))


@pytest.mark.parametrize("holes", [0, 0.1])
@pytest.mark.parametrize(
    "einsum",
    ["ia,ajb,bk->kij", "ia,ja,ka->ijk", "aib,bjc,cka->ijk", "kia,kaj->ijk", "ij,kl,->ikjl"],
)
def test_a_planted_network_is_found_from_its_flattened_entries(einsum, holes):
    x = planted(einsum).reshape(2, -1)
    given = np.where(np.random.default_rng(0).random(x.shape) < holes, np.nan, x)
    fit = tnviz.fit_einsum(given, einsum, SIZES)
    known = ~np.isnan(given)
    assert fit.error == pytest.approx(distance(x[known], fit.to_tensor()[known]), abs=1e-9)
    assert fit.error < (0.05 if holes else 1e-6)
    assert_allclose(np.einsum(einsum, *fit.factors).reshape(x.shape), fit.to_tensor())


@pytest.mark.parametrize("name", TOPOLOGIES)
def test_fit_network_finds_a_planted_network_of_every_topology(name):
    _, graph = TOPOLOGIES[name]
    rng = np.random.default_rng(0)
    bonds = dict.fromkeys(graph.bonds, 2 if name == "grid" else 3)
    sizes = bonds | dict.fromkeys(graph.output, 4 if name == "grid" else 8)
    cores = (rng.standard_normal([sizes[index] for index in own]) for own in graph.inputs)
    x = 1e6 * np.einsum(str(graph), *cores, optimize=True)
    assert distance(x, tnviz.fit_network(x, str(graph), bonds).contract(graph.output)) < 1e-7


@pytest.mark.parametrize(
    "einsum",
    [
        "r,ir,jr,kr->ijk",
        "ir,r,jr->ij",
        "irl,jrl,kr->ijk",
        "ir,jrl,krl->ijk",
        "ijr,kr,mr->ijkm",
        "ij,jk,ki->ijk",
    ],
)
def test_a_dominant_term_leaves_the_others_alive(einsum):
    sizes = {"i": 8, "j": 9, "k": 10, "m": 4, "r": 3, "l": 2}
    rng = np.random.default_rng(1)
    terms = einsum.split("->")[0].split(",")
    *cores, last = (rng.random([sizes[index] for index in term]) for term in terms)
    last[:, 0] *= 10
    x = np.einsum(einsum, *cores, last)
    fit = tnviz.fit_einsum(x, einsum, sizes)
    assert distance(x, np.einsum(einsum, *fit.factors)) < 1e-5


def test_branching_bonds_fit_a_face_as_well_as_the_named_models(orl):
    face = orl.images[0, 2:110, 1:91, 0]
    x = face.reshape(12, 9, 90)
    values = np.linalg.svd(face.astype(float), compute_uv=False)
    for given, einsum, sizes, error in [
        (x, "irl,jrl,kr->ijk", {"r": 3, "l": 2}, tnviz.ll1(x, 3, 2).error),
        (x, "ir,jr,kr,r->ijk", {"r": 5}, tnviz.cpd(x, 5).error),
        (x, "ia,ar,jr,kr->ijk", {"r": 5, "a": 7}, tnviz.cpd(x, 5).error),
        (face, "ir,r,jr->ij", {"r": 5}, np.linalg.norm(values[5:]) / np.linalg.norm(values)),
        (face, "ir,r,jr->ij", {"r": 95}, 0),
    ]:
        fit = tnviz.fit_einsum(given, einsum, sizes)
        assert distance(given, fit.to_tensor()) == pytest.approx(error, abs=2e-4)
        assert sizes.items() <= fit.sizes.items()


@pytest.mark.filterwarnings("ignore::tnviz.ConvergenceWarning")
@pytest.mark.parametrize("holes", [0, 0.1])
@pytest.mark.parametrize("einsum", ["ia,ajb,bk->ijk", "ia,ja,ka->ijk", "aib,bjc,cka->ijk"])
def test_a_fit_is_never_worse_than_its_start(einsum, holes):
    rng = np.random.default_rng(0)
    x = np.where(rng.random((6, 5, 4)) < holes, np.nan, 50 * rng.random((6, 5, 4)))
    split = tnviz.split_core(x, tnviz.fit_einsum(x, einsum, SIZES), "A", "i")
    for bond, error in enumerate(split.errors, start=1):
        cut = split.at(bond)
        fit = tnviz.fit_einsum(x, str(cut.graph), cut.sizes, max_iter=1, start=cut)
        known = ~np.isnan(x)
        assert distance(x[known], fit.to_tensor()[known]) <= error + 1e-9
    with pytest.raises(tnviz.InputError, match="start is a fit of"):
        tnviz.fit_einsum(x, einsum, SIZES, start=cut)


@pytest.mark.parametrize("fit", [tnviz.fit_network, tnviz.fit_einsum])
def test_a_fit_that_stops_short_warns_its_caller(fit):
    x = np.random.default_rng(0).random((6, 5, 4))
    with pytest.warns(tnviz.ConvergenceWarning, match="not converge in 2 sweeps") as caught:
        fit(x, "aib,bjc,cka->ijk", dict.fromkeys("abc", 2), max_iter=2)
    assert caught[0].filename == __file__


def test_fit_network_takes_a_black_picture_and_a_vector():
    assert not tnviz.fit_network(np.zeros((3, 4)), "ia,aj", {"a": 2}).contract().any()
    assert_allclose(tnviz.fit_network([1.0, 2, 3], "ia,a", {"a": 1}).contract(), [1, 2, 3])


def test_a_cpd_and_a_tucker_are_fitted_as_well_as_by_their_own_functions():
    x = np.random.default_rng(0).random((9, 8, 7))
    drawn = tnviz.fit_einsum(x, "ri,kr,jr->ijk", {"r": 3})
    assert_allclose(drawn.to_tensor(), tnviz.cpd(x, 3).to_tensor(), atol=1e-9)
    drawn = tnviz.fit_einsum(x, "abc,ia,jb,kc->ijk", dict.fromkeys("abc", 3))
    assert drawn.error == pytest.approx(tnviz.tucker(x, 3).error, rel=0.01)


@pytest.mark.parametrize(
    ("einsum", "sizes"),
    [("ia,ajb,bk->ijk", {"a": 20, "b": 20}), ("aib,bjc,cka->ijk", {"a": 3, "b": 6, "c": 3})],
)
def test_a_block_of_holes_is_filled_sensibly(orl, einsum, sizes):
    x = orl.images[:40, ::2, ::2, 0].transpose(1, 2, 0)
    given = x.copy()
    given[17:33, 5:41, ::8] = np.nan
    holes = np.isnan(given)
    assert distance(x[holes], tnviz.fit_einsum(given, einsum, sizes).to_tensor()[holes]) < 0.45


@pytest.mark.parametrize("einsum", ["ia,ajb,bk->kij", "ia,ja,ka->ijk", "aib,bjc,cka->ijk"])
def test_an_exact_network_is_recovered_in_its_holes(einsum):
    x = planted(einsum)
    given = np.where(np.random.default_rng(0).random(x.shape) < 0.1, np.nan, x)
    assert distance(x, tnviz.fit_einsum(given, einsum, SIZES).to_tensor()) < 1e-6


def test_a_slice_without_data_is_named_and_stays_missing():
    x = planted("aib,bjc,cka->ijk")
    x[:, 2] = np.nan
    with pytest.warns(UserWarning, match="wholly missing at index 2 of mode 1"):
        fit = tnviz.fit_einsum(x, "aib,bjc,cka->ijk", SIZES)
    assert_allclose(fit.to_tensor(), x, atol=1e-6)
    assert_allclose(tnviz.split_core(x, fit, "B", "bj").at(2).to_tensor(), x, atol=1e-6)


def test_words_are_fitted_and_split():
    x = planted("ia,ajb,bk->ijk")
    einsum = "row r1, r1 col r2, r2 tube -> row col tube"
    fit = tnviz.fit_einsum(x, einsum, {"r1": 2, "r2": 2})
    assert tnviz.fit_network(x, einsum, {"r1": 2, "r2": 2}).physical == ("row", "col", "tube")
    assert fit.to_network().sizes == {"row": 6, "r1": 2, "col": 5, "r2": 2, "tube": 4}
    assert_allclose(tnviz.split_core(x, fit, "B", "r1 col").at(2).to_tensor(), x)


def test_a_rings_split_hardly_depends_on_how_its_cores_share_their_scale():
    x = planted("aib,bjc,cka->ijk")
    fit = tnviz.fit_einsum(x, "aib,bjc,cka->ijk", SIZES)
    a, b, c = fit.factors
    scales = np.array([30, 1])
    rescaled = replace(fit, factors=(a * scales, b / scales[:, None, None], c))
    errors = [tnviz.split_core(x, ring, "A", "ai").errors for ring in (fit, rescaled)]
    assert_allclose(*errors, atol=1e-3)


def test_a_shared_index_gives_each_slice_its_best_rank():
    x = np.random.default_rng(0).random((4, 6, 5))
    dropped = np.linalg.svd(x, compute_uv=False)[:, 2:]
    fit = tnviz.fit_einsum(x, "kia,kaj->kij", {"a": 2})
    assert fit.error == pytest.approx(np.linalg.norm(dropped) / np.linalg.norm(x), rel=5e-3)


def test_two_splits_lose_what_tensorlys_train_loses():
    x = np.random.default_rng(0).random((6, 5, 4))
    first = tnviz.split_core(x, tnviz.fit_einsum(x, "ijk->ijk", {}), "A", "i")
    assert_allclose(first.singular_values, np.linalg.svd(x.reshape(6, -1), compute_uv=False))
    second = tnviz.split_core(x, first.at(3), "A", first.whole.graph.bonds[0] + "j").at(2)
    assert second.error == pytest.approx(distance(x, tensor_train(x, [1, 3, 2, 1]).to_tensor()))


@pytest.mark.parametrize(
    ("einsum", "sizes", "message"),
    [
        ("iaa,jk->ijk", {"a": 2}, "twice on one core"),
        ("ia,jk->ijk", {"a": 2}, "summed on one core alone"),
        ("ia,ajk->ijk", {}, "must map each"),
        ("ia,aj->ij", {"a": 2}, "multiply to 120"),
        ("aib,bjc,cka->ijk", dict.fromkeys("abc", 10**6), "too large to fit"),
    ],
)
def test_what_cannot_be_fitted_is_named(einsum, sizes, message):
    with pytest.raises(tnviz.InputError, match=message):
        tnviz.fit_einsum(planted("ijk->ijk"), einsum, sizes)
