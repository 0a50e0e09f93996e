import re

from playwright.sync_api import expect

from tests.browser.driving import figure_in, settle


def part(page, name):
    return page.locator(".editor [data-pick]").filter(
        has=page.locator("title", has_text=re.compile(rf" {name},"))
    )


def centre(page, core):
    box = part(page, core).locator(".paper").bounding_box()
    return complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def drag(page, start, end):
    page.mouse.move(start.real, start.imag)
    page.mouse.down()
    page.mouse.move(end.real, end.imag, steps=5)
    page.mouse.up()


def expect_einsum(page, text):
    expect(page.get_by_role("textbox", name="Einsum")).to_have_value(text)
    settle(page)


def test_a_network_is_drawn_by_mouse_and_outlasts_a_reload(app, page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(f"{app}/draw?network=ij->ij")
    below = centre(page, "A") + 120 + 100j
    page.mouse.click(below.real, below.imag)
    expect(page.get_by_text("B has no index yet")).to_be_visible()
    drag(page, centre(page, "A"), centre(page, "B"))
    expect_einsum(page, "ija,a->ij")
    page.get_by_role("spinbutton").fill("1000")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Computing it takes 9,000 multiplications")).to_be_visible()
    drag(page, centre(page, "B"), centre(page, "B") + 90)
    expect_einsum(page, "ija,ak->ijk")

    page.get_by_role("button", name="Move").click()
    before = len(sent)
    start = centre(page, "B")
    page.mouse.move(start.real, start.imag)
    page.mouse.down()
    page.mouse.move(start.real + 100, start.imag, steps=10)
    assert abs(centre(page, "B") - start - 100) < 10
    assert len(sent) == before
    link = page.url
    page.mouse.up()
    expect(page).not_to_have_url(link)
    page.get_by_role("button", name="Delete").click()
    expect_einsum(page, "ij->ij")
    page.get_by_role("button", name="Undo").click()
    expect_einsum(page, "ija,ak->ijk")
    apart = centre(page, "B") - centre(page, "A")
    page.reload()
    expect(page.get_by_text("Computing it takes 27,000 multiplications")).to_be_visible()
    assert abs(centre(page, "B") - centre(page, "A") - apart) < 0.25 * abs(apart)


def test_keys_alone_draw_and_quick_edits_are_all_kept(app, page):
    page.goto(f"{app}/draw?network=i->i")
    part(page, "A").focus()
    for key in "lll":
        page.keyboard.press(key)
    expect_einsum(page, "ijkl->ijkl")
    page.keyboard.press("n")
    expect(part(page, "B")).to_be_focused()
    for key in ("b", "Tab", "Shift+Tab", "Shift+Tab", "Enter"):
        page.keyboard.press(key)
    expect_einsum(page, "ijkla,a->ijkl")
    page.keyboard.press("Control+z")
    expect_einsum(page, "ijkl,->ijkl")


def test_a_leg_is_turned_or_made_a_bond_and_a_move_is_taken_back(app, page):
    page.goto(f"{app}/draw?network=i,j&sizes=i 3 180,j 3 0&cores=A 0 0,B 200 0")
    start = centre(page, "A")
    drag(page, start - 42, start + 70j)
    expect(page).to_have_url(re.compile(r"sizes=i(\+|%20)3(\+|%20)90"))
    settle(page)
    drag(page, centre(page, "A") + 42j, centre(page, "B"))
    expect_einsum(page, "i,ji->j")

    start = centre(page, "B")
    page.get_by_role("button", name="Move").click()
    page.mouse.move(start.real, start.imag)
    page.mouse.down()
    page.mouse.move(start.real + 60, start.imag, steps=3)
    assert abs(centre(page, "B") - start) > 40
    page.keyboard.press("Escape")
    page.mouse.up()
    assert abs(centre(page, "B") - start) < 1
    part(page, "B").press("ArrowDown")
    expect(page).to_have_url(re.compile(r"B(\+|%20)200(\+|%20)20"))


def test_a_finger_draws_a_bond_on_a_phone(app, browser):
    with browser.new_page(viewport={"width": 390, "height": 800}, has_touch=True) as page:
        page.goto(f"{app}/draw?network=i,j")
        start = centre(page, "A")
        end = centre(page, "B")
        device = page.context.new_cdp_session(page)
        for kind, places in (
            ("Start", [start]),
            ("Move", [(start + end) / 2]),
            ("Move", [end]),
            ("End", []),
        ):
            points = [{"x": place.real, "y": place.imag} for place in places]
            device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        expect_einsum(page, "ia,ja->ij")


def test_the_canvas_stays_still_on_a_phone(app, browser):
    with browser.new_page(viewport={"width": 390, "height": 800}, has_touch=True) as page:
        page.goto(f"{app}/draw")
        expect_einsum(page, "ia,ajb,bk->ijk")
        expect(part(page, "A")).to_be_visible()
        box = page.locator(".canvas").bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] - 12, box["y"] + box["height"] - 12)
        expect(part(page, "D")).to_be_visible()
        settle(page)
        assert page.locator(".canvas").bounding_box() == box


def test_the_charts_are_above_the_fold_and_no_label_is_cut_off(app, page):
    for view, key in (("split", "singular-values"), ("fit", "frontier")):
        page.goto(f"{app}/draw?view={view}")
        expect(figure_in(page, key).locator(".chart").last).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 1280, "height": 720})
    einsum = page.get_by_role("textbox", name="Einsum")
    train = einsum.input_value()
    page.get_by_role("button", name="Matrix chain").click()
    expect(einsum).not_to_have_value(train)
    page.get_by_role("radio", name="2 Contract").click()
    label = figure_in(page, "own-order").locator("text", has_text="j = 25")
    expect(label).to_be_in_viewport(ratio=1)


def test_clicks_merge_cores_and_the_scrubber_goes_back_to_branch(app, page):
    page.goto(f"{app}/draw?view=contract&network=ia,ab,bj,k")
    own = figure_in(page, "own-order")

    def click(name):
        own.get_by_role("button", name=name).locator("text").click()

    click("Bond a")
    expect(own.locator(".frame:visible .formula")).to_have_text("ABib = Σa Aia Bab")
    click("core D")
    expect(page.get_by_text("Now click the core to merge")).to_be_visible()
    click("core C")
    expect(page).to_have_url(re.compile("order=0-1%2C0-1"))
    expect(own.get_by_role("row")).to_have_count(3)
    own.get_by_role("slider").press("Home")
    click("Bond b")
    expect(page).to_have_url(re.compile("order=1-2$"))
