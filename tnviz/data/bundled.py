"""The built-in tensors: real ones that TensorLy and scikit-learn bundle, and synthetic ones."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tnviz._support.imports import late_import
from tnviz._support.types import Floats
from tnviz._support.validation import one_of
from tnviz.data.mixtures import mixtures, new_mixtures
from tnviz.data.modes import Mode, Modes
from tnviz.data.signals import signals
from tnviz.data.tensors import NamedTensor, stacked_images

PHOTO_CREDIT = "danielbuechele, CC BY 2.0, reduced from the copy in scikit-learn."
MIXTURES, NEW_MIXTURES = "mixtures", "new mixtures"


class Bundled(NamedTuple):
    label: str
    load: Callable[[], NamedTensor]


def load_bundled(name: str) -> Any:
    """Load one of the tensors that come with tnviz, with its labels.

    Parameters
    ----------
    name : str
        One of these measured tensors:

        - "serology": COVID-19 serology, 438 samples × 6 antigens × 11 receptors, with each sample's
          `status`.
        - "kinetic": fluorescence, 64 samples × 12 emissions × 10 excitations × 60 times. It has
          missing entries.
        - "il2": the IL-2 response, 13 ligands × 4 times × 12 doses × 8 cell types. It has missing
          entries.
        - "pines": Indian Pines, a hyperspectral image of 145 rows × 145 columns × 200 bands.
        - "photo": a colour photograph of 106 × 160 pixels.

        Or one of these synthetic ones:

        - "signals": 240 trials × 8 channels × 100 times, with each trial's `gesture` and `subject`.
        - "mixtures": 40 samples × 41 emissions × 21 excitations, with the amounts of three dyes and
          a `batch`.
        - "new mixtures": 8 more such samples, to try a calibration on.

    Returns
    -------
    xarray.DataArray
        The tensor. Its `attrs["credit"]` says whose it is.

    Examples
    --------
    >>> tnviz.load_bundled("serology").dims
    ('sample', 'antigen', 'receptor')
    """
    loaders = {name: entry.load for name, entry in BUNDLED.items()} | {NEW_MIXTURES: new_mixtures}
    return loaders[one_of("name", name, loaders)]().to_xarray()


def _mode(name: str, labels: Any, unit: str = "", **descriptors: Any) -> Mode:
    return Mode(name, len(labels), np.array(labels), unit, descriptors)


def _tensor(
    values: Floats, modes: list[Mode], plane: tuple[int, int], rank: int, authors: str
) -> NamedTensor:
    credit = f"{authors}, as bundled with TensorLy."
    return NamedTensor(values, Modes(modes), plane, rank, credit=credit)


def _serology() -> NamedTensor:
    data = late_import("tensorly.datasets").load_covid19_serology()
    status, antigens, receptors = data.ticks
    samples = _mode("sample", np.arange(len(status)) + 1, status=status.astype(str))
    modes = [samples, _mode("antigen", antigens), _mode("receptor", receptors)]
    authors = "Zohar and others (2020) and Tan and others (2021)"
    return _tensor(data.tensor, modes, (1, 2), 3, authors)


def _kinetic() -> NamedTensor:
    data = late_import("tensorly.datasets").load_kinetic()
    values = np.where(data.missing_values_position, np.nan, data.tensor)
    samples, emissions, excitations, times = (np.round(ticks, 4) for ticks in data.ticks)
    modes = [
        _mode("sample", samples),
        _mode("emission", emissions, "nm"),
        _mode("excitation", excitations, "nm"),
        _mode("time", times, "min"),
    ]
    return _tensor(values, modes, (0, 3), 4, "Nikolajsen, Booksh, Hansen and Bro (2003)")


def _il2() -> NamedTensor:
    data = late_import("tensorly.datasets").load_IL2data()
    ligands, times, doses, cells = data.ticks
    doses = [float(f"{dose:.3g}") for dose in doses]
    modes = [
        _mode("ligand", ligands),
        _mode("time", times),
        _mode("dose", doses),
        _mode("cell type", cells),
    ]
    return _tensor(data.tensor, modes, (0, 2), 5, "Orcutt-Jahns and others (2021)")


def _indian_pines() -> NamedTensor:
    data = late_import("tensorly.datasets").load_indian_pines()
    rows, columns = (np.arange(size) + 1 for size in data.tensor.shape[:2])
    modes = [_mode("row", rows), _mode("column", columns), _mode("band", data.ticks[1], "nm")]
    authors = "Baumgardner, Biehl and Landgrebe (2015), CC BY 3.0"
    return _tensor(data.tensor, modes, (0, 1), 48, authors)


def _photograph() -> NamedTensor:
    pixels = late_import("sklearn.datasets").load_sample_image("china.jpg")
    blocks = pixels[:424].reshape(106, 4, 160, 4, 3)
    return stacked_images(blocks.mean(axis=(1, 3))[None] / 255, f"A photograph by {PHOTO_CREDIT}")


BUNDLED = {
    "photo": Bundled("A colour photograph", _photograph),
    "kinetic": Bundled("Kinetic fluorescence", _kinetic),
    "il2": Bundled("IL-2 response", _il2),
    "serology": Bundled("COVID-19 serology", _serology),
    "pines": Bundled("Indian Pines", _indian_pines),
    "signals": Bundled("Synthetic signals", signals),
    MIXTURES: Bundled("Synthetic dye mixtures", mixtures),
}
