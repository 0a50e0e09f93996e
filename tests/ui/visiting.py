"""Opens a page without a browser, and reads it."""

import json
import re

from streamlit.testing.v1 import AppTest


def visit(page, **link):
    script = f"from tnviz.ui.navigation import PAGES\n[p.show() for p in PAGES if p.name=={page!r}]"
    app = AppTest.from_string(script, default_timeout=120)
    app.query_params.update({name: str(value) for name, value in link.items()})
    app.run()
    assert not app.exception
    return app


def prose(app):
    return " ".join(element.value for element in [*app.markdown, *app.caption, *app.text])


def boards(app):
    """The text of all the page's boards."""
    data = (json.loads(each.proto.json or "{}") for each in app.get("bidi_component"))
    return re.sub(r"(<[^>]*>)+", "|", "".join(each.get("markup", "") for each in data))
