"""The sentences on which method to trust, and why."""

from collections.abc import Callable, Sequence
from functools import partial

from tnviz._support.wording import and_list
from tnviz.app.runtime.cache import cached_in_memory
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Fit
from tnviz.experiments.completion.plain import PlainFill
from tnviz.experiments.completion.scores import recovery_error
from tnviz.plot.recovery import Result, Task, score_text

_ALIKE = 1.02  # errors within this ratio count as equal
_PLAIN_NAMES = {"Blur": "a blur", "Neighbours": "the nearest-neighbour mean", "Mean": "the mean"}


@cached_in_memory
def verdict(truth: NamedTensor, damaged: NamedTensor, fits: Sequence[Fit], rival: PlainFill) -> str:
    task = Task.of(truth.values, damaged.values)
    results: list[Result] = [*fits, rival]
    scale = rival.scale_mode
    text_of = partial(score_text, scale=scale)
    validated = _lowest(results, lambda result: result.held_out_error)
    if not task.has_truth:
        return (
            f"**Trust {_names(validated)} most.** The missing values are unknown, so the methods "
            "were tested on known entries, hidden in a pattern like that of the missing entries. "
            f"The lowest error in that test is {text_of(validated[0].held_out_error)}."
        )
    errors = {id(result): recovery_error(truth, result, damaged, scale=scale) for result in results}

    def error_of(result: Result) -> float:
        return errors[id(result)]

    best = _lowest(fits, error_of)
    ours = error_of(best[0])
    theirs = error_of(rival)
    true_name, own_name = task.names
    if ours > _ALIKE * theirs:
        opening = f"**No model beats {_name(rival)} here.**"
    elif theirs > _ALIKE * ours:
        outcome = "does best" if len(best) == 1 else "do equally well"
        opening = f"**{_capitalised(_names(best))} {outcome} here.**"
    else:
        opening = f"**The best model is only as good as {_name(rival)} here.**"
    sentences = [
        opening,
        f"On the {true_name}, {_name(best[0])} has an error of {text_of(ours)}, and "
        f"{_name(rival)} has {text_of(theirs)}.",
    ]
    picked = validated[0]
    if error_of(picked) <= _ALIKE * min(ours, theirs):
        sentences.append(f"Without seeing the true values, validation also picks {_name(picked)}.")
    else:
        sentences.append(
            f"Validation would pick {_name(picked)}, whose error on the {true_name} is "
            f"{text_of(error_of(picked))}."
        )
        if task.has_hidden:
            sentences.append(
                "Validation scores the methods on known entries, not on the missing entries, so "
                "it may not pick the best method. With real missing data, validation is your only "
                "guide."
            )
    if not task.has_hidden:
        sentences.append(
            "The validation error includes the noise, so it exceeds the error on the clean data."
        )
    sentences.append(
        f"A low error on the {own_name} proves nothing, because every model was fitted to the "
        f"{own_name}."
    )
    return " ".join(sentences)


def _lowest(results: Sequence[Result], error_of: Callable[[Result], float]) -> list[Result]:
    """Give the result with the lowest error, and then any that are as good."""
    first, *others = sorted(results, key=error_of)
    return [first, *(other for other in others if error_of(other) <= _ALIKE * error_of(first))]


def _names(results: Sequence[Result]) -> str:
    return and_list(map(_name, results))


def _name(result: Result) -> str:
    if isinstance(result, PlainFill):
        return _PLAIN_NAMES.get(result.label, result.label.lower())
    label = result.label
    return f"the {label[0].lower()}{label[1:]}" if " " in label else label


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]
