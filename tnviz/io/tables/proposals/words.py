"""What a heading's words suggest. A heading is cut short first, so no pattern meets a long text."""

import re

from tnviz.data.modes import Mode
from tnviz.io.tables.labels import LONGEST_PARSED, is_time_unit, name_and_unit

_SUM = r"(grand |sub-? ?|overall )?(totals?|sum):?"
_MEAN = r"(grand |overall )?(mean|average|avg\.?):?"
_DEVIATION = r"sd|s\.d\.|sem|st\.? ?d(ev)?\.?|std\.? ?(dev|err)\.?|%? ?(cv|rsd) ?%?"
TOTAL = f"{_SUM}|{_MEAN}|median:?"
SPREAD = f"{_DEVIATION}|standard (deviation|error)|se|min|max|n|count"

_SPREAD_OF = f"(.*[ _.])?({_DEVIATION}|deviation|err(or)?|uncertainty)|(sd|sem|cv)[ _].*"
_COUNTER = r"|unnamed: \d+|index|#|no\.?|nr\.?|row|id|x|\.\.\.1|obs\w*|row[ ._]?(names?|id|n\w*)"
_VALUE = r"(value|intensity|signal|measurement|response)s?"
_COVARIATE = (
    r"age|sex|gender|(body ?)?weight|bmi|dose|batch|group|class|label|year|date|time|day|"
    r"temp(erature)?\.?|t ?°.*|cycle( nr\.?)?|lat(itude)?|lon(gitude)?|plate|cage|run|rep(licate)?|"
    r"dilution( factor)?|(.*[ _.])?(id|no\.?|nr\.?|number|order|code|status|flag)"
)
_ANNOTATION = r"length|start|end|pos(ition)?|m/?z|rt|(retention )?time|mass|mw"
_SAMPLE = (
    r"(mouse|mice|rat|animal|plant|person|donor|individual|child|chick|tree|id)s?"
    r"([ _.-]?(id|name|no\.?))?"
)
_TIME = r"(elapsed |kinetic )?(time|day|week|month|year|date|hour|minute|cycle)s?( ?(point|nr\.?))?"
_DATE_PARTS = ("year", "quarter", "month", "week", "day|date", "hour|time", "minute", "second")


def _matches(heading: str, pattern: str) -> bool:
    name = name_and_unit(heading[:LONGEST_PARSED])[0]
    return bool(re.fullmatch(pattern, name.lower()))


def names_a_counter(heading: str) -> bool:
    return _matches(heading, _COUNTER)


def names_the_values(heading: str) -> bool:
    return _matches(heading, _VALUE)


def names_a_spread(heading: str) -> bool:
    # Se is selenium.
    return heading in ("SE", "se") or _matches(heading, _SPREAD_OF)


def names_a_total(heading: str) -> bool:
    """Tell whether a heading names a sum, a mean or a median."""
    return _matches(heading, f"{TOTAL}|all")


def names_a_sum(heading: str) -> bool:
    return _matches(heading, _SUM)


def names_a_mean(heading: str) -> bool:
    return _matches(heading, _MEAN)


def names_a_statistic(heading: str) -> bool:
    """Tell whether a heading names a mean, a spread, a count or a quantile."""
    return heading != "Se" and _matches(heading, f"{_MEAN}|{SPREAD}|median|(25|50|75)%")


def names_a_tally(heading: str) -> bool:
    """Tell whether a heading names all that an instrument counted, as "Total events" does."""
    return _matches(heading, r"total[ _](events|beads|reads|counts)")


def names_a_covariate(heading: str) -> bool:
    """Tell whether a heading names something that is usually known beforehand, such as an age."""
    return _matches(heading, _COVARIATE)


def names_an_annotation(heading: str) -> bool:
    """Tell whether a heading names a property of a gene or a peak, such as its length."""
    return _matches(heading, _ANNOTATION)


def names_samples(heading: str) -> bool:
    return _matches(heading, _SAMPLE)


def names_time(heading: str) -> bool:
    return _matches(heading, _TIME) or is_time_unit(name_and_unit(heading)[1])


def time_scale(heading: str) -> int | None:
    """Give the place of a heading such as "Month" among the parts of a date, from the year down."""
    scales = (number for number, part in enumerate(_DATE_PARTS) if _matches(heading, part))
    return next(scales, None)


def names_an_axis(heading: str) -> bool:
    return names_time(heading) or heading.lower().startswith("wavelength")


def is_sample_name(name: str) -> bool:
    """Tell whether a mode of this name holds the samples without being told to."""
    return Mode(name[:LONGEST_PARSED], 0).is_named_like_samples
