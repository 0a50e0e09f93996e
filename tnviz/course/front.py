"""The front page's words and its figure, in the app and in the exported course."""

from tnviz import plot
from tnviz.course.examples import FACES_ON_OFFER, face_bases, face_group, face_images
from tnviz.course.materials import Materials
from tnviz.plot.spec.figure import Figure

RANKS = (1, 2, 3, 4, 5, 6, 8, 10, 14, 20)
TITLE = "Tensor decompositions you can see"
LEAD = (
    "tnviz takes real images apart, so that you can explore, teach and compare the methods by eye. "
    "Here, a face is what it shares with 39 others plus what is its own."
)
READING = (
    "At L = 1 each basis is a criss-cross pattern, or plaid: that is the canonical polyadic "
    "decomposition (CPD). As L rises, the rank-(L, L, 1) decomposition (LL1) turns the plaids "
    "into faces. Yellow is above zero and blue below, so the individual part shows where this "
    "face is brighter or darker than its common part. Each basis is scaled to ±1."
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
