"""Opens a page without a browser, and reads it."""

import json
import re

from streamlit.testing.v1 import AppTest

SCRIPT = """
import streamlit as st
from tnviz.app.navigation import PAGES
[page.show() for page in PAGES if page.name == st.session_state["visited"]]
"""
NONSENSE = ["\0💥<b>`*[a](b)", "", "-1", "nan", "1,,x", "٣" * 5000]


def visit(page, /, **link):
    return go_to(AppTest.from_string(SCRIPT, default_timeout=120), page, **link)


def go_to(app, page, /, **link):
    """The same visitor, on another page."""
    app.session_state["visited"] = page
    app.query_params.clear()
    app.query_params.update({name: str(value) for name, value in link.items()})
    app.run()
    assert not app.exception
    return app


def upload(app, files):
    app.file_uploader[0].set_value([(name, data, "") for name, data in files.items()]).run()
    assert not app.exception
    return app


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception
    return app


def prose(app):
    return " ".join(element.value for element in [*app.markdown, *app.caption, *app.text])


def boards(app):
    """The text of all the page's boards."""
    return re.sub(r"(<[^>]*>)+", "|", markup(app))


def markup(app):
    return "".join(
        each.proto.bytes.decode().partition("\n")[2]
        or json.loads(each.proto.json).get("markup", "")
        for each in app.get("bidi_component")
    )
