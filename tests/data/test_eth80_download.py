"""The download, against a server on loopback."""

import hashlib
import shutil
import sys
from functools import cache

import pytest

import tnviz
from tests.support import as_zip, mock_eth80, serving, whole_mock_archive
from tnviz import cli
from tnviz._support.paths import cache_folder
from tnviz._support.progress import listening
from tnviz.data import eth80, eth80_views
from tnviz.data.eth80 import SOURCES as REAL_SOURCES


@cache
def small_archive():
    """The whole set, if an object has one view. The padding makes it come in several chunks."""
    return as_zip(mock_eth80(views=1) | {"padding": bytes(2**20)})


@pytest.fixture
def one_view_each(monkeypatch):
    monkeypatch.setattr(eth80_views, "VIEWS_PER_OBJECT", 1)
    monkeypatch.setattr(eth80_views, "VIEW_COUNT", 80)
    monkeypatch.setattr(eth80, "VIEW_COUNT", 80)


@pytest.fixture
def sources(monkeypatch, one_view_each):
    """Points the download at the given paths, and returns the list of requests."""
    files = {
        "/whole": small_archive(),
        "/cut": small_archive(),
        "/page": b"<html>Moved</html>",
        "/part": as_zip(mock_eth80(classes=1, views=1)),
        "/unmasked": as_zip(mock_eth80(masks=False, views=1)),
    }
    with serving(files) as (address, asked):

        def use(*paths):
            monkeypatch.setattr(eth80, "SOURCES", tuple(address + path for path in paths))
            return asked

        yield use


def test_a_download_reports_progress_and_happens_once(sources):
    asked, shares = sources("/whole", "/page"), []
    assert eth80.eth80_if_present() is None
    with listening(lambda activity, share: "Downloading" in activity and shares.append(share)):
        first = tnviz.load_eth80()
    assert len(first) == 80
    assert first.notes == ()
    assert shares == sorted(shares)
    assert shares[0] < shares[-1] == 1
    assert eth80.eth80_if_present().fingerprint == first.fingerprint
    assert tnviz.load_eth80(size=4).image_shape == (4, 4, 3)
    assert asked == ["/whole"]


def test_the_second_source_stands_in_for_the_first(sources):
    asked = sources("/absent", "/whole")
    assert len(tnviz.load_eth80()) == 80
    assert asked == ["/absent", "/whole"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/absent", "error 404"),
        ("/cut", "broke off"),
        ("/page", "not a zip or tar archive"),
        ("/part", "10 of 80 views"),
        ("/unmasked", "lacks the masks of 80 views"),
    ],
)
def test_a_failed_download_leaves_nothing_and_says_what_to_do(sources, path, cause):
    sources(path)
    with pytest.raises(tnviz.InputError, match=f"(?s){cause}.*set TNVIZ_ETH80"):
        tnviz.load_eth80()
    assert not cache_folder().exists()


def test_every_source_has_https_or_a_digest():
    unprotected = [url for url in REAL_SOURCES if not url.startswith("https://")]
    assert unprotected == list(eth80.SHA256)


def test_a_file_with_another_digest_is_refused_before_it_is_read(sources, monkeypatch):
    asked = sources("/page", "/whole")
    published = hashlib.sha256(small_archive()).hexdigest()
    monkeypatch.setattr(eth80, "SHA256", dict.fromkeys(eth80.SOURCES, published))
    assert len(tnviz.load_eth80(size=4, crop="frame")) == 80
    assert asked == ["/page", "/whole"]

    shutil.rmtree(cache_folder())
    sources("/page")
    with pytest.raises(tnviz.InputError, match="SHA-256 checksum differs"):
        tnviz.load_eth80()
    assert not cache_folder().exists()


def test_the_operators_command_downloads_it_for_the_app(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["tnviz", "download", "eth80"])
    with serving({"/whole": whole_mock_archive()}) as (address, _):
        monkeypatch.setattr(eth80, "SOURCES", (f"{address}/whole",))
        cli.main()
    assert "ETH-80 is ready, with 3,280 views" in capsys.readouterr().out
    assert len(eth80.eth80_if_present()) == 3280


def test_a_download_past_the_limit_is_refused(sources, monkeypatch):
    sources("/whole")
    monkeypatch.setattr(eth80, "MAX_DOWNLOAD_BYTES", 1000)
    with pytest.raises(tnviz.InputError, match="larger than the limit"):
        tnviz.load_eth80()


def test_an_abandoned_download_leaves_nothing(sources):
    def abandon(activity, _share):
        if "Preparing" in activity:
            raise KeyboardInterrupt

    sources("/whole")
    with listening(abandon), pytest.raises(KeyboardInterrupt):
        tnviz.load_eth80()
    assert not cache_folder().exists()
