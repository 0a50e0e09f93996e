"""A reproduction as text for a terminal. Its tables are also valid Markdown."""

import textwrap

from tabulate import tabulate

from tnviz.checks import counted
from tnviz.experiments.papers.reproduction import Reproduction
from tnviz.experiments.papers.tables import Table
from tnviz.experiments.summary import Spread

_WIDTH = 100


def report(run: Reproduction) -> str:
    paper = run.paper
    lead = (
        f"{paper.citation}, on {paper.set_label}. Per cent of test images, as mean ± sd over "
        f"{counted(run.repeats, 'split')} from seed {run.seed}; the paper has {paper.repeats}. "
        "Published figures are in brackets."
    )
    parts = [textwrap.fill(" ".join([lead, *run.notes]), _WIDTH)]
    for table in paper.tables:
        parts += [textwrap.fill(f"{table.title}. {table.note}", _WIDTH), table_text(run, table)]
    findings = [f"{f.verdict}: {f.statement} {f.evidence}" for f in paper.findings(run.accuracies)]
    parts += ["What holds. A ± here is half the 95% interval of a difference.", _bullets(findings)]
    parts += ["Our own choices.", _bullets(list(paper.choices))]
    return "\n\n".join(parts)


def table_text(run: Reproduction, table: Table) -> str:
    def text(row: str, column: str) -> str:
        cell = table[row, column]
        measured = Spread.of(run.accuracies[cell.trial]).text(2)
        if table is run.paper.tuned:
            return f"{measured}: {cell.trial.summary}"
        return measured if cell.published is None else f"{measured} ({cell.published:g})"

    rows = [[row, *(text(row, column) for column in table.columns)] for row in table.rows]
    return tabulate(rows, ["Features", *table.columns], "github", disable_numparse=True)


def _bullets(sentences: list[str]) -> str:
    return "\n".join(
        textwrap.fill(each, _WIDTH, initial_indent="- ", subsequent_indent="  ")
        for each in sentences
    )
