import re
from importlib.resources import files

from playwright.sync_api import expect

from tests.browser.driving import board, settle


def test_from_a_cell_to_an_image_to_its_explanation_and_back_by_link(app, page):
    page.goto(f"{app}/classify?data=shapes&features=pca,sum&repeats=2&split=objects")
    expect(page.get_by_text("Finished 6 trials")).to_be_visible()
    settle(page)
    board(page, "scoreboard").get_by_role("button", name="Sum of networks").click()
    expect(page.get_by_role("heading", name="Confusion: Sum of networks")).to_be_visible()
    settle(page)
    board(page, "confusion").get_by_role("button", name="star taken for star").click()
    expect(page.get_by_role("heading", name="star recognised")).to_be_visible()
    settle(page)

    image, explained = (
        board(page, "sightings").get_by_role("button").nth(3),
        board(page, "explanation"),
    )
    name = image.get_attribute("title").split(":")[0]
    image.click()
    expect(explained.locator(".explained")).to_contain_text(name)
    expect(explained.locator(".verdict")).to_contain_text("✓ star")
    expect(explained.locator(".neighbours img")).to_have_count(8)
    seen = explained.text_content()
    page.reload()
    expect(explained).to_have_text(seen)


def test_the_rank_curve_fills_in_and_a_click_uses_its_rank(app, page):
    page.goto(f"{app}/classify?features=stacking&repeats=1&view=rank&seed=7")
    curve = board(page, "rank-curve")
    expect(curve.locator("circle").first).to_be_visible()
    expect(curve.locator("circle")).to_have_count(8)
    curve.locator("circle[data-pick='8']").click()
    expect(page).to_have_url(re.compile("r1=8&r2=8"))
    expect(board(page, "scoreboard").locator(".amount").first).to_have_text("64")


def test_accuracy_answers_a_perturbation(app, page):
    page.goto(f"{app}/classify?features=none&repeats=1&view=perturb&perturb=shift&shift=0")
    sentence = page.get_by_text("At this strength")
    expect(sentence).to_contain_text(re.compile(r"Raw pixels 9\d\.\d%"))
    page.get_by_role("slider", name="Shift").press("End")
    expect(sentence).to_contain_text(re.compile(r"Raw pixels [1-4]?\d\.\d%"))


def test_the_papers_page_opens_stored_and_reruns_live(app, page):
    page.goto(f"{app}/papers?splits=1")
    expect(page.get_by_text("tnviz reproduce orl --repeats 100 --seed 0")).to_be_visible()
    first = board(page, "published").get_by_role("link").first.locator("b")
    expect(first).to_contain_text("±")
    page.get_by_role("button", name="Rerun live").click()
    expect(page.get_by_text(re.compile(r"stored run: [1-9]\d* of \d+ accuracies"))).to_be_visible()
    expect(first).to_have_text(re.compile(r"^9\d\.\d$"))
    figure = first.text_content()
    first.click()
    expect(board(page, "scoreboard").locator(".figure b").first).to_have_text(f"{figure}%")
    page.go_back()
    expect(first).to_have_text(figure)
    page.get_by_role("button", name="Back to the stored run").click()
    expect(first).to_contain_text("±")


def test_a_mistake_that_was_opened_stays_open_as_more_trials_come(app, page):
    page.goto(f"{app}/classify?data=shapes&features=none&classifier=1-nn&train=10&repeats=1")
    expect(page.get_by_text("Finished 1 trial")).to_be_visible()
    settle(page)
    board(page, "sightings").get_by_role("button").last.click()
    expect(page).to_have_url(re.compile("cell=.*image="))
    settle(page)
    explained = board(page, "explanation")
    seen = explained.text_content()
    page.goto(page.url.replace("repeats=1", "repeats=12"))
    expect(page.get_by_text("Finished 12 trials")).to_be_visible()
    expect(explained).to_have_text(seen)


def test_an_outdated_figure_that_comes_late_does_not_replace_the_latest(page):
    page.evaluate(
        """async (source) => {
          const script = await import(`data:text/javascript,${encodeURIComponent(source)}`);
          const call = (text) => script.default({
            data: new TextEncoder().encode(`None\\n${text}`), parentElement: document.body,
          });
          call("latest");
          call("outdated")();
        }""",
        (files("tnviz.ui.components") / "board.js").read_text(encoding="utf-8"),
    )
    expect(page.locator(".board")).to_have_text("latest")
