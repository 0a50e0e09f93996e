"""The chosen data, as the recorded calls that load it in a script."""

from typing import Any

import tnviz
from tnviz.app.settings.datasets import DATA
from tnviz.app.widgets.eth80_setup import eth80_loading
from tnviz.app.widgets.uploads.intake import require_upload
from tnviz.app.widgets.uploads.upload import OWN, Upload
from tnviz.data.dataset import Dataset
from tnviz.scripts.calls import Call, Expression, Variable
from tnviz.scripts.steps import loading


def dataset_variable(dataset: Dataset) -> Variable[Dataset]:
    """Record the set that the visitor has chosen as `data`."""
    return Variable("data", dataset_loading(), value=dataset)


def dataset_loading() -> Expression[Any]:
    """Record the call that loads the set that the visitor has chosen."""
    name = DATA.read()
    if name == OWN:
        return upload_loading(require_upload())
    if name == "eth80":
        return eth80_loading()
    return Call(tnviz.load_shapes if name == "shapes" else tnviz.load_orl)


def upload_loading(upload: Upload) -> Expression[Any]:
    """Record the call that gives an upload's `content`."""
    if isinstance(upload.content, Dataset):
        return loading(tnviz.load_dataset, upload.source, **upload.choices)
    if upload.content.modes.are_labelled:
        return labelled_loading(upload)
    return loading(tnviz.load_tensor, upload.source, **upload.choices).method("squeeze")


def labelled_loading(upload: Upload) -> Expression[Any]:
    """Record the call that gives an upload as a labelled tensor."""
    tensor = loading(tnviz.load_labelled, upload.source, **upload.choices)
    return tensor.method("squeeze", drop=True)
