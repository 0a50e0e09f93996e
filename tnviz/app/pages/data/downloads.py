"""The downloads of /data."""

from tnviz.app.saving.downloads import Arrays, Downloads, Rows, image_labels
from tnviz.data.dataset import Dataset
from tnviz.data.tensors import NamedTensor
from tnviz.scripts.calls import Step, Variable


def of_images(data: Variable[Dataset]) -> Downloads:
    dataset = data.value

    def arrays() -> Arrays:
        objects = {} if dataset.groups is None else {"objects": dataset.groups}
        return {"images": dataset.images, **image_labels(dataset), **objects}

    def rows() -> Rows:
        for index, name in enumerate(dataset.image_names):
            class_name = dataset.class_names[dataset.labels[index]]
            objects = {} if dataset.groups is None else {"object": dataset.groups[index]}
            yield {"index": index, "image": name, "class": class_name, **objects}

    printing = Step(r'print($data.images.shape, *$data.notes, sep="\n")', data=data)
    return Downloads(arrays, "The images and their labels", rows, steps=[printing])


def of_tensor(tensor: NamedTensor) -> Downloads:
    low, high = tensor.extremes
    row = {"shape": tensor.shape, "missing": tensor.n_missing, "lowest": low, "highest": high}
    return Downloads(
        lambda: {"X": tensor.values, **tensor.modes.arrays}, "The tensor", lambda: [row]
    )
