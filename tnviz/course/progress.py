"""What `progress.js` needs to ask the questions and keep a student's progress in their browser."""

import zlib

from tnviz._support.wording import number_text
from tnviz.course.lesson import Choice, Lesson
from tnviz.course.lessons import course
from tnviz.course.materials import Materials

END = "end"  # the name of the page after the last lesson
END_TITLE = "The course, and your results"
ONWARD = (
    (
        "analyse",
        "Analyse your own data",
        "Turn a table of measurements into a CPD that you can trust.",
    ),
    (
        "draw",
        "Draw your own network",
        "Contract a network by hand, and see how well it fits a picture.",
    ),
)


def contents() -> list[dict[str, str]]:
    return [
        {"name": name, "title": f"{number}. {lesson.title}", "short": lesson.short_title}
        for number, (name, lesson) in enumerate(course().items(), 1)
    ]


def questions(lesson: Lesson, materials: Materials) -> dict[str, dict[str, object]]:
    asked = lesson.question(materials)
    shown = number_text(round(asked.answer, 3), "z,g")
    number = {**asked._asdict(), "answer": float(asked.answer), "shown": shown}
    return {"predict": _choice(lesson.prediction), "compute": number, "idea": _choice(lesson.idea)}


def _choice(choice: Choice) -> dict[str, object]:
    """Describe a choice with its options shuffled, in the same way for everyone."""
    texts = sorted(choice.options, key=lambda text: zlib.crc32((choice.prompt + text).encode()))
    options = [[text, choice.options[text]] for text in texts]
    return {"prompt": choice.prompt, "options": options, "answer": next(iter(choice.options))}
