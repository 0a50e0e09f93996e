"""The choice of the picture that steps 3 and 4 fit."""

from dataclasses import replace

import tnviz
from tnviz import plot
from tnviz.app.pages.draw import state
from tnviz.app.pages.draw.picture import Picture
from tnviz.app.pages.draw.settings import IMAGE, PICTURE, SEED
from tnviz.app.runtime.built_in import bundled, orl
from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.internals import Container
from tnviz.app.saving.sources import upload_loading
from tnviz.app.widgets.uploads.intake import require_upload
from tnviz.app.widgets.uploads.upload import OWN
from tnviz.data.dataset import Dataset
from tnviz.data.tensors import NamedTensor, stacked_images
from tnviz.networks.drawing import Drawing
from tnviz.plot.planes import Plane
from tnviz.scripts.calls import Call, Code, Variable
from tnviz.scripts.steps import photo


def choose_picture(drawing: Drawing, sidebar: Container) -> Picture:
    """Ask in the sidebar, and for an upload on the page."""
    with sidebar:
        kind = PICTURE.show()
        seed = 0 if drawing.graph.is_tree else SEED.show()
    x = _uploaded(sidebar) if kind == OWN else _built_in(kind)

    # Each split's fit starts from the cut of the fit before it.
    splits = state.splits()
    first, *later = [*(split.before for split in splits), drawing]
    picture = Picture(x, _plane(x), first, seed)
    for split, after in zip(splits, later, strict=True):
        picture = picture.after(split, after)
    return picture


def _plane(x: Variable[NamedTensor]) -> Variable[Plane]:
    tensor = x.value
    plane = Plane.at(tensor, tensor.default_position)
    axes = None if tensor.is_image else tensor.plane
    call = Call(plot.plane, x, modes=tensor.modes.names, axes=axes, name=plane.name)
    return Variable("plane", call, value=plane)


def _built_in(kind: str) -> Variable[NamedTensor]:
    """Record a picture, cropped to sides with many factors so that it folds into many modes."""
    if kind == "face":
        cropping = Code("$faces.images[0, 2:110, 1:91, 0]", faces=Call(tnviz.load_orl))
        return Variable("x", cropping, value=_face())
    return Variable("x", Code("$photo[5:101]", photo=photo()), value=_photo())


@cached
def _face() -> NamedTensor:
    faces = orl()
    return stacked_images(faces.images[:1, 2:110, 1:91], faces.credit)


@cached
def _photo() -> NamedTensor:
    whole = bundled("photo")
    return stacked_images(whole.values[None, 5:101], whole.credit)


def _uploaded(sidebar: Container) -> Variable[NamedTensor]:
    upload = require_upload()
    data = upload.content
    if not isinstance(data, Dataset):
        return Variable("x", upload_loading(upload), value=data)
    with sidebar:
        index = replace(IMAGE, maximum=len(data) - 1).show()
    image = upload_loading(upload).attribute("images").item(index).method("squeeze")
    return Variable("x", image, value=stacked_images(data.images[index : index + 1]))
