import sys
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.driving import figure_in, raise_rank, running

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
