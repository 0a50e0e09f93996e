"""Opens a page without a browser, and reads it."""

import re

from streamlit.testing.v1 import AppTest

from tnviz.app.widgets.components import SHOWN

SCRIPT = """
import streamlit as st
from tnviz.app.navigation import PAGES
next(page for page in PAGES if page.name == st.session_state["visited"]).show()
"""
NONSENSE = ["\0💥<b>`*[a](b)", "", "-1", "nan", "1,,x", "٣" * 5000]


def visit(page, /, **link):
    return go_to(AppTest.from_string(SCRIPT, default_timeout=120), page, **link)


def go_to(app, page, /, **link):
    """The same visitor, on another page."""
    app.session_state["visited"] = page
    app.query_params.clear()
    app.query_params.update({name: str(value) for name, value in link.items()})
    return _checked(app.run())


def upload(app, files):
    sent = [(name, data, "") for name, data in files.items()]
    return _checked(app.file_uploader[0].set_value(sent).run())


def click(app, label):
    button = next(button for button in app.button if button.label == label)
    return _checked(button.click().run())


def _checked(app):
    assert not app.exception, [(error.message, error.stack_trace[-1:]) for error in app.exception]
    return app


def prose(app):
    return " ".join(element.value for element in [*app.markdown, *app.caption, *app.text])


def figure_text(app):
    """The text of all the page's figures, with a bar for each run of tags."""
    return re.sub(r"(<script.*?</script>|<[^>]*>)+", "|", markup(app))


def markup(app):
    figures = app.get("bidi_component")
    return "".join(figure.proto.bytes.decode().partition("\n")[2] for figure in figures)


def shown(app):
    """The figures that Save offers, by title."""
    return app.session_state[SHOWN]
