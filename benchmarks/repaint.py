"""From a key press to the repainted picture in Chromium. Run it with `make bench`.

Each press alternates with one in an empty Streamlit app, so that a slow spell hits both alike.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

from playwright.sync_api import Browser, Locator, Page, sync_playwright
from servers import TNVIZ
from tables import print_table

from tests.browser.driving import QUIET, chromium_path, figure_in, running

PRESSES = 3
STARTS = 3
EMPTY = [
    *(sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("empty_app.py"))),
    *("--server.address=127.0.0.1", "--browser.gatherUsageStats=false"),
]
# It ends when the frame that holds the change has been painted.
WATCH = """(element) => {
  const plots = element.querySelectorAll(".plot");
  const isShownByStills = element.querySelectorAll(".still").length === plots.length;
  window.repainted = new Promise((done, fail) => {
    setTimeout(fail, 60_000, "The picture did not change.");
    addEventListener("keydown", ({ timeStamp }) => {
      let timer;
      const painted = () => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => {
          clearTimeout(timer);
          timer = setTimeout(done, isShownByStills ? 0 : 700, performance.now() - timeStamp);
        }));
      };
      const observer = new MutationObserver(painted);
      const what = { childList: true, characterData: true, attributeFilter: ["hidden"] };
      // A chart has changed when its new still shows, or else when plotly has drawn it.
      if (!isShownByStills) for (const plot of plots) plot.once("plotly_react", painted);
      else observer.observe(element, { subtree: true, ...what });
    }, { once: true, capture: true });
  });
}"""

REST = """() => new Promise((done, fail) => {
  setTimeout(fail, 120_000, "The page does not come to rest.");
  let since = performance.now();
  const timer = setInterval(() => {
    const now = performance.now();
    if (!document.querySelector("[data-test-script-state=notRunning]")) since = now;
    if (now - since < 500) return;
    clearInterval(timer);
    requestIdleCallback(done, { timeout: 2000 });
  }, 20);
})"""


class Case(NamedTuple):
    """`slider` changes the figure named `picture`. Without a name, it is the figure's own."""

    link: str
    slider: str
    picture: str
    key: str = "ArrowRight"


CASES = [
    Case("/learn?lesson=ll1", "Rank L", "lesson-ll1"),
    Case("/data?data=shapes", "", "gallery"),
    Case("/compare", "Rank R", "columns"),
    Case("/common", "Terms R", "split"),
    Case("/networks?x=1", "Bonds of X", "diagrams"),
    Case("/fusion", "Height rank", "own-networks"),
    Case("/classify?repeats=1", "Terms R", "scoreboard"),
    Case("/papers", "", "published"),
]
CHARTS = [
    Case("/compare?cpd=4&view=inside", "Rank R", "vectors"),
    Case("/compare?tensor=planted", "Rank R", "frontier"),
    Case("/common", "Terms R", "similarity"),
    Case("/fusion", "Height rank", "bases"),
    Case("/fusion", "Height rank", "scatter"),
    Case("/fusion?data=eth80", "Height rank", "scatter"),
    Case("/classify?data=shapes&repeats=1&features=sum", "Height rank", "confusion"),
]
EXPORTED = [
    Case("tensors.html", "Order N", ""),
    Case("cpd.html", "Terms R", ""),
    Case("tucker.html", "Rank in space", "", "ArrowLeft"),
]
EDITS = ["/draw", "/draw?network=mag,nabh,obi,pcgj,qcdhk,rdil,sej,tefk,ufl"]
FILLS = [f"/compare?task=fill&tensor={name}&hidden=50&methods=tt" for name in ("photo", "group")]
ANIMATIONS = [
    Case("/", "", "story", "ArrowLeft"),
    Case("/compare?view=rising", "", "animation", "ArrowLeft"),
]


def wait_for_rest(page: Page) -> None:
    """Wait until the page has made no run for half a second, and the browser is idle."""
    if not page.url.startswith("file:"):
        page.evaluate(REST)


def press(control: Locator, key: str, picture: Locator) -> float:
    """Press the key, and give the milliseconds until the picture is repainted."""
    control.focus()
    picture.evaluate(WATCH)
    control.page.keyboard.press(key)
    return control.page.evaluate("window.repainted")


def show(picture: Locator) -> None:
    """Wait for a picture, and bring it into view if it is a chart."""
    picture.wait_for()
    if picture.locator(".plot").count():
        picture.scroll_into_view_if_needed()
        picture.locator(".js-plotly-plot").last.wait_for()
    wait_for_rest(picture.page)


class Race:
    """A tab on the app and one on the empty app, which take turns."""

    def __init__(self, browser: Browser, app: str, empty: str) -> None:
        self.app = app
        self.page = new_page(browser)
        self.empty = new_page(browser)
        self.empty.goto(empty)

    def multiple(self, presses: list[tuple[Locator, str]], picture: Locator) -> str:
        """Write the median time of these presses as a multiple of the empty app's."""
        slider = self.empty.get_by_role("slider")
        text = self.empty.get_by_test_id("stText")
        ours = []
        theirs = []
        show(picture)
        for turn, (control, key) in enumerate(presses):
            ours.append(press(control, key, picture))
            show(picture)
            theirs.append(press(slider, ("ArrowLeft", "ArrowRight")[turn % 2], text))
        our_median = median(ours)
        their_median = median(theirs)
        return f"{our_median / their_median:.2f} ({our_median:.0f} ms against {their_median:.0f})"

    def row(self, case: Case) -> list[str]:
        page = self.page
        page.goto(self.app + case.link)
        picture = figure_in(page, case.picture)
        if case in ANIMATIONS:
            scrubber = picture.get_by_role("slider")
            return [case.link, self.multiple([(scrubber, case.key)] * PRESSES, picture)]
        if not case.slider:  # its one control is the choice of a set
            first, second = (page.get_by_role("radio", name=name) for name in _sets(case))
            show(picture)
            press(first, "Space", picture)
            turns = [(second, "Space"), (first, "Space")] * 2
            return [case.link, "", self.multiple(turns, picture)]
        if case.link.startswith("/compare"):
            page.get_by_text("Ranks by hand").click()
        slider = page.get_by_role("slider", name=case.slider).first
        new = self.multiple([(slider, "ArrowRight")] * PRESSES, picture)
        seen = self.multiple([(slider, "ArrowLeft")] * PRESSES, picture)
        if case in CHARTS:
            return [case.link, case.picture, new, seen]
        return [case.link, new, seen]

    def first_fill(self, link: str) -> list[str]:
        """Hide a larger share, until the first fill of the new holes shows."""
        self.page.goto(self.app + link)
        slider = self.page.get_by_role("slider", name="Hidden")
        return [link, self.multiple([(slider, "ArrowRight")] * 3, figure_in(self.page, "fills"))]

    def exported(self, site: Path, case: Case) -> list[str]:
        self.page.goto(f"{site.as_uri()}/{case.link}")
        slider = self.page.get_by_role("slider", name=case.slider)
        picture = self.page.locator(".work .html-figure")
        return [case.link, self.multiple([(slider, case.key)] * PRESSES, picture)]

    def edit(self, link: str) -> list[str]:
        """Give a core one more leg, until the line with the result's shape and cost has changed."""
        self.page.goto(self.app + link)
        cores = self.page.locator(".editor .core")
        summary = self.page.locator(".editor .summary")
        return [link, self.multiple([(cores.nth(n % 3), "l") for n in range(PRESSES)], summary)]


def _sets(case: Case) -> tuple[str, str]:
    return ("ETH-80", "ORL") if case.link == "/papers" else ("ORL", "Shapes")


def new_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(120_000)
    return page


def first_picture(browser: Browser, command: list[str], selector: str) -> float:
    """Give the seconds from the command until what the selector names is on screen."""
    page = new_page(browser)
    start = perf_counter()
    with tempfile.TemporaryDirectory() as folder, running(command, folder) as address:
        page.goto(address)
        page.locator(selector).first.wait_for()
        seconds = perf_counter() - start
        page.close()
    return seconds


def main() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET.split())
        turns = [
            (
                first_picture(browser, TNVIZ, ".html-figure img"),
                first_picture(browser, EMPTY, "[data-testid=stText]"),
            )
            for _ in range(STARTS)
        ]
        ours, theirs = map(median, zip(*turns, strict=True))
        start = [[f"{ours / theirs:.2f} ({ours:.1f} s against {theirs:.1f})"]]
        print_table("From the command to the first picture", ["Times the empty app"], start)
        eth80 = {"TNVIZ_ETH80": os.environ["TNVIZ_ETH80"]}
        with running(TNVIZ, folder, **eth80) as app, running(EMPTY, folder) as empty:
            race = Race(browser, app, empty)
            for title, header, cases in (
                ("A control", ["Page", "A new rank", "Settings seen before"], CASES),
                (
                    "A chart in view",
                    ["Page", "Chart", "A new rank", "Settings seen before"],
                    CHARTS,
                ),
                ("A step of an animation", ["Page", "Step"], ANIMATIONS),
            ):
                rows = map(race.row, cases)
                print_table(f"{title}, as a multiple of the empty app's rerun", header, rows)
            print_table("A first fill", ["Page", "New holes"], map(race.first_fill, FILLS))
            print_table("An edit of a drawing", ["Page", "A new leg"], map(race.edit, EDITS))
            site = Path(folder, "site")
            subprocess.run([*TNVIZ, "site", site], check=True)
            rows = [race.exported(site, case) for case in EXPORTED]
            print_table("A control of the exported course", ["Lesson", "A step"], rows)


if __name__ == "__main__":
    main()
