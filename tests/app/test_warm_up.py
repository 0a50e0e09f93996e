import sys
from unittest.mock import Mock

import pytest

from tests.app.visiting import figure_text, visit
from tnviz import cli
from tnviz.app.navigation import PAGES
from tnviz.app.pages import learn
from tnviz.app.runtime import built_in, cache, disk_cache, warm_up
from tnviz.course import lessons, spectra
from tnviz.course.lessons import course


@pytest.fixture
def run_command(monkeypatch, empty_cache, disk_cache_on):
    """`tnviz warm-up`, for an app with one quick page and one lesson."""
    lesson = {"unique": course()["unique"]}
    monkeypatch.setattr(lessons, "course", lambda: lesson)
    monkeypatch.setattr(learn, "course", lambda: lesson)
    monkeypatch.setattr(warm_up, "opening_views", lambda: [("networks", {})])
    monkeypatch.setattr(warm_up, "_IN_THE_TEACHERS_PLAN", [])
    monkeypatch.setattr(disk_cache, "_MIN_SECONDS", 0)
    monkeypatch.setattr(sys, "argv", ["tnviz", "warm-up"])
    return cli.main


def test_the_full_warm_up_lists_every_page_and_lesson():
    views = warm_up.opening_views()
    assert [page for page, link in views if not link] == [page.name for page in PAGES]
    assert [link["lesson"] for _, link in views if link] == list(course())


def test_after_the_command_a_restarted_app_computes_neither_a_view_nor_a_setting(
    run_command, empty_cache, monkeypatch, capsys
):
    run_command()
    assert "Every lesson and opening view is ready" in capsys.readouterr().out

    empty_cache()
    monkeypatch.setattr(disk_cache, "store", store := Mock())
    assert figure_text(visit("networks"))
    store.assert_not_called()
    monkeypatch.setattr(spectra, "REFITS", None)  # so that computing a blend would fail
    assert "times as large" in figure_text(visit("learn", lesson="unique", **{"unique.angle": 45}))


def test_a_page_that_fails_stops_the_command(run_command, monkeypatch):
    monkeypatch.setattr("tnviz.app.pages.networks.show", Mock(side_effect=KeyError("a fault")))
    with pytest.raises(RuntimeError, match="/networks failed"):
        run_command()


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [("TNVIZ_DISK_MB", "0", "TNVIZ_DISK_MB is 0"), ("TNVIZ_CACHE", __file__, "cannot be written")],
)
def test_the_command_says_so_if_nothing_could_be_kept(
    run_command, monkeypatch, capsys, variable, value, cause
):
    monkeypatch.setenv(variable, value)
    with pytest.raises(SystemExit, match="2"):
        run_command()
    assert cause in capsys.readouterr().err


def test_a_start_prepares_the_front_page_and_little_else(
    empty_cache, disk_cache_on, monkeypatch, tmp_path
):
    monkeypatch.setattr(warm_up, "_SECONDS_FOR_THE_FIRST_VISIT", 0)
    warm_up.at_start()
    cache.forget_ended()
    prepared = set(cache.RESULTS)
    assert built_in.shapes.known() is not None
    assert cache.RESULTS.currsize < 60e6
    assert sum(path.stat().st_size for path in tmp_path.rglob("*.val")) < 20e6
    assert "error 0." in figure_text(visit("home"))
    assert set(cache.RESULTS) == prepared
