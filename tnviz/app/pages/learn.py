"""/learn: one lesson at a time."""

from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st

from tnviz import plot
from tnviz._support.errors import InputError
from tnviz.app.navigation import page_named
from tnviz.app.runtime import url_state
from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.shared_materials import MATERIALS
from tnviz.app.saving import download_menus
from tnviz.app.saving.downloads import Downloads
from tnviz.app.settings.kinds import Setting, Slider, Steps, Switch, TextField
from tnviz.app.widgets.components import add_to_save, add_to_script, show_figure
from tnviz.app.widgets.course_progress import show_part
from tnviz.app.widgets.display import show_error
from tnviz.course import progress
from tnviz.course.lesson import Lesson, LessonControls, LessonView, Link, Number, Value, in_colour
from tnviz.course.lessons import course
from tnviz.plot.spec.layout import column
from tnviz.scripts.calls import Call

LESSON = Setting(
    "lesson",
    "Lesson",
    "The lesson on show.",
    values_doc=f"a lesson's link name, or `{progress.END}`",
    default_doc="the first",
)
HOMEWORK = Setting(
    "homework",
    "Homework",
    "The only lessons on offer, with their answers hidden.",
    values_doc="lessons' link names, with commas",
    default_doc="the whole course",
)
LESSON_CONTROLS = Setting(
    url_state.LESSON_KEYS,
    "A lesson's controls",
    "Each parameter's name starts with its lesson's name, as in `cpd.terms=12`.",
    values_doc="those of the control",
    default_doc="the lesson's own",
)
SETTINGS = (LESSON, HOMEWORK, LESSON_CONTROLS)


class _Widgets(LessonControls):
    """A lesson's controls on the page. Each is a setting with the name `lesson.control`."""

    def __init__(self, lesson: str) -> None:
        super().__init__({})
        self._lesson = lesson

    def switch(self, name: str, label: str, options: Mapping[str, str], default: str) -> str:
        switch = Switch(
            self._key(name), label, "", options=options, default=default, width="content"
        )
        return self._record(name, switch.show(), default)

    def slider(self, name: str, label: str, default: int, minimum: int, maximum: int) -> int:
        slider = Slider(
            self._key(name), label, "", default=default, minimum=minimum, maximum=maximum
        )
        return self._record(name, slider.show(), default)

    def select_slider(
        self, name: str, label: str, steps: Sequence[Number], default: Number
    ) -> Number:
        slider = Steps(self._key(name), label, "", steps=steps, default=default)
        return self._record(name, slider.show(), default)

    def text_input(self, name: str, label: str, default: str) -> str:
        field = TextField(self._key(name), label, "", default=default)
        return self._record(name, field.show(), default)

    def hidden(self, name: str, offered: Sequence[Value], default: Value) -> Value:
        position = self.setting(name).picked(offered, offered.index(default))
        return self._record(name, offered[position], default)

    def setting(self, name: str) -> Setting:
        return Setting(self._key(name), "", "")

    def _key(self, name: str) -> str:
        return f"{self._lesson}.{name}"


def show() -> None:
    asked = HOMEWORK.text() or ""
    homework = [name for name in course() if name in asked.split(",")]
    names = [*(homework or course()), progress.END]
    name = names[LESSON.picked(names)]
    contents = progress.contents()
    part = partial(show_part, on_open=_open, lessons=contents, current=name, homework=asked)
    titles = {entry["name"]: entry["title"] for entry in contents}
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
        _show_work(name, lesson)
    questions = _questions(name)
    with asking:
        part("predict", questions=questions)
    part("check", questions=questions)


@cached
def _questions(name: str) -> dict[str, dict[str, object]]:
    return progress.questions(course()[name], MATERIALS)


def _show_work(name: str, lesson: Lesson) -> None:
    widgets = _Widgets(name)
    control_row = st.container(key="lesson-controls", horizontal=True, gap="medium")
    formula = st.container(key="formula")
    stage = st.container()
    try:
        with control_row:
            view = lesson.view(widgets, MATERIALS)
    except InputError as error:
        with stage:
            show_error(error)
        return
    finally:
        if widgets.changed:
            control_row.button("Reset", type="tertiary", on_click=_open, args=(name,))
    formula.latex(in_colour(view.formula))

    figure = column("lesson", view.figure)
    with stage:
        on_pick = partial(_pick, widgets, view)
        show_figure(f"lesson-{name}", "", figure, picked=view.picked, on_pick=on_pick)
    add_to_save(lesson.title, figure)
    add_to_script(Call(plot.lesson, name, **widgets.changed))
    _show_link(view.link)
    downloads = Downloads(
        lambda: view.arrays,
        "What the figure is drawn from",
        lambda: [view.results],
        settings={"lesson": name, **widgets.settings},
        steps=view.steps,
    )
    download_menus.show_downloads(downloads)


def _pick(widgets: _Widgets, view: LessonView, value: int) -> None:
    if view.pick:
        for name, chosen in view.pick.settings(value).items():
            widgets.setting(name).write(chosen)


def _show_link(link: Link) -> None:
    parameters = {name: str(value) for name, value in link.parameters.items()}
    with st.container(key="lesson-link", horizontal_alignment="center"):
        st.page_link(
            page_named(link.page),
            label=link.label,
            icon=":material/open_in_new:",
            query_params=parameters,
        )


def _open(name: str) -> None:
    LESSON_CONTROLS.forget()
    LESSON.write(name)
