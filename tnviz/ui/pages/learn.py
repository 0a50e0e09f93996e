"""/learn: one lesson at a time."""

import streamlit as st

from tnviz.course.blocks import typed_number
from tnviz.errors import InputError
from tnviz.exports.code import script
from tnviz.exports.takeaway import Takeaway
from tnviz.figures.markup import div, number_text
from tnviz.ui import address, controls, saving
from tnviz.ui.components import board
from tnviz.ui.display import mistake
from tnviz.ui.lessons import course
from tnviz.ui.lessons.kit import Knobs, Lesson, Question, Scene, in_colour
from tnviz.ui.navigation import page_named


def show() -> None:
    names = list(course())
    at = controls.picked("lesson", names)
    name, lesson = names[at], course()[names[at]]
    st.title(f"{at + 1}. {lesson.title}", anchor=False)
    titles = {key: f"{n} {each.short_title}" for n, (key, each) in enumerate(course().items(), 1)}
    controls.switch(
        "lesson", "Lesson", titles, names[0], labelled=False, clears=[address.OF_A_LESSON]
    )
    with st.container(key="lesson"):
        words, figure = st.columns((37, 63), gap="medium")
    with words, st.container(key="lesson-text"):
        st.markdown(in_colour(lesson.text))
        with st.container(key="try-this"):
            st.markdown(f":material/touch_app: **Try this.** {lesson.try_this}")
    with figure:
        scene = _show_scene(name, lesson)
    with st.container(key="lesson-end"):
        asking, leaving = st.columns((66, 34), gap="medium")
    with asking:
        _ask(name, lesson.question())
    with leaving:
        _show_ways_on(names, at, scene)


def _show_scene(name: str, lesson: Lesson) -> Scene | None:
    knobs = Knobs(name)
    row = st.container(key="knobs", horizontal=True, gap="medium")
    formula, place = st.container(key="formula"), st.container()
    try:
        with row:
            scene = lesson.scene(knobs)
    except InputError as error:
        with place:
            mistake(error)
        return None
    formula.latex(in_colour(scene.formula))
    with place:
        board(
            f"lesson-{name}",
            div("lesson", scene.figure),
            picked=scene.picked,
            on_pick=scene.on_pick,
        )
    saving.offer(
        Takeaway(
            scene.figures,
            lambda: scene.arrays,
            "What the figure is drawn from",
            lambda: [scene.results],
            script(scene.code),
            {"lesson": name, **knobs.settings},
        )
    )
    return scene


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


def _show_ways_on(names: list[str], at: int, scene: Scene | None) -> None:
    if scene:
        page, label, parameters = scene.link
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
    address.forget([address.OF_A_LESSON])
    address.write("lesson", name)
