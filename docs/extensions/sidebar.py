"""Lists only the current branch in the sidebar.

Furo would write all of the reference's pages into every page, which takes much of the build's time.
"""

from typing import Any

from sphinx.application import Sphinx

_BEFORE_FURO = 400


def collapse(_app: Sphinx, _page: str, _template: str, context: dict[str, Any], _tree: Any) -> None:
    toctree = context["toctree"]

    def collapsed_toctree(**options: Any) -> str:
        return toctree(**{**options, "collapse": True})

    context["toctree"] = collapsed_toctree


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", collapse, priority=_BEFORE_FURO)
