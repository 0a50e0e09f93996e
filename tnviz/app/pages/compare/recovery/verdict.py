"""The sentences on which method to trust, and why."""

from collections.abc import Sequence

from tnviz._support.wording import error_text
from tnviz.app.runtime.cache import cached_in_memory
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Fit
from tnviz.experiments.completion.plain import PlainFill
from tnviz.experiments.completion.scores import recovery_error
from tnviz.plot.recovery import Task

_ALIKE = 1.02  # errors within this ratio count as equal
_PLAIN_NAMES = {"Blur": "a blur", "Neighbours": "the nearest neighbours", "Mean": "the mean"}


@cached_in_memory
def verdict(truth: NamedTensor, damaged: NamedTensor, fits: Sequence[Fit], rival: PlainFill) -> str:
    task = Task.of(truth.values, damaged.values)
    results: list[Fit | PlainFill] = [*fits, rival]
    validated = min(results, key=lambda result: result.held_out_error)
    if not task.has_truth:
        return (
            f"**Trust {_name(validated)} most.** No one knows the truth in these holes. But on "
            "known entries that were held out in holes like them, it has the lowest error: "
            f"{error_text(validated.held_out_error)}."
        )
    errors = {id(result): recovery_error(truth, result, damaged) for result in results}
    best = min(fits, key=lambda fit: errors[id(fit)])
    ours = errors[id(best)]
    theirs = errors[id(rival)]
    true_name, own_name = task.names
    if ours > _ALIKE * theirs:
        winner: Fit | PlainFill = rival
        opening = f"**No model beats {_name(rival)} here.**"
    elif theirs > _ALIKE * ours:
        winner = best
        opening = f"**{_capitalised(_name(best))} does best here.**"
    else:
        winner = best if ours < theirs else rival
        opening = f"**The best model is only as good as {_name(rival)} here.**"
    sentences = [
        opening,
        f"On the {true_name}, {_name(best)} has an error of {error_text(ours)}, and "
        f"{_name(rival)} {error_text(theirs)}.",
    ]
    if validated is winner:
        sentences.append("Validation, which never sees the truth, picks the same.")
    elif errors[id(validated)] < _ALIKE * errors[id(winner)]:
        sentences.append(
            f"Without the truth, validation picks {_name(validated)}, which is as good."
        )
    else:
        missed = error_text(errors[id(validated)])
        sentences.append(f"Without the truth, validation would pick {_name(validated)} ({missed}).")
    sentences.append(f"A low error on the {own_name} proves nothing, since every fit saw those.")
    return " ".join(sentences)


def _name(result: Fit | PlainFill) -> str:
    if isinstance(result, PlainFill):
        return _PLAIN_NAMES.get(result.label, result.label.lower())
    label = result.label
    return f"the {label[0].lower()}{label[1:]}" if " " in label else label


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]
