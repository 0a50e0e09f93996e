"""The downloads of /fusion."""

from tnviz.app.saving.downloads import Arrays, Downloads, Rows, image_labels
from tnviz.data.dataset import Dataset
from tnviz.decompositions.base.fit import Flattened
from tnviz.features.analysis import principal_axes
from tnviz.features.cores import MODE_NAMES, relative_error
from tnviz.features.sum_of_networks import SumOfNetworks
from tnviz.networks.network import TensorNetwork
from tnviz.scripts.calls import Variable


def of_fusion(
    data: Variable[Dataset],
    model: Variable[SumOfNetworks],
    total: TensorNetwork,
    tensor: str,
    n_axes: int,
) -> Downloads:
    """List what the page saves. `total` is the sum that it draws, and `n_axes` the scatter's."""
    dataset = data.value
    fitted = model.value
    features = Variable("features", model.method("transform", data.attribute("images")))

    def arrays() -> Arrays:
        bases = zip(MODE_NAMES, fitted.bases_, strict=True)
        spectra = zip(MODE_NAMES, fitted.singular_values_, strict=True)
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
                "image": dataset.image_names[index],
                "class": dataset.class_names[dataset.labels[index]],
                "error": relative_error(dataset.images[[index]], rebuilt),
                **{f"principal_axis_{number}": value for number, value in enumerate(point, 1)},
            }

    contents = "Every image's features, the shared bases, and the cores of the sum"
    settings = {"ranks": tuple(fitted.ranks), "tensor": tensor}
    return Downloads(arrays, contents, rows, settings=settings, steps=[features])
