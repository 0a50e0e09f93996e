"""A calibration as a `.npz`: its arrays, and all else as JSON in the variable `tnviz_model`."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

import numpy as np

from tnviz._support.errors import InputError
from tnviz.data import archives
from tnviz.data.alignment import SampleLayout
from tnviz.data.modes import Mode, Modes
from tnviz.data.statistics import CENTRE, SCALE, Operation, Statistics
from tnviz.decompositions.methods import METHODS
from tnviz.experiments.calibration.limits import Limits
from tnviz.experiments.calibration.model import Accuracy, Calibration, Description
from tnviz.experiments.calibration.projection import Projector
from tnviz.experiments.calibration.regression import Regression
from tnviz.experiments.calibration.training import Predictor
from tnviz.io.new_samples import storable_reading
from tnviz.io.source import File, Source

FORMAT = 1
_HEADER = "tnviz_model"
# What a cut, altered or foreign file can raise, in zipfile, NumPy, json or our constructors.
_SIGNS_OF_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, RuntimeError),
    *(LookupError, TypeError, ValueError, AttributeError, SyntaxError, MemoryError),
)


def load_model(path: str | os.PathLike[str]) -> Calibration:
    """Open a model that `Calibration.save` or the app wrote. It needs no training data.

    Parameters
    ----------
    path : path
        The `.npz` file. Nothing in it is ever run.

    Returns
    -------
    Calibration
        It gives the same predictions as the model that was saved.

    Examples
    --------
    >>> tnviz.calibrate(tnviz.load_bundled("mixtures"), 3, target="dye A").save("dyes.npz")
    >>> tnviz.load_model("dyes.npz").targets
    ('dye A',)
    """
    source = Source.at(path)
    if len(source.files) > 1 or source.files[0].is_folder:
        raise InputError(f"{source.name} is not a single file, so it cannot be a saved model.")
    return model_in(source.files[0])


def is_model(file: File) -> bool:
    """Tell whether a file was saved as a model, of whatever format."""
    try:
        with file.open() as opened, zipfile.ZipFile(opened) as archive:
            return f"{_HEADER}.npy" in archive.namelist()
    except _SIGNS_OF_DAMAGE:
        return False


def model_in(file: File) -> Calibration:
    """Read a model from its file."""
    name = Source((file,)).name
    if not is_model(file):
        raise InputError(
            f"{name} is damaged, or is not a saved model. To save a model, use the app's step "
            '"New samples", or call model.save.'
        )
    try:
        with file.open() as opened, np.load(opened, allow_pickle=False) as stored:
            archives.check_bytes(sum(entry.file_size for entry in stored.zip.infolist()), name)
            header = json.loads(stored[_HEADER].item())
            if header["format"] > FORMAT:
                raise InputError(
                    f"{name} is a model of format {header['format']}, from a newer tnviz. This "
                    f"version reads only format {FORMAT}, so upgrade tnviz."
                )
            return _model(header, stored)
    except InputError:
        raise
    except _SIGNS_OF_DAMAGE as error:
        raise InputError(f"{name} is damaged. Save or copy the model again.") from error


def model_bytes(model: Calibration) -> bytes:
    """Write a model's file."""
    predictor = model._predictor
    statistics = predictor.statistics
    projector = predictor.projector
    limits = model._limits
    arrays: dict[str, Any] = {
        "has_data": statistics.has_data,
        "bases": projector.bases,
        "offsets": projector.offsets,
        "inverse_gram": predictor.inverse_gram,
        "score_covariance": limits.covariance,
    }
    for number, mode in enumerate(model.modes, 1):
        arrays[f"loadings_{number}"] = model._loadings[number - 1]
        if mode.labels is not None:
            arrays[f"labels_{number}"] = mode.labels
    for number, operation in enumerate(statistics.operations, 1):
        if operation.is_learned:
            arrays[f"operation_{number}"] = operation.values
    for number, target in enumerate(model.targets, 1):
        arrays[f"coefficients_{number}"] = predictor.regressions[target].coefficients
        arrays[f"covariance_{number}"] = predictor.regressions[target].covariance
    header = {
        "format": FORMAT,
        "made_by": f"tnviz {version('tnviz')}",
        "description": model._description._asdict(),
        "samples": {"name": statistics.layout.name, "position": statistics.layout.position},
        "modes": [
            {"name": mode.name, "size": mode.size, "unit": mode.unit, "left_out": mode.left_out}
            for mode in model.modes
        ],
        "operations": [[kind, axis] for kind, axis, _ in statistics.operations],
        "marks": dict(statistics.done),
        "centred": list(projector.centred),
        "nonnegative_scores": projector.is_nonnegative,
        "limits": {name: own for name, own in limits._asdict().items() if name != "covariance"},
        "targets": {name: own._asdict() for name, own in model._accuracies.items()},
        "reading": dict(model.reading),
    }
    file = io.BytesIO()
    arrays[_HEADER] = json.dumps(header)
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def _model(header: Mapping[str, Any], stored: Any) -> Calibration:
    """Build a model, with a check of each array's shape."""
    about = Description(**header["description"])
    about = about._replace(score_names=tuple(about.score_names), label=METHODS[about.method].label)
    terms = len(about.score_names)
    statistics = _statistics(header, stored)
    shape = statistics.layout.modes.shape
    projector = Projector(
        _finite(stored, "bases", (terms, *shape)),
        _array(stored, "offsets", shape).astype(np.float64),
        [range(len(shape))[axis] for axis in header["centred"]],
        bool(header["nonnegative_scores"]),
    )
    regressions = {
        name: Regression(
            _finite(stored, f"coefficients_{number}", (terms + 1,)),
            _finite(stored, f"covariance_{number}", (terms + 1, terms + 1)),
        )
        for number, name in enumerate(header["targets"], 1)
    }
    inverse_gram = _finite(stored, "inverse_gram", (terms, terms))
    numbers = {name: float(value) for name, value in header["limits"].items()}
    loadings = [stored[f"loadings_{number + 1}"] for number in range(len(shape))]
    return Calibration(
        Predictor(statistics, projector, inverse_gram, regressions),
        Limits(covariance=_finite(stored, "score_covariance", (terms, terms)), **numbers),
        {name: _accuracy(own) for name, own in header["targets"].items()},
        about,
        tuple(own.reshape(size, -1) for own, size in zip(loadings, shape, strict=True)),
        reading=storable_reading(header["reading"], statistics.layout.name),
    )


def _accuracy(stored: Mapping[str, Any]) -> Accuracy:
    numbers: dict[str, Any] = {name: float(value) for name, value in stored.items()}
    return Accuracy(**numbers | {"samples": int(stored["samples"])})


def _statistics(header: Mapping[str, Any], stored: Any) -> Statistics:
    modes = []
    for number, mode in enumerate(header["modes"], 1):
        name = f"labels_{number}"
        labels = _array(stored, name, (mode["size"],)) if name in stored else None
        left_out = tuple(mode["left_out"])
        modes.append(Mode(str(mode["name"]), mode["size"], labels, mode["unit"], left_out=left_out))
    position = range(len(modes) + 1)[header["samples"]["position"]]
    layout = SampleLayout(Modes(modes), str(header["samples"]["name"]), position)
    whole = (1, *layout.modes.shape)

    operations = []
    for number, (kind, axis) in enumerate(header["operations"], 1):
        operation = Operation(kind, range(len(whole))[axis], None)
        along_axis = tuple(size if other == axis else 1 for other, size in enumerate(whole))
        shape = {CENTRE: whole, SCALE: along_axis}[kind]
        if operation.is_learned:
            operation = operation._replace(values=_finite(stored, f"operation_{number}", shape))
        operations.append(operation)
    done = {mark: int(count) for mark, count in header["marks"].items()}
    has_data = _array(stored, "has_data", whole).astype(bool)
    return Statistics(layout, tuple(operations), has_data, done)


def _array(stored: Any, name: str, shape: tuple[int, ...]) -> Any:
    array = stored[name]
    if array.shape != shape:
        raise ValueError(f"{name} has shape {array.shape}, and not {shape}.")
    return array


def _finite(stored: Any, name: str, shape: tuple[int, ...]) -> Any:
    return np.asarray_chkfinite(_array(stored, name, shape), np.float64)
