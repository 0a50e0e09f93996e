"""The downloads of /fusion."""

from tnviz.app.saving.downloads import Arrays, Downloads, Rows, image_labels
from tnviz.app.settings.samples import SampleSet
from tnviz.decompositions.base.fit import Flattened
from tnviz.features.analysis import principal_axes
from tnviz.features.cores import MODE_NAMES, relative_error
from tnviz.features.sum_of_networks import SumOfNetworks
from tnviz.networks.network import TensorNetwork
from tnviz.scripts.calls import Variable


def of_fusion(
    chosen_set: SampleSet,
    model: Variable[SumOfNetworks],
    total: TensorNetwork,
    tensor: str,
    n_axes: int,
) -> Downloads:
    """List what the page saves. `total` is the sum that it draws, and `n_axes` the scatter's."""
    dataset = chosen_set.samples
    fitted = model.value
    features = Variable("features", model.method("transform", chosen_set.all()))
    # A user's names of modes could not name MATLAB's variables.
    numbered = [f"mode_{number}" for number in range(1, len(fitted.bases_) + 1)]
    modes = MODE_NAMES if chosen_set.images else numbered

    def arrays() -> Arrays:
        bases = zip(modes, fitted.bases_, strict=True)
        spectra = zip(modes, fitted.singular_values_, strict=True)
        return {
            "features": Flattened(features.value, 1, fitted.feature_shape_),
            **image_labels(dataset),
            **{f"{mode}_basis": basis for mode, basis in bases},
            **{f"{mode}_singular_values": values for mode, values in spectra},
            **total.named_arrays("sum"),
        }

    def rows() -> Rows:
        points, _ = principal_axes(features.value, n_axes)
        for index, point in enumerate(points):
            rebuilt = fitted.inverse_transform(features.value[[index]])
            yield {
                dataset.noun: dataset.sample_names[index],
                "class": dataset.class_names[dataset.labels[index]],
                "error": relative_error(dataset.values[[index]], rebuilt),
                **{f"principal_axis_{number}": value for number, value in enumerate(point, 1)},
            }

    contents = f"Every {dataset.noun}'s features, the shared bases, and the cores of the sum"
    settings: dict[str, object] = {"ranks": fitted.feature_shape_}
    if chosen_set.images:
        settings["tensor"] = tensor
    return Downloads(arrays, contents, rows, settings=settings, steps=[features])
