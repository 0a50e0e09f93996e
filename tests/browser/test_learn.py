"""One student goes through the course, and does what each lesson says to try."""

from playwright.sync_api import expect

from tests.browser.driving import changing, figure_in, settle
from tnviz.course.lessons import course


def choose(page, control, option):
    settle(page)
    page.get_by_role("radiogroup", name=control).get_by_text(option, exact=True).click()


def slide(page, name, *keys):
    for key in keys:
        settle(page)
        page.get_by_role("slider", name=name).press(key)


def tensors(page, figure):
    choose(page, "Pick out", "Slice")
    expect(figure).to_contain_text("X(:, 3, :)")
    settle(page)
    figure.get_by_role("button", name="Entry (1, 1, 1)").locator(".front").click()
    expect(figure).to_contain_text("X(:, 1, :)")
    slide(page, "Order N", *["ArrowRight"] * 3)
    expect(figure).to_contain_text("8 TB")


def tensorisation(page, figure):
    for stack, shape in [
        ("Video clip", "40 × 40 × 6"),
        ("Trials", "6 × 40 × 5:"),
        ("Subjects", "order 4"),
    ]:
        choose(page, "Stack", stack)
        expect(figure).to_contain_text(shape)


def unfolding(page, figure):
    figure.get_by_role("button", name="Entry (3, 1, 1)").locator(".front").hover()
    expect(figure.locator(".grid .pointed")).to_have_text("3")
    with changing(picture=figure.get_by_alt_text("The product"), number=figure):
        choose(page, "Matrix M", "Reverse")
        choose(page, "Mode n", "3")
    expect(figure).to_contain_text("Mode-3 unfolding: 2 × 12")


def outer(page, figure):
    page.get_by_role("textbox", name="Vector c").fill("1, 0, -1")
    page.keyboard.press("Enter")
    expect(figure.locator(".behind .grid")).to_have_text(["123" * 3, "000" * 3, "−1−2−3" * 3])


def colours(page, figure):
    samples = figure.locator("tr").first.inner_html()
    slide(page, "Blend the bases", "End")
    expect(figure).to_contain_text("has 1 negative weight")
    assert figure.locator("tr").first.inner_html() == samples


def cpd(page, figure):
    slide(page, "Terms R", "Home")
    expect(figure).to_contain_text("0 terms")
    with changing(
        picture=figure.get_by_alt_text("The sum so far"), number=figure.locator(".readout")
    ):
        slide(page, "Terms R", "End")


def ll1(page, figure):
    for key, rank in (("Home", "rank 1"), ("End", "rank 20")):
        with changing(picture=figure.get_by_alt_text("The first basis"), number=figure):
            slide(page, "Rank L", key)
        expect(figure).to_contain_text(rank)


def tucker(page, figure):
    slide(page, "Rank in colour", "Home")
    expect(figure).to_contain_text("16 × 16 × 1")
    with changing(picture=figure.get_by_alt_text("The rebuilt photograph"), number=figure):
        slide(page, "Rank in space", "PageDown")


def diagrams(page, figure):
    choose(page, "Network", "Tucker")
    slide(page, "Size of each bond", "End")
    expect(figure).to_contain_text("G has shape 4 × 4 × 4")
    expect(figure).to_contain_text("gives 4 × 5 × 3")


def parts(page, figure):
    face = figure.get_by_alt_text("The face")
    box, before = face.bounding_box(), figure.locator(".readout").text_content()
    face.click(position={"x": box["width"] * 45.5 / 92, "y": box["height"] * 9.5 / 112})
    expect(figure.locator(".readout")).not_to_have_text(before)
    page.wait_for_url(lambda url: "parts.row=10" in url or "parts.row=9" in url)


def sums(page, figure):
    choose(page, "Add two", "Tucker")
    scene = figure.get_by_role("group", name="The fused core G")
    width = scene.locator(".face.front").first.bounding_box()["width"]
    scene.press("ArrowRight")
    assert scene.locator(".face.front").first.bounding_box()["width"] > width
    choose(page, "Add two", "Images")
    expect(figure).to_contain_text("= 27 features")


def judging(page, figure):
    scores = figure.locator(".scores")
    for control, option in (("setting", "Suited to each"), ("Hold out", "Whole objects")):
        before = scores.text_content()
        choose(page, control, option)
        expect(scores).not_to_have_text(before)
    expect(figure).to_contain_text("Gain: −")


STEPS = (
    tensors,
    tensorisation,
    unfolding,
    outer,
    colours,
    cpd,
    ll1,
    tucker,
    diagrams,
    parts,
    sums,
    judging,
)


def test_every_lessons_try_this(app, page):
    assert [step.__name__ for step in STEPS] == list(course())
    page.goto(f"{app}/learn")
    for step in STEPS:
        if step is not STEPS[0]:
            page.get_by_role("button", name="Next").click()
        figure = figure_in(page, f"lesson-{step.__name__}")
        expect(figure).to_be_visible()
        settle(page)
        step(page, figure)
        assert page.locator(".katex-error").count() == 0
        settle(page)
    page.get_by_placeholder("A number").fill("100")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Counted on this split")).to_be_visible()
    page.get_by_role("link", name="Question this result").click()
    expect(page.get_by_text("Objects are held out")).to_be_visible()
