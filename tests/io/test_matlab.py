"""MATLAB's arrays of frames, and Eigenvector's DataSet objects."""

from itertools import count

import numpy as np
import pytest
from scipy.io import savemat
from scipy.io.matlab import MatlabObject

import tnviz
from tests.io.unpacking_here import unpacking_here  # noqa: F401

h5py = pytest.importorskip("h5py")
pytestmark = pytest.mark.filterwarnings("error::UserWarning")
RNG = np.random.default_rng(0)
MOVIE = RNG.integers(0, 256, (6, 5, 3, 30), np.uint8)
X = RNG.random((4, 4, 4))
EMPTY = np.empty((0, 0))


def cell(items, shape=(1, -1)):
    cells = np.empty(len(items), object)
    for index, item in enumerate(items):
        cells[index] = item
    return cells.reshape(shape, order="F")


def struct(**fields):
    """Make a row of structs. Each field is a list, with a value for each struct."""
    structs = np.empty((1, len(next(iter(fields.values())))), [(name, object) for name in fields])
    for name, values in fields.items():
        structs[name] = cell(values)
    return structs


def save_v73(path, variables):
    numbers = count()

    def references(cells):
        refs = file.require_group("#refs#")
        stored = [store(refs, str(next(numbers)), item).ref for item in cells.T.flat]
        return np.array(stored, h5py.ref_dtype).reshape(cells.T.shape)

    def store(group, name, value):
        value = np.atleast_2d(value)
        kind = {"float64": "double", "object": "cell"}.get(value.dtype.name, value.dtype.name)
        if value.dtype.names:
            kind, item = "struct", group.create_group(name)
            for field in value.dtype.names:
                if value.size == 1:
                    store(item, field, value[field].item())
                else:
                    item[field] = references(value[field])
        elif not value.size:
            item = group.create_dataset(name, data=np.uint64([0, 0]))
            item.attrs["MATLAB_empty"] = 1
        elif value.dtype.kind == "U":
            codes = value.view(np.uint32).reshape(value.size, -1).astype(np.uint16)
            kind, item = "char", group.create_dataset(name, data=np.maximum(codes, ord(" ")).T)
        else:
            item = group.create_dataset(name, data=references(value) if kind == "cell" else value.T)
        item.attrs["MATLAB_class"] = np.bytes_(kind)
        return item

    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            store(file, name, value)
    with path.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


@pytest.fixture(params=["v5", "v7.3"])
def saved(request, tmp_path):
    def saved(**variables):
        if request.param == "v5":
            savemat(tmp_path / "a.mat", variables, do_compression=True)
        else:
            save_v73(tmp_path / "a.mat", variables)
        return tmp_path / "a.mat"

    return saved


def frames(array):
    return list(np.moveaxis(array, -1, 0))


def test_a_movie_is_stacked_along_a_last_mode(saved):
    movie = struct(cdata=frames(MOVIE), colormap=[EMPTY] * 30)
    path = saved(movie=struct(frames=[movie], height=[6.0]))
    assert np.array_equal(tnviz.load_labelled(path), MOVIE)
    assert np.allclose(tnviz.load_dataset(path).images * 255, frames(MOVIE))


def test_other_fields_label_and_describe_the_frames(saved):
    samples = struct(eem=frames(X), name=list("dcba"), dose=[1.0, 1.0, 2.0, 2.0])
    x = tnviz.load_labelled(saved(samples=samples))
    assert np.array_equal(x.sel(sample="b"), X[..., 2])
    assert (x.dose.dims, x.dose.values.tolist()) == (("sample",), [1, 1, 2, 2])


def test_a_vector_that_all_frames_share_is_an_axis(saved):
    samples = struct(eem=frames(X[:3]), Em=[np.array([300.0, 310, 320])] * 4)
    assert np.array_equal(tnviz.load_labelled(saved(s=samples)).sel(emission=310), X[1])


def test_cells_keep_their_own_axes(saved):
    path = saved(runs=cell(frames(MOVIE[..., 0, :6]), (2, 3)))
    assert np.array_equal(tnviz.load_tensor(path)[..., 1, 2], MOVIE[..., 0, 5])
    assert np.array_equal(tnviz.load_tensor(path, variable="runs{2}"), MOVIE[..., 0, 1])


def test_frames_beside_another_array_are_asked_about(saved):
    with pytest.raises(tnviz.InputError, match=r"variable='mask'.*\n  variable='s.cdata'"):
        tnviz.load_tensor(saved(s=struct(cdata=frames(X)), mask=np.eye(4)))


def test_unequal_frames_are_named(saved):
    with pytest.raises(tnviz.InputError, match="the first is 4 × 4, and number 3 is 2 × 4"):
        tnviz.load_tensor(saved(s=struct(cdata=[X[0], X[1], X[2, :2]])))


def test_a_dataset_object_names_its_own_modes(saved):
    def sets(*pairs):
        return cell([pair[column] for column in (0, 1) for pair in pairs], (3, 2))

    none, steps = (EMPTY, EMPTY), np.arange(4.0)
    fields = struct(
        data=[X],
        label=[sets((np.array(["a", "bb", "c", "d"]), "Names"), none, none)],
        axisscale=[sets(none, (300 + steps, "Wavelength (nm)"), (250 + steps, "Excitation"))],
        title=[sets(("Mixtures", EMPTY), ("Emission", EMPTY), none)],
        classlookup=[cell([cell([1.0, 2.0, "raw", "aged"], (2, 2)), EMPTY, EMPTY], (3, 1))],
        include=[cell([np.array([1.0, 3, 4]), steps + 1, steps + 1], (3, 1))],
        **{"class": [sets((np.array([2.0, 1, 1, 2]), "Age"), none, none)]},
    )
    with pytest.warns(UserWarning, match="1 of 4 slices along Mixtures as excluded: bb"):
        x = tnviz.load_labelled(saved(eem=MatlabObject(fields, "dataset")))
    assert x.dims == ("Mixtures", "Emission", "Excitation")
    assert x.sel(Mixtures="c", Emission=301, Excitation=253) == X[2, 1, 3]
    assert x.Emission.units == "nm"
    assert x.Age.values.tolist() == ["aged", "raw", "raw", "aged"]
    assert x.included.values.tolist() == ["yes", "no", "yes", "yes"]
