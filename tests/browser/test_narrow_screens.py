"""Every page and lesson stays whole and legible on a phone and on a tablet."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import settle
from tnviz.app.navigation import HOME, PAGES
from tnviz.course.lessons import course

WIDTHS = (1024, 768, 390)
HEIGHT = 1600  # a figure that is out of view is drawn late
# Views that no switch in the body of a page leads to, and settings that make slow pages quick.
LINKS = {
    "data": ("", "class=s1", "data=own"),
    "networks": ("", "fill=images&summands=4"),
    "compare": ("data=shapes&tensor=image",),
    "common": ("", "data=measured"),
    "fusion": ("", "data=measured"),
    "classify": ("data=shapes&repeats=2", "data=measured&tensor=serology&repeats=1&features=sum"),
    "papers": ("data=orl", "data=eth80"),
}
ADDRESSES = [
    f"/{'' if entry is HOME else entry.name}?{link}".rstrip("?")
    for entry in PAGES
    for link in LINKS.get(entry.name, [""])
]

FAULTS = """async () => {
  await document.fonts.ready;
  // A chart is drawn, and takes a new width, only when it comes near.
  const hosts = [...document.querySelectorAll("[data-testid=stMain] *")];
  const plots = hosts.flatMap((each) => [...(each.shadowRoot?.querySelectorAll(".plot") ?? [])]);
  for (const plot of plots) {
    for (let frame = 0; plot.clientWidth && plot.layout?.width !== plot.clientWidth; frame++) {
      if (frame > 3000) return ["a chart is never drawn at its width"];
      plot.scrollIntoView({ block: "nearest" });
      await new Promise(requestAnimationFrame);
    }
  }
  // Streamlit lays some parts out in script, a frame after their size has changed.
  const main = document.querySelector("[data-testid=stMain]");
  for (let before, calm = 0; calm < 2; ) {
    await new Promise(requestAnimationFrame);
    const now = [main.clientWidth, main.scrollWidth, main.scrollHeight].join();
    [before, calm] = [now, now === before ? calm + 1 : 0];
  }

  const faults = new Set(), placed = [], screen = main.getBoundingClientRect();
  const name = (node) => `"${(node.alt ?? node.ariaLabel ?? node.textContent).slice(0, 40)}"`;
  const sticksOut = (box, frame) => box.left < frame.left - 1 || box.right > frame.right + 1;

  const place = (node, box, { frames, group }) => {
    // A list that scrolls down hides its later rows.
    if (frames.every((frame) => box.bottom <= frame.bottom + 2 || frame === screen)) {
      placed.push({ node, box, group });
    }
  };
  const read = (node, element, within) => {
    const { frames } = within;
    const range = new Range();
    range.selectNode(node);
    const size = parseFloat(getComputedStyle(element).fontSize);
    const scale = element.getScreenCTM?.();
    const isTiny = scale && size * Math.hypot(scale.a, scale.b) < 7;
    if (isTiny) faults.add(`tiny text: ${name(node)}`);
    for (const box of range.getClientRects()) {
      if (frames.some((frame) => sticksOut(box, frame))) faults.add(`cut text: ${name(node)}`);
      if (!element.closest(".katex")) place(node, box, within); // its boxes are far from its ink
    }
  };
  const visit = (element, within) => {
    const style = getComputedStyle(element);
    const box = element === main ? screen : element.getBoundingClientRect();
    const isBoxless = style.display === "contents";
    if (!isBoxless && !element.checkVisibility({ opacityProperty: true })) return;
    const clips = style.overflowX !== "visible";
    if (style.position === "fixed") return; // the timer floats over the page
    if (clips && style.position === "absolute" && box.width <= 1) return; // for screen readers
    if (/auto|scroll/.test(style.overflowX) && element.scrollWidth > element.clientWidth + 1) {
      faults.add(`sideways scroll: ${element === main ? "the page" : name(element)}`);
    }
    if (element.matches(".html-figure :is(img, svg:not(svg svg))")) {
      const least = Math.min(24, (parseFloat(element.getAttribute("width")) || 48) / 2);
      if (box.width < least) faults.add(`picture without width: ${name(element)}`);
      if (sticksOut(box, screen)) faults.add(`cut picture: ${name(element)}`);
      if (element.matches("img")) place(element, box, within);
    }
    const inside = {
      frames: clips ? [...within.frames, box] : within.frames,
      // These lay their own parts over one another on purpose.
      group: within.group ?? (element.matches(".scene, .deck, .cells") ? element : null),
    };
    for (const node of (element.shadowRoot ?? element).childNodes) {
      if (node instanceof Element) visit(node, inside);
      else if (node instanceof Text && node.data.trim() && style.visibility === "visible") {
        read(node, element, inside);
      }
    }
  };
  visit(main, { frames: [] });
  if (document.documentElement.scrollWidth > innerWidth) faults.add("sideways scroll: the window");

  placed.forEach((a, at) => {
    for (const b of placed.slice(0, at)) {
      if (a.node === b.node || (a.group && a.group === b.group)) continue;
      const shared = (from, to) =>
        Math.min(a.box[to], b.box[to]) - Math.max(a.box[from], b.box[from]);
      // A line's box is a third taller than its letters.
      const slack = Math.min(a.box.height, a.box.width, b.box.height, b.box.width, 18) / 3;
      const overlap = [shared("left", "right"), shared("top", "bottom")];
      const isTurned = ({ node }) => node.parentElement.matches("text[transform*='rotate(-90']");
      const [along, across] = [a, b].every(isTurned) ? overlap.reverse() : overlap;
      if (along > 2 && across > slack) {
        faults.add(`overlap: ${name(b.node)} and ${name(a.node)}`);
      }
    }
  });
  return [...faults];
}"""


def wait_for_figures(page):
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    settle(page)
    # A page that fills in reruns itself, and seems at rest between two runs.
    expect(page.locator("[role=progressbar]:not([aria-valuenow='100'])")).to_have_count(0)
    settle(page)
    expect(page.locator("[data-testid=stSkeleton], .html-figure:empty")).to_have_count(0)


def choose(page, option):
    # The address changes once the run has begun, so the run that ends next is this one.
    before = page.url
    option.dispatch_event("click")
    page.wait_for_url(lambda url: url != before)
    wait_for_figures(page)


def views(page):
    """Stops at the view on show, and at each other option of its switches."""
    yield
    switches = page.locator("[data-testid=stMain] [role=radiogroup]")
    # From the last, since an earlier switch can take a later one away.
    for switch in reversed(switches.all()):
        for label in switch.get_by_role("radio", checked=False).all_inner_texts():
            choose(page, switch.get_by_role("radio", name=label, exact=True))
            yield


def lessons(page):
    yield from views(page)
    for _ in course():  # the last one leads to the results
        choose(page, page.get_by_role("link", name="Next"))
        yield from views(page)


@pytest.mark.slow
@pytest.mark.parametrize("address", ADDRESSES)
def test_nothing_scrolls_sideways_overlaps_vanishes_or_is_cut(app, page, address):
    page.goto(app + address)
    wait_for_figures(page)
    faults = []
    for _ in lessons(page) if address == "/learn" else views(page):
        for width in WIDTHS:
            page.set_viewport_size({"width": width, "height": HEIGHT})
            where = f"{page.url.removeprefix(app)} at {width} px"
            faults += [f"{where}: {fault}" for fault in page.evaluate(FAULTS)]
    assert not faults, "\n".join(faults)
