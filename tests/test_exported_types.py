"""A user can name every type that the public API hands out, without importing from below it."""

import inspect
import pickle
import re
import traceback
import typing

import pytest

import tnviz
from docs.extensions import api_pages
from tnviz._support.properties import cached_property

PUBLIC = {
    f"{package.__name__}.{name}": getattr(package, name)
    for package in (tnviz, tnviz.plot)
    for name in package.__all__
    if name != "plot"
}


def is_ours(thing):
    return getattr(thing, "__module__", "").partition(".")[0] == "tnviz"


def classes_in(annotation):
    """Our classes anywhere in an annotation, as in `list[Fit] | None`."""
    if isinstance(annotation, list):  # the arguments of a Callable
        return set().union(*map(classes_in, annotation))
    if isinstance(annotation, typing.TypeVar):
        return classes_in(annotation.__bound__)
    origin = typing.get_origin(annotation) or annotation
    own = {origin} if inspect.isclass(origin) and is_ours(origin) else set()
    return own.union(*map(classes_in, typing.get_args(annotation)))


def function_behind(member):
    if isinstance(member, property):
        return member.fget
    if isinstance(member, cached_property):
        return member.func
    return getattr(member, "__func__", member)


def handed_out(thing):
    """The annotation of a function's result, or of each public part of a class, by its name."""
    if not inspect.isclass(thing):
        return {"()": typing.get_type_hints(thing)["return"]}
    annotations = {}
    for owner in filter(is_ours, reversed(thing.__mro__)):
        hints = typing.get_type_hints(owner)
        annotations |= {name: hints[name] for name in inspect.get_annotations(owner)}
        for name, member in vars(owner).items():
            function = function_behind(member)
            if inspect.isfunction(function) and is_ours(function):
                annotations[name] = typing.get_type_hints(function).get("return")
    return {
        f".{name}": annotation
        for name, annotation in annotations.items()
        if not name.startswith("_") or name in ("__getitem__", "__iter__", "__call__")
    }


def unexported_types(public):
    """Follow the annotations from these things, and say how each unexported class is reached."""
    seen = set(public.values())
    waiting = list(public.items())
    unexported = {}
    while waiting:
        path, thing = waiting.pop(0)
        for part, annotation in handed_out(thing).items():
            for kind in classes_in(annotation) - seen:
                seen.add(kind)
                waiting.append((kind.__name__, kind))
                unexported[f"{kind.__module__}.{kind.__name__}"] = path + part
    return unexported


def test_every_type_that_the_public_api_hands_out_is_exported():
    assert unexported_types(PUBLIC) == {}


def test_the_walk_finds_results_and_the_parts_of_results():
    unexported = unexported_types({"evaluate": tnviz.evaluate})
    assert unexported["tnviz.experiments.evaluation.Evaluation"] == "evaluate()"
    assert unexported["tnviz.experiments.trials.Outcome"] == "Evaluation.outcomes"
    assert unexported["tnviz.experiments.summary.Spread"] == "Evaluation.spread"
    assert unexported["tnviz.experiments.summary.Gain"] == "Evaluation.gain"


@pytest.mark.parametrize("name", ["InputError", "OpenChoice", "ConvergenceWarning"])
def test_an_error_shows_its_public_name_and_crosses_between_processes(name):
    error = pickle.loads(pickle.dumps(getattr(tnviz, name)("Why.")))
    assert traceback.format_exception_only(error) == [f"tnviz.{name}: Why.\n"]


def test_the_reference_has_a_page_for_everything_that_is_exported():
    pages = api_pages.pages()
    described = re.findall(r"^\.\. auto(?:function|class):: (\S+)$", "".join(pages.values()), re.M)
    assert sorted(described) == sorted(PUBLIC)
    assert len({name.lower() for name in pages}) == len(pages), "Some file systems ignore case."


def test_the_reference_shows_the_methods_that_have_sections_and_inherited_ones_too():
    shown = api_pages.documented_methods(tnviz.plot.Picture)
    assert "save" in shown
    assert "contents" not in shown
