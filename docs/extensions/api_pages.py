"""Writes reference/api/: a page for each public name, and one for each subject that lists them."""

import inspect
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from numpydoc.xref import DEFAULT_LINKS
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.docutils import SphinxRole

import tnviz

PUBLIC: dict[str, Any] = {
    f"{package.__name__}.{name}": getattr(package, name)
    for package in (tnviz, tnviz.plot)
    for name in package.__all__
    if name != "plot"
}

# A name's subject follows from its module within tnviz. The longest match wins.
SUBJECTS = {
    "Data and preprocessing": ["data"],
    "Reading files": ["io"],
    "Decompositions": ["decompositions"],
    "Rank and validation": ["diagnostics"],
    "Calibration": ["experiments.calibration"],
    "Holes and noise": ["experiments.completion"],
    "Networks": ["networks", "decompositions.any_network"],
    "Features": ["features"],
    "Classification": ["experiments"],
    "Published tables": ["experiments.papers"],
    "Errors and warnings": [""],  # they give plain `tnviz` as their module
    "Showing and saving figures": ["plot.spec"],
    "Figures of data": ["plot.datasets", "plot.measurements", "plot.planes", "plot.tables"],
    "Figures of fits": ["plot.components", "plot.fits", "plot.inside_fit", "plot.recovery"],
    "Figures of validation": ["plot.calibration", "plot.ranks", "plot.validation"],
    "Figures of networks": ["plot.contractions", "plot.cores", "plot.networks", "plot.splits"],
    "Figures of features": [
        "plot.common_in_a_set",
        "plot.common_parts",
        "plot.edges",
        "plot.fused_features",
        "plot.fusion",
    ],
    "Figures of classification": ["plot.mistakes", "plot.papers", "plot.scores"],
    "Figures of lessons": ["plot.lessons"],
}

_SECTION = re.compile(r"^ *\w[\w ]*\n *-{3,}$", re.MULTILINE)
_PARAMETERS = re.compile(r"^ *Parameters\n *-{3,}$", re.MULTILINE)
_BEFORE_NUMPYDOC = 400


def subject_of(name: str) -> str:
    subjects = {module: subject for subject, modules in SUBJECTS.items() for module in modules}
    module = PUBLIC[name].__module__.partition(".")[2]
    while module not in subjects:
        module = module.rpartition(".")[0]
        if not module:
            raise LookupError(f"Add the module of {name} to SUBJECTS in {__file__}.")
    return subjects[module]


def documented_methods(kind: type) -> list[str]:
    """List the methods whose docstrings have numpydoc sections, with those that it inherits."""
    names = set()
    for owner in kind.__mro__:
        if owner.__module__.partition(".")[0] != "tnviz":
            continue
        for name, member in vars(owner).items():
            is_method = inspect.isfunction(member) or isinstance(member, classmethod | staticmethod)
            if is_method and _SECTION.search(member.__doc__ or ""):
                names.add(name)
    return sorted(names)


def pages() -> dict[str, str]:
    """Give the text of every page, by the name of its file."""
    texts = {_file_of(name): _name_page(name) for name in PUBLIC}
    for subject in SUBJECTS:
        texts[_file_of_subject(subject)] = _subject_page(subject)
    return texts


def _file_of(name: str) -> str:
    """Keep `Plane` apart from `plane`, also where file names ignore case."""
    has_twin = name != name.lower() and name.lower() in PUBLIC
    return f"{name}-class" if has_twin else name


def _file_of_subject(subject: str) -> str:
    return subject.lower().replace(" ", "-")


def _name_page(name: str) -> str:
    lines = [name, "=" * len(name), ""]
    if inspect.isclass(PUBLIC[name]):
        lines.append(f".. autoclass:: {name}")
        for method in documented_methods(PUBLIC[name]):
            lines += ["", f"   .. automethod:: {method}"]
    else:
        lines.append(f".. autofunction:: {name}")
    return "\n".join(lines) + "\n"


def _subject_page(subject: str) -> str:
    names = sorted(name for name in PUBLIC if subject_of(name) == subject)
    classes = [name for name in names if inspect.isclass(PUBLIC[name])]
    functions = [name for name in names if name not in classes]
    lines = [subject, "=" * len(subject), ""]
    for heading, members in (("Functions", functions), ("Classes", classes)):
        if members:
            lines += [f".. rubric:: {heading}", "", ".. autosummary::", "   :nosignatures:", ""]
            lines += [f"   {name}" for name in members]
            lines.append("")
    lines += [".. toctree::", "   :hidden:", ""]
    lines += [f"   {name.rpartition('.')[2]} <{_file_of(name)}>" for name in functions + classes]
    return "\n".join(lines) + "\n"


def write_pages(app: Sphinx) -> None:
    folder = Path(app.srcdir, "reference", "api")
    folder.mkdir(exist_ok=True)
    for file, text in pages().items():
        (folder / f"{file}.rst").write_text(text, "utf-8")


def list_subjects(_app: Sphinx, page_name: str, source: list[str]) -> None:
    if page_name == "reference/index":
        entries = "\n".join(f"api/{_file_of_subject(subject)}" for subject in SUBJECTS)
        source[0] += f"\n```{{toctree}}\n:maxdepth: 1\n\n{entries}\n```\n"


def hide_internal_constructor(
    _app: Sphinx, kind: str, name: str, thing: Any, *_: object
) -> tuple[str, None] | None:
    """Show a class's arguments only if its docstring describes them, or calls the class."""
    if kind != "class" or issubclass(thing, Exception):  # an exception has no signature to hide
        return None
    docstring = thing.__doc__ or ""
    if _PARAMETERS.search(docstring) or f"{name}(" in docstring:
        return None
    return "", None


def link_types(_app: Sphinx, config: Config) -> None:
    """Make numpydoc link our classes wherever they are given as a type."""
    config.numpydoc_xref_param_type = True
    config.numpydoc_xref_ignore = "all"
    # Its own links lead to other projects' manuals, which would need the network.
    config.numpydoc_xref_aliases = {word: word for word in DEFAULT_LINKS}
    for name, thing in PUBLIC.items():
        if inspect.isclass(thing):
            config.numpydoc_xref_aliases[thing.__name__] = f":class:`~{name}`"
            config.numpydoc_xref_aliases[name] = f":class:`{name}`"


class CodeOrLink(SphinxRole):
    """Single backticks: code, which is a link if it is a public class or a full public name."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        code = nodes.literal(self.rawtext, self.text)
        candidates = [self.text]
        if self.text[0].isupper() or self.text.startswith("plot."):
            candidates += [f"tnviz.{self.text}", f"tnviz.plot.{self.text}"]
        for name in candidates:
            if name in PUBLIC:
                return [pending_xref("", code, refdomain="py", reftype="obj", reftarget=name)], []
        return [code], []


def setup(app: Sphinx) -> None:
    app.add_role("code-or-link", CodeOrLink())
    app.connect("config-inited", link_types, priority=_BEFORE_NUMPYDOC)
    app.connect("autodoc-process-signature", hide_internal_constructor, priority=_BEFORE_NUMPYDOC)
    app.connect("builder-inited", write_pages)
    app.connect("source-read", list_subjects)
