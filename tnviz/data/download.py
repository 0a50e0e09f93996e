"""Downloads one file, reporting progress."""

import io
from urllib.parse import urlsplit

import pooch

from tnviz.errors import InputError
from tnviz.progress import report

MAX_BYTES = 1_000_000_000
TIMEOUT_SECONDS = 15


class _Meter:
    """What pooch expects of a progress bar. `total` is 0 when the server does not give it."""

    def __init__(self, host: str, received: io.BytesIO) -> None:
        self.host = host
        self.received = received
        self.total = 0

    def update(self, _chunk_size: int) -> None:
        done = self.received.tell()
        if max(done, self.total) > MAX_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_BYTES // 10**6:,} MB.")
        of_total = f" of {self.total / 1e6:.0f}" if self.total else ""
        report(
            f"Downloading from {self.host}: {done / 1e6:.0f}{of_total} MB",
            min(done / self.total, 1) if self.total else None,
        )

    def reset(self) -> None:
        """Nothing to redraw."""

    def close(self) -> None:
        """Nothing to release."""


def download(url: str) -> io.BytesIO:
    """The file at `url`, in memory, so that a failure leaves nothing on disk."""
    host = urlsplit(url).netloc
    received = io.BytesIO()
    report(f"Contacting {host}")
    fetch = pooch.HTTPDownloader(
        progressbar=_Meter(host, received), chunk_size=2**19, timeout=TIMEOUT_SECONDS
    )
    try:
        fetch(url, received, None)
    except OSError as error:  # the base class of all errors from requests
        response = getattr(error, "response", None)
        if response is not None:
            raise InputError(f"the server answered with error {response.status_code}.") from error
        raise InputError("the connection failed or broke off.") from error
    return received
