"""The settings of /data."""

from tnviz.app.settings.kinds import Menu, Slider

ALL_CLASSES = ""

PAGE = Slider("page", "Page", "The page of a long gallery.", default=1)
CLASS = Menu(
    "class",
    "Class",
    "The class whose images are shown.",
    default=ALL_CLASSES,
    clears=[PAGE.name],
    values_doc="a class name",
    default_doc="all classes",
)
