"""How an einsum is spelt: with a letter for each index as in NumPy, or a word as in einops."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

ELLIPSIS = "..."
WORD = "[A-Za-z][A-Za-z0-9_]*"
_QUOTES = "\"'`“”\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}"
_QUOTED = re.compile(f"[{_QUOTES}]+(?P<inside>[^{_QUOTES}]*)[{_QUOTES}]+")
_CALL = re.compile(r"\b(einsum|contract)\w*\s*\(")
_ARROW = re.compile("->|→")
_TWO_NAMES = re.compile(r"\w\s+\w")


def is_letter(index: str) -> bool:
    """Tell whether an index needs no space around it. The ellipsis needs none."""
    return len(index) == 1 or index == ELLIPSIS


def term_text(indices: Iterable[str]) -> str:
    """Write some indices as in "ij" or "row col"."""
    names = list(indices)
    return "".join(names) if all(map(is_letter, names)) else " ".join(names)


def einsum_text(inputs: Sequence[Sequence[str]], output: Sequence[str]) -> str:
    """Write an einsum so that it is read back as the same indices."""
    if all(is_letter(index) for term in inputs for index in term):
        return f"{','.join(map(''.join, inputs))}->{''.join(output)}"
    text = f"{', '.join(map(' '.join, inputs))} -> {' '.join(output)}".strip()
    if looks_like_words(text):
        return text
    return re.sub(WORD, lambda name: name[0] if is_letter(name[0]) else f"({name[0]})", text)


def einsum_span(text: str) -> tuple[int, int]:
    """Find the einsum within quotes, or within a pasted call. Otherwise it is the whole text."""
    strings = list(_QUOTED.finditer(text))
    is_quoted = len(strings) == 1 and strings[0].group() == text.strip()
    if not strings or not (is_quoted or _CALL.search(text)):
        return 0, len(text)
    # An operand or an option may hold a string too.
    with_arrow = [string for string in strings if _ARROW.search(string["inside"])]
    return (with_arrow or strings)[0].span("inside")


def looks_like_words(einsum: str) -> bool:
    """Tell whether "row" more likely means one index than three."""
    words = _words(einsum)
    if any(f"({word})" in einsum for word in words):
        return True
    if _TWO_NAMES.search(einsum):
        return any(
            count > 1 or len(word) > 2 or not word.isalpha() for word, count in words.items()
        )
    return any(count > 1 and not word.isalpha() for word, count in words.items())


def may_be_words(einsum: str) -> bool:
    """Tell whether reading words is sensible at all. It is not for "ij, jk -> ik"."""
    words = _words(einsum)
    if not words:
        return False
    if looks_like_words(einsum) or _TWO_NAMES.search(einsum):
        return True
    return " " in einsum and bool(_ARROW.search(einsum)) and min(words.values()) > 1


def _words(einsum: str) -> Counter[str]:
    return Counter(name for name in re.findall(WORD, einsum) if not is_letter(name))
