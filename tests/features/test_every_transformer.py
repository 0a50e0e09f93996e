import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_estimator

from tnviz import CommonIndividual, InputError, SumOfNetworks, TensorStacking

GRIDS = {
    CommonIndividual: {"features__rank": [2, 4]},
    SumOfNetworks: {"features__ranks": [(1, 1, 1), (4, 4, 1)]},
    TensorStacking: {"features__ranks": [(1, 1, 1), (4, 4, 1)]},
}
pytestmark = pytest.mark.parametrize("kind", GRIDS)


@pytest.fixture(scope="module")
def images(orl):
    return orl.images[:40, ::4, ::4]


def test_it_works_in_a_grid_search(kind, images, orl):
    pipeline = Pipeline([("features", kind()), ("classifier", KNeighborsClassifier(1))])
    names = np.array(orl.class_names)[orl.labels[:40]]
    search = GridSearchCV(pipeline, GRIDS[kind], cv=2, error_score="raise").fit(images, names)
    assert search.best_score_ > 0.7


def test_an_image_gets_the_same_features_in_any_company(kind, images):
    fitted = kind().fit(images[:30])
    assert_allclose(fitted.transform(images[30:])[:1], fitted.transform(images[30:31]), atol=1e-4)


def test_bad_images_are_refused(kind, images):
    with pytest.raises(NotFittedError):
        kind().transform(images)
    with pytest.raises(InputError, match="must have at least 3 axes"):
        kind().fit(images.reshape(40, -1))
    with pytest.raises(InputError, match="Every entry of X is missing"):
        kind().fit(images * np.nan)
    with pytest.raises(InputError, match="infinite"):
        kind().fit(images + np.inf)
    with pytest.raises(InputError, match="are 27 × 23 × 1, but must be 28 × 23 × 1"):
        kind().fit(images).transform(images[:, 1:])


def test_it_takes_y_by_name_and_names_its_features(kind, images, orl):
    transformer = kind().set_output(transform="pandas")
    table = transformer.fit(X=images, y=orl.labels[:40]).transform(images)
    assert list(table.columns) == list(transformer.get_feature_names_out())
    assert table.columns.is_unique
    assert_allclose(table, kind().fit(images, orl.labels[:40]).transform(images))
    tags = get_tags(transformer).input_tags
    assert (tags.two_d_array, tags.three_d_array, tags.allow_nan) == (False, True, True)


REFUSED_IN_OUR_WORDS = dict.fromkeys(
    """check_complex_data check_dtype_object check_estimator_sparse_array check_fit2d_predict1d
    check_estimator_sparse_matrix check_estimator_sparse_tag check_estimators_empty_data_messages
    check_n_features_in_after_fitting""".split(),  # noqa: SIM905
    "The input is refused with an InputError, which speaks of samples and not of matrices.",
)


def _as_images(rows):
    return rows if getattr(rows, "ndim", 2) != 2 else np.asarray(rows)[:, :, None]


class _OnRows:
    """scikit-learn's checks make only matrices, so each row becomes an image one pixel wide."""

    def _fit(self, images, labels):
        super()._fit(_as_images(images), labels)

    def _checked_samples(self, images):
        return super()._checked_samples(_as_images(images))

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = True
        return tags


class CommonOnRows(_OnRows, CommonIndividual): ...


class SumOnRows(_OnRows, SumOfNetworks): ...


class StackingOnRows(_OnRows, TensorStacking): ...


def test_it_passes_the_estimator_checks_of_scikit_learn(kind):
    on_rows = CommonOnRows(terms=1, rank=1), SumOnRows(1), StackingOnRows(1)
    (transformer,) = (each for each in on_rows if isinstance(each, kind))
    check_estimator(transformer, expected_failed_checks=REFUSED_IN_OUR_WORDS, on_skip=None)
