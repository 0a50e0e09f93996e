import shutil
import sys
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import expect

from tests.browser.driving import downloaded, figure_in, plot_in, raise_rank, running, settle
from tests.browser.proxy import behind_nginx
from tests.support import as_zip, missing, png

COMMAND = [sys.executable, "-c", "import tnviz.cli as c; c.main()"]


def test_a_restart_loses_no_setting(page, tmp_path):
    with running(COMMAND, tmp_path) as app:
        page.goto(f"{app}/classify?seed=77&repeats=50")
        expect(figure_in(page, "scoreboard")).to_be_visible()
        raise_rank(page, "Terms R")
        page.wait_for_url("**terms=4**")
        address, session = page.url, page.evaluate("window.tnvizSession")
    with running(COMMAND, tmp_path, port=urlsplit(app).port):
        page.wait_for_function("old => window.tnvizSession !== old", arg=session)
        expect(page.locator("body.resuming")).to_have_count(0)
        expect(figure_in(page, "scoreboard")).to_contain_text("±")
        expect(page.get_by_role("slider", name="Terms R").first).to_have_value("4")
        assert page.url == address


def test_behind_the_guides_proxy_a_visitor_keeps_their_upload_and_gets_charts_and_files(
    page, tmp_path
):
    if not shutil.which("nginx"):
        missing("needs nginx on PATH")
    faces = np.random.default_rng(0).integers(0, 256, (8, 400, 400), np.uint8)  # over 1 MB
    files = {f"{at % 2}/{at}.png": png(face) for at, face in enumerate(faces)}
    (tmp_path / "mine.zip").write_bytes(as_zip(files))
    with behind_nginx(COMMAND, tmp_path) as (app, _):
        page.goto(f"{app}/common?data=own")
        page.locator("input[type=file]").first.set_input_files(tmp_path / "mine.zip")
        for _ in range(4):  # without the cookie, each load could reach the other server
            plot_in(figure_in(page, "similarity"))
            page.reload()
        plot_in(figure_in(page, "similarity"))
        settle(page)
        page.get_by_role("button", name="Save").first.click()
        assert downloaded(page, "PDF").startswith(b"%PDF")
