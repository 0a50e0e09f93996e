import numpy as np
import pytest
import xarray

import tnviz
from tests.io.unpacking_here import unpacking_here  # noqa: F401
from tnviz.data.modes import Modes
from tnviz.io.export.arrays import mat_bytes, npz_bytes

WRITERS = {"npz": npz_bytes, "mat": mat_bytes}


@pytest.fixture
def x():
    """The organs are the samples, though another mode is first and named as if it held them."""
    coordinates = {
        "sample": ["a", "b"],
        "organ": ("organ", ["liver", "lung", "skin"], {"holds_samples": 1}),
        "day": [0, 1, 2, 7],
    }
    values = np.random.default_rng(0).random((2, 3, 4))
    return xarray.DataArray(values, coordinates, list(coordinates))


def reopened(x, path, **changes):
    arrays = {"X": x.values, **Modes.of(x).arrays, **changes}
    kept = {name: np.asarray(array) for name, array in arrays.items() if array is not None}
    path.write_bytes(WRITERS[path.suffix[1:]](kept, {}))
    return tnviz.load_labelled(path)


def sample_mode(x):
    return x.dims[Modes.of(x).number(None)]


@pytest.mark.parametrize("ending", WRITERS)
def test_a_saved_tensor_keeps_its_mode_of_samples(x, tmp_path, ending):
    opened = reopened(x, tmp_path / f"a.{ending}")
    xarray.testing.assert_identical(opened, x)
    assert sample_mode(opened) == "organ"


@pytest.mark.parametrize("mark", [None, 0, 4, 1.5, "organ", [2, 3]])
def test_without_a_usable_mark_the_names_tell_the_mode_of_samples(x, tmp_path, mark):
    assert sample_mode(reopened(x, tmp_path / "a.npz", sample_mode=mark)) == "sample"


def test_the_mode_of_samples_comes_back_from_netcdf(x, tmp_path):
    x.to_netcdf(tmp_path / "a.nc", engine="scipy")
    assert sample_mode(tnviz.load_labelled(tmp_path / "a.nc")) == "organ"
