import pytest
from playwright.sync_api import expect

from tests.browser.driving import changing, downloaded, figure_in

OVERLAPS = """terms => {
  const boxes = [...terms.querySelectorAll("text")].map((text) => text.getBoundingClientRect());
  const apart = (a, b) =>
    a.right < b.left || b.right < a.left || a.bottom - 3 < b.top || b.bottom - 3 < a.top;
  return boxes.flatMap((a, at) => boxes.slice(at + 1).filter((b) => !apart(a, b))).length;
}"""


def test_cores_and_bonds_open_by_click_and_by_keyboard(app, page):
    page.goto(f"{app}/networks")
    diagrams, part = figure_in(page, "diagrams"), figure_in(page, "part")
    diagrams.get_by_role("button", name="Physical core A").locator("text").click()
    expect(page.get_by_text("concatenated along a")).to_be_visible()
    expect(part.get_by_role("img", name="The fused core A").locator("span")).to_have_count(4 * 5)
    diagrams.get_by_role("button", name="Bond b, of size 5").press("Enter")
    expect(page.get_by_text("This bond joins G and B")).to_be_visible()
    page.wait_for_url("**part=b")
    page.reload()
    expect(part.locator(".stretches")).to_have_text("X 1 to 3Y 4 to 5")


def test_the_cubes_turn_by_drag_and_by_keyboard(app, page):
    page.goto(f"{app}/networks")
    scene = figure_in(page, "part").get_by_role("group", name="The fused core G")
    front = scene.locator(".face.front").first
    widths = [front.bounding_box()["width"]]
    scene.drag_to(scene, target_position={"x": 60, "y": 100})
    widths.append(front.bounding_box()["width"])
    scene.press("ArrowRight")
    assert widths[1] < front.bounding_box()["width"] < widths[0]


def test_a_weight_blends_two_faces_and_the_tolerance_shrinks_the_bonds(app, page):
    page.goto(f"{app}/networks?topology=chain&fill=images")
    images, smaller = figure_in(page, "images"), figure_in(page, "recompressed")
    with changing(picture=images.get_by_alt_text("Z as an image"), number=images):
        page.get_by_role("slider", name="Weight of X").press("End")
    with changing(picture=smaller.locator("img"), number=smaller):
        page.get_by_role("slider", name="Tolerance").press("End")


def test_a_typed_network_is_drawn_and_saved(app, page):
    page.goto(f"{app}/networks?topology=own")
    field = page.get_by_role("textbox", name="Einsum")
    field.fill("ia,aj->ik")
    field.press("Enter")
    expect(page.locator("mark")).to_have_text("k")
    field.fill("iq,jq,kq,lq")
    field.press("Enter")
    expect(
        page.get_by_role("button", name="Bond q, of size 5, joins A, B, C and D")
    ).to_be_visible()
    page.get_by_role("button", name="Save").first.click()
    for name, start in (("SVG", b"<svg"), ("PDF", b"%PDF"), ("TikZ", rb"\documentclass")):
        assert downloaded(page, name).startswith(start)


@pytest.mark.parametrize("topology", ["tucker", "grid"])
def test_labels_do_not_overlap_in_the_real_font(app, page, topology):
    page.goto(f"{app}/networks?topology={topology}&summands=6")
    assert figure_in(page, "diagrams").locator(".terms").evaluate(OVERLAPS) == 0


def test_a_block_of_the_fused_core_shows_its_image(app, page):
    page.goto(f"{app}/fusion")
    name = figure_in(page, "own-networks").locator(".summand b").nth(4).text_content()
    fused = figure_in(page, "sum")
    fused.get_by_role("button", name=name).locator(".front").click()
    expect(fused.locator("figcaption")).to_have_text(f"Block 3comes from {name}")
