"""/learn: one lesson at a time."""

from collections.abc import Mapping, Sequence

import streamlit as st

from tnviz.app import controls, download_menus, url_state
from tnviz.app.components import show_figure
from tnviz.app.display import show_error
from tnviz.app.downloads import Downloads
from tnviz.app.navigation import page_named
from tnviz.checks import number_text
from tnviz.course.blocks import typed_number
from tnviz.course.lesson import Lesson, LessonControls, LessonView, Question, Value, in_colour
from tnviz.course.lessons import course
from tnviz.errors import InputError
from tnviz.plot.layout import column
from tnviz.scripts import Script, call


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

    def select_slider(self, name: str, label: str, steps: Sequence[float], default: float) -> float:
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
    names = list(course())
    at = controls.picked("lesson", names)
    name, lesson = names[at], course()[names[at]]
    st.title(f"{at + 1}. {lesson.title}", anchor=False)
    titles = {key: f"{n} {each.short_title}" for n, (key, each) in enumerate(course().items(), 1)}
    controls.switch(
        "lesson", "Lesson", titles, names[0], labelled=False, clears=[url_state.LESSON_KEYS]
    )
    with st.container(key="lesson"):
        words, figure = st.columns((37, 63), gap="medium")
    with words, st.container(key="lesson-text"):
        st.markdown(in_colour(lesson.text))
        with st.container(key="try-this"):
            st.markdown(f":material/touch_app: **Try this.** {lesson.try_this}")
    with figure:
        view = _show_view(name, lesson)
    with st.container(key="lesson-end"):
        asking, leaving = st.columns((66, 34), gap="medium")
    with asking:
        _ask(name, lesson.question())
    with leaving:
        _show_links(names, at, view)


def _show_view(name: str, lesson: Lesson) -> LessonView | None:
    widgets = _Widgets(name)
    row = st.container(key="lesson-controls", horizontal=True, gap="medium")
    formula, place = st.container(key="formula"), st.container()
    try:
        with row:
            view = lesson.view(widgets)
    except InputError as error:
        with place:
            show_error(error)
        return None
    formula.latex(in_colour(view.formula))

    def pick(value: int) -> None:
        for setting, chosen in view.on_pick(value).items():
            url_state.write(widgets.key(setting), chosen)

    with place:
        figure = column("lesson", view.figure)
        show_figure(f"lesson-{name}", lesson.title, figure, picked=view.picked, on_pick=pick)
    downloads = Downloads(
        lambda: view.arrays,
        "What the figure is drawn from",
        lambda: [view.results],
        lambda: Script([view.code], [call("tnviz.plot.lesson", repr(name), **widgets.changed)]),
        {"lesson": name, **widgets.settings},
    )
    download_menus.show_downloads(downloads)
    return view


def _ask(name: str, question: Question) -> None:
    with st.form(f"question-{name}"):
        st.markdown(f"**Check yourself.** {in_colour(question.prompt)}")
        with st.container(horizontal=True):
            reply = st.text_input(
                "Your answer",
                placeholder="A number",
                max_chars=20,
                label_visibility="collapsed",
                width=160,
                key=f"reply-{name}",
            )
            is_checked = st.form_submit_button("Check", type="primary")
            gives_up = st.form_submit_button("Show the answer", type="tertiary")
        explanation, value = in_colour(question.explanation), typed_number(reply)
        if value is not None and abs(value - question.answer) <= question.tolerance:
            st.success(f"**Right.** {explanation}", icon=":material/check:")
        elif gives_up:
            answer = number_text(round(question.answer, 3), "z,g")
            st.info(f"**The answer is {answer}.** {explanation}")
        elif is_checked and value is None:
            st.warning("Type one number, such as 12 or -0.5.")
        elif is_checked:
            st.warning(f"**Not yet.** {question.hint}")


def _show_links(names: list[str], at: int, view: LessonView | None) -> None:
    if view:
        page, label, parameters = view.link
        texts = {name: str(value) for name, value in parameters.items()}
        with st.container(key="lesson-link"):
            st.page_link(
                page_named(page), label=label, icon=":material/open_in_new:", query_params=texts
            )
    with st.container(
        key="lesson-steps", horizontal=True, gap="xsmall", vertical_alignment="center"
    ):
        for label, icon, step in (("Previous", "chevron_left", -1), ("Next", "chevron_right", 1)):
            st.button(
                label,
                icon=f":material/{icon}:",
                type="primary" if step > 0 else "secondary",
                disabled=not 0 <= at + step < len(names),
                on_click=_open,
                args=(names[(at + step) % len(names)],),
            )


def _open(name: str) -> None:
    url_state.forget([url_state.LESSON_KEYS])
    url_state.write("lesson", name)
