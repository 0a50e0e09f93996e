"""The contents of each file of the exported course."""

import base64
import io
import json
import re
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from PIL import Image

from tnviz.course import front, progress
from tnviz.course.lesson import Lesson, LessonControls, LessonView
from tnviz.course.lessons import course
from tnviz.plot.render import html_page
from tnviz.plot.render.html import to_html
from tnviz.plot.render.markup import Markup, div, tag
from tnviz.plot.render.png import data_uri
from tnviz.plot.spec.layout import column
from tnviz.site import text
from tnviz.site.states import Pieces, every_state

_PNG = re.compile(r"data:image/png;base64,([\w+/=]+)")
_FEW = (
    "This page offers a chosen few settings, of the controls that are on show. The app has the "
    "rest."
)


def site_files(app: str | None) -> dict[str, Callable[[], str]]:
    """Give what makes each file, by its name. `app` is the address of a running app, if any."""
    to_app = f"{app.rstrip('/')}/" if app else "app.html#"
    files: dict[str, Callable[[], str]] = {
        "index.html": partial(_front_page, to_app),
        "index.js": _front_figure,
        f"{progress.END}.html": partial(_ending, to_app),
        "app.html": _how_to_start,
        "tnviz.css": lambda: (
            html_page.THEME
            + html_page.styles()
            + _source("course/progress.css")
            + _source("site/site.css")
        ),
        "tnviz.js": lambda: (
            html_page.script() + _source("course/progress.js") + _source("site/site.js")
        ),
        "logo.svg": partial(_source, "course/logo.svg"),
    }
    for name, lesson in course().items():
        files[f"{name}.html"] = partial(_lesson_page, name, lesson, to_app)
        files[f"{name}.js"] = partial(_lesson_states, lesson)
    return files


def _source(name: str) -> str:
    return (Path(__file__).parents[1] / name).read_text("utf-8")


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":")).replace("<", r"\u003c")


def _smaller(table: list[Any]) -> list[Any]:
    """Store its pictures as lossless WebP, which is slower to write than the app's PNG."""

    def webp(found: re.Match[str]) -> str:
        picture = Image.open(io.BytesIO(base64.b64decode(found[1])))
        picture.save(file := io.BytesIO(), "WEBP", lossless=True)
        return min(found[0], data_uri(file.getvalue(), "image/webp"), key=len)

    return [_PNG.sub(webp, each) if isinstance(each, str) else each for each in table]


def _page(title: str, data: dict[str, object], *content: str, states: str = "") -> str:
    """`states` names the script with the figure's states, which the rest does not wait for."""
    head = (
        Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        tag("title", f"{title} · tnviz"),
        Markup('<link rel="stylesheet" href="tnviz.css"><link rel="icon" href="data:,">'),
    )
    logo = tag("a", tag("img", src="logo.svg", alt="tnviz"), href="index.html", class_="home")
    header = tag("header", logo, tag("button", "Light or dark", class_="theme"))
    shared = {"lessons": progress.contents(), "address": "{}.html", **data}
    body = (
        header,
        tag("main", tag("h1", title, tabindex=-1), *content),
        tag("footer", f"{front.credits()} Made with tnviz {version('tnviz')}.", class_="remark"),
        tag("noscript", "The figures and the questions need JavaScript."),
        tag("script", src="tnviz.js"),
        tag("script", Markup(f"showPage({_json(shared)});")),
        tag("script", src=f"{states}.js", async_="") if states else "",
    )
    return f"<!doctype html>{tag('html', tag('head', *head), tag('body', *body), lang='en')}"


def _part(name: str) -> Markup:
    return div("", data_part=name)


def _front_page(to_app: str) -> str:
    app = tag("a", "The app", href=to_app)
    return _page(
        front.TITLE,
        {},
        tag("p", front.LEAD),
        _part("resume"),
        div("html-figure hero"),
        tag("p", front.READING, class_="remark"),
        tag("h2", "The course"),
        _part("contents"),
        tag("p", app, " goes further: it takes your own data, and any network that you draw."),
        states="index",
    )


def _front_figure() -> str:
    pieces = Pieces()
    whole = pieces.add(to_html(front.example()))
    return f"showFront({_json(_smaller(pieces.table))},{whole});"


def _ending(to_app: str) -> str:
    pages = [(title, about, to_app + page) for page, title, about in progress.ONWARD]
    data: dict[str, object] = {"current": progress.END, "pages": pages}
    return _page(progress.END_TITLE, data, _part("bar"), _part("ending"))


def _how_to_start() -> str:
    steps = """
        This site holds the course. The other pages compute as you work, so they need the tnviz app,
        which runs on your own computer. With Python 3.11 or newer, run this in a copy of
        its source, which whoever gave you this course can point you to:

            pip install .
            tnviz
    """
    link = tag("a", "Then open this view in the app", href="http://localhost:8501/", class_="local")
    return _page("This view is in the app", {}, text.prose(steps), tag("p", link), _part("resume"))


def _lesson_page(name: str, lesson: Lesson, to_app: str) -> str:
    """It holds the lesson's opening view, which so shows before the other states have come."""
    view, number = lesson.view(LessonControls({})), list(course()).index(name) + 1
    trying = div("try-this", text.prose(f"**Try this.** {lesson.try_this}"))
    working = (
        trying,
        div("controls", role="group", aria_label="Controls", aria_busy="true"),
        div("equations", text.formula(view.formula)),
        div("html-figure", _figure(view)),
        tag("p", tag("a", view.link.label, href=to_app + _address(view), class_="to-app")),
        tag("p", _FEW, class_="remark few", hidden=None if lesson.offline else ""),
    )
    columns = div("words", text.prose(lesson.text), _part("predict")), div("work", *working)
    data: dict[str, object] = {
        "current": name,
        "questions": progress.questions(lesson),
        "toApp": to_app,
    }
    content = _part("bar"), div("two-columns", *columns), _part("check")
    return _page(f"{number}. {lesson.title}", data, *content, states=name)


def _lesson_states(lesson: Lesson) -> str:
    pieces = Pieces()

    def describe(view: LessonView) -> object:
        rest = {"label": view.link.label, "address": _address(view), "pick": view.pick}
        markups = text.formula(view.formula), _figure(view)
        return [*map(pieces.add, markups), view.picked, pieces.number(json.dumps(rest))]

    tree = every_state(lesson, pieces, describe)
    return f"showLesson({_json(_smaller(pieces.table))},{_json(tree)});"


def _figure(view: LessonView) -> Markup:
    return Markup(to_html(column("lesson", view.figure)))


def _address(view: LessonView) -> str:
    return f"{view.link.page}?{urlencode(view.link.parameters)}"
