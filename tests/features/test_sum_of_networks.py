import numpy as np
import pytest
from numpy.testing import assert_allclose
from tensorly import unfold
from tensorly.tenalg import multi_mode_dot

from tests.support import distance
from tnviz import InputError, SumOfNetworks, TensorNetwork, TensorStacking
from tnviz.features.sample_networks import SampleSpectra

RANKS = (4, 3, 2)


@pytest.fixture(scope="module")
def images(shapes):
    return shapes.images[::64, ::2, 4:-4:2].astype(float)


def top_vectors(matrix, count):
    vectors = np.linalg.svd(matrix, full_matrices=False)[0][:, :count]
    return vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), range(count)])


def literal_algorithm_1(training, ranks):
    """One image at a time, through a real sum of networks."""
    networks = []
    for image in training:
        factors = [top_vectors(unfold(image, mode), rank) for mode, rank in enumerate(ranks)]
        core = multi_mode_dot(image, factors, transpose=True)
        eta = np.linalg.norm(core)
        a, b, c = (factor * eta ** (1 / 3) for factor in factors)
        cores = {"G": (core / eta, "pqr"), "A": (a, "ip"), "B": (b, "jq"), "C": (c, "kr")}
        networks.append(TensorNetwork(cores))
    total = sum(networks)
    return total, [top_vectors(total.core(n), rank) for n, rank in zip("ABC", ranks, strict=True)]


def projected(images, bases):
    return np.array([multi_mode_dot(image, bases, transpose=True).ravel() for image in images])


def test_features_match_a_literal_algorithm_1(images):
    total, bases = literal_algorithm_1(images[:8], RANKS)
    fitted = SumOfNetworks(RANKS).fit(images[:8])
    assert_allclose(fitted.transform(images[8:]), projected(images[8:], bases), atol=1e-8)
    assert_allclose(fitted.singular_values_[2], np.linalg.svdvals(total.core("C")))


def test_the_batched_networks_sum_to_the_literal_ones(images):
    total, _ = literal_algorithm_1(images, RANKS)
    own = SampleSpectra.of(images).truncated(RANKS)
    assert_allclose(sum(own.networks()).contract(), total.contract(), atol=1e-8)
    assert_allclose(own.rebuilt().sum(axis=0), total.contract(), atol=1e-8)


def test_stacking_is_the_hosvd_of_the_stack(images):
    bases = [top_vectors(unfold(images[:8], mode + 1), rank) for mode, rank in enumerate(RANKS)]
    features = TensorStacking(RANKS).fit(images[:8]).transform(images[8:])
    assert_allclose(features, projected(images[8:], bases), atol=1e-8)


def test_a_full_rank_mode_does_not_leave_its_basis_to_rounding(images):
    forward, backward = (SumOfNetworks().fit(x).bases_[2] for x in (images, images[::-1]))
    assert_allclose(forward, backward, atol=1e-8)
    assert_allclose(forward, top_vectors(unfold(images, 3), 3), atol=1e-8)


def test_a_selection_of_spectra_fits_like_the_images_alone(images):
    chosen = np.arange(5)
    from_spectra = SumOfNetworks(RANKS).fit(SampleSpectra.of(images)[chosen])
    alone = SumOfNetworks(RANKS).fit(images[chosen])
    assert_allclose(from_spectra.transform(images), alone.transform(images))


@pytest.mark.parametrize("kind", [SumOfNetworks, TensorStacking])
class TestBothKinds:
    def test_full_ranks_rebuild_the_images(self, kind, images):
        fitted = kind(images.shape[1:]).fit(images)
        assert distance(images, fitted.inverse_transform(fitted.transform(images))) < 1e-10

    def test_grey_images_take_a_colour_rank_of_1(self, kind, images):
        assert kind((3, 3, 3)).fit_transform(images[..., 0]).shape == (len(images), 9)

    def test_a_black_image_is_harmless(self, kind, images):
        with_black = np.concatenate([images, images[:1] * 0])
        assert_allclose(kind().fit(with_black).transform(images), kind().fit_transform(images))

    def test_a_rank_past_its_mode_is_refused(self, kind, images):
        with pytest.raises(InputError, match=r"ranks\[1\] is 17, but must be at most 16, .* width"):
            kind((3, 17, 3)).fit(images)
