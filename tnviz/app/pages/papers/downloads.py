"""The downloads of /papers."""

import numpy as np

from tnviz.app.saving.downloads import Arrays, Downloads, Rows
from tnviz.experiments.papers.reproduction import Reproduction
from tnviz.experiments.summary import Spread
from tnviz.plot.papers import TABLES
from tnviz.scripts.lines import Script, call


def of_run(run: Reproduction, repeats: int, loading: str = "", unfinished: int = 0) -> Downloads:
    """`repeats` is how many splits the run has when it is finished. `loading` gives its set."""
    paper = run.paper

    def arrays() -> Arrays:
        found: dict[str, object] = {}
        for name, table in zip(TABLES, paper.tables, strict=True):
            values = np.full((len(table.cells), repeats), np.nan)
            for own, cell in zip(values, table.cells, strict=True):
                own[: len(run.accuracies[cell.trial])] = run.accuracies[cell.trial]
            found[f"{name}_accuracies"] = values.reshape(len(table.rows), -1, repeats)
            found |= {f"{name}_rows": table.rows, f"{name}_columns": table.columns}
        return found

    def rows() -> Rows:
        for table in paper.tables:
            for row, column, trial, published in table.cells:
                if done := run.accuracies[trial]:
                    place = {"table": table.title, "row": row, "column": column}
                    measured = {
                        "published": published,
                        **Spread.of(done)._asdict(),
                        "splits": len(done),
                    }
                    yield {**place, **measured, **trial.settings, "seed": run.seed}

    given = [repr(paper.name), *filter(None, [loading])]
    running = call("tnviz.reproduce", *given, repeats=repeats, seed=run.seed)
    first, *others = (f"tnviz.plot.paper_table(run, {name!r})" for name in TABLES)
    script = Script(
        [f"# Each repeat takes about ten seconds.\nrun = {running}"],
        [first, "tnviz.plot.findings(run)", *others],
    )
    contents = "Each table's accuracies, as rows × columns × splits"
    return Downloads(arrays, contents, rows, lambda: script, {"data": paper.set_label}, unfinished)
