"""The `tnviz` command. Its slow imports wait until they are needed, so that --help is instant."""

import argparse
import io
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from tnviz._support.errors import ConvergenceWarning, InputError

_INTERRUPTED = 130


def main() -> None:
    # Streamlit's flags take values that a subparser would mistake for a command.
    commands = {"download": _download, "reproduce": _reproduce, "site": _site, "warm-up": _warm_up}
    arguments = sys.argv[1:]
    if arguments and arguments[0] in commands:
        commands[arguments[0]](arguments[1:])
    else:
        _serve(arguments)


def _serve(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="tnviz",
        description="Start the app. Other flags, such as --server.port 8600, go to Streamlit.",
        epilog=(
            "There are four other commands, each with its own --help. tnviz reproduce {orl,eth80} "
            "reruns the experiment behind a paper's table. tnviz site FOLDER writes the course as "
            "a static website. tnviz warm-up computes every lesson and each page's opening view "
            "ahead of a class. tnviz download eth80 fetches the ETH-80 data set."
        ),
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"tnviz {version('tnviz')}")
    _, flags = parser.parse_known_args(arguments)

    from tnviz.app.runtime.server import serve

    try:
        serve(flags)
    except InputError as error:
        parser.exit(2, f"tnviz: {error}\n")


def _download(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="tnviz download",
        description="Fetch a data set into the cache, where every visitor of the app can use it.",
        allow_abbrev=False,
    )
    parser.add_argument("data", choices=("eth80",), help="the data set")
    parser.parse_args(arguments)
    _print_result(parser, _download_text)


def _download_text() -> str:
    from tnviz._support.paths import cache_folder
    from tnviz._support.wording import counted
    from tnviz.data.eth80 import load_eth80

    with _showing_activity():
        dataset = load_eth80()
    return f"ETH-80 is ready, with {counted(len(dataset), 'view')}, in {cache_folder()}"


@contextmanager
def _showing_activity() -> Iterator[None]:
    """Show on one line what the enclosed work reports."""
    from tqdm import tqdm

    from tnviz._support.progress import listening

    # disable=None draws a bar only on a terminal.
    with (
        tqdm(disable=None, leave=False, bar_format="{desc}") as line,
        listening(lambda activity, _share: line.set_description_str(activity)),
    ):
        yield


def _site(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="tnviz site",
        description=(
            "Write the course as a website of plain files, which works from any static host or "
            "from disk."
        ),
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder",
        type=Path,
        help="the folder to write to. Only files from an earlier export are replaced.",
    )
    app_help = (
        "the address of a running tnviz app, which the lessons will link to (default: the lessons "
        "link to instructions for starting the app)"
    )
    parser.add_argument("--app", metavar="URL", help=app_help)
    options = parser.parse_args(arguments)
    _print_result(parser, lambda: _export_text(options.folder, options.app))


def _export_text(folder: Path, app: str | None) -> str:
    from tnviz._support.progress import listening
    from tnviz.app.runtime.threads import one_thread_each
    from tnviz.site.export import export

    one_thread_each()  # as in the app, so that both show the same numbers
    warnings.simplefilter("ignore", ConvergenceWarning)  # some lessons overfit on purpose
    with _showing_progress() as show:

        def show_files(activity: str, share: float | None) -> None:
            if share is not None and activity.endswith((".html", ".js")):
                show(activity, share)

        with listening(show_files):
            size = export(folder, app)
    return f"Wrote {size / 1e6:.0f} MB. Open {folder / 'index.html'}, or upload the whole folder."


def _warm_up(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="tnviz warm-up",
        description=(
            "Compute the results that each lesson and each page shows when first opened, and save "
            "them in the cache folder. The saved results are used until tnviz or one of its "
            "libraries is upgraded. You can use the app while this command runs."
        ),
        allow_abbrev=False,
    )
    parser.parse_args(arguments)
    _print_result(parser, _warm_up_text)


def _warm_up_text() -> str:
    from tnviz._support.paths import cache_folder
    from tnviz.app.runtime import warm_up

    with _showing_progress() as show:
        warm_up.in_full(show)
    return f"Every lesson and opening view is ready, in {cache_folder()}"


@contextmanager
def _showing_progress() -> Iterator[Callable[[str, float], None]]:
    """Give a function that shows an activity and the share that is done, on one line."""
    from tqdm import tqdm

    def show(activity: str, share: float) -> None:
        bar.n = share
        bar.set_description_str(activity)

    with tqdm(total=1, leave=False, bar_format="{percentage:3.0f}% {elapsed} {desc}") as bar:
        yield show


def _print_result(parser: argparse.ArgumentParser, work: Callable[[], str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows would write a file in its code page
    try:
        print(work())
    except InputError as error:
        parser.exit(2, f"{parser.prog}: error: {error}\n")
    except KeyboardInterrupt:
        parser.exit(_INTERRUPTED)


def _reproduce(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="tnviz reproduce",
        description=(
            "Rerun the experiment behind a paper's table, add fair baselines, and judge the "
            "paper's claims."
        ),
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "paper",
        choices=("orl", "eth80"),
        help="the paper to reproduce, identified by the name of the data set that the paper uses",
    )
    data_help = (
        "a folder or archive that holds the paper's data set (default: ORL ships with tnviz; "
        "ETH-80 is read from the path in the environment variable TNVIZ_ETH80, or else from the "
        "cache, or else downloaded)"
    )
    add("--data", metavar="PATH", help=data_help)
    add(
        "--repeats",
        type=int,
        metavar="N",
        help="how many train/test splits (default: as in the paper, 100 for orl and 50 for eth80)",
    )
    add(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="the random seed of the splits (default: 0)",
    )
    jobs_help = (
        "how many processes to use (default: -1, one for each CPU core). The results are the same "
        "with any number of processes."
    )
    add("--jobs", type=int, default=-1, metavar="N", help=jobs_help)
    add("--json", action="store_true", help="print JSON, with the accuracy on every split")
    options = parser.parse_args(arguments)
    _print_result(parser, lambda: _reproduction_text(options))


def _reproduction_text(options: argparse.Namespace) -> str:
    from tqdm import tqdm

    from tnviz._support.validation import whole_number
    from tnviz.data.archives import existing_path
    from tnviz.experiments.papers import PAPERS
    from tnviz.experiments.papers.reproduction import Reproduction, report
    from tnviz.experiments.repeats import repeat_trials

    paper = PAPERS[options.paper]
    repeats = paper.repeats if options.repeats is None else options.repeats
    repeats = whole_number("--repeats", repeats)
    seed = whole_number("--seed", options.seed, minimum=0)
    jobs = -1 if options.jobs == -1 else whole_number("--jobs", options.jobs)
    source = None if options.data is None else existing_path("--data", options.data)

    with _showing_activity():
        dataset = paper.load(source)
    results = repeat_trials(dataset, paper.trials, repeats, seed, jobs)
    rows = tqdm(results, paper.set_label, repeats, disable=None, unit="repeat")
    run = Reproduction.of(paper, dataset, seed, [accuracy for row in rows for accuracy in row])
    return run.to_json() if options.json else report(run)
