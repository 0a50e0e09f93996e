"""/papers: each paper's table beside our measurements, stored or rerun live."""

from dataclasses import replace
from functools import partial

import streamlit as st

import tnviz
from tnviz import plot
from tnviz._support.wording import counted
from tnviz.app.pages.classify.settings import link_to
from tnviz.app.pages.papers.downloads import of_run
from tnviz.app.pages.papers.settings import LIVE, PAPER, SEED, SPLITS
from tnviz.app.runtime.shared_trials import data_checksum, known_outcome, run_trial, stored_run
from tnviz.app.runtime.waiting import run_next
from tnviz.app.saving import download_menus
from tnviz.app.saving.sources import dataset_loading
from tnviz.app.settings.datasets import named_dataset
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import heading, section
from tnviz.data.dataset import Dataset
from tnviz.experiments.papers import PAPERS
from tnviz.experiments.papers.paper import Paper
from tnviz.experiments.papers.reproduction import Reproduction
from tnviz.experiments.trials import Trial
from tnviz.scripts.calls import Call, Expression, Step, Variable

SETTINGS = (PAPER, SPLITS, SEED, LIVE)

_MEASURED = "measured accuracies"


def show() -> None:
    with st.sidebar:
        paper = PAPERS[PAPER.show()]
        st.caption(f"{paper.citation}.")
        st.subheader("Check it yourself", anchor=False)
        repeats = replace(SPLITS, maximum=paper.repeats).show()
        seed = SEED.show()
        is_live = LIVE.text() == paper.name
        if is_live:
            st.button("Back to the stored run", width="stretch", on_click=LIVE.forget)
        else:
            start = partial(LIVE.write, paper.name)
            st.button("Rerun live", type="primary", width="stretch", on_click=start)
    if is_live:
        _show_live(paper, named_dataset(paper.name), repeats, seed)
    else:
        run = stored_run(paper.name)
        _show(_recorded(run, run.repeats), f"Stored output of `{run.command}`. {paper.stored_note}")
        download_menus.show_downloads(of_run(run, run.repeats))


def _show_live(paper: Paper, dataset: Dataset, repeats: int, seed: int) -> None:
    trials = [trial.repeated(repeat, seed) for repeat in range(repeats) for trial in paper.trials]
    measured = _measured(dataset, seed, trials)
    pending = trials[len(measured) :]
    run = Reproduction.of(paper, dataset, seed, measured, data_checksum)

    if pending:
        state = f"Running trial {len(measured) + 1} of {len(trials)}"
    else:
        state = f"Finished {len(trials)} trials"
    st.sidebar.progress(len(measured) / len(trials), state)
    status = st.sidebar.empty()
    # ORL ships with tnviz, but a script must find the copy of ETH-80 that is in use.
    loading = dataset_loading() if paper.name == "eth80" else None
    source = f"Live, on {counted(repeats, 'split')} from seed {seed}."
    _show(_recorded(run, repeats, loading), f"{source} {run.agreement(stored_run(paper.name))}")
    download_menus.show_downloads(of_run(run, repeats, len(pending)))

    if pending:
        run_next((partial(run_trial, dataset, trial) for trial in pending), status)


def _measured(dataset: Dataset, seed: int, trials: list[Trial]) -> list[float]:
    """List the accuracies of the trials, up to the first that is unfinished.

    The visitor's session keeps those of the latest run, since a full run can outlast the cache.
    """
    key = dataset.fingerprint, seed
    latest_run = st.session_state.get(_MEASURED, {})
    accuracies: list[float] = latest_run.get(key, [])
    st.session_state[_MEASURED] = {key: accuracies}
    for trial in trials[len(accuracies) :]:
        outcome = known_outcome(dataset, trial)
        if outcome is None:
            break
        accuracies.append(outcome.accuracy)
    return accuracies[: len(trials)]


def _recorded(
    run: Reproduction, repeats: int, loading: Expression[Dataset] | None = None
) -> Variable[Reproduction]:
    """Record a run with the call that measures all its splits."""
    running = Call(tnviz.reproduce, run.paper.name, loading, repeats=repeats, seed=run.seed)
    step = Step("# Each repeat takes about ten seconds.\nrun = $running", running=running)
    return step.defines("run", run)


def _show(recorded: Variable[Reproduction], source: str) -> None:
    run = recorded.value
    paper = run.paper
    heading("Do the published tables hold?", f"{paper.published.note} {source}")
    links = {
        trial: link_to(paper.name, trial.repeated(0, run.seed), max(len(measured), 1))
        for trial, measured in run.accuracies.items()
    }
    with_links = partial(plot.paper_table, links=links)

    def show_table(name: str, title: str) -> None:
        show_figure(name, title, Call(plot.paper_table, recorded, name).using(with_links))

    show_table("published", paper.published.title)
    st.caption(
        "A dot is our mean accuracy ± sd, and a diamond is the published accuracy. ↓ marks a "
        "value below the axis. Click any result to examine it on the Classify page, with the same "
        "splits."
    )

    section(
        "What holds",
        "Each verdict is computed from our splits. Brackets give the difference in accuracy "
        "between the methods compared, ± half the width of its 95% interval.",
    )
    if all(run.accuracies.values()):
        show_figure("findings", "What holds", Call(plot.findings, recorded))
    else:
        st.markdown("The verdicts appear once every cell has a result.")

    section(
        paper.baselines.title, f"{paper.baselines.note} The best result in each column is marked."
    )
    show_table("baselines", paper.baselines.title)
    section(paper.tuned.title, paper.tuned.note)
    show_table("tuned", paper.tuned.title)
    section("Our own choices", "The paper does not specify these details.")
    st.markdown("\n".join(f"- {choice}" for choice in paper.choices))
