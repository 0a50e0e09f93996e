"""Starts the real app, and works its controls as a visitor would."""

import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import expect

from tnviz.app.navigation import PAGES

PATIENCE = int(os.environ.get("TNVIZ_TEST_PATIENCE", 90_000))  # milliseconds
expect.set_options(timeout=PATIENCE)
QUIET = """--enable-unsafe-swiftshader --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync"""
_IS_DRAWN = """plot => {
  const root = plot.closest(".html-figure"), data = plot.parentElement.querySelector("script");
  return root.markup === (root.options.markup ?? null) && plot.state.startsWith(data.textContent);
}"""


def chromium_path():
    # The headless shell loads a page in less than half the time of the whole browser.
    first = os.environ.get("TNVIZ_CHROMIUM", "chromium-headless-shell")
    names = [first, "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def running(command, folder, **environment):
    """The address of the app that `command` starts in `folder`, which also takes its cache."""
    with started(command, folder, **environment) as (address, _):
        yield address


@contextmanager
def started(command, folder, port=0, base_path="", **environment):
    """The same, with the server's process."""
    port = port or free_port()
    address = f"http://127.0.0.1:{port}{base_path}"
    usual = {"TNVIZ_ETH80": "", "TNVIZ_CACHE": str(folder), "TNVIZ_DISK_MB": "0"}
    environment = {**os.environ, **usual, **environment}
    flags = ["--server.port", str(port), "--server.headless", "true"]
    if base_path:
        flags += ["--server.baseUrlPath", base_path]
    with subprocess.Popen(
        [*command, *flags], cwd=folder, env=environment, stdout=subprocess.DEVNULL
    ) as server:
        try:
            wait_for_answer(address, server)
            yield address, server
        finally:
            server.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for_answer(address, server):
    deadline = time.monotonic() + PATIENCE / 1000
    while not _answers(address):
        assert server.poll() is None, "The server did not start."
        assert time.monotonic() < deadline, "The server does not answer."
        time.sleep(0.05)


def _answers(address):
    try:
        build_opener(ProxyHandler({})).open(f"{address}/_stcore/health", timeout=5).close()
    except OSError:
        return False
    return True


def figure_in(page, key):
    return page.locator(f".st-key-{key} .html-figure")


def plot_in(figure):
    """The figure's first chart, in view and drawn."""
    plot = figure.locator(".plot").first
    expect(plot).to_be_attached()
    plot.evaluate("plot => plot.scrollIntoView({ block: 'center' })")
    expect(plot.locator(".main-svg").first).to_be_visible()
    # A redraw would take a tooltip away, so wait for the latest data to be on the plot.
    plot.page.wait_for_function(_IS_DRAWN, arg=plot.element_handle())
    return plot


def point_at(plot, x, y):
    """Moves the pointer to a place on the chart's own axes, and gives that place on the screen."""
    place = plot.evaluate(
        """(plot, [x, y]) => {
          const { xaxis, yaxis } = plot._fullLayout, { left, top } = plot.getBoundingClientRect();
          return [left + xaxis._offset + xaxis.d2p(x), top + yaxis._offset + yaxis.d2p(y)];
        }""",
        [x, y],
    )
    plot.page.mouse.move(*place)
    return place


def settle(page):
    """Waits for the end of the run, whose figures arrive one by one."""
    if page.url.startswith("file:"):  # the exported course
        expect(page.locator("[aria-busy]")).to_have_count(0)
    else:
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )


def open_page(page, title):
    if group := next(each.group for each in PAGES if each.title == title):
        page.get_by_test_id("stTopNavSection").filter(has_text=group).first.click()
    page.get_by_test_id(re.compile("stTopNav.*Link")).filter(has_text=title).first.click()


def choose_data(page, name):
    page.get_by_test_id("stSidebar").get_by_text(name, exact=True).click()


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().read_bytes()


def raise_rank(page, label):
    page.get_by_role("slider", name=label).press("ArrowRight")


@contextmanager
def changing(*, picture, number):
    """Fails unless the block changes both an image and a text that are on the page already."""
    expect(picture).to_be_visible()
    source, text = picture.get_attribute("src"), number.text_content()
    yield
    expect(picture).not_to_have_attribute("src", source)
    expect(number).not_to_have_text(text)
