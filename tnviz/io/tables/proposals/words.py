"""What a heading's words suggest. A heading is cut short first, so no pattern meets a long text."""

import re

from tnviz.data.modes import Mode
from tnviz.io.tables.labels import LONGEST_PARSED, is_time_unit, name_and_unit

TOTAL = r"(grand |sub-? ?|overall )?(totals?|sum|mean|average|avg\.?|median):?"
SPREAD = r"sd|s\.d\.|sem?|st\.? ?d(ev)?\.?|std\.? ?(dev|err)\.?|%? ?(cv|rsd) ?%?|min|max|n|count"

_COUNTER = re.compile(
    r"|unnamed: \d+|index|#|no\.?|nr\.?|row|id|x|\.\.\.1|obs\w*|row[ ._]?(names?|id|n\w*)"
)
_VALUE = re.compile(r"(value|intensity|signal|measurement|response)s?")
_SPREAD = re.compile(
    r"(.*[ _.])?(sd|sem|st\.? ?d(ev)?|err(or)?|uncertainty|%? ?(cv|rsd) ?%?)"
    r"|s\.d\.|(sd|sem|cv)[ _].*"
)
_TOTAL = re.compile(f"{TOTAL}|all")
_COVARIATE = re.compile(
    r"age|sex|gender|(body ?)?weight|bmi|dose|batch|group|class|label|year|date|time|day|"
    r"temp(erature)?\.?|t ?°.*|cycle( nr\.?)?|lat(itude)?|lon(gitude)?|plate|cage|run|rep(licate)?|"
    r"dilution( factor)?|(.*[ _.])?(id|no\.?|nr\.?|number)"
)
_SAMPLE = re.compile(
    r"(mouse|mice|rat|animal|plant|person|donor|individual|child|chick|tree|id)s?"
    r"([ _.-]?(id|name|no\.?))?"
)
_TIME = re.compile(
    r"(elapsed |kinetic )?(time|day|week|month|year|date|hour|minute|cycle)s?( ?(point|nr\.?))?"
)


def _bare(heading: str) -> str:
    return name_and_unit(heading[:LONGEST_PARSED])[0].lower()


def names_a_counter(heading: str) -> bool:
    return bool(_COUNTER.fullmatch(_bare(heading)))


def names_the_values(heading: str) -> bool:
    return bool(_VALUE.fullmatch(_bare(heading)))


def names_a_spread(heading: str) -> bool:
    # Se is selenium.
    return heading in ("SE", "se") or bool(_SPREAD.fullmatch(_bare(heading)))


def names_a_total(heading: str) -> bool:
    return bool(_TOTAL.fullmatch(_bare(heading)))


def names_a_covariate(heading: str) -> bool:
    """Tell whether a heading names something that is usually known beforehand, such as an age."""
    return bool(_COVARIATE.fullmatch(_bare(heading)))


def names_samples(heading: str) -> bool:
    return bool(_SAMPLE.fullmatch(_bare(heading)))


def names_time(heading: str) -> bool:
    return bool(_TIME.fullmatch(_bare(heading))) or is_time_unit(name_and_unit(heading)[1])


def is_sample_name(name: str) -> bool:
    """Tell whether a mode of this name holds the samples without being told to."""
    return Mode(name[:LONGEST_PARSED], 0).is_named_like_samples
