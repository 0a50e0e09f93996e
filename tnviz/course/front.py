"""The front page's words and its figure, in the app and in the exported course."""

from tnviz import plot
from tnviz.course.examples import FACES_ON_OFFER, face_bases, face_group, face_images
from tnviz.course.materials import Materials
from tnviz.plot.spec.figure import Figure

RANKS = (1, 2, 3, 4, 5, 6, 8, 10, 14, 20)
TITLE = "Tensor decompositions you can see"
LEAD = (
    "tnviz takes real images apart, so that you can explore, teach and compare the methods by "
    "eye. Here, a face is split into a part common to 40 faces and an individual part."
)
READING = (
    "L is the rank of each basis image. L = 1 gives the canonical polyadic decomposition (CPD), "
    "whose bases are criss-cross patterns, or plaids. As L rises, the rank-(L, L, 1) "
    "decomposition (LL1) turns the plaids into faces. The individual part is yellow where this "
    "face is brighter than its common part, and blue where it is darker. Each basis image is "
    "scaled to the range −1 to 1."
)


def credits(materials: Materials) -> str:
    papers = "Kisil, Calvi, Cichocki and Mandic (2018); Calvi, Kisil and Mandic (2018)"
    return f"Methods: {papers}. Faces: {materials.orl().credit}"


def example(materials: Materials) -> Figure:
    models = [face_bases(materials, rank) for rank in RANKS]
    return plot.parts_by_rank(models, face_images(materials), FACES_ON_OFFER, face_names(materials))


def face_names(materials: Materials) -> list[str]:
    names = materials.orl().image_names
    group = face_group(materials)
    return [names[group[position]] for position in FACES_ON_OFFER]
