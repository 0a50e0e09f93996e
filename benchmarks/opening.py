"""How soon each opening view is whole after a warm-up and a restart. Run it with `make bench`.

Each load is by a browser with nothing cached, and alternates with one of an empty Streamlit app.
"""

import tempfile
from collections import defaultdict
from statistics import median
from urllib.parse import urlencode

from playwright.sync_api import Browser, sync_playwright
from repaint import EMPTY, new_page
from servers import tnviz_in, wait_until_started, warm_up
from tables import print_table

from tests.browser.driving import QUIET, chromium_path, running
from tnviz.app.navigation import PAGES
from tnviz.app.runtime.warm_up import opening_views

RESTARTS = 3
LINKS = [f"/{'' if page == 'home' else page}?{urlencode(link)}" for page, link in opening_views()]
LINKS = [*LINKS[: len(PAGES)], *LINKS[len(PAGES) :: 7]]  # every page, and three of the lessons
WITH_CHARTS = ["/analyse?", "/classify?"]
# Whole means that the run has ended for good, and that every figure in the window is drawn.
WATCH = """
const inWindow = (selector) =>
  [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")]
    .flatMap((host) => [...(host.shadowRoot?.querySelectorAll(selector) ?? [])])
    .filter((element) => element.getBoundingClientRect().top <= innerHeight);
const isWhole = () =>
  document.querySelector("[data-test-script-state=notRunning] [data-testid=stElementContainer]") &&
  !document.querySelector("[data-testid=stSkeleton]") &&
  inWindow(".plot").every((plot) => plot.parentElement.querySelector("%s"));
window.whole = new Promise((done) => {
  let since;
  let figures = 0;
  const timer = setInterval(() => {
    const drawn = isWhole() ? inWindow(".html-figure:not(:empty)").length : undefined;
    if (drawn === undefined || drawn > figures) since = undefined;
    if (drawn !== undefined) since ??= performance.now();
    figures = drawn ?? 0;
    if (performance.now() - since > 500) done(since), clearInterval(timer);
  }, 20);
});"""
WATCH_FOR_A_HINT = """
const inFigures = (selector) =>
  [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")].flatMap(
    (host) => [...(host.shadowRoot?.querySelectorAll(selector) ?? [])]);
setInterval(() => {
  if (inFigures(".hint, .hovertext").length) window.hinted ??= performance.now();
}, 20);
// A place in the first chart: in a matrix its first cell, and elsewhere a new one each time.
window.pointToHover = async () => {
  await new Promise((done) => setTimeout(done, 20));
  const area = inFigures(".still, .nsewdrag").find((own) => own.getBoundingClientRect().width);
  if (!area) return null;
  const { x, y, width, height } = area.getBoundingClientRect();
  if (area.closest(".square")) return [x + 2 + Math.random(), y + 2];
  return [x + width * Math.random(), y + height * (0.3 + 0.4 * Math.random())];
};"""


def load(browser: Browser, address: str, chart: str = "svg") -> float:
    """Give the seconds until the view is whole. `chart` selects what each chart must hold."""
    with new_page(browser) as page:
        page.add_init_script(WATCH % chart)
        page.goto(address)
        seconds = page.evaluate("window.whole") / 1000
        assert not page.get_by_test_id("stException").count(), address
    return seconds


def first_hint(browser: Browser, address: str) -> float:
    """Give the seconds until a chart shows a hint under a pointer that moves over its points."""
    with new_page(browser) as page:
        page.add_init_script(WATCH_FOR_A_HINT)
        page.goto(address)
        while not (milliseconds := page.evaluate("window.hinted")):
            if place := page.evaluate("pointToHover()"):
                page.mouse.move(*place)
    return milliseconds / 1000


def cell(pairs: list[tuple[float, float]]) -> str:
    if not pairs:
        return ""
    ours, empty = map(median, zip(*pairs, strict=True))
    return f"{ours / empty:.2f} ({ours:.2f} s against {empty:.2f})"


def main() -> None:
    first_visits = defaultdict(list)
    with_charts = defaultdict(list)
    hovers = defaultdict(list)
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET.split())
        warm_up(folder)
        for _ in range(RESTARTS):
            with tnviz_in(folder) as (app, _), running(EMPTY, folder) as empty:
                wait_until_started()
                for link in LINKS:
                    first_visits[link].append((load(browser, app + link), load(browser, empty)))
                for link in WITH_CHARTS:
                    yardstick = load(browser, empty)
                    hovers[link].append((first_hint(browser, app + link), yardstick))
                    with_charts[link].append((load(browser, app + link, ".main-svg"), yardstick))
    columns = (first_visits, hovers, with_charts)
    rows = ([link, *(cell(column[link]) for column in columns)] for link in LINKS)
    header = ["View", "Its first visit", "Until a hover is answered", "Until plotly has drawn"]
    print_table("Times the empty app's load", header, rows)


if __name__ == "__main__":
    main()
