"""A setting is declared once. Its control, its link parameter and its keyword follow from that.

Where a range or a default comes from the data, the page fills it in with `dataclasses.replace`.
A value that the data does not allow is clipped or ignored, and kept in the link for later.
Names of settings and of options appear in links, so they must not change once released.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from types import ModuleType
from typing import Any, Generic, Literal, TypeVar

import streamlit as st

from tnviz.app.runtime import url_state

MAX_SEED = 9999
NONE = "none"

Number = TypeVar("Number", int, float)


@dataclass(frozen=True)
class Setting:
    """A link parameter. Each subclass adds a control; this class has none, as for a clicked item.

    Attributes:
        name: the link parameter.
        help: the control's tooltip, and the manual's explanation.
        clears: the names of the settings that are forgotten when the visitor changes this one.
        resets_zoom: it changes what the charts are of, so a zoom into one ends with its change.
        keyword: its name in a call of the library, if that is not `name`.
        values_doc: its values in the manual's words, where the declared range does not tell them.
        default_doc: likewise, its default.
    """

    name: str
    label: str
    help: str
    _: KW_ONLY
    clears: Sequence[str] = ()
    resets_zoom: bool = False
    keyword: str = ""
    values_doc: str = ""
    default_doc: str = ""

    def text(self) -> str | None:
        """Give what the link says, which may be any text, or None if it says nothing."""
        return url_state.read(self.name)

    def read(self) -> Any:
        """Give the value, without showing a control."""
        return self.text()

    def picked(self, offered: Sequence[object], default: int = 0) -> int:
        """Find the position in `offered` of the item that the link names."""
        texts = [str(item) for item in offered]
        wanted = self.text()
        return texts.index(wanted) if wanted in texts else default

    def write(self, value: Any) -> None:
        """Put a value in the link, and leave the other settings alone."""
        url_state.write(self.name, self.link_text(value))

    def choose(self, value: Any) -> None:
        """Put a value in the link as the visitor's choice, which forgets those in `clears`."""
        url_state.forget(self.clears)
        self.write(value)

    def forget(self) -> None:
        """Take it out of the link, so that it has its default."""
        url_state.forget([self.name])

    def link_text(self, value: Any) -> str:
        """Write a value as a link holds it."""
        return str(value)

    def argument(self) -> Any:
        """Give the value as the library takes it."""
        return self.read()

    def describe(self) -> tuple[str, str]:
        """Give the values and the default, in the manual's words."""
        values, default = self._declared()
        return self.values_doc or values, self.default_doc or default

    def _declared(self) -> tuple[str, str]:
        return "", NONE

    def _binding(
        self, value: object, part: str = "", choose: Callable[[Any], None] | None = None
    ) -> dict[str, Any]:
        """Give the arguments that make a widget show `value` and write its changes to the link.

        `part` tells apart several widgets of one setting.
        """
        key = f"control-{self.name}{part}"
        page = st.session_state["page"]
        if st.session_state.get(key, value) != value:
            st.session_state[key] = value
        on_choice = choose or self.choose

        def report() -> None:
            # A run asked for just as the page is left reports all its widgets to the next page.
            if st.session_state["page"] == page:
                on_choice(st.session_state[key])

        return {"key": key, "on_change": report, "help": self.help or None}


@dataclass(frozen=True, kw_only=True)
class Slider(Setting):
    """A whole number. `maximum` is None until the data gives it.

    With `per_cent`, the library takes a hundredth of it.
    """

    default: int
    minimum: int = 1
    maximum: int | None = None
    step: int = 1
    per_cent: bool = False

    def asked(self) -> int | None:
        """Give the link's number, clipped to the range, or None if it has no number."""
        try:
            return self._clipped(int(self.text() or ""))
        except ValueError:
            return None

    def read(self) -> int:
        asked = self.asked()
        return self._clipped(self.default) if asked is None else asked

    def show(self) -> int:
        """Show the slider, unless only one value is possible."""
        assert self.maximum is not None, f"Give {self.name!r} the maximum that the data allows."
        value = self.read()
        if self.maximum > self.minimum:
            binding = self._binding(value)
            st.slider(self.label, self.minimum, self.maximum, value, self.step, **binding)
        return value

    def argument(self) -> float:
        return self.read() / 100 if self.per_cent else self.read()

    def _clipped(self, number: int) -> int:
        if self.maximum is not None:
            number = min(number, self.maximum)
        return max(number, self.minimum)

    def _declared(self) -> tuple[str, str]:
        if self.maximum is None:
            return f"from {self.minimum}", str(self.default)
        return f"{self.minimum} to {self.maximum}", str(self.default)


@dataclass(frozen=True, kw_only=True)
class NumberField(Slider):
    """A whole number that is typed."""

    def show(self) -> int:
        value = self.read()
        st.number_input(self.label, self.minimum, self.maximum, value, **self._binding(value))
        return value


@dataclass(frozen=True, kw_only=True)
class Sliders(Setting):
    """Several numbers, each from 1 to its limit, which a link lists with commas."""

    default: Sequence[int] = ()
    labels: Sequence[str] = ()
    limits: Sequence[int] = ()

    def asked(self) -> tuple[int, ...] | None:
        """Give the link's numbers, clipped, or None unless it has one for each limit."""
        entries = (self.text() or "").split(",")
        try:
            pairs = zip(entries, self.limits, strict=True)
            return tuple(min(max(int(entry), 1), limit) for entry, limit in pairs)
        except ValueError:
            return None

    def read(self) -> tuple[int, ...]:
        return self.asked() or tuple(self.default)

    def show(self, part: str = "") -> tuple[int, ...]:
        """Show a slider for each number that can vary. `part` tells apart two such sets."""
        values = self.read()

        def choose_one(index: int, value: int) -> None:
            self.choose([*values[:index], value, *values[index + 1 :]])

        rows = zip(self.labels, values, self.limits, strict=True)
        for index, (label, value, limit) in enumerate(rows):
            if limit > 1:
                suffix = f"-{part}{index}-{limit}"
                binding = self._binding(value, suffix, partial(choose_one, index))
                binding["help"] = None  # it is about them all
                st.slider(label, 1, limit, value, **binding)
        return values

    def link_text(self, value: Sequence[int]) -> str:
        return ",".join(map(str, value))

    def _declared(self) -> tuple[str, str]:
        return "numbers from 1, with commas", self.link_text(self.default)


@dataclass(frozen=True, kw_only=True)
class Steps(Setting, Generic[Number]):
    """A slider that stops only at `steps`, which rise. A link's number goes to the nearest."""

    default: Number
    steps: Sequence[Number] = ()

    def read(self) -> Number:
        try:
            wanted = float(self.text() or self.default)
        except ValueError:
            wanted = self.default
        if math.isnan(wanted):
            return self.default
        wanted = min(max(wanted, self.steps[0]), self.steps[-1])
        return min(self.steps, key=lambda step: abs(step - wanted))

    def show(self) -> Number:
        """Show the slider, unless only one value is possible."""
        value = self.read()
        if len(self.steps) > 1:
            binding = self._binding(value)
            st.select_slider(self.label, self.steps, value, "{:,.9g}".format, **binding)
        return value

    def _declared(self) -> tuple[str, str]:
        return ", ".join(f"{step:g}" for step in self.steps), f"{self.default:g}"


@dataclass(frozen=True, kw_only=True)
class Menu(Setting):
    """One of `options`, which maps names to labels, in a drop-down menu."""

    default: str = ""
    options: Mapping[str, str] = field(default_factory=dict)

    def read(self) -> str:
        name = self.text()
        return name if name is not None and name in self.options else self.default

    def show(self) -> str:
        value = self.read()
        names = list(self.options)
        binding = self._binding(value)
        st.selectbox(self.label, names, names.index(value), self.options.__getitem__, **binding)
        return value

    def _declared(self) -> tuple[str, str]:
        return _quoted(*self.options), _quoted(self.default)


@dataclass(frozen=True, kw_only=True)
class Switch(Menu):
    """One of a few `options`, side by side."""

    labelled: bool = True
    width: Literal["stretch", "content"] = "stretch"

    def show(self) -> str:
        value = self.read()
        st.segmented_control(
            self.label,
            list(self.options),
            default=value,
            required=True,
            format_func=self.options.__getitem__,
            label_visibility="visible" if self.labelled else "collapsed",
            width=self.width,
            **self._binding(value),
        )
        return value


@dataclass(frozen=True, kw_only=True)
class Multiselect(Setting):
    """Any of `options`. A link lists their names with commas, or says `none`."""

    default: Sequence[str] = ()
    options: Mapping[str, str] = field(default_factory=dict)
    placeholder: str = "Choose some"

    def read(self) -> list[str]:
        text = self.text() or ""
        names = [name for name in dict.fromkeys(text.split(",")) if name in self.options]
        return names if names or text == NONE else list(self.default)

    def show(self) -> list[str]:
        value = self.read()

        def choose_known(names: list[str]) -> None:
            # When its options change, the widget reports the label of one that it has lost.
            if self.options.keys() >= set(names):
                self.choose(names)

        st.multiselect(
            self.label,
            list(self.options),
            value,
            self.options.__getitem__,
            placeholder=self.placeholder,
            **self._binding(value, choose=choose_known),
        )
        return value

    def link_text(self, value: Sequence[str]) -> str:
        return ",".join(value) or NONE

    def _declared(self) -> tuple[str, str]:
        values = f"with commas: {_quoted(*self.options)}; or {_quoted(NONE)}"
        return values, _quoted(self.link_text(self.default))


@dataclass(frozen=True, kw_only=True)
class Toggle(Setting):
    """`on` or `off`."""

    default: bool = False

    def read(self) -> bool:
        return {"on": True, "off": False}.get(self.text() or "", self.default)

    def show(self) -> bool:
        value = self.read()
        st.toggle(self.label, value, **self._binding(value))
        return value

    def link_text(self, value: bool) -> str:
        return "on" if value else "off"

    def _declared(self) -> tuple[str, str]:
        return _quoted("on", "off"), _quoted(self.link_text(self.default))


@dataclass(frozen=True, kw_only=True)
class TextField(Setting):
    """Any text."""

    default: str = ""
    placeholder: str | None = None

    def read(self) -> str:
        text = self.text()
        return self.default if text is None else text

    def show(self) -> str:
        value = self.read()
        st.text_input(self.label, value, placeholder=self.placeholder, **self._binding(value))
        return value

    def _declared(self) -> tuple[str, str]:
        return "any text", _quoted(self.default) if self.default else NONE


def seed_setting(help: str) -> NumberField:
    """Declare a page's seed. `help` says what it draws."""
    return NumberField("seed", "Seed", help, default=0, minimum=0, maximum=MAX_SEED)


def keywords(*settings: Setting) -> dict[str, Any]:
    """Give the settings as keyword arguments, for a call of the library and for its script."""
    return {setting.keyword or setting.name: setting.argument() for setting in settings}


def declared_in(*modules: ModuleType) -> tuple[Setting, ...]:
    """List the settings at the top level of these modules, also those in a tuple or a dict."""
    settings: list[Setting] = []
    for module in modules:
        for value in vars(module).values():
            for member in _members(value):
                if isinstance(member, Setting) and member not in settings:
                    settings.append(member)
    return tuple(settings)


def _members(value: object) -> Sequence[object]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, tuple) else [value]


def _quoted(*names: str) -> str:
    return ", ".join(f"`{name}`" for name in names)
