"""An analysis as files: a workbook, a report and a zip of figures."""

import io
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np

from tnviz._support.wording import shape_text
from tnviz.app.pages.analyse.analysis import Analysis
from tnviz.app.pages.analyse.check import outliers_of
from tnviz.app.pages.analyse.page_figure import PageFigure
from tnviz.app.widgets.components import rendered
from tnviz.data.labels import Labels, are_numbers, label_texts
from tnviz.decompositions.base.fit import Diagonal, Fit
from tnviz.io.export.names import file_stem
from tnviz.io.export.workbooks import Sheet, workbook_file
from tnviz.plot.render.html_page import html_page
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.layout import column, line

_FORMAT = 1  # of the workbook
_EVIDENCE_HEADINGS = (
    "rank",
    "error",
    "share explained by the last term",
    "core consistency",
    "agreement of restarts",
    "agreement of halves",
    "held-out error",
)


class Additions(NamedTuple):
    """What a calibration adds to the files."""

    sheets: Sequence[Sheet] = ()
    steps: Sequence[str] = ()


def workbook(analysis: Analysis, additions: Additions) -> bytes:
    facts = [
        *(("warning", warning) for warning in analysis.warnings),
        ("scale", analysis.reading.scale),
        ("residual", "In Scores, a sample's share of the squared residual, from 0 to 1."),
        ("error", analysis.fit.error),
    ]
    steps = [*_steps(analysis), *additions.steps]
    return workbook_of([*_sheets(analysis), *additions.sheets], steps, facts)


def workbook_of(
    sheets: Sequence[Sheet], steps: Sequence[str], facts: Sequence[Sequence[object]] = ()
) -> bytes:
    """Write the sheets, and a last one with the steps and these facts."""
    about = [
        ("what", "value"),
        *(("step", step) for step in steps),
        *facts,
        ("made by", f"tnviz {version('tnviz')}"),
        ("format", _FORMAT),
    ]
    return workbook_file([*sheets, ("About", about)])


def report(
    analysis: Analysis,
    additions: Additions,
    figures: Sequence[PageFigure],
    remarks: Sequence[str],
    code: str,
) -> str:
    steps = [*_steps(analysis), *additions.steps]
    warnings = [*analysis.warnings, *remarks]
    return report_page(f"Analysis of {_source(analysis)}", steps, warnings, figures, code)


def report_page(
    title: str,
    steps: Sequence[str],
    warnings: Sequence[str],
    figures: Sequence[PageFigure],
    code: str,
) -> str:
    """Write the steps, warnings, figures and script as one page of HTML."""

    def part(title: str, *content: Figure) -> Figure:
        return column("stack report", line("", title, tag="h2"), *content)

    made_with = line("remark", f"Made with tnviz {version('tnviz')}.")
    items = [line("", step, tag="li") for step in steps]
    parts: list[Figure] = [
        column("stack report", line("", title, tag="h1"), made_with),
        part("Steps taken", column("", *items, tag="ol")),
    ]
    if warnings:
        parts.append(part("Warnings", *(line("", warning) for warning in warnings)))
    for figure in figures:
        drawn, _ = rendered(figure.call)
        parts.append(part(figure.title, line("", figure.reading), drawn))
    parts.append(part("The script", line("", code, tag="pre")))
    return html_page(parts, title)


def figures_zip(figures: Mapping[str, Figure]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (title, figure) in enumerate(figures.items(), 1):
            for ending in ("png", "svg", "pdf"):
                name = f"{number}-{file_stem(title)}.{ending}"
                archive.writestr(name, figure.to_bytes(ending, title))
    return file.getvalue()


def _source(analysis: Analysis) -> str:
    source = analysis.prepared.source
    return str(source.get("data") or f"the bundled {source['tensor']} tensor")


def _steps(analysis: Analysis) -> list[str]:
    """Describe each step from the file to the fit."""
    prepared = analysis.prepared
    original = prepared.original
    extents = ", ".join(mode.extent for mode in original.modes)
    reading = [f"Read {_source(analysis)}: {shape_text(original.shape)}, as {extents}."]
    reading += prepared.notes
    if original.credit:
        reading.append(f"Data: {original.credit}")
    steps = [" ".join(reading)]
    steps += [f"{step.text}." for step in prepared.steps if not step.problem]
    if analysis.sign_choice:
        steps.append(analysis.sign_choice)
    fitting = analysis.summary
    if analysis.is_refitted:
        fitting += (
            " Each time a sample was left out, the model was refitted, starting from the previous "
            "fit."
        )
    return [*steps, fitting]


def _sheets(analysis: Analysis) -> Iterator[Sheet]:
    fit = analysis.fit
    samples = fit.modes.number(None)
    yield "Scores", _factor_rows(analysis, samples, outliers_of(analysis).table)
    for number, mode in enumerate(fit.modes):
        if number != samples:
            yield mode.name, _factor_rows(analysis, number)
    if analysis.has_advice:
        yield "Ranks", [_EVIDENCE_HEADINGS, *analysis.advice.evidence]
    if not fit.diagonal:
        yield "Core", _core_rows(fit)
    elif fit.diagonal.has_parts:
        yield "Parts", _part_rows(fit.diagonal, fit)


def _factor_rows(analysis: Analysis, number: int, *more_tables: Any) -> Iterator[Sequence[object]]:
    """Give a row for each label of a mode, with its descriptors and its scores or loadings."""
    mode = analysis.fit.modes[number]
    heading = f"{mode.name} ({mode.unit})" if mode.unit else mode.name
    columns = [[heading, *_labels(np.asarray(mode.labels))]]
    columns += [[name, *_labels(values)] for name, values in mode.descriptors.items()]
    for table in (analysis.loadings(number), *more_tables):
        columns += [[name, *table[name].tolist()] for name in table]
    return zip(*columns, strict=True)


def _core_rows(fit: Fit) -> Iterator[Sequence[object]]:
    yield [*(f"{name} column" for name in fit.dims), "weight"]
    for position, weight in np.ndenumerate(fit.to_tensorly().core):
        yield [*(index + 1 for index in position), weight]


def _part_rows(diagonal: Diagonal, fit: Fit) -> Iterator[Sequence[object]]:
    yield "part", "norm", "relative norm"
    yield from zip(diagonal.names, diagonal.values, diagonal.relative(fit.strengths), strict=True)


def _labels(labels: Labels) -> list[Any]:
    return labels.tolist() if are_numbers(labels) else label_texts(labels)
