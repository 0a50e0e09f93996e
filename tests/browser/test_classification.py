import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import figure_in, plot_in, point_at, settle
from tnviz.app.widgets.components import _figure_script


@pytest.mark.slow
def test_from_a_cell_to_an_image_to_its_explanation_and_back_by_link(app, page, shapes):
    page.goto(f"{app}/classify?data=shapes&features=pca,sum&repeats=2&split=objects")
    expect(page.get_by_text("Finished 6 trials")).to_be_visible()
    settle(page)
    spans = (
        figure_in(page, "scoreboard")
        .locator(".strip")
        .evaluate_all(
            "strips => strips.map(s => s.getBoundingClientRect()).map(box => [box.left, box.right])"
        )
    )
    assert spans[-2:] == spans[:2], "Each label stands under its gridline."
    figure_in(page, "scoreboard").get_by_role("button", name="Sum of networks").click()
    expect(page.get_by_role("heading", name="Confusion: Sum of networks")).to_be_visible()
    settle(page)
    confusion = figure_in(page, "confusion")
    plot = plot_in(confusion)
    star = shapes.class_names.index("star")
    place = point_at(plot, star, star)
    expect(plot.locator(".hovertext")).to_contain_text("star recognised: ")
    page.mouse.click(*place)
    expect(page.get_by_role("heading", name="star recognised")).to_be_visible()
    settle(page)

    image, explained = (
        figure_in(page, "confused").get_by_role("button").nth(3),
        figure_in(page, "explanation"),
    )
    expect(image).to_have_attribute("title", re.compile("^star"))
    name = image.get_attribute("title").split(":")[0]
    image.click()
    expect(explained.locator(".explained")).to_contain_text(name)
    expect(explained.locator(".verdict")).to_contain_text("✓ star")
    expect(explained.locator(".neighbours img")).to_have_count(8)
    seen = explained.text_content()
    page.reload()
    expect(explained).to_have_text(seen)

    settle(page)
    plot_in(confusion)
    confusion.get_by_role("button", name="star recognised").press("ArrowRight")
    title = confusion.locator("button:focus").text_content().partition(":")[0]
    expect(plot.locator(".hovertext")).to_contain_text(title)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name=title)).to_be_visible()


@pytest.mark.slow
def test_the_rank_curve_fills_in_and_its_mark_follows_a_click_a_key_and_a_slider(app, page):
    page.goto(f"{app}/classify?features=stacking&repeats=1&view=rank&seed=7")
    curve = figure_in(page, "rank-curve")
    plot = plot_in(curve)
    expect(page.get_by_text("Finished")).to_be_visible()
    expect(plot.locator(".point")).to_have_count(8)
    ranks = plot.evaluate("plot => plot.layout.xaxis.ticktext")

    def expect_mark_at(rank):
        marked = curve.locator(".targets [aria-pressed=true]")
        expect(marked).to_have_attribute("data-pick", rank)
        shaded = "([plot, at]) => plot.layout.shapes.map(({ x0 }) => x0 + 0.5).join() == at"
        page.wait_for_function(shaded, arg=[plot.element_handle(), str(ranks.index(rank))])
        settle(page)

    place = point_at(plot, ranks.index("8"), plot.evaluate("plot => plot.data[0].y[3]"))
    expect(plot.locator(".hovertext").first).to_contain_text(" at 8: ")
    page.mouse.click(*place)
    expect(page).to_have_url(re.compile("r1=8&r2=8"))
    expect(figure_in(page, "scoreboard").locator(".amount").first).to_have_text("64")
    expect_mark_at("8")

    curve.locator("[data-pick='8']").press("ArrowLeft")
    page.keyboard.press("Enter")
    lower = ranks[ranks.index("8") - 1]
    expect(page).to_have_url(re.compile(f"r1={lower}&r2={lower}"))
    expect_mark_at(lower)
    page.get_by_role("slider", name="Height rank").press("Home")
    expect(curve.locator(".targets [aria-pressed=true]")).to_have_count(0)  # the ranks differ
    expect(plot.locator(".shapelayer path")).to_have_count(0)
    settle(page)
    page.get_by_role("slider", name="Width rank").press("Home")
    expect_mark_at("1")


def test_accuracy_answers_a_perturbation(app, page):
    page.goto(f"{app}/classify?features=none&repeats=1&view=perturb&perturb=shift&shift=0")
    sentence = page.get_by_text("At this strength")
    expect(sentence).to_contain_text(re.compile(r"Raw pixels 9\d\.\d%"))
    page.get_by_role("slider", name="Shift").press("End")
    expect(sentence).to_contain_text(re.compile(r"Raw pixels [1-4]?\d\.\d%"))


@pytest.mark.slow
def test_the_papers_page_opens_stored_and_reruns_live(app, page):
    page.goto(f"{app}/papers?splits=1")
    expect(page.get_by_text("tnviz reproduce orl --repeats 100 --seed 0")).to_be_visible()
    first = figure_in(page, "published").get_by_role("link").first.locator("b")
    expect(first).to_contain_text("±")
    page.get_by_role("button", name="Rerun live").click()
    expect(
        page.get_by_text(re.compile(r"[1-9]\d* of \d+ accuracies equal those of the stored run"))
    ).to_be_visible()
    expect(first).to_have_text(re.compile(r"^9\d\.\d$"))
    figure = first.text_content()
    first.click()
    expect(figure_in(page, "scoreboard").locator(".figure b").first).to_have_text(f"{figure}%")
    page.go_back()
    expect(first).to_have_text(figure)
    page.get_by_role("button", name="Back to the stored run").click()
    expect(first).to_contain_text("±")


def test_a_mistake_that_was_opened_stays_open_as_more_trials_come(app, page):
    page.goto(f"{app}/classify?data=shapes&features=none&classifier=1-nn&train=10&repeats=1")
    expect(page.get_by_text("Finished 1 trial")).to_be_visible()
    settle(page)
    image = figure_in(page, "confused").get_by_role("button").last
    name = image.get_attribute("title").split(":")[0]
    image.click()
    expect(page).to_have_url(re.compile("cell=.*image="))
    settle(page)
    explained = figure_in(page, "explanation")
    expect(explained).to_contain_text(name)
    seen = explained.text_content()
    page.goto(page.url.replace("repeats=1", "repeats=12"))
    expect(page.get_by_text("Finished 12 trials")).to_be_visible()
    expect(explained).to_have_text(seen)


def test_an_outdated_figure_that_comes_late_does_not_replace_the_latest(page):
    page.evaluate(
        """async (source) => {
          const script = await import(`data:text/javascript,${encodeURIComponent(source)}`);
          const call = (text) => script.default({
            data: new TextEncoder().encode(`{}\\n${text}`), parentElement: document.body,
          });
          call("latest");
          call("outdated")();
        }""",
        _figure_script(),
    )
    expect(page.locator(".html-figure")).to_have_text("latest")
