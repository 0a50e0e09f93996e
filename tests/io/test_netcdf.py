import numpy as np
import pytest
import xarray as xr
from scipy.io import netcdf_file

import tnviz
from tests.io.unpacking_here import own_process, unpacking_here  # noqa: F401
from tnviz.io.arrays import unpacking

h5py = pytest.importorskip("h5py")
pytestmark = pytest.mark.filterwarnings("error::UserWarning")
X = np.arange(24.0).reshape(2, 3, 4) + 0.5
DAYS = np.array(["2024-01-01", "2024-01-02", "2024-02-01"], "M8[ns]")


def study():
    return xr.Dataset(
        {"signal": (("site", "time", "depth"), X.copy()), "area": ("site", [2.5, 7.0])},
        {
            "site": ["pond", "rivière"],
            "time": DAYS,
            "depth": ("depth", np.float32([0.1, 0.2, 0.4, 0.8]), {"units": "m"}),
            "layer": ("depth", ["top", "top", "low", "low"]),
            "pressure": (("time", "depth"), X[0]),
        },
    )


def test_netcdf3_keeps_its_labels_units_dates_and_descriptors(tmp_path):
    study().to_netcdf(path := tmp_path / "a.nc", engine="scipy", unlimited_dims=["site"])
    x = tnviz.load_labelled(path)
    assert x.dims == ("site", "time", "depth")
    assert np.array_equal(x, X)
    for name in ("site", "time", "layer", "area"):
        assert np.array_equal(x[name], study()[name])
    assert (x.depth.values.tolist(), x.depth.units) == ([0.1, 0.2, 0.4, 0.8], "m")


def test_packing_and_fill_values_are_undone_and_named(tmp_path):
    data = study()
    data.signal[0, 1, :2] = np.nan
    packing = {"dtype": "int16", "scale_factor": 0.5, "add_offset": 10, "_FillValue": -99}
    data.to_netcdf(path := tmp_path / "a.nc", engine="scipy", encoding={"signal": packing})
    for load in (tnviz.load_labelled, tnviz.load_tensor):
        with pytest.warns(UserWarning, match=r"2 entries .* fill value -99.* × 0.5 \+ 10"):
            assert np.array_equal(load(path), data.signal, equal_nan=True)


def test_entries_never_written_are_missing_and_odd_calendars_stay_numbers(tmp_path):
    with netcdf_file(path := tmp_path / "a.nc", "w") as file:
        file.createDimension("time", 2)
        file.createDimension("x", 2)
        time = file.createVariable("time", "f8", ["time"])
        time[:], time.units, time.calendar = [0, 59], "days since 2000-01-01", "360_day"
        values = file.createVariable("v", "f4", ["time", "x"])
        values[:], values.valid_max = [[1, 2], [30, 9.969209968386869e36]], 10.0
    with pytest.warns(UserWarning, match=r"1 entry of v .* \(1 of 4\) were kept"):
        x = tnviz.load_labelled(path)
    assert np.array_equal(x, [[1, 2], [30, np.nan]], equal_nan=True)
    assert (x.time.values.tolist(), x.time.units) == ([0, 59], "days since 2000-01-01")


def test_several_variables_are_asked_about_even_if_one_is_named_x(tmp_path):
    study().assign(x=study().signal[0] * 2).to_netcdf(path := tmp_path / "a.nc", engine="scipy")
    with pytest.raises(tnviz.InputError, match=r"variable='signal'.*\n  variable='x'"):
        tnviz.load_labelled(path)
    assert tnviz.load_labelled(path, variable="x").dims == ("time", "depth")


def test_dimension_scales_label_an_array_in_a_group(tmp_path):
    with h5py.File(path := tmp_path / "a.h5", "w") as file:
        cube = file.create_dataset("run 1/PM2.5", data=X, compression="gzip")
        file["axes/names"], file["axes/t"], file["axes/twice"] = ["a", "b"], [0, 5, 9], [1, 1, 2]
        file["axes/t"].attrs["units"] = "s"
        for axis, name in ((0, "names"), (1, "t"), (1, "twice")):
            file["axes"][name].make_scale()
            cube.dims[axis].attach_scale(file["axes"][name])
        cube.dims[1].label = "time"
    x = tnviz.load_labelled(path)
    assert x.dims == ("names", "time", "mode 3")
    assert x.sel(names="b", time=9).values.tolist() == X[1, 2].tolist()
    assert (x.time.units, x.twice.values.tolist()) == ("s", [1, 1, 2])


def test_records_that_netcdf4_never_wrote_are_missing(tmp_path):
    with h5py.File(path := tmp_path / "a.nc", "w") as file:
        file["time"], file["depth"] = [0, 6, 12], [1, 2, 4, 8]
        values = file.create_dataset("v", data=X[0, :2], maxshape=(None, 4), fillvalue=-9)
        values.attrs["_FillValue"] = -9.0
        for axis, name in enumerate(("time", "depth")):
            file[name].make_scale()
            file[name].attrs["_Netcdf4Dimid"] = axis
            values.dims[axis].attach_scale(file[name])
    with pytest.warns(UserWarning, match="4 entries of v"):
        x = tnviz.load_labelled(path)
    assert np.array_equal(x.sel(time=6), X[0, 1])
    assert x.sel(time=12).isnull().all()


def test_plain_vectors_label_only_the_array_of_their_own_group(tmp_path):
    with h5py.File(path := tmp_path / "a.h5", "w") as file:
        for run in (1, 2):
            file[f"run{run}/cube"], file[f"run{run}/time"] = run * X, run * np.arange(3)
        file["axes/wavelength"] = [400, 500, 600, 700]
    with pytest.raises(tnviz.InputError, match="variable='run2/cube'"):
        tnviz.load_tensor(path)
    x = tnviz.load_labelled(path, variable="run2/cube")
    assert x.sel(time=4, wavelength=700).values.tolist() == (2 * X[:, 2, 3]).tolist()


@pytest.mark.usefixtures("own_process")
def test_large_images_are_fetched_with_their_classes(tmp_path):
    images = np.random.default_rng(0).integers(0, 256, (6, 300, 200, 3), np.uint8)
    with h5py.File(path := tmp_path / "a.hdf5", "w") as file:
        file["images"], file["labels"] = images, ["cat", "dog"] * 3
    data = tnviz.load_dataset(path)
    assert np.allclose(data.images * 255, images)
    assert data.class_names == ("cat", "dog")


def test_other_files_are_never_opened(tmp_path):
    (raw := tmp_path / "raw").write_bytes(bytes(range(16)))
    with h5py.File(other := tmp_path / "other.h5", "w") as file:
        file["x"] = np.eye(3)
    with h5py.File(path := tmp_path / "a.h5", "w") as file:
        file["linked"], file["soft"] = h5py.ExternalLink(other, "/"), h5py.SoftLink("/linked/x")
        file.create_dataset("outside", (4, 4), "u1", external=[(raw, 0, 16)])
        layout = h5py.VirtualLayout((3, 3), float)
        layout[:] = h5py.VirtualSource(other, "x", (3, 3))
        file.create_virtual_dataset("virtual", layout)
        file["own"] = X
    for variable in ("outside", "virtual", "linked"):
        with pytest.raises(tnviz.InputError, match="in other files"):
            tnviz.load_tensor(path, variable=variable)
    for variable in ("soft", "linked/x"):
        with pytest.raises(tnviz.InputError, match="no usable array"):
            tnviz.load_tensor(path, variable=variable)
    with pytest.warns(UserWarning, match="Skipped.*linked and virtual"):
        assert np.array_equal(tnviz.load_tensor(path, variable="own"), X)


@pytest.mark.usefixtures("own_process")
def test_a_bad_file_is_refused_with_its_cause(tmp_path, monkeypatch):
    with h5py.File(path := tmp_path / "a.h5", "w") as file:
        file.create_dataset("x", (10**5, 10**5), "f8", chunks=True)
    with pytest.raises(tnviz.InputError, match="limit of 200,000,000 entries"):
        tnviz.load_labelled(path)
    for content, cause in (
        (path.read_bytes()[:900], "damaged or cut short"),
        (bytes(study().to_netcdf(engine="scipy"))[:-30], "damaged or cut short"),
        (b"CDF\x05" + bytes(60), "CDF-5"),
        (b"G0 X1 Y2\n", "wrong file extension"),
    ):
        (tmp_path / "b.nc").write_bytes(content)
        with pytest.raises(tnviz.InputError, match=cause):
            tnviz.load_tensor(tmp_path / "b.nc")
    monkeypatch.setattr(unpacking, "MAX_SECONDS", 0)
    with pytest.raises(tnviz.InputError, match="not read within 0 seconds"):
        tnviz.load_tensor(path)
