"""/learn: one lesson at a time."""

from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st

from tnviz._support.errors import InputError
from tnviz.app.navigation import page_named
from tnviz.app.runtime import url_state
from tnviz.app.runtime.cache import cached
from tnviz.app.saving import download_menus
from tnviz.app.saving.downloads import Downloads
from tnviz.app.widgets import controls
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.course_progress import show_part
from tnviz.app.widgets.display import show_error
from tnviz.course import progress
from tnviz.course.lesson import Lesson, LessonControls, Number, Value, in_colour
from tnviz.course.lessons import course
from tnviz.plot.spec.layout import column
from tnviz.scripts.lines import Script, call


class _Widgets(LessonControls):
    """A lesson's controls on the page. Each is kept in the link as `lesson.name`."""

    def __init__(self, lesson: str) -> None:
        super().__init__({})
        self.key = f"{lesson}.{{}}".format

    def switch(self, name: str, label: str, options: Mapping[str, str], default: str) -> str:
        value = controls.switch(self.key(name), label, options, default, width="content")
        return self._record(name, value, default)

    def slider(self, name: str, label: str, default: int, least: int, most: int) -> int:
        value = controls.slider(self.key(name), label, default, least, most, None)
        return self._record(name, value, default)

    def select_slider(
        self, name: str, label: str, steps: Sequence[Number], default: Number
    ) -> Number:
        value = controls.select_slider(self.key(name), label, steps, default, None)
        return self._record(name, value, default)

    def text_input(self, name: str, label: str, default: str) -> str:
        return self._record(
            name, controls.text_input(self.key(name), label, default, None), default
        )

    def hidden(self, name: str, offered: Sequence[Value], default: Value) -> Value:
        value = offered[controls.picked(self.key(name), offered, offered.index(default))]
        return self._record(name, value, default)


def show() -> None:
    asked = url_state.read("homework") or ""
    homework = [name for name in course() if name in asked.split(",")]
    names = [*(homework or course()), progress.END]
    name = names[controls.picked("lesson", names)]
    lessons = progress.contents()
    part = partial(show_part, on_open=_open, lessons=lessons, current=name, homework=asked)
    titles = {each["name"]: each["title"] for each in lessons}
    st.title(titles.get(name, progress.END_TITLE), anchor=False)
    part("bar")
    if name == progress.END:
        part("ending", pages=[(title, about, page) for page, title, about in progress.ONWARD])
        return
    lesson = course()[name]
    with st.container(key="lesson"):
        words, figure = st.columns((37, 63), gap="medium")
    with words, st.container(key="lesson-text"):
        st.markdown(in_colour(lesson.text))
        asking = st.container()
    with figure, st.container(key="lesson-work", gap="xsmall"):
        with st.container(key="try-this"):
            st.markdown(f":material/touch_app: **Try this.** {lesson.try_this}")
        _show_view(name, lesson)
    questions = _questions(name)
    with asking:
        part("predict", questions=questions)
    part("check", questions=questions)


@cached
def _questions(name: str) -> dict[str, dict[str, object]]:
    return progress.questions(course()[name])


def _show_view(name: str, lesson: Lesson) -> None:
    widgets = _Widgets(name)
    row = st.container(key="lesson-controls", horizontal=True, gap="medium")
    formula, place = st.container(key="formula"), st.container()
    try:
        with row:
            view = lesson.view(widgets)
    except InputError as error:
        with place:
            show_error(error)
        return
    finally:
        if widgets.changed:
            row.button("Reset", type="tertiary", on_click=_open, args=(name,))
    formula.latex(in_colour(view.formula))

    def pick(value: int) -> None:
        for setting, chosen in view.pick.settings(value).items() if view.pick else ():
            url_state.write(widgets.key(setting), chosen)

    with place:
        figure = column("lesson", view.figure)
        show_figure(f"lesson-{name}", lesson.title, figure, picked=view.picked, on_pick=pick)
    page, label, parameters = view.link
    texts = {key: str(value) for key, value in parameters.items()}
    with st.container(key="lesson-link", horizontal_alignment="center"):
        st.page_link(
            page_named(page), label=label, icon=":material/open_in_new:", query_params=texts
        )
    downloads = Downloads(
        lambda: view.arrays,
        "What the figure is drawn from",
        lambda: [view.results],
        lambda: Script([view.code], [call("tnviz.plot.lesson", repr(name), **widgets.changed)]),
        {"lesson": name, **widgets.settings},
    )
    download_menus.show_downloads(downloads)


def _open(name: str) -> None:
    url_state.forget([url_state.LESSON_KEYS])
    url_state.write("lesson", name)
