"""Writes the course to a folder, and never over a file that it did not write."""

import hashlib
import json
import os
from pathlib import Path
from urllib.parse import urlsplit

from tnviz._support.errors import InputError
from tnviz._support.progress import report
from tnviz._support.wording import some_of
from tnviz.site.pages import site_files

_MANIFEST = "tnviz-site.json"
_FORMAT = 1


def export(folder: Path, app: str | None = None) -> int:
    """Write the files, remove those that only an earlier export had, and give their size in bytes.

    The manifest lists the digests of what was written, so an edited file counts as someone else's.
    """
    if app is not None and not _is_base_address(app):
        raise InputError(
            f"--app is {app!r}, but must be an address such as https://example.org/tnviz."
        )
    makers = site_files(app)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _check_folder(folder, list(makers))
        contents = {}
        for done, (name, make) in enumerate(makers.items()):
            report(name, done / len(makers))
            contents[name] = make().encode()
        old = _check_folder(folder, list(makers))  # again, as that took a while
        new = {name: [_digest(content)] for name, content in contents.items()}
        # Should the writing be cut short, both versions of each file are known as ours.
        both = {name: old.get(name, []) + new.get(name, []) for name in old | new}
        _write_manifest(folder, both)
        for name, content in contents.items():
            (folder / name).write_bytes(content)
        for path in folder.iterdir():
            if path.name not in new and _is_ours(path, old):
                path.unlink()
        _write_manifest(folder, new)
    except OSError as error:
        raise InputError(
            f"{error.filename or folder} cannot be written: {error.strerror}."
        ) from error
    return sum(map(len, contents.values()))


def _is_base_address(text: str) -> bool:
    is_web = urlsplit(text).scheme in ("http", "https")
    return is_web and not any(character in text for character in "?# ")


def _check_folder(folder: Path, names: list[str]) -> dict[str, list[str]]:
    """Refuse to replace anything of someone else's. Give the earlier export's digests."""
    digests, is_manifest_ours = _read_manifest(folder / _MANIFEST)
    foreign = [] if is_manifest_ours else [_MANIFEST]
    for name in names:
        if os.path.lexists(folder / name) and not _is_ours(folder / name, digests):
            foreign.append(name)
    if foreign:
        raise InputError(
            f"{folder} has {some_of(foreign)}, which tnviz did not write or which someone has "
            "changed since. Nothing was written. Move those files away, or choose another folder."
        )
    return digests


def _read_manifest(path: Path) -> tuple[dict[str, list[str]], bool]:
    """Give the digests that it lists, and whether an export may write over it."""
    if not os.path.lexists(path):
        return {}, True
    try:
        manifest = json.loads(path.read_bytes())
        digests = {name: list(listed) for name, listed in manifest["files"].items()}
        return digests, manifest["format"] == _FORMAT and not path.is_symlink()
    except (ValueError, KeyError, TypeError, AttributeError):
        return {}, False


def _is_ours(path: Path, digests: dict[str, list[str]]) -> bool:
    is_plain = path.name in digests and path.is_file() and not path.is_symlink()
    return is_plain and _digest(path.read_bytes()) in digests[path.name]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _write_manifest(folder: Path, digests: dict[str, list[str]]) -> None:
    (folder / _MANIFEST).write_text(json.dumps({"format": _FORMAT, "files": digests}, indent=1))
