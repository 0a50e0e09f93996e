import re

import nbformat
import numpy as np
import pytest

import tnviz
from tnviz.experiments.budget import FitSpec
from tnviz.scripts.calls import Call, Code, Step, Variable, code_of
from tnviz.scripts.script import Script
from tnviz.scripts.steps import fitting_each

AWKWARD = 'it\'s "$x" {0}\n\\ \u2028 猫'


def planted():
    return Variable("x", Call(tnviz.planted_tensor, 2, noise=0.3))


def run(script):
    names = {}
    exec(script.text(), names)
    return names


@pytest.fixture(autouse=True)
def _no_browser(monkeypatch):
    monkeypatch.setattr(tnviz.plot, "show", lambda *_: None)


@pytest.mark.parametrize(
    "literal",
    [
        AWKWARD,
        (1,),
        (),
        [None, -0.1, float("inf")],
        list(range(200)),
        [AWKWARD] * 9,
        {AWKWARD: [{"a": (1, 2)}] * 9, 2: {}},
    ],
)
def test_a_literal_reads_back_as_itself_wherever_it_stands(literal):
    step = Step("if True:\n    held = $literal", literal=literal)
    assert run(Script([], [step]))["held"] == literal
    assert max(map(len, step.code().splitlines())) <= 88


def test_numpy_values_are_written_as_plain_ones():
    assert code_of([np.int64(1), np.str_("a"), np.arange(2)]) == "[1, 'a', [0, 1]]"


def test_only_literals_and_public_functions_enter_code():
    with pytest.raises(TypeError, match="needs a Variable"):
        code_of(object())
    with pytest.raises(TypeError, match="not public"):
        Call(code_of, 1).code()


def test_defaults_are_left_out():
    x = planted()
    assert Call(tnviz.plot.gallery, x, None, page=1).code() == "tnviz.plot.gallery(x)"
    assert Call(tnviz.plot.gallery, x, "a", page=2).code() == "tnviz.plot.gallery(x, 'a', page=2)"
    assert Call(tnviz.cpd, x, 2, nonnegative=0).code() == "tnviz.cpd(x, 2, nonnegative=0)"


def test_a_script_computes_the_recorded_values_with_each_step_once():
    fit = Variable("fit", Call(tnviz.cpd, planted(), 2))
    corner = Variable("corner", planted().item((0, 1)).method("sum", axis=0))
    script = Script([Call(tnviz.plot.residual, planted(), fit)], [corner])
    names = run(script)
    assert names["fit"].error == fit.value.error
    assert names["corner"] == corner.value
    assert script.text().count("planted_tensor") == 1
    assert "numpy" not in script.text()
    cells = nbformat.reads(script.notebook(), 4).cells
    assert cells[-1].source == "tnviz.plot.residual(x, fit)"


def test_a_stand_in_computes_and_the_public_function_is_written():
    call = Call(tnviz.cpd, Variable("x", Code("np.eye(2)"), value=5), 2).using(pow)
    assert call.value == 25
    assert call.code() == "tnviz.cpd(x, 2)"


def test_a_name_is_reassigned_only_after_its_last_use():
    first = Variable("x", 1)
    second = Variable("x", Code("$x + 1", x=first))
    early = Variable("y", Code("10 * $x", x=first))
    late = Variable("y", Code("100 * $x + $y", x=second, y=early))
    assert run(Script([], [late]))["y"] == 210
    with pytest.raises(ValueError, match="two variables named x"):
        Script([Call(tnviz.plot.residual, first, second)]).text()


def test_a_stage_is_finished_before_the_next_reassigns_its_names():
    data = Variable("data", 1)
    x = Variable("x", Code("2 * $data", data=data))
    fit = Variable("fit", Code("3 * $x", x=x))
    data = Variable("data", Code("$data + 1", data=data))
    x = Variable("x", Code("2 * $data", data=data))
    fit = Variable("fit", Code("3 * $x + $fit", x=x, fit=fit))
    script = Script([], [x, fit])
    assert re.findall(r"(\w+) =", script.text()) == ["data", "x", "fit"] * 2
    assert run(script)["fit"] == 18


def test_a_loop_over_ranks_has_each_once_and_on_one_line():
    specs = [FitSpec("ring", (n, n, n)) for n in (1, *range(1, 11))]
    code = fitting_each(planted(), specs).code()
    assert all(code.count(str((n, n, n))) == 1 for n in range(1, 11))
    assert max(map(len, code.splitlines())) <= 88
