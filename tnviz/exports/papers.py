"""From /papers."""

from functools import partial

import numpy as np

from tnviz.experiments.papers.reproduction import Reproduction
from tnviz.experiments.papers.tables import Table
from tnviz.experiments.summary import Spread, means_and_sds
from tnviz.experiments.trials import Trial
from tnviz.exports.classify import setting_code, trial_row
from tnviz.exports.code import arguments, block, script, table
from tnviz.exports.takeaway import Arrays, Rows, Takeaway
from tnviz.figures.features_style import colour_of, variant_of
from tnviz.figures.sheets import Chart, Charts, Series


def of_run(run: Reproduction, repeats: int, loading: str = "") -> Takeaway:
    """`repeats` is how many splits the run has when it is finished. `loading` gives its set."""
    paper = run.paper
    tables = {"published": paper.published, "baselines": paper.baselines, "tuned": paper.tuned}

    def arrays() -> Arrays:
        found: dict[str, object] = {}
        for name, each in tables.items():
            values = np.full((len(each.rows), len(each.columns), repeats), np.nan)
            for cell in each.cells:
                done = run.accuracies[cell.trial]
                values[each.rows.index(cell.row), each.columns.index(cell.column), : len(done)] = (
                    done
                )
            found |= {
                f"{name}_accuracies": values,
                f"{name}_rows": each.rows,
                f"{name}_columns": each.columns,
            }
        return found

    def rows() -> Rows:
        for each in tables.values():
            for row, column, trial, published in each.cells:
                if done := run.accuracies[trial]:
                    spread = Spread.of(done)
                    measured = {"mean": spread.mean, "sd": spread.sd, "splits": len(done)}
                    place = {"table": each.title, "row": row, "column": column}
                    yield (
                        place
                        | {"published": published}
                        | measured
                        | trial_row(trial.repeated(0, run.seed))
                    )

    opening = f"""
        data = {loading or f"tnviz.load_{paper.name}()"}
        splits = dict(repeats={repeats}, seed={run.seed})  # each takes about ten seconds

        def show(name, features, setting):
            result = tnviz.evaluate(data, *features, **setting, **splits)
            print(f"{{name}}: {{result.accuracies.mean():.2f}}")
    """
    return Takeaway(
        {each.title: partial(_dot_plot, run, each) for each in tables.values()},
        arrays,
        "Each table's accuracies, as rows × columns × splits",
        rows,
        script(block(opening), *map(_table_code, tables.values())),
        {"data": paper.set_label},
    )


def _dot_plot(run: Reproduction, shown: Table) -> Charts:
    series = []
    for row, shift in zip(shown.rows, np.linspace(-0.27, 0.27, len(shown.rows)), strict=True):
        cells = [shown[row, column] for column in shown.columns]
        kind, places = cells[0].trial.features.kind, np.arange(len(cells)) + shift
        scores = (run.accuracies[cell.trial] for cell in cells)
        means, sds = means_and_sds(scores)
        series.append(Series(row, places, means, colour_of(kind), "points", sds, variant_of(kind)))
        if published := [cell.published for cell in cells if cell.published]:
            series.append(Series("", places - 0.1, published, colour_of(kind), "hollow", variant=2))
    if any(cell.published for cell in shown.cells):
        series.append(Series("published", [], [], "black", "hollow", variant=2))
    ticks: dict[float, str] = dict(enumerate(shown.columns))
    return Charts([Chart("", "Test accuracy (%), mean ± sd", series, x_ticks=ticks)])


def _table_code(shown: Table) -> str:
    def features(trial: Trial) -> str:
        return f"({arguments(trial.features.kind, trial.features.ranks)})"

    rows = {cell.row: features(cell.trial) for cell in shown.cells}
    columns = {cell.column: f"dict({setting_code(cell.trial)})" for cell in shown.cells}
    cells = {
        f"{row}, {column}": f"{features(trial)}, dict({setting_code(trial)})"
        for row, column, trial, _ in shown.cells
    }
    crossed = {f"{r}, {c}": f"{rows[r]}, {columns[c]}" for r in rows for c in columns}
    if cells == crossed:
        loop = """
            for row, features in rows.items():
                for column, setting in columns.items():
                    show(f"{row}, {column}", features, setting)
        """
        named = {"rows": rows, "columns": columns}
        lines = [table(n, (f"{k!r}: {v}" for k, v in each.items())) for n, each in named.items()]
        lines.append(block(loop))
    else:
        lines = [f"show({name!r}, {call})" for name, call in cells.items()]
    return "\n".join([f"# {shown.title}", *lines])
