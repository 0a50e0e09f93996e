"""Every public name has a numpydoc docstring, and its examples give what they show."""

import doctest
import inspect
import re

import numpy as np
import pytest

import tnviz

PUBLIC = {
    f"{package.__name__}.{name}": getattr(package, name)
    for package in (tnviz, tnviz.plot)
    for name in package.__all__
    if name != "plot"
}
_SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n(.*?)(?=^\w[\w ]*\n-{3,}\n|\Z)", re.M | re.S)


def sections(thing):
    return dict(_SECTION.findall(inspect.cleandoc(thing.__doc__ or "") + "\n"))


def documented_methods(kind):
    """The methods that the reference shows: those with numpydoc sections."""
    functions = inspect.getmembers(kind, inspect.isroutine)
    ours = (own for _, own in functions if getattr(own, "__module__", "") == kind.__module__)
    return [own for own in ours if sections(own)]


def assert_describes_its_parameters(function):
    found = sections(function)
    entries = re.findall(r"^\S[^:\n]*", found.get("Parameters", ""), re.M)
    described = {name.strip(" *") for entry in entries for name in entry.split(",")}
    parameters = set(inspect.signature(function).parameters) - {"self"}
    assert described == parameters, function.__qualname__
    returns = inspect.signature(function).return_annotation
    assert returns in (None, "None") or "Returns" in found, function.__qualname__


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_is_described_with_an_example_that_runs(name, tmp_path, monkeypatch):
    thing = PUBLIC[name]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("webbrowser.open", lambda _address: False)
    assert "Examples" in sections(thing)
    assert not re.search(r"^\s*(Args|Attributes|Returns):$", thing.__doc__, re.M)
    is_class = inspect.isclass(thing)
    functions = documented_methods(thing) if is_class else [thing]
    for function in functions:
        assert_describes_its_parameters(function)

    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    for owner in dict.fromkeys([thing, *functions]):
        names = {"tnviz": tnviz, "np": np}
        runner.run(doctest.DocTestParser().get_doctest(owner.__doc__, names, name, None, 0))
    assert runner.tries > 0
    assert runner.failures == 0
