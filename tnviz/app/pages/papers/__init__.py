"""/papers: each paper's table beside our measurements, stored or rerun live."""

from functools import partial

import streamlit as st

from tnviz import plot
from tnviz._support.wording import counted
from tnviz.app.pages.classify.settings import link_to
from tnviz.app.pages.papers.downloads import of_run
from tnviz.app.runtime import url_state
from tnviz.app.runtime.waiting import run_next
from tnviz.app.saving import download_menus
from tnviz.app.widgets import controls
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.datasets import loading_code, named_dataset
from tnviz.app.widgets.display import heading, section
from tnviz.data.dataset import Dataset
from tnviz.experiments.papers import PAPERS
from tnviz.experiments.papers.paper import Paper
from tnviz.experiments.papers.reproduction import Reproduction, stored
from tnviz.experiments.trials import evaluate

_MEASURED = "measured accuracies"


def show() -> None:
    with st.sidebar:
        labels = {name: paper.set_label for name, paper in PAPERS.items()}
        paper = PAPERS[controls.switch("data", "Paper, by its data set", labels, "orl")]
        st.caption(f"{paper.citation}.")
        st.subheader("Check it yourself", anchor=False)
        repeats = controls.slider(
            "splits", "Splits", 3, 1, paper.repeats, "The most is a full run."
        )
        seed = controls.seed("The stored run has seed 0.")
        is_live = url_state.read("live") == paper.name
        st.button(
            "Back to the stored run" if is_live else "Rerun live",
            type="secondary" if is_live else "primary",
            width="stretch",
            on_click=partial(url_state.forget, ["live"])
            if is_live
            else partial(url_state.write, "live", paper.name),
        )
    if is_live:
        _show_live(paper, named_dataset(paper.name), repeats, seed)
    else:
        run = stored(paper.name)
        _show(run, f"Stored output of `{run.command}`. {paper.stored_note}")
        download_menus.show_downloads(of_run(run, run.repeats))


def _show_live(paper: Paper, dataset: Dataset, repeats: int, seed: int) -> None:
    trials = [each.repeated(repeat, seed) for repeat in range(repeats) for each in paper.trials]
    measured = _measured(dataset.fingerprint, seed)
    while len(measured) < len(trials) and (known := evaluate.known(dataset, trials[len(measured)])):
        measured.append(known.accuracy)
    done = min(len(measured), len(trials))
    run = Reproduction.of(paper, dataset, seed, measured[:done])

    state = f"Running trial {done + 1} of {len(trials)}"
    st.sidebar.progress(
        done / len(trials), state if done < len(trials) else f"Finished {done} trials"
    )
    status = st.sidebar.empty()
    source = f"Live, on {counted(repeats, 'split')} from seed {seed}."
    _show(run, f"{source} {run.agreement(stored(paper.name))}")
    loading = loading_code() if paper.name == "eth80" else ""
    download_menus.show_downloads(of_run(run, repeats, loading, len(trials) - done))

    if done < len(trials):
        run_next((partial(evaluate, dataset, trial) for trial in trials[done:]), status)


def _measured(fingerprint: str, seed: int) -> list[float]:
    """This visitor's accuracies so far. Only the latest run is kept."""
    key = fingerprint, seed
    st.session_state[_MEASURED] = {key: st.session_state.get(_MEASURED, {}).get(key, [])}
    return st.session_state[_MEASURED][key]


def _show(run: Reproduction, source: str) -> None:
    paper = run.paper
    heading("Do the published tables hold?", f"{paper.published.note} {source}")
    links = {
        trial: link_to(paper.name, trial.repeated(0, run.seed), len(done) or 1)
        for trial, done in run.accuracies.items()
    }

    def show_table(name: str, title: str) -> None:
        show_figure(name, title, partial(plot.paper_table, run, name, links=links))

    show_table("published", paper.published.title)
    st.caption(
        "A dot is our mean ± sd, and a diamond the published figure; ↓ is below the axis. "
        "Click any figure to run the same splits on the Classify page, and question it there."
    )

    section(
        "What holds",
        "Each verdict is computed from the splits. In brackets is the difference on the same "
        "splits, ± half its 95% interval.",
    )
    if all(run.accuracies.values()):
        show_figure("findings", "What holds", partial(plot.findings, run))
    else:
        st.markdown("The verdicts come when every cell has a figure.")

    section(paper.baselines.title, f"{paper.baselines.note} The best of each column is marked.")
    show_table("baselines", paper.baselines.title)
    section(paper.tuned.title, paper.tuned.note)
    show_table("tuned", paper.tuned.title)
    section("Our own choices", "The paper leaves these open.")
    st.markdown("\n".join(f"- {choice}" for choice in paper.choices))
