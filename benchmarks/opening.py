"""How soon each opening view is whole after a warm-up and a restart. Run it with `make bench`.

Each load is by a browser with nothing cached, and alternates with one of an empty Streamlit app.
"""

import tempfile
from statistics import median
from time import sleep
from urllib.parse import urlencode

from playwright.sync_api import Browser, sync_playwright
from repaint import EMPTY, new_page
from servers import SECONDS_TO_START, tnviz_in, warm_up
from tables import print_table

from tests.browser.driving import QUIET, chromium_path, running
from tnviz.app.navigation import PAGES
from tnviz.app.warm_up import opening_views

RESTARTS = 3
LINKS = [f"/{PAGES[at].name * bool(at)}?{urlencode(query)}" for at, query in opening_views()]
# Whole means that the run has ended for good, and that every chart in the window is drawn.
WATCH = """
const isDrawn = (plot) => plot.getBoundingClientRect().top > innerHeight || plot.firstElementChild;
const plots = () => [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")].flatMap(
  (host) => [...(host.shadowRoot?.querySelectorAll(".plot") ?? [])]);
const isWhole = () =>
  document.querySelector("[data-test-script-state=notRunning] [data-testid=stElementContainer]") &&
  !document.querySelector("[data-testid=stSkeleton]") && plots().every(isDrawn);
window.whole = new Promise((done) => {
  let since;
  const timer = setInterval(() => {
    since = isWhole() ? since ?? performance.now() : undefined;
    if (performance.now() - since > 500) done(since), clearInterval(timer);
  }, 20);
});"""


def load(browser: Browser, address: str) -> float:
    with new_page(browser) as page:
        page.add_init_script(WATCH)
        page.goto(address)
        seconds = page.evaluate("window.whole") / 1000
        assert not page.get_by_test_id("stException").count(), address
    return seconds


def cell(pairs: list[tuple[float, float]]) -> str:
    ours, empty = map(median, zip(*pairs, strict=True))
    return f"{ours / empty:.2f} ({ours:.2f} s against {empty:.2f})"


def main() -> None:
    later, at_once = ({link: [] for link in LINKS} for _ in range(2))
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET.split())
        warm_up(folder)
        for _ in range(RESTARTS):
            with tnviz_in(folder) as (app, _), running(EMPTY, folder) as empty:
                sleep(SECONDS_TO_START)
                for link in LINKS:
                    later[link].append((load(browser, app + link), load(browser, empty)))
        for link in LINKS[: len(PAGES)]:
            with tnviz_in(folder) as (app, _):
                ours = load(browser, app + link)
            with running(EMPTY, folder) as empty:
                at_once[link].append((ours, load(browser, empty)))
    rows = ([link, cell(later[link]), at_once[link] and cell(at_once[link])] for link in LINKS)
    header = ["View", "Its first visit", "The instant that the server answers"]
    print_table("Times the empty app's load", header, ([each or "" for each in r] for r in rows))


if __name__ == "__main__":
    main()
