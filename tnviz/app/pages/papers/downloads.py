"""The downloads of /papers."""

import numpy as np

from tnviz.app.saving.downloads import Arrays, Downloads, Rows
from tnviz.experiments.papers.reproduction import Reproduction
from tnviz.experiments.summary import Spread
from tnviz.plot.papers import TABLES


def of_run(run: Reproduction, repeats: int, unfinished: int = 0) -> Downloads:
    """List what the page saves. `repeats` is how many splits the run has when it is finished."""
    paper = run.paper

    def arrays() -> Arrays:
        named: dict[str, object] = {}
        for name, table in zip(TABLES, paper.tables, strict=True):
            accuracies = np.full((len(table.cells), repeats), np.nan)
            for index, cell in enumerate(table.cells):
                measured = run.accuracies[cell.trial]
                accuracies[index, : len(measured)] = measured
            named[f"{name}_accuracies"] = accuracies.reshape(len(table.rows), -1, repeats)
            named[f"{name}_rows"] = table.rows
            named[f"{name}_columns"] = table.columns
        return named

    def rows() -> Rows:
        for table in paper.tables:
            for cell in table.cells:
                measured = run.accuracies[cell.trial]
                if measured:
                    yield {
                        "table": table.title,
                        "row": cell.row,
                        "column": cell.column,
                        "published": cell.published,
                        **Spread.of(measured)._asdict(),
                        "splits": len(measured),
                        **cell.trial.settings,
                        "seed": run.seed,
                    }

    contents = "Each table's accuracies, as rows × columns × splits"
    settings = {"data": paper.set_label}
    return Downloads(arrays, contents, rows, settings=settings, unfinished=unfinished)
