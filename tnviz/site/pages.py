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
from tnviz.course.materials import Materials
from tnviz.plot.render import html_page
from tnviz.plot.render.html import to_html
from tnviz.plot.render.markup import Markup, div, tag
from tnviz.plot.render.png import EncodedPictures, data_uri
from tnviz.plot.spec.layout import column
from tnviz.site import text
from tnviz.site.states import Pieces, every_state

_PNG = re.compile(r"data:image/png;base64,([\w+/=]+)")
_FEWER_SETTINGS = (
    "On this page, each control has a reduced set of choices. The tnviz app has the full set."
)


def site_files(app: str | None) -> dict[str, Callable[[], str]]:
    """Give what makes each file, by its name. `app` is the address of a running app, if any."""
    materials = Materials()  # shared by all the files of this export
    to_app = f"{app.rstrip('/')}/" if app else "app.html#"
    files: dict[str, Callable[[], str]] = {
        "index.html": partial(_front_page, materials, to_app),
        "index.js": partial(_front_figure, materials),
        f"{progress.END}.html": partial(_ending, materials, to_app),
        "app.html": partial(_how_to_start, materials),
        "tnviz.css": _styles,
        "tnviz.js": _script,
        "logo.svg": partial(_source, "course/logo.svg"),
    }
    for name, lesson in course().items():
        files[f"{name}.html"] = partial(_lesson_page, materials, name, lesson, to_app)
        files[f"{name}.js"] = partial(_lesson_states, materials, lesson)
    return files


def _styles() -> str:
    of_figures = html_page.THEME + html_page.styles()
    return _unindented(of_figures + _source("course/progress.css") + _source("site/site.css"))


def _script() -> str:
    return _unindented(html_page.script() + _source("course/progress.js") + _source("site/site.js"))


def _unindented(source: str) -> str:
    """Strip the indentation and the lines of comment, which every visitor would download."""
    lines = (line.lstrip() for line in source.splitlines())
    return "\n".join(line for line in lines if not line.startswith("// "))


def _source(name: str) -> str:
    return (Path(__file__).parents[1] / name).read_text("utf-8")


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":")).replace("<", r"\u003c")


def _with_webp(table: list[Any]) -> list[Any]:
    """Store a table's pictures as lossless WebP, which is slower to write than the app's PNG."""

    def webp(png: re.Match[str]) -> str:
        picture = Image.open(io.BytesIO(base64.b64decode(png[1])))
        file = io.BytesIO()
        picture.save(file, "WEBP", lossless=True)
        return min(png[0], data_uri(file.getvalue(), "image/webp"), key=len)

    return [_PNG.sub(webp, piece) if isinstance(piece, str) else piece for piece in table]


def _page(
    materials: Materials, title: str, data: dict[str, object], *content: str, states: str = ""
) -> str:
    """Write a page. `states` names the script of its figure, which the rest does not wait for."""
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
        tag(
            "footer",
            f"{front.credits(materials)} Made with tnviz {version('tnviz')}.",
            class_="remark",
        ),
        tag("noscript", "The figures and the questions need JavaScript."),
        tag("script", src="tnviz.js"),
        tag("script", Markup(f"showPage({_json(shared)});")),
        tag("script", src=f"{states}.js", async_="") if states else "",
    )
    return f"<!doctype html>{tag('html', tag('head', *head), tag('body', *body), lang='en')}"


def _part(name: str) -> Markup:
    return div("", data_part=name)


def _front_page(materials: Materials, to_app: str) -> str:
    app = tag("a", "The app", href=to_app)
    return _page(
        materials,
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


def _front_figure(materials: Materials) -> str:
    pieces = Pieces()
    whole = pieces.add(to_html(front.example(materials)))
    return f"showFront({_json(_with_webp(pieces.table))},{whole});"


def _ending(materials: Materials, to_app: str) -> str:
    pages = [(title, about, to_app + page) for page, title, about in progress.ONWARD]
    data: dict[str, object] = {"current": progress.END, "pages": pages}
    return _page(materials, progress.END_TITLE, data, _part("bar"), _part("ending"))


def _how_to_start(materials: Materials) -> str:
    steps = """
        This site holds the course. tnviz's other pages compute as you work, so they need the tnviz
        app, which runs on your own computer. Get tnviz's source code from whoever gave you this
        course. In the source folder, run these commands with Python 3.11 or newer:

            pip install .
            tnviz
    """
    link = tag("a", "Then open this view in the app", href="http://localhost:8501/", class_="local")
    content = text.prose(steps), tag("p", link), _part("resume")
    return _page(materials, "This view is in the app", {}, *content)


def _lesson_page(materials: Materials, name: str, lesson: Lesson, to_app: str) -> str:
    """Write a lesson's page with its opening view, which so shows before the other states come."""
    view = lesson.view(LessonControls({}), materials)
    number = list(course()).index(name) + 1
    task = div("try-this", text.prose(f"**Try this.** {lesson.try_this}"))
    work = (
        task,
        div("controls", role="group", aria_label="Controls", aria_busy="true"),
        div("equations", text.formula(view.formula)),
        div("html-figure", _figure(view, EncodedPictures())),
        tag("p", tag("a", view.link.label, href=to_app + _address(view), class_="to-app")),
        tag("p", _FEWER_SETTINGS, class_="remark few", hidden=None if lesson.offline else ""),
    )
    columns = div("words", text.prose(lesson.text), _part("predict")), div("work", *work)
    data: dict[str, object] = {
        "current": name,
        "questions": progress.questions(lesson, materials),
        "toApp": to_app,
    }
    content = _part("bar"), div("two-columns", *columns), _part("check")
    return _page(materials, f"{number}. {lesson.title}", data, *content, states=name)


def _lesson_states(materials: Materials, lesson: Lesson) -> str:
    pieces = Pieces()
    pictures = EncodedPictures()  # most states share most of theirs

    def describe(view: LessonView) -> object:
        rest = {"label": view.link.label, "address": _address(view), "pick": view.pick}
        formula = pieces.add(materials.keeping(text.formula)(view.formula))
        figure = pieces.add(_figure(view, pictures))
        return [formula, figure, view.picked, pieces.number(json.dumps(rest))]

    tree = every_state(lesson, materials, pieces, describe)
    return f"showLesson({_json(_with_webp(pieces.table))},{_json(tree)});"


def _figure(view: LessonView, pictures: EncodedPictures) -> Markup:
    return Markup(to_html(column("lesson", view.figure), pictures))


def _address(view: LessonView) -> str:
    return f"{view.link.page}?{urlencode(view.link.parameters)}"
