"""Every page in Firefox, and the parts that rely most on the browser."""

import pytest

from tests.browser.firefox import firefox_path, running_firefox
from tests.support import missing
from tnviz.app.navigation import HOME, PAGES

pytestmark = pytest.mark.slow
QUICK = "data=shapes&repeats=1&features=sum&methods=svd&starts=1"


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    if not firefox_path():
        missing("needs Firefox: put firefox-esr or firefox on PATH")
    with running_firefox(tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


def every_page_shows_a_figure(app, tab):
    for page in PAGES:
        tab.open(f"{app}/{'' if page is HOME else page.name}?{QUICK}")
        tab.until(
            ".html-figure > *, .editor svg",
            "found.some((own) => own.getBoundingClientRect().height > 40)",
        )
        tab.settle()
        tab.until("[data-testid=stMain]", "found[0].scrollWidth <= found[0].clientWidth")
        tab.until("[data-testid=stException]", "found.length === 0")
        assert tab.errors == [], page.name


def the_cube_turns(app, tab):
    tab.open(f"{app}/networks")
    x, y = tab.centre(".scene")
    width = "found[0]?.getBoundingClientRect().width"
    before = tab.until(".scene .face.front", width)
    tab.drag((x, y), (x - 60, y))
    tab.until(".scene .face.front", f"{width} < 0.8 * {before}")


def a_chart_answers_a_hover(app, tab):
    tab.open(f"{app}/analyse?view=check&starts=1")
    x, y = tab.centre(".plot .point")
    tab.point(x - 1, y)
    tab.point(x, y)
    tab.until_text(".plot .hovertext", "leverage")


def the_editor_adds_a_leg(app, tab):
    tab.open(f"{app}/draw?network=ij->ij")
    x, y = tab.centre(".editor .core .paper")
    tab.drag((x, y), (x + 130, y + 70))
    tab.until("input[aria-label=Einsum]", "found[0]?.value === 'ijk->ijk'")


def the_table_grid_takes_a_click(app, tab, table):
    table.write_text("subject,a,b,c\ns1,1.5,2,3\ns2,5,6.5,7\ns3,2,9,4.5\ns4,1,1,5\n")
    tab.open(f"{app}/analyse?tensor=own")
    tab.until("input[type=file]").send_keys(str(table))
    tab.click(tab.centre(".spreadsheet thead button", 2))
    tab.until_text("[data-testid=stMain]", "Column C")


def the_brush_paints(app, tab):
    tab.open(f"{app}/compare?task=fill&tensor=image&methods=tt&holes=painted&strokes=none")
    tab.until(".painter img[src]")
    x, y = tab.centre(".painter")
    tab.drag((x - 30, y), (x + 30, y))
    tab.until_text("[data-testid=stMain]", "On the hidden entries")


# One test, so that only one worker has to start Firefox.
def test_the_app_works_in_firefox(app, tab, tmp_path):
    every_page_shows_a_figure(app, tab)
    for check in (the_cube_turns, a_chart_answers_a_hover, the_editor_adds_a_leg, the_brush_paints):
        check(app, tab)
        assert tab.errors == [], check.__name__
    the_table_grid_takes_a_click(app, tab, tmp_path / "a.csv")
    assert tab.errors == []
