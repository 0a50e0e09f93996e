"""An analysis as files: a workbook, a report and a zip of figures."""

import io
import math
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import numpy as np

from tnviz._support.imports import late_import
from tnviz._support.wording import shape_text
from tnviz.app.pages.analyse.analysis import Analysis, PageFigure
from tnviz.app.pages.analyse.check import outliers
from tnviz.app.saving.download_files import stem
from tnviz.app.widgets.components import rendered
from tnviz.data.modes import Labels, are_numbers, label_texts
from tnviz.plot.render.html_page import html_page
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.layout import column, line

_FORMAT = 1  # of the workbook
_EVIDENCE = (
    *("rank", "error", "share explained by the last term", "core consistency"),
    *("agreement of restarts", "agreement of halves", "held-out error"),
)
_NOT_IN_A_SHEETS_NAME = re.compile(r"[\[\]:*?/\\']")


def workbook(analysis: Analysis) -> bytes:
    openpyxl = late_import("openpyxl")
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in _sheets(analysis):
        sheet = book.create_sheet(_NOT_IN_A_SHEETS_NAME.sub("_", _printable(name))[:28])
        for row in rows:
            sheet.append([_value(each) for each in row])
        for cells in sheet.columns:
            for cell in (each for each in cells if isinstance(each.value, str)):
                cell.data_type = "s"  # or a label such as =A1 would be a formula
            widest = max(len(each.value) if isinstance(each.value, str) else 12 for each in cells)
            sheet.column_dimensions[cells[0].column_letter].width = min(widest + 2, 120)
            cells[0].font = openpyxl.styles.Font(bold=True)
        sheet.freeze_panes = "A2"
    book.save(file := io.BytesIO())
    return file.getvalue()


def report(
    analysis: Analysis, shown: Sequence[PageFigure], remarks: Sequence[str], code: str
) -> str:
    def part(title: str, *content: Figure) -> Figure:
        return column("stack report", line("", title, tag="h2"), *content)

    steps = (line("", each, tag="li") for each in _steps(analysis))
    warnings = [line("", each) for each in (*analysis.warnings, *remarks)]
    title = f"Analysis of {_source(analysis)}"
    parts = [
        column(
            "stack report",
            line("", title, tag="h1"),
            line("remark", f"Made with tnviz {version('tnviz')}."),
        ),
        part("Steps taken", column("", *steps, tag="ol")),
        *([part("Warnings", *warnings)] if warnings else []),
        *(
            part(each.title, line("", each.reading), rendered(each.description)[0])
            for each in shown
        ),
        part("The script", line("", code, tag="pre")),
    ]
    return html_page(parts, title)


def figures_zip(figures: Mapping[str, Figure]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for at, (title, figure) in enumerate(figures.items(), 1):
            for ending in ("png", "svg", "pdf"):
                archive.writestr(f"{at}-{stem(title)}.{ending}", figure.to_bytes(ending, title))
    return file.getvalue()


def _source(analysis: Analysis) -> str:
    source = analysis.prepared.source
    return str(source.get("data") or f"the bundled {source['tensor']} tensor")


def _steps(analysis: Analysis) -> list[str]:
    prepared, original = analysis.prepared, analysis.prepared.original
    extents = ", ".join(mode.extent for mode in original.modes)
    reading = f"Read {_source(analysis)}: {shape_text(original.shape)}, as {extents}."
    credit = [f"Data: {original.credit}"] if original.credit else []
    steps = [" ".join([reading, *prepared.notes, *credit])]
    steps += [f"{each.text}." for each in prepared.steps if not each.problem]
    if analysis.sign_choice:
        steps.append(analysis.sign_choice)
    fitting = analysis.summary
    if analysis.is_cpd and len(prepared.stages) > 1:
        fitting += " Each sample that a check left out was followed by a refit from the last fit."
    return [*steps, fitting]


def _sheets(analysis: Analysis) -> Iterator[tuple[str, Iterable[Sequence[object]]]]:
    fit, samples = analysis.fit, analysis.tensor.modes.number(None)
    for at in sorted(range(len(fit.modes)), key=lambda at: at != samples):
        mode, table = fit.modes[at], fit.loadings(at)
        heading = f"{mode.name} ({mode.unit})" if mode.unit else mode.name
        columns = [(heading, _labels(np.asarray(mode.labels)))]
        columns += [(name, _labels(each)) for name, each in mode.descriptors.items()]
        tables = [table, outliers(fit, analysis.tensor)] if at == samples else [table]
        columns += [(name, each[name].tolist()) for each in tables for name in each]
        rows = zip(*([name, *values] for name, values in columns), strict=True)
        yield "Scores" if at == samples else mode.name, rows
    if analysis.is_cpd:
        yield "Ranks", [_EVIDENCE, *analysis.advice.evidence]
    else:
        core = fit.to_tensorly().core
        entries = ([*(n + 1 for n in place), value] for place, value in np.ndenumerate(core))
        yield "Core", [[*(f"{name} column" for name in fit.dims), "weight"], *entries]
    scale = (
        "Scores carry each term's size, and loadings have norm 1."
        if analysis.is_cpd
        else "Each column has norm 1."
    )
    about = [("step", each) for each in _steps(analysis)] + [
        ("warning", each) for each in analysis.warnings
    ]
    yield (
        "About",
        [
            ("what", "value"),
            *about,
            ("scale", scale),
            ("residual", "A sample's share of the squared residual, from 0 to 1."),
            ("error", fit.error),
            ("made by", f"tnviz {version('tnviz')}"),
            ("format", _FORMAT),
        ],
    )


def _labels(labels: Labels) -> list[Any]:
    return labels.tolist() if are_numbers(labels) else label_texts(labels)


def _value(value: object) -> object:
    if isinstance(value, str):
        return _printable(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _printable(text: str) -> str:
    return str(late_import("openpyxl.cell.cell").ILLEGAL_CHARACTERS_RE.sub("\ufffd", text))
