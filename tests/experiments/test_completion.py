import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from sklearn.impute import KNNImputer

import tnviz
from tests.mixtures import mixtures
from tnviz import InputError, complete, hide, plain_fill, recovery_error
from tnviz.data.modes import Modes
from tnviz.decompositions.methods import METHODS
from tnviz.decompositions.solvers.penalised.roughness import Roughness
from tnviz.experiments.completion.interpolation import blurred, interpolated
from tnviz.experiments.completion.plain import _nearest
from tnviz.experiments.completion.scores import psnr

PLANTED = tnviz.planted_tensor(3)[:20, :18, :16]
PICTURE = ["height", "width"]


@pytest.fixture(scope="module")
def photo():
    return tnviz.load_bundled("photo")[::2, ::2]


def test_each_pattern_hides_its_share_and_keeps_the_rest():
    x = mixtures(10)
    x[0, 0, 0] = np.nan
    for pattern in ("entries", "fibres", "block"):
        damaged = hide(x, 0.3, pattern=pattern, seed=1)
        assert float(damaged.isnull().mean()) == pytest.approx(0.3, abs=0.02)
        assert damaged.fillna(x).identical(x)
        assert damaged.equals(hide(x, 0.3, pattern=pattern, seed=1))
        assert not damaged.equals(hide(x, 0.3, pattern=pattern, seed=2))
    holes = np.isnan(hide(PLANTED, 0.3, "fibres", mode=1))
    assert (holes.any(axis=1) == holes.all(axis=1)).all()
    places = np.nonzero(np.isnan(hide(PLANTED, 0.3, "block")))
    assert len(places[0]) == np.prod([np.ptp(own) + 1 for own in places])


def test_a_stroke_hides_what_lies_within_its_radius_in_one_plane():
    strokes = [{"points": [(5, 2), (5, 9)], "radius": 2, "at": {2: 3}}]
    holes = np.isnan(tnviz.paint_holes(PLANTED, strokes))
    rows, columns = np.indices(holes.shape[:2])
    distances = np.hypot(rows - 5, columns - columns.clip(2, 9))
    assert np.array_equal(holes[..., 3], distances <= 2)
    assert holes.sum() == holes[..., 3].sum()
    outside = [{"points": [(900, -900)], "radius": 1}]
    assert not np.isnan(tnviz.paint_holes(PLANTED, outside)).any()


@pytest.mark.parametrize("method", METHODS)
def test_every_model_recovers_a_planted_tensor_as_an_ordinary_fit(method):
    damaged = hide(PLANTED, 0.5)
    fit = complete(damaged, method)
    assert isinstance(fit, METHODS[method].fit)
    assert recovery_error(PLANTED, fit, damaged) < (0.02 if method == "svd" else 1e-3)
    assert fit.error == pytest.approx(recovery_error(damaged, fit), abs=1e-9)
    contracted = fit.to_network().contract().reshape(PLANTED.shape)
    assert np.allclose(contracted, fit.to_tensor())


@pytest.mark.parametrize("rank", [1, 2, 3, 5])
def test_validation_finds_the_planted_rank_and_knows_its_error(rank):
    x = tnviz.planted_tensor(rank, noise=0.3, seed=rank)
    damaged = hide(x, 0.7)
    fit = complete(damaged, "cpd")
    assert fit.ranks == (rank,)
    assert fit.held_out_error == pytest.approx(recovery_error(x, fit, damaged), rel=0.1)


@pytest.mark.parametrize("unit", [1e-12, 1e9])
def test_the_unit_does_not_matter(unit):
    damaged = hide(mixtures(8), 0.6)
    fits = [complete(damaged * own, "tucker", smooth="emission") for own in (1, unit)]
    assert recovery_error(fits[0].to_tensor(), fits[1].to_tensor() / unit) < 1e-3
    assert fits[1].dims == damaged.dims


def test_noise_is_removed_better_than_by_a_plain_method():
    clean = mixtures(15, noise=0)
    noisy = tnviz.add_noise(clean, 0.3)
    assert recovery_error(clean, noisy) == pytest.approx(0.3)
    smooth = ["emission", "excitation"]
    plain = plain_fill(noisy, smooth=smooth, denoise=True)
    assert plain.label == "Blur"
    fit = complete(noisy, "cpd", smooth=smooth)
    assert recovery_error(clean, fit) < 0.6 * recovery_error(clean, plain) < 0.1


def test_smoothness_saves_a_picture_that_a_plain_fit_spoils(photo):
    damaged = hide(photo, 0.8)
    smooth = complete(damaged, "tucker", smooth=PICTURE)
    plain = complete(damaged, "tucker", smooth.ranks, penalty=0)
    rival = plain_fill(damaged, smooth=PICTURE)
    assert plain.error < smooth.error
    assert psnr(photo, smooth, damaged) > psnr(photo, plain, damaged) + 4
    assert psnr(photo, smooth, damaged) > psnr(photo, rival, damaged) - 1
    assert smooth.penalty.chroma > 1


def test_a_callback_gets_better_and_better_fits_and_last_the_result():
    seen = []
    fit = complete(hide(mixtures(8), 0.6), "cpd", callback=seen.append)
    errors = [own.held_out_error for own in seen[:-1]]
    assert len(errors) > 2
    assert errors == sorted(errors, reverse=True)
    assert seen[-1] is fit


def test_a_fit_goes_on_from_an_earlier_one(photo):
    options = {"smooth": PICTURE, "penalty": (0.03, 2, 16)}
    earlier = complete(hide(photo, 0.3, "block"), "cpd", 20, **options)
    damaged = hide(photo, 0.35, "block")
    warm = complete(damaged, "cpd", 20, init=earlier, max_iter=1, **options)
    cold = complete(damaged, "cpd", 20, max_iter=1, **options)
    assert recovery_error(earlier.to_tensor(), warm) < recovery_error(earlier.to_tensor(), cold)


def test_a_whole_slice_is_filled_only_along_a_smooth_mode():
    x = mixtures(8)
    damaged = x.where(x["emission"] != 350)
    for fill in (complete, plain_fill):
        with pytest.raises(InputError, match=r"missing at emission 350 nm\. There is nothing"):
            fill(damaged)
        assert recovery_error(x, fill(damaged, smooth="emission"), damaged) < 0.05


@pytest.mark.parametrize("method", ["cpd", "tucker", "tt", "ring", "svd"])
@pytest.mark.parametrize("shape", [(12, 9), (6, 2, 5, 4), (1, 9, 8)])
def test_other_orders_and_ranks_above_a_size(method, shape):
    rng = np.random.default_rng(0)
    x = np.prod(np.meshgrid(*(1 + rng.random(size) for size in shape), indexing="ij"), axis=0)
    damaged = hide(x, 0.15)
    assert recovery_error(x, complete(damaged, method), damaged) < 0.05


def test_a_rank_above_a_size_is_lowered_with_a_warning():
    with pytest.warns(UserWarning, match="were lowered"):
        assert complete(hide(PLANTED, 0.3), "tucker", 99, penalty=0.01).ranks == PLANTED.shape


def test_a_centred_tensor_with_holes_gets_its_offsets():
    damaged = tnviz.preprocess(hide(mixtures(12), 0.4), centre="sample")
    fit = complete(damaged, "cpd")
    assert fit.offsets
    assert fit.held_out_error < 0.07


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hide(PLANTED, 1), "hide every entry"),
        (lambda: hide(PLANTED, 0.5, "stripes"), "must be one of"),
        (lambda: tnviz.paint_holes(PLANTED, [{"points": [(0, 0)], "radius": 99}]), "every entry"),
        (lambda: tnviz.paint_holes(PLANTED, [(1, 2)]), "must be a dict"),
        (lambda: complete(PLANTED * np.nan), "all zero or missing"),
        (lambda: complete(PLANTED[0], "ll1"), "needs order 3"),
        (lambda: complete(hide(PLANTED, 0.2, "fibres"), "svd"), "cannot estimate"),
        (lambda: complete(PLANTED, "tucker", (2, 2)), "must hold 3 numbers"),
        (lambda: complete(PLANTED, penalty=-1), "at least 0"),
        (
            lambda: complete(PLANTED, init=tnviz.cpd(PLANTED, 1)),
            "If you pass init, pass ranks and penalty",
        ),
        (lambda: recovery_error(PLANTED, PLANTED[1:]), "but x is"),
    ],
)
def test_what_cannot_be_done_gets_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_plain_methods_agree_with_independent_ones():
    rng = np.random.default_rng(0)
    rows = hide(rng.standard_normal((15, 12)), 0.2)
    is_hole = np.isnan(rows)
    assert np.allclose(
        _nearest(rows, 0, 3)[is_hole], KNNImputer(n_neighbors=3).fit_transform(rows)[is_hole]
    )

    places = np.array([0, 1, 2, 6, 7, 10.0])
    modes = Modes([tnviz.Mode("t", 6, places), tnviz.Mode("u", 1, np.array([0]))])
    values = np.array([1, np.nan, 4, np.nan, np.nan, 0])[:, None]
    filled = interpolated(values, modes, {0: Roughness.along(modes[0])}, order=1)
    assert np.allclose(filled[:, 0], np.interp(places, [0, 2, 10], [1, 4, 0]), atol=0.01)

    noise = rng.standard_normal((40, 40))
    roughness = {mode: Roughness.along(tnviz.Mode("a", 40)) for mode in (0, 1)}
    assert np.allclose(blurred(noise, roughness, 4), gaussian_filter(noise, 4), atol=0.01)


@pytest.mark.slow
def test_the_published_figures(orl):
    faces = np.moveaxis(orl.images[::10, ..., 0], 0, -1)
    damaged = hide(faces, 0.8)
    assert psnr(faces, complete(damaged, "tucker", smooth=[0, 1]), damaged) > 25
    kinetic = tnviz.load_bundled("kinetic")
    damaged = hide(kinetic, 0.9)
    assert recovery_error(kinetic, complete(damaged, "cpd"), damaged) < 0.032
