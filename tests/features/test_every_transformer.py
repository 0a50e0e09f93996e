import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline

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
    with pytest.raises(InputError, match="must have 3 or 4 axes"):
        kind().fit(images.reshape(40, -1))
    with pytest.raises(InputError, match="NaN"):
        kind().fit(images * np.nan)
    with pytest.raises(InputError, match="are 27 × 23 × 1, but must be 28 × 23 × 1"):
        kind().fit(images).transform(images[:, 1:])
