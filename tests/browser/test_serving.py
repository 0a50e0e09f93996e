import shutil
import sys
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import downloaded, figure_in, plot_in, raise_rank, running, settle
from tests.browser.proxy import behind_nginx
from tests.support import as_folder, as_zip, missing, png
from tnviz._support.paths import APP_SCRIPT

COMMAND = [sys.executable, "-c", "import tnviz.cli as c; c.main()"]


@pytest.mark.slow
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


@pytest.mark.slow
def test_behind_the_guides_proxy_a_visitor_keeps_their_upload_and_gets_charts_and_files(
    page, tmp_path, capfd
):
    if not shutil.which("nginx"):
        missing("needs nginx on PATH")
    faces = np.random.default_rng(0).integers(0, 256, (8, 400, 400), np.uint8)  # over 1 MB
    files = {f"{at % 2}/{at}.png": png(face) for at, face in enumerate(faces)}
    (tmp_path / "mine.zip").write_bytes(as_zip(files))
    with behind_nginx(COMMAND, tmp_path) as (app, servers):
        page.goto(f"{app}/common?data=own")
        page.locator("input[type=file]").first.set_input_files(tmp_path / "mine.zip")
        for _ in range(4):  # without the cookie, each load could reach the other server
            plot_in(figure_in(page, "similarity"))
            page.reload()
        plot_in(figure_in(page, "similarity"))
        settle(page)
        page.get_by_role("button", name="Save").first.click()
        assert downloaded(page, "PDF").startswith(b"%PDF")

        page.goto(f"{app}/data?data=eth80")
        expect(page.get_by_text("tnviz download eth80")).to_be_visible()
        expect(page.get_by_role("button", name="Download ETH-80")).to_have_count(0)

        for server in servers:
            server.kill()
            server.wait()
        assert page.request.get(app).status == 502  # an error, which nginx would log
    assert (tmp_path / "access.log").read_text() == ""
    assert "127.0.0.1" not in (tmp_path / "error.log").read_text()
    assert "127.0.0.1" not in capfd.readouterr().err


def test_a_file_waits_for_a_slow_browser_while_others_use_the_app(app, page, browser):
    page.add_init_script("HTMLAnchorElement.prototype.click = function () { saved = this.href }")
    page.goto(app)
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="SVG").click()
    address = page.wait_for_function("window.saved").json_value()
    with browser.new_page() as other:
        for _ in range(2):
            other.goto(app)
            expect(other.get_by_text("L = 20", exact=True)).to_be_visible()
            settle(other)
    assert "<svg" in page.request.get(address).text()


@pytest.mark.parametrize(
    "command",
    [COMMAND, [sys.executable, "-m", "streamlit", "run", APP_SCRIPT]],
    ids=["tnviz", "run"],
)
def test_the_users_configuration_wins_and_a_refused_host_is_explained(command, page, tmp_path):
    home, project = tmp_path / "home", tmp_path / "project"
    as_folder({".streamlit/config.toml": b'[theme]\ntextColor = "#102030"'}, home)
    as_folder({".streamlit/config.toml": b'[server]\nallowedHosts = ["lab.example.org"]'}, project)
    with running(command, project, HOME=str(home)) as app:
        page.goto(app)
        expect(page.get_by_text("L = 20", exact=True)).to_be_visible()
        expect(page.get_by_test_id("stApp")).to_have_css("color", "rgb(16, 32, 48)")

        def answer(host, path="learn"):
            return page.request.get(f"{app}/{path}", headers={"Host": host})

        assert answer("lab.example.org:8501").status == 200
        refused = answer("other.example.org:8501")
        assert refused.status == 403
        assert "<pre>--server.allowedHosts other.example.org</pre>" in refused.text()
        assert "<pre>--server.allowedHosts NAME</pre>" in answer("a;<b>").text()
        assert answer("other.example.org", "_stcore/health").status == 200
