"""Downloads one file, reporting progress."""

import io
from dataclasses import dataclass
from urllib.parse import urlsplit

import pooch

from tnviz.errors import InputError
from tnviz.progress import report

MAX_BYTES = 1_000_000_000
TIMEOUT_SECONDS = 15


@dataclass
class _ProgressBar:
    """A progress bar as pooch expects it. `total` is 0 if the server does not give it."""

    host: str
    received: io.BytesIO
    total: int = 0

    def update(self, _chunk_size: int) -> None:
        done = self.received.tell()
        if max(done, self.total) > MAX_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_BYTES // 10**6:,} MB.")
        of_total = f" of {self.total / 1e6:.0f}" if self.total else ""
        share = min(done / self.total, 1) if self.total else None
        report(f"Downloading from {self.host}: {done / 1e6:.0f}{of_total} MB", share)

    def reset(self) -> None:
        """Do nothing, as there is nothing to redraw."""

    def close(self) -> None:
        """Do nothing, as there is nothing to release."""


def download(url: str) -> io.BytesIO:
    """Download a file into memory, so that a failure leaves nothing on disk."""
    host, received = urlsplit(url).netloc, io.BytesIO()
    report(f"Contacting {host}")
    progress = _ProgressBar(host, received)
    fetch = pooch.HTTPDownloader(progressbar=progress, chunk_size=2**19, timeout=TIMEOUT_SECONDS)
    try:
        fetch(url, received, None)
    except OSError as error:  # the base class of all errors from requests
        if (response := getattr(error, "response", None)) is not None:
            raise InputError(f"the server answered with error {response.status_code}.") from error
        raise InputError("the connection failed or broke off.") from error
    return received
