"""The downloads of /data."""

from tnviz.app.saving.downloads import Arrays, Downloads, Rows, image_labels
from tnviz.data.dataset import Dataset
from tnviz.data.tensors import NamedTensor
from tnviz.scripts.lines import Script, call


def of_images(dataset: Dataset, loading: str, class_name: str | None, page: int) -> Downloads:
    def arrays() -> Arrays:
        objects = {} if dataset.groups is None else {"objects": dataset.groups}
        return {"images": dataset.images, **image_labels(dataset), **objects}

    def rows() -> Rows:
        for index, (name, at) in enumerate(zip(dataset.image_names, dataset.labels, strict=True)):
            objects = {} if dataset.groups is None else {"object": dataset.groups[index]}
            yield {"index": index, "image": name, "class": dataset.class_names[at], **objects}

    steps = [f'data = {loading}\nprint(data.images.shape, *data.notes, sep="\\n")']
    figure = call(
        "tnviz.plot.gallery", "data", class_name=class_name, page=page if page > 1 else None
    )
    return Downloads(arrays, "The images and their labels", rows, lambda: Script(steps, [figure]))


def of_tensor(tensor: NamedTensor, loading: str) -> Downloads:
    low, high = tensor.extremes
    row = {"shape": tensor.shape, "missing": tensor.n_missing, "lowest": low, "highest": high}
    figure = call("tnviz.plot.slices", call("tnviz.plot.plane", "x", axes=tensor.plane))
    script = Script([f"x = {loading}"], [figure])
    return Downloads(
        lambda: {"X": tensor.values, **tensor.modes.arrays},
        "The tensor",
        lambda: [row],
        lambda: script,
    )
