"""The downloads of /fusion."""

from tnviz.app.saving.downloads import Arrays, Downloads, Rows, image_labels
from tnviz.data.dataset import Dataset
from tnviz.decompositions.base.fit import Flattened
from tnviz.features.analysis import principal_axes
from tnviz.features.cores import MODE_NAMES, relative_error
from tnviz.features.sum_of_networks import SumOfNetworks
from tnviz.features.tensors import PIXELS
from tnviz.plot.fusion import summed
from tnviz.scripts.lines import Script, call


def of_fusion(
    dataset: Dataset, loading: str, tensor: str, model: SumOfNetworks, shown: list[int], *view: int
) -> Downloads:
    """`view` is the clicked block, the chosen image and the scatter's number of axes."""
    (block, chosen, axes), ranks = view, tuple(model.ranks)

    def arrays() -> Arrays:
        return {
            "features": Flattened(model.transform(dataset.images), 1, model.feature_shape_),
            **image_labels(dataset),
            **{f"{mode}_basis": each for mode, each in zip(MODE_NAMES, model.bases_, strict=True)},
            **{
                f"{m}_singular_values": v
                for m, v in zip(MODE_NAMES, model.singular_values_, strict=True)
            },
            **summed(dataset, shown, ranks)[1].named_arrays("sum"),
        }

    def rows() -> Rows:
        features = model.transform(dataset.images)
        for at, point in enumerate(principal_axes(features, axes)[0]):
            yield {
                "image": dataset.image_names[at],
                "class": dataset.class_names[dataset.labels[at]],
                "error": relative_error(
                    dataset.images[[at]], model.inverse_transform(features[[at]])
                ),
                **{f"principal_axis_{n}": value for n, value in enumerate(point, start=1)},
            }

    fitting = f"""
        shown, ranks = {shown}, {ranks}
        model = tnviz.SumOfNetworks(ranks).fit(data.images)
        features = model.transform(data.images)
    """
    image, name = f"data.images[{chosen}]", dataset.image_names[chosen]
    figures = [
        "tnviz.plot.image_networks(data, shown, ranks)",
        f"tnviz.plot.fused_core(data, shown, ranks, block={block})",
        "tnviz.plot.fused_factors(data, shown, ranks)",
        "tnviz.plot.shared_bases(model)",
        call("tnviz.plot.features", "model", image, name=name),
        f"tnviz.plot.scatter(model, data, axes={axes}, marked={chosen})",
    ]
    if tensor != PIXELS:
        loading = f"tnviz.tensorise({loading}, {tensor!r})"
        figures.insert(0, f"tnviz.plot.edges(data.pictures[{shown[0]}], colour={tensor == 'both'})")
    script = Script([f"data = {loading}", fitting], figures)
    contents = "Every image's features, the shared bases, and the cores of the sum"
    return Downloads(arrays, contents, rows, lambda: script, {"ranks": ranks, "tensor": tensor})
