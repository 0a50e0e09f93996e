"""Expressions that have a value and can write their own code.

An argument is a literal, another expression, or a list, tuple or dict of those. A literal enters
the code only through `repr`, so a user's text stays text.
"""

import inspect
import math
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from string import Template
from typing import Any, Generic, TypeVar, overload

import numpy as np

import tnviz
from tnviz._support.properties import cached_property
from tnviz.scripts.wrapping import WIDTH, bracketed, filled

Value = TypeVar("Value", covariant=True)
Other = TypeVar("Other")

_NOT_GIVEN: Any = object()


class Expression(ABC, Generic[Value]):
    """A value with the code that gives it. Neither is worked out until it is asked for.

    Attributes:
        arguments: the literals and expressions that the code holds.
    """

    arguments: object = ()

    @cached_property
    def value(self) -> Value:
        return self.evaluate()

    @abstractmethod
    def evaluate(self) -> Value: ...

    @abstractmethod
    def code(self) -> str: ...

    def attribute(self, name: str) -> "Expression[Any]":
        """Record `self.name`."""
        return _Derived(f"$owner.{name}", lambda: getattr(self.value, name), owner=self)

    def item(self, index: object) -> "Expression[Any]":
        """Record `self[index]`."""

        def look_up() -> Any:
            return value_of(self)[value_of(index)]

        return _Derived("$owner[$index]", look_up, owner=self, index=index)

    def method(self, name: str, /, *args: object, **kwargs: object) -> "Expression[Any]":
        """Record `self.name(*args, **kwargs)`."""
        return _MethodCall(self.attribute(name), args, kwargs)


class Call(Expression[Value]):
    """A call of a public function of `tnviz` or `tnviz.plot`. Its code leaves out the defaults.

    Examples:
        >>> Call(tnviz.planted_tensor, rank=3, seed=0).code()
        'tnviz.planted_tensor(rank=3)'
    """

    def __init__(self, function: Callable[..., Value], /, *args: object, **kwargs: object) -> None:
        self.function = function
        self.args = args
        self.kwargs = kwargs
        self.arguments = [args, kwargs]
        self._worker = function

    def using(self, stand_in: Callable[..., Any]) -> "Call[Value]":
        """Compute with a function that takes the same arguments, such as a cached one."""
        call = Call(self.function, *self.args, **self.kwargs)
        call._worker = stand_in
        return call

    def bound(self) -> partial[Value]:
        """Give the function with the values of its arguments, as a cache can look it up."""
        return partial(self._worker, *value_of(self.args), **value_of(self.kwargs))

    def evaluate(self) -> Value:
        return self.bound()()

    def code(self) -> str:
        parameters = inspect.signature(self.function).parameters
        defaults = {name: parameter.default for name, parameter in parameters.items()}
        positional_defaults = [
            parameter.default
            for parameter in parameters.values()
            if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
        ]
        args = list(self.args)
        # Only those at the end can go, or the later ones would change their places.
        while 0 < len(args) <= len(positional_defaults):
            if not _is_default(args[-1], positional_defaults[len(args) - 1]):
                break
            args.pop()
        kwargs = {
            name: argument
            for name, argument in self.kwargs.items()
            if not _is_default(argument, defaults.get(name, _NOT_GIVEN))
        }
        return _call_code(_public_name(self.function), args, kwargs)


class Code(Expression[Any]):
    """An expression that no `Call` can say, as a template with a `$name` for each argument.

    It has no value, so put it in a `Variable` that is given one. The template is never a user's
    text.

    Examples:
        >>> Code("np.zeros($shape)", shape=(2, 3)).code()
        'np.zeros((2, 3))'
    """

    def __init__(self, template: str, /, **arguments: object) -> None:
        self._template = textwrap.dedent(template).strip("\n")
        self._named = arguments
        self.arguments = arguments

    def evaluate(self) -> Any:
        raise TypeError(f"This code has no value of its own: {self._template}")

    def code(self) -> str:
        if not self._named:
            return self._template
        written = {name: code_of(argument) for name, argument in self._named.items()}
        return "\n".join(_substituted(line, written) for line in self._template.split("\n"))


class Step(Code):
    """Statements of a script, as a template like that of `Code`."""

    def defines(self, name: str, value: Other) -> "Variable[Other]":
        """Give a variable that these statements assign."""
        variable = Variable(name, self, value=value)
        variable.step = self
        return variable


class Variable(Expression[Value]):
    """A named value, with the step of the script that makes it.

    Args:
        source: an expression or a literal.
        value: what the page has computed in another way, to use in place of the source's value.
        then: statements that follow the assignment, such as `print(fit)`.
    """

    @overload
    def __init__(self, name: str, source: object, *, value: Value, then: str = "") -> None: ...
    @overload
    def __init__(self, name: str, source: Expression[Value], *, then: str = "") -> None: ...
    @overload
    def __init__(self, name: str, source: Value, *, then: str = "") -> None: ...
    def __init__(
        self, name: str, source: object, *, value: Any = _NOT_GIVEN, then: str = ""
    ) -> None:
        self.name = name
        self.step = Step(f"{name} = $source\n{then}", source=source)
        self._source = source
        self._given = value

    def evaluate(self) -> Value:
        if self._given is _NOT_GIVEN:
            return value_of(self._source)
        return self._given

    def code(self) -> str:
        return self.name


class _Derived(Code):
    def __init__(self, template: str, compute: Callable[[], Any], /, **arguments: object) -> None:
        super().__init__(template, **arguments)
        self._compute = compute

    def evaluate(self) -> Any:
        return self._compute()


class _MethodCall(Expression[Any]):
    def __init__(
        self, method: Expression[Any], args: tuple[object, ...], kwargs: dict[str, object]
    ) -> None:
        self._method = method
        self._args = args
        self._kwargs = kwargs
        self.arguments = [method, args, kwargs]

    def evaluate(self) -> Any:
        return self._method.value(*value_of(self._args), **value_of(self._kwargs))

    def code(self) -> str:
        return _call_code(self._method.code(), list(self._args), self._kwargs)


def value_of(argument: Any) -> Any:
    """Replace each expression in an argument by its value."""
    if isinstance(argument, Expression):
        return argument.value
    if type(argument) in (list, tuple):
        return type(argument)(value_of(entry) for entry in argument)
    if type(argument) is dict:
        return {key: value_of(entry) for key, entry in argument.items()}
    return argument


def code_of(argument: object) -> str:
    """Write an argument as Python."""
    if isinstance(argument, Expression):
        return argument.code()
    if isinstance(argument, np.ndarray | np.generic):
        return code_of(argument.tolist())
    if isinstance(argument, dict):
        entries = [f"{code_of(key)}: {code_of(entry)}" for key, entry in argument.items()]
        return bracketed("{", entries, "}")
    if isinstance(argument, list | tuple):
        return _sequence_code(argument)
    if isinstance(argument, float) and not math.isfinite(argument):
        return f"float({str(argument)!r})"
    if argument is None or isinstance(argument, str | int | float | range):
        return repr(argument)
    if inspect.isfunction(argument):
        return _public_name(argument)
    raise TypeError(f"A {type(argument).__name__} is no literal, so it needs a Variable.")


def variables_in(argument: object) -> Iterator[Variable[Any]]:
    """Yield the variables that an argument's code names."""
    if isinstance(argument, Variable):
        yield argument
    elif isinstance(argument, Expression):
        yield from variables_in(argument.arguments)
    elif isinstance(argument, dict):
        yield from variables_in(list(argument.values()))
    elif isinstance(argument, list | tuple):
        for entry in argument:
            yield from variables_in(entry)


def _sequence_code(sequence: list[Any] | tuple[Any, ...]) -> str:
    entries = [code_of(entry) for entry in sequence]
    if isinstance(sequence, tuple) and len(entries) == 1:
        return f"({entries[0]},)"
    opening, closing = "[]" if isinstance(sequence, list) else "()"
    if any(isinstance(entry, Expression | dict) for entry in sequence):
        return bracketed(opening, entries, closing)
    return filled(opening, entries, closing)


def _call_code(name: str, args: list[object], kwargs: dict[str, object]) -> str:
    entries = [code_of(argument) for argument in args]
    entries += [f"{keyword}={code_of(argument)}" for keyword, argument in kwargs.items()]
    return bracketed(f"{name}(", entries, ")", WIDTH - 8)


def _substituted(line: str, written: dict[str, str]) -> str:
    """Fill in one line of a template. An argument of several lines keeps that line's indent."""
    indent = " " * (len(line) - len(line.lstrip(" ")))
    return Template(line).substitute(written).replace("\n", "\n" + indent)


def _is_default(argument: object, default: object) -> bool:
    if isinstance(argument, Expression | np.ndarray):
        return False
    # True equals 1, but as an argument they can differ: `nonnegative=1` names a mode.
    return isinstance(argument, bool) == isinstance(default, bool) and bool(argument == default)


def _public_name(function: Callable[..., Any]) -> str:
    name = function.__name__
    package = tnviz.plot if function.__module__.startswith("tnviz.plot.") else tnviz
    if getattr(package, name, None) is not function:
        raise TypeError(f"{function.__module__}.{name} is not public, so no script can call it.")
    return f"{package.__name__}.{name}"
