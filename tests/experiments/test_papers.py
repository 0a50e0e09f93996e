"""The stored runs: that the code still gives them, and that they reach what tnviz claims."""

from dataclasses import replace

import numpy as np
import pytest

from tnviz.experiments.papers import PAPERS
from tnviz.experiments.papers.claims import Beats, Reproduces, Verdict
from tnviz.experiments.papers.reproduction import Reproduction, checksum_of, stored
from tnviz.experiments.repeats import repeat_trials
from tnviz.experiments.trials import fit_features, run_trial

ORL, ETH80 = PAPERS["orl"], PAPERS["eth80"]
# Another processor rounds differently. That can flip an image or two, or steer a net or a tree.
POINTS_OF_DRIFT = {"mlp": 4, "unscaled-mlp": 12, "forest": 2.5}


def mean(paper, table, row, column):
    return np.mean(stored(paper.name).accuracies[table[row, column].trial])


@pytest.mark.parametrize("name", PAPERS)
def test_a_stored_run_is_the_full_run_of_todays_tables(name):
    run = stored(name)
    assert (run.repeats, run.seed) == ({"orl": 100, "eth80": 50}[name], 0)
    assert set(run.accuracies) == set(PAPERS[name].trials)
    assert Reproduction.from_json(run.to_json()) == run


def is_slow(name, trial):
    """Nets on long rows and ETH-80's pixels take minutes; other trials share their code."""
    if trial.classifier.kind.endswith("mlp"):
        return trial.features.kind != "sum"
    return name == "eth80" and trial.features.kind == "raw"


@pytest.mark.parametrize("name", ["orl", pytest.param("eth80", marks=pytest.mark.slow)])
def test_stored_repeats_are_what_the_code_gives(steps, request, name):
    dataset, run = request.getfixturevalue(name), stored(name)
    if name == "eth80" and checksum_of(dataset) != run.data_checksum:
        pytest.skip("the stored run is of another edition of ETH-80")
    assert checksum_of(dataset) == run.data_checksum
    trials = [trial for trial in run.paper.trials if not is_slow(name, trial)]
    (first,) = repeat_trials(dataset, trials, 1, run.seed, jobs=1)
    checks = [(trial, 0, accuracy) for trial, accuracy in zip(trials, first, strict=True)]
    *_, last = (cell.trial for cell in run.paper.published.cells if cell.column == "SVM")
    checks.append((last, 49, run_trial(steps, dataset, last.repeated(49)).accuracy))

    gaps = [(t, abs(accuracy - run.accuracies[t][repeat])) for t, repeat, accuracy in checks]
    assert [t for t, gap in gaps if gap > POINTS_OF_DRIFT.get(t.classifier.kind, 0.9)] == []
    steady = [gap < 1e-3 for trial, gap in gaps if trial.classifier.kind not in POINTS_OF_DRIFT]
    assert np.mean(steady) >= 0.8


def test_eth80_reaches_the_paper():
    table = ETH80.published
    ours = mean(ETH80, table, "Sum of networks", "SVM")
    assert ours >= 94.0
    assert ours > mean(ETH80, table, "Tensor stacking", "SVM")
    for cell in table.pick(table.rows, ["SVM", "kNN"]):
        assert mean(ETH80, table, cell.row, cell.column) == pytest.approx(cell.published, abs=1)


def test_orl_reaches_the_paper():
    table = ORL.published
    assert mean(ORL, table, "LL1", "SVM") >= 94.7
    assert mean(ORL, table, "LL1", "QD") >= 86.8
    assert mean(ORL, table, "LL1", "cKNN") >= mean(ORL, table, "Original", "cKNN") + 5


def test_tuned_settings_go_past_the_papers(steps, orl):
    row, random = "Sum of networks", "Tuned, on random splits"
    assert mean(ETH80, ETH80.tuned, row, random) >= 95.0
    assert mean(ETH80, ETH80.tuned, row, "Tuned, on new objects") >= 84
    assert mean(ORL, ORL.tuned, row, random) >= 98.5
    trial = ORL.tuned[row, random].trial
    two = replace(orl.take(range(20)), class_names=orl.class_names[:2])
    transformer = fit_features(steps, two, trial.features, trial.split)
    assert transformer.transform(orl.images[:1]).size == 144


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ([95, 96, 95], [95, 96, 95], Verdict.HOLDS),
        ([95, 96, 95], [80, 81, 80], Verdict.IN_PART),
        ([85, 99, 89], [85, 99, 89], Verdict.UNCLEAR),
        ([81, 99, 89], [90, 90, 90], Verdict.UNCLEAR),
        ([99], [10], Verdict.UNTESTED),
        ([90, 90, 90], [80, 81, 80], Verdict.FAILS),
    ],
)
def test_a_claimed_gain_is_judged_by_its_interval(first, second, verdict):
    pairs = ORL.published.against("LL1", "Original", ["SVM", "QD"])
    accuracies = {pairs[0][0].trial: first, pairs[1][0].trial: second}
    accuracies |= {theirs.trial: [90, 90, 90] for _, theirs in pairs}
    assert Beats("", pairs).judge(accuracies).verdict == verdict


def test_a_claimed_figure_is_judged_by_its_gap():
    near, far = cells = ORL.published.pick(["LL1"], ["SVM", "QD"])
    finding = Reproduces("", cells).judge({near.trial: [94, 96], far.trial: [90, 90]})
    assert finding.verdict == Verdict.IN_PART
    assert "LL1 with QD: 90.0 measured, 86.8 published" in finding.evidence
    assert (
        Reproduces("", cells, or_more=True).judge({near.trial: [94, 94], far.trial: [90, 90]})[0]
        == "Holds"
    )


@pytest.mark.parametrize("name", PAPERS)
def test_one_split_gives_no_verdicts(name):
    first = {trial: accuracies[:1] for trial, accuracies in stored(name).accuracies.items()}
    assert {each.verdict for each in PAPERS[name].findings(first)} == {Verdict.UNTESTED}


def test_a_miss_within_the_noise_of_a_few_splits_is_no_failure():
    (cell,) = cells = ORL.published.pick(["LL1"], ["SVM"])
    assert Reproduces("", cells).judge({cell.trial: [90, 95]}).verdict == Verdict.UNCLEAR
    assert Reproduces("", cells).judge({cell.trial: [90, 95] * 20}).verdict == Verdict.FAILS


def test_stored_accuracies_are_the_exact_shares_that_a_live_run_gives():
    for accuracies in stored("orl").accuracies.values():
        assert accuracies == [100 * (round(1.2 * each) / 120) for each in accuracies]


def test_another_figure_than_the_stored_one_gets_its_cause():
    run, trial = stored("orl"), ORL.published["LL1", "QD"].trial
    same = run.accuracies[trial]
    assert run.difference_from(run.data_checksum, trial, same) == ""
    assert "95.2% for LL1 individual on these 100" in run.difference_from(
        run.data_checksum, trial, same[:3]
    )
    assert "3 have finished" in run.difference_from(run.data_checksum, trial, same[:3])
    assert "rounds numbers differently" in run.difference_from(run.data_checksum, trial, [90] * 100)
    assert "another copy" in run.difference_from("another checksum", trial, [90] * 100)


def test_a_rerun_names_its_widest_gap_from_the_stored_run():
    run = stored("orl")
    first = {trial: accuracies[:1] for trial, accuracies in run.accuracies.items()}
    rerun, count = replace(run, accuracies=first), len(first)
    assert rerun.agreement(run) == f"{count} of {count} accuracies equal those of the stored run."
    first[ORL.published["CPD", "QD"].trial][0] -= 2.5
    assert "The widest gap is 2.5 points, for CPD with QD" in rerun.agreement(run)
    assert replace(rerun, seed=1).agreement(run) == ""
