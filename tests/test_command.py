"""`tnviz reproduce`, on a few of each paper's cells."""

import io
import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from tests.support import as_tgz, mock_eth80
from tnviz import cli
from tnviz.experiments.papers import PAPERS
from tnviz.experiments.papers.claims import Beats
from tnviz.experiments.steps import TrialSteps
from tnviz.experiments.trials import run_trial


@pytest.fixture(autouse=True)
def _small_papers(monkeypatch):
    for name, columns in (("orl", ["SVM", "NN as a net"]), ("eth80", ["SVM", "RF"])):
        whole = PAPERS[name].published
        rows = whole.rows[::2]
        table = replace(whole, cells=whole.pick(rows, columns))
        claim = Beats("Features win.", table.against(*rows[::-1], columns))
        tables = {"published": table, "baselines": replace(table), "tuned": replace(table)}
        monkeypatch.setitem(PAPERS, name, replace(PAPERS[name], claims=(claim,), **tables))


@pytest.fixture
def reproduce(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tnviz", "reproduce", *map(str, arguments)])
        cli.main()
        return capsys.readouterr()

    return run


@pytest.fixture
def archive(tmp_path):
    (tmp_path / "eth80.tgz").write_bytes(as_tgz(mock_eth80(classes=2, objects=2, views=4)))
    return tmp_path / "eth80.tgz"


def test_any_number_of_jobs_gives_the_same_json(reproduce, orl, monkeypatch):
    few = replace(
        orl,
        images=orl.images[:60, ::2, ::2],
        labels=orl.labels[:60],
        class_names=orl.class_names[:6],
    )
    monkeypatch.setitem(PAPERS, "orl", replace(PAPERS["orl"], load=lambda _source: few))
    with threadpool_limits(2):  # as users have them; `make test` allows one
        alone = reproduce("orl", "--repeats", 2, "--seed", 5, "--jobs", 1, "--json")
    assert reproduce("orl", "--repeats", 2, "--seed", 5, "--jobs", 2, "--json") == alone
    assert alone.err == ""
    record = json.loads(alone.out)
    assert record["command"] == "tnviz reproduce orl --repeats 2 --seed 5"
    cell = record["cells"][2]
    assert (cell["row"], cell["column"], cell["published"]) == ("LL1", "SVM", 94.7)
    assert cell["mean"] == pytest.approx(np.mean(cell["accuracies"]), abs=1e-4)
    trial = PAPERS["orl"].published["LL1", "SVM"].trial
    assert cell["accuracies"] == pytest.approx(
        [run_trial(TrialSteps(), few, trial.repeated(at, 5)).accuracy for at in range(2)], abs=1e-3
    )


def test_the_table_has_measured_beside_published_for_the_given_data(reproduce, archive):
    text = " ".join(reproduce("eth80", "--data", archive, "--repeats", 2, "--jobs", 1).out.split())
    assert "| Sum of networks | 100.00 (94.81) |" in text
    assert "Too few splits: Features win. SVM: 100.0 against 100.0" in text
    assert "This copy has 16 views" in text


def test_a_file_is_written_as_utf8_under_a_windows_code_page(reproduce, archive, monkeypatch):
    monkeypatch.setattr(sys, "stdout", file := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    reproduce("eth80", "--data", archive, "--repeats", 1, "--jobs", 1)
    file.flush()
    assert "γ = 1 / number of features" in file.buffer.getvalue().decode()


def test_a_terminal_gets_a_progress_bar(reproduce, archive, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    reproduce("eth80", "--data", archive, "--repeats", 3, "--jobs", 1)
    assert "3/3" in terminal.getvalue()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["orl", "--repeats", 0], "--repeats is 0"),
        (["orl", "--seed", -1], "--seed is -1"),
        (["orl", "--jobs", 0], "--jobs is 0"),
        (["orl", "--data", "nowhere"], "--data is 'nowhere'"),
        (["orl", "--data", __file__], "not a zip or tar archive"),
        (["eth80"], "ETH-80 could not be downloaded"),
        (["mnist"], "invalid choice"),
    ],
)
def test_a_mistake_is_named_and_ends_with_status_2(reproduce, capsys, arguments, cause):
    with pytest.raises(SystemExit, match="2"):
        reproduce(*arguments)
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("name", ["TNVIZ_DISK_MB", "TNVIZ_MEMORY_MB"])
def test_the_app_does_not_start_with_a_senseless_budget(name):
    command = [sys.executable, "-c", "import tnviz.cli as c; c.main()", "--server.port=0"]
    environment = {**os.environ, name: "2GB"}
    ended = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 2
    assert ended.stderr.startswith(f"tnviz: {name} is '2GB'")
