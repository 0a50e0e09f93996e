"""Step 6: the workbook, the report, the figures and the script."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz.app.navigation import page_named
from tnviz.app.pages.analyse import check, components, files, look, rank
from tnviz.app.pages.analyse.analysis import choose_analysis
from tnviz.app.runtime import url_state
from tnviz.app.saving.download_menus import save_button
from tnviz.app.widgets.components import SHOWN, rendered
from tnviz.app.widgets.preparation import Prepared


def show(prepared: Prepared, sidebar: DeltaGenerator) -> None:
    analysis = choose_analysis(prepared, sidebar)
    analysis.show_summary()
    cards = st.grid(4, min_column_width=200)
    halves = check.halves_figure(analysis)
    shown = [
        *look.figures(analysis.tensor),
        rank.figure(analysis),
        *components.figures(analysis),
        *check.sample_figures(analysis),
        *([] if isinstance(halves, str) else [halves]),
    ]
    figures = {each.title: rendered(each.description)[0] for each in shown}
    st.session_state[SHOWN] |= figures
    script, remarks = (
        analysis.script(shown),
        [f"No split halves. {halves}"] if isinstance(halves, str) else [],
    )
    report = partial(files.report, analysis, shown, remarks, script.text())
    for title, contents, label, make, name in (
        (
            "Workbook",
            "A sheet for each mode, with its labels, descriptors, and scores or loadings.",
            "Excel .xlsx",
            partial(files.workbook, analysis),
            "analyse.xlsx",
        ),
        (
            "Report",
            "Every step, finding and figure, as one page that opens without a network.",
            "HTML",
            report,
            "report.html",
        ),
        (
            "Figures",
            f"All {len(figures)}, each as PNG, SVG and PDF.",
            "Zip",
            partial(files.figures_zip, figures),
            "figures.zip",
        ),
        (
            "Script",
            "It gives the same numbers and figures, from the file in its folder.",
            "Python .py",
            script.text,
            "analyse.py",
        ),
    ):
        with cards.container(
            border=True, height="stretch", gap="xsmall", vertical_alignment="distribute"
        ):
            st.markdown(f"**{title}**  \n{contents}")
            save_button(label, make, name)
    st.code(script.text(), wrap_lines=True)
    label = "Try other decompositions of it"
    st.page_link(
        page_named("compare"),
        label=label,
        icon=":material/arrow_forward:",
        query_params=_link(prepared),
    )
    analysis.show_downloads(shown, lambda: [{"parameters": analysis.fit.n_parameters}])


def _link(prepared: Prepared) -> dict[str, str]:
    chosen = {key: url_state.read(key) for key in url_state.PREPARATION_KEYS}
    return {"tensor": str(prepared.source["tensor"])} | {k: v for k, v in chosen.items() if v}
