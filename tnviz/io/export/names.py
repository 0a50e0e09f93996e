"""Names for saved files."""

import re

_MAX_LENGTH = 80


def file_stem(*titles: str) -> str:
    """Make a file's name of titles, without its ending."""
    text = " ".join(titles).lower().replace("'", "")
    words = re.findall(r"[a-z0-9]+", text)
    return "-".join(words)[:_MAX_LENGTH]
