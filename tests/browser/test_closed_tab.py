import sys

import diskcache
import numpy as np
from playwright.sync_api import expect

from tests.browser.driving import PATIENCE, figure_in, running, settle
from tests.support import as_zip, png

# The app with times of a second at most, which tells at /held what it holds of its visitors' own.
_HURRIED = """
from cachetools import TTLCache
from starlette.middleware import Middleware
from starlette.responses import JSONResponse
from tnviz import cli
from tnviz.app.runtime import cache, housekeeping, kept_uploads, server, warm_up

housekeeping.SECONDS_BETWEEN_ROUNDS = 0.1
kept_uploads._recent = TTLCache(10**9, 0.2)
warm_up.at_start = lambda: None

def held():
    return {
        "recent": len(kept_uploads._recent),
        "uploads": len(kept_uploads._in_use),
        "sessions": len(kept_uploads._sessions),
        "results": len(cache.RESULTS),
    }

def telling(app):
    async def answer(scope, receive, send):
        target = JSONResponse(held()) if scope.get("path") == "/held" else app
        await target(scope, receive, send)
    return answer

server.MIDDLEWARE.append(Middleware(telling))
cli.main()
"""


def test_an_open_tab_keeps_its_upload_and_a_closed_one_leaves_nothing(browser, page, tmp_path):
    pictures = np.random.default_rng(0).integers(0, 256, (4, 12, 12))
    files = {f"{index % 2}/{index}.png": png(picture) for index, picture in enumerate(pictures)}
    (tmp_path / "mine.zip").write_bytes(as_zip(files))
    command = [sys.executable, "-c", _HURRIED, "--server.disconnectedSessionTTL=1"]

    def held_once(is_reached):
        for _ in range(PATIENCE // 100):
            held = page.request.get(f"{app}/held").json()
            if is_reached(held):
                break
            page.wait_for_timeout(100)
        return held

    with running(command, tmp_path, TNVIZ_DISK_MB="") as app:
        with browser.new_page() as tab:
            tab.goto(f"{app}/data?data=own")
            tab.locator("input[type=file]").first.set_input_files(tmp_path / "mine.zip")
            expect(figure_in(tab, "gallery")).to_be_visible()
            settle(tab)
            past_its_time = held_once(lambda held: held["recent"] == 0)
            assert (past_its_time["uploads"], past_its_time["sessions"]) == (1, 1)
            assert past_its_time["results"] > 0
        closed = held_once(lambda held: not any(held.values()))
    assert closed == {"recent": 0, "uploads": 0, "sessions": 0, "results": 0}
    (index,) = tmp_path.rglob("cache.db")
    with diskcache.Cache(index.parent) as on_disk:
        assert len(on_disk) == 0
