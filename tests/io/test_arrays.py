import io
import pickle
import subprocess
import sys
import zipfile
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pytest
from scipy.io import savemat

import tnviz
from tests.io.unpacking_here import own_process, unpacking_here  # noqa: F401
from tests.support import distance, missing, npz, png

h5py = import_module("h5py") if find_spec("h5py") else None
RNG = np.random.default_rng(0)
FACES = RNG.integers(0, 256, (6, 10, 8), np.uint8)
COLOUR = RNG.integers(0, 256, (6, 10, 8, 3), np.uint8)
LABELS = np.array([10, 2, 2, 10, 1, 1])
CLASSES = {"float64": "double", "float32": "single", "bool": "logical"}


def save_v73(path, arrays):
    """As MATLAB writes it: a text header, then HDF5 with the axes reversed."""
    if not h5py:
        missing("needs h5py")

    def store(group, name, values):
        kind = CLASSES.get(values.dtype.name, values.dtype.name)
        if values.dtype.kind == "U":
            kind, values = "char", values.view(np.uint32).reshape(values.size, -1).astype(np.uint16)
            values[values == 0] = ord(" ")
        elif values.dtype.kind == "O":
            texts = group.require_group("#refs#")
            cells = [store(texts, f"{at}", np.array([v])).ref for at, v in enumerate(values)]
            kind, values = "cell", np.array(cells, h5py.ref_dtype)
        dataset = group.create_dataset(name, data=np.atleast_2d(values).T)
        dataset.attrs["MATLAB_class"] = np.bytes_(kind)
        return dataset

    with h5py.File(path, "w", userblock_size=512) as file:
        for name, values in arrays.items():
            store(file, name, np.asarray(values))
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


@pytest.fixture(params=["npz", "v5", "v7.3"])
def saved(request, tmp_path):
    def saved(**arrays):
        path = tmp_path / ("a.npz" if request.param == "npz" else "a.MAT")
        if request.param == "npz":
            path.write_bytes(npz(**arrays))
        elif request.param == "v5":
            savemat(path, arrays, appendmat=False, do_compression=True)
        else:
            save_v73(path, arrays)
        return path

    return saved


@pytest.mark.parametrize(("order", "dtype"), [(2, "int16"), (3, "float64"), (6, "float32")])
def test_every_format_gives_the_same_array(saved, order, dtype):
    x = (100 * RNG.standard_normal(range(2, order + 2))).astype(dtype)
    if dtype != "int16":
        x.flat[::5] = np.nan
    loaded = tnviz.load_tensor(saved(data=x, axis=np.arange(5.0), note=np.array(["text"])))
    assert np.array_equal(loaded, x, equal_nan=True)
    assert loaded.dtype == (dtype if dtype == "float32" else "float64")


def test_several_arrays_are_listed(saved):
    path = saved(a=np.ones((2, 3)), b=np.zeros((4, 5, 6)))
    for variable in (None, "c"):
        with pytest.raises(tnviz.InputError, match="variable='a'  # 2 × 3\n  variable='b'"):
            tnviz.load_tensor(path, variable=variable)
    assert tnviz.load_tensor(path, variable="b").shape == (4, 5, 6)


@pytest.mark.usefixtures("own_process")
def test_dimx_folds_by_columns(saved):
    x, sizes = RNG.random((20, 22, 26)), np.array([20, 22, 26], np.uint8)
    unfolded = np.hstack([x[..., k] for k in range(26)])
    assert np.array_equal(tnviz.load_tensor(saved(X=unfolded, DimX=sizes, A=np.eye(2))), x)
    with pytest.raises(tnviz.InputError, match=r"gives the shape 21 × 23 × 27, but X is 20 × 572"):
        tnviz.load_tensor(saved(X=unfolded, DimX=sizes + 1))


@pytest.mark.parametrize(("data", "labels", "order"), [("fea", "gnd", "F"), ("X", "y", "C")])
def test_flattened_images_are_never_turned_silently(saved, data, labels, order):
    rows = np.array([face.ravel(order) for face in FACES], float)
    path = saved(**{data: rows if order == "C" else rows.T, labels: LABELS[:, None]})
    with pytest.raises(tnviz.InputError, match=r"image_shape=\(10, 8\), order='F'"):
        tnviz.load_dataset(path, image_shape=(10, 8))
    loaded = tnviz.load_dataset(path, image_shape=(10, 8), order=order)
    assert np.allclose(loaded.images[..., 0] * 255, FACES)
    assert loaded.class_names == ("1", "2", "10")
    assert loaded.labels.tolist() == [2, 1, 1, 2, 0, 0]


@pytest.mark.parametrize(
    ("stored", "arguments", "expected"),
    [
        (COLOUR, {}, COLOUR),
        (COLOUR.transpose(0, 3, 1, 2), {}, COLOUR),
        (COLOUR.transpose(1, 2, 3, 0), {}, COLOUR),
        (COLOUR[0], {}, COLOUR[:1]),
        (COLOUR[0, :8], {}, COLOUR[:1, :8]),
        (COLOUR[0], {"sample_axis": -1}, COLOUR[0].transpose(2, 0, 1)),
        (
            COLOUR.transpose(0, 3, 1, 2).reshape(6, -1),
            {"image_shape": (3, 10, 8), "order": "C"},
            COLOUR,
        ),
        (FACES[..., None], {}, FACES),
        (FACES[:, :8], {}, FACES[:, :8]),
        (FACES.transpose(1, 2, 0), {"sample_axis": 2}, FACES),
        (FACES[0], {"image_shape": (10, 8)}, FACES[:1]),
        (FACES / 255, {"sample_axis": 0}, FACES),
        (FACES.astype(">u2") * np.uint16(257), {"sample_axis": 0}, FACES),
        (np.asfortranarray(FACES), {"sample_axis": 0}, FACES),
    ],
)
def test_layouts(tmp_path, stored, arguments, expected):
    np.save(tmp_path / "a.npy", stored)
    images = tnviz.load_dataset(tmp_path / "a.npy", **arguments).images
    assert np.allclose(images * 255, expected.reshape(*expected.shape[:3], -1))


def test_labels_settle_the_sample_axis_and_without_them_it_is_asked(saved):
    path = saved(X=FACES.transpose(1, 2, 0), y=np.array(["b", "a", "é", "a", "long", "b"]))
    assert tnviz.load_dataset(path).class_names == ("a", "b", "é", "long")
    with pytest.raises(tnviz.InputError, match=r"sample_axis=2, image_shape=\(10, 8\)"):
        tnviz.load_dataset(path, labels="")


@pytest.mark.parametrize("saved", ["v5", "v7.3"], indirect=True)
def test_labels_in_cells(saved):
    names = np.array(["cat", "dog"] * 3, object)
    assert tnviz.load_dataset(saved(X=FACES, labels=names)).labels.tolist() == [0, 1] * 3


def test_one_hot_labels_count_and_concentrations_do_not(saved):
    hot = tnviz.load_dataset(saved(X=COLOUR, y=np.eye(3)[[2, 0, 1, 1, 0, 2]]))
    assert hot.labels.tolist() == [2, 0, 1, 1, 0, 2]
    amounts = tnviz.load_dataset(saved(X=COLOUR, y=np.linspace(0, 1, 6)))
    assert amounts.class_names == ("all",)
    assert "y does not hold one class for each image" in amounts.notes[1]


def test_a_size_reduces_an_arrays_images(saved):
    data = tnviz.load_dataset(saved(X=np.ones((2, 20, 10, 3)) * [0.2, 0.4, 0.6]), size=10)
    assert data.image_shape == (10, 5, 3)
    assert np.allclose(data.images, [0.2, 0.4, 0.6])


def test_a_customary_layout_that_gives_streaks_is_asked_about(tmp_path, shapes):
    np.save(path := tmp_path / "a.npy", shapes.images[::24].transpose(1, 2, 0, 3))
    with pytest.raises(tnviz.InputError, match=r"one:\n  sample_axis=2, image_shape=\(40, 40, 3\)"):
        tnviz.load_dataset(path)


def test_labels_are_neither_borrowed_nor_dropped_in_silence(tmp_path):
    (path := tmp_path / "a.npz").write_bytes(npz(X=COLOUR, X_test=COLOUR, y=2 - LABELS))
    assert tnviz.load_dataset(path).class_names == ("-8", "0", "1")
    other = tnviz.load_dataset(path, variable="X_test")
    assert other.class_names == ("all",)
    assert "y could serve as class labels" in other.notes[1]


@pytest.mark.parametrize(("levels", "dtype"), [(4, int), (4, float), (2, np.uint8), (2, bool)])
def test_a_few_low_levels_are_not_left_black(tmp_path, levels, dtype):
    np.save(path := tmp_path / "a.npy", (COLOUR % levels).astype(dtype))
    assert np.allclose(tnviz.load_dataset(path).images * (levels - 1), COLOUR % levels)


def npy_header(shape, descr="<f8"):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        file, {"descr": descr, "fortran_order": False, "shape": shape}
    )
    return file.getvalue()


def mat(**arrays):
    file = io.BytesIO()
    savemat(file, arrays)
    return file.getvalue()


class Trap:
    def __reduce__(self):
        return pytest.fail, ("unpickled",)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.npy", b"", "is empty"),
        ("a.npy", npy_header((4, 4)) + bytes(100), "damaged or cut short"),
        ("a.npz", npz(x=FACES)[:200], "damaged or cut short"),
        ("a.mat", mat(x=FACES)[:300], "damaged or cut short"),
        (
            "a.mat",
            mat(x=FACES)[:184] + b"\xff\xff" + mat(x=FACES)[186:],
            "damaged",
        ),  # SciPy crashes
        ("a.mat", npz(x=FACES), "wrong file extension: it is a zip or .npz file"),
        ("a.npy", png(FACES[0]), "wrong file extension: it is a PNG"),
        ("a.mat", b"1 2 3\n4 5 6\n" * 20, "wrong file extension: it is not a .mat"),
        ("a.npy", pickle.dumps(Trap(), 4), "it is a pickle"),
        ("a.npz", npz(x=np.array([[Trap()] * 2] * 2)), "pickled objects"),
        ("a.npz", npz(x=np.ones(5)), r"holds x \(5\), but no array .* order 2 to 6"),
        ("a.npz", npz(x=np.ones((0, 5))), "no array"),
        ("a.npz", npz(x=np.ones([2] * 7)), "order 7, but the limit is 6"),
        ("a.npz", npz(x=np.full((2, 2), np.inf)), "4 infinite values"),
        ("a.npz", npz(x=np.full((2, 2), np.nan)), "Every entry"),
        ("a.mat", mat(x=np.eye(2) * 1j), "complex numbers"),
        ("a.mat", mat(s={"x": "text"}), "no array"),
        ("a.npy", npy_header((10**5, 10**5)), "limit of 200,000,000 entries"),
    ],
    ids=range(18),
)
@pytest.mark.usefixtures("own_process")
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(tnviz.InputError, match=cause):
        tnviz.load_tensor(tmp_path / name)


def test_without_h5py_only_a_v73_file_is_refused(tmp_path, monkeypatch):
    save_v73(tmp_path / "a.mat", {"x": np.eye(3)})
    monkeypatch.setitem(sys.modules, "h5py", None)
    with pytest.raises(tnviz.InputError, match=r"needs the package h5py.*-v7"):
        tnviz.load_tensor(tmp_path / "a.mat")
    savemat(tmp_path / "a.mat", {"x": np.eye(3)})
    assert np.array_equal(tnviz.load_tensor(tmp_path / "a.mat"), np.eye(3))


def test_a_mat_file_cannot_make_tnviz_read_another_file(tmp_path):
    (secret := tmp_path / "secret").write_bytes(bytes(range(16)))
    save_v73(tmp_path / "other.mat", {"x": np.eye(3)})
    save_v73(path := tmp_path / "a.mat", {})
    with h5py.File(path, "r+") as file:
        file["linked"] = h5py.ExternalLink(tmp_path / "other.mat", "x")
        outside = file.create_dataset("outside", (4, 4), "u1", external=[(secret, 0, 16)])
        outside.attrs["MATLAB_class"] = np.bytes_("uint8")
    for variable, cause in (("outside", "in other files"), ("linked", "no usable array")):
        with pytest.raises(tnviz.InputError, match=cause):
            tnviz.load_tensor(path, variable=variable)


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_files_past_the_limits_are_refused_under_a_memory_cap(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for number in range(9):
            archive.writestr(f"{number}.png", b"")
            archive.filelist[-1].file_size = 300_000_000
    with zipfile.ZipFile(tmp_path / "b.npz", "w") as archive:
        archive.writestr("x.npy", npy_header((1000, 1000, 1000)))
    save_v73(tmp_path / "c.mat", {})
    with h5py.File(tmp_path / "c.mat", "r+") as file:
        file.create_dataset("x", (10**5, 10**5), "f8", chunks=True).attrs["MATLAB_class"] = "double"
    (tmp_path / "d.pgm").write_bytes(b"P5 12000 12000 65535 ")
    script = """if True:
        import resource, sys, h5py, scipy.io, tnviz
        load = tnviz.load_tensor
        held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (held + 100_000_000,) * 2)
        for path in sys.argv[1:]:
            try:
                load(path)
            except tnviz.InputError as error:
                print(error)
    """
    said = subprocess.check_output([sys.executable, "-c", script, *tmp_path.iterdir()], text=True)
    assert said.count("than the limit") == 4


class TestRealFiles:
    def test_yale_is_upright_by_columns(self, real_files):
        with pytest.raises(tnviz.InputError, match=r"order='F'\n.*order='C'"):
            tnviz.load_dataset(real_files / "Yale_32x32.mat")
        faces = tnviz.load_dataset(real_files / "Yale_32x32.mat", order="F")
        assert faces.images.shape == (165, 32, 32, 1)
        assert faces.class_names == tuple(str(number) for number in range(1, 16))
        mean = faces.images.mean(axis=0)
        assert distance(mean, mean[:, ::-1]) < distance(mean, mean[::-1])  # as a face is mirrored

    @pytest.mark.parametrize(
        ("name", "shape", "gaps"),
        [("claus", (5, 201, 61), 0), ("sugar", (268, 53, 7), 4288), ("brod", (10, 11, 8), 0)],
    )
    def test_nway_tensors(self, real_files, nway_tensor, name, shape, gaps):
        x = tnviz.load_tensor(real_files / f"{name}.mat")
        assert (x.shape, np.isnan(x).sum()) == (shape, gaps)
        assert np.array_equal(x, nway_tensor(name), equal_nan=True)

    def test_the_folded_test_set_has_ranks_of_two(self, real_files):
        assert tnviz.tucker(tnviz.load_tensor(real_files / "testset2.mat"), (2, 2, 2)).error < 1e-6

    def test_colour_images(self, real_files):
        rows = real_files / "basic_066-063.npy"
        with pytest.raises(tnviz.InputError, match=r"one:\n.*\(128, 128, 3\), order='C'"):
            tnviz.load_dataset(rows)
        images = tnviz.load_dataset(rows, image_shape=(128, 128, 3), order="C").images
        assert np.allclose(images * 255, np.load(rows).reshape(8, 128, 128, 3))
        assert tnviz.load_dataset(real_files / "apple5-000-000.npz").images.shape == (
            1,
            128,
            128,
            3,
        )
