import io
import re

import numpy as np
from playwright.sync_api import expect

from tests.browser.driving import choose_data, downloaded, figure_in, open_page, settle
from tests.support import as_folder, npz, png


def test_from_a_folder_and_a_file_of_rows_to_saved_files(app, page, tmp_path):
    faces = np.random.default_rng(0).integers(0, 256, (6, 16, 16), np.uint8)
    names = ["<img src=x>", "猫"]
    files = {f"top/{names[at % 2]}/{at}.PNG": png(face) for at, face in enumerate(faces)}
    as_folder(files | {"top/notes.txt": b"1"}, tmp_path)
    page.goto(f"{app}/data?data=own")
    expect(page.get_by_text("the file must be uploaded again")).to_be_visible()
    page.locator("input[type=file]").nth(1).set_input_files(tmp_path / "top")
    expect(figure_in(page, "gallery").locator(".card-title b")).to_have_text(names)
    expect(
        page.get_by_text("Skipped 1 file not in a picture format: top/notes.txt")
    ).to_be_visible()

    page.get_by_role("button", name="Open other data").click()
    (tmp_path / "rows.npz").write_bytes(npz(fea=faces.mT.reshape(6, -1), gnd=[1, 2, 3] * 2))
    page.locator("input[type=file]").first.set_input_files(tmp_path / "rows.npz")
    expect(figure_in(page, "layouts").get_by_role("button")).to_have_count(2)
    settle(page)
    page.get_by_role("button", name="column-major").click()
    expect(page.get_by_text("6 images in 3 classes")).to_be_visible()

    open_page(page, "Common parts")
    expect(figure_in(page, "similarity")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Save").first.click()
    assert downloaded(page, "PNG").startswith(b"\x89PNG")
    saved = np.load(io.BytesIO(downloaded(page, "NumPy .npz")))
    assert np.allclose(255 * saved["images"][..., 0], faces[[0, 3]])
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Show the code").click()
    expect(page.get_by_test_id("stCode")).to_contain_text("tnviz.load_dataset( 'rows.npz'")
    assert b"order='F'" in downloaded(page, "Save as .py")
    assert b"tnviz.plot.similarity(" in downloaded(page, "Save as .ipynb")


def test_an_upload_outlasts_a_reload_and_a_lost_session_but_no_link_carries_it(
    app, browser, page, tmp_path
):
    # Hides the old session from the server, as if the connection had been down for minutes.
    page.add_init_script("""
        window.WebSocket = class extends WebSocket {
          constructor(url, protocols) { super(url, protocols.slice(0, 2)); window.socket = this; }
        };
    """)
    x = np.random.default_rng(0).random((30, 20, 20))
    (tmp_path / "x.npz").write_bytes(npz(x=x))
    page.goto(f"{app}/data?data=orl")
    page.get_by_role("button", name="Open your own data").click()
    page.locator("input[type=file]").first.set_input_files(tmp_path / "x.npz")
    expect(figure_in(page, "layouts")).to_be_visible()
    # The tab stores its key to the uploads a moment after the page shows them.
    stored_key = "sessionStorage.getItem('tnviz uploads')"
    key_of_draft = page.wait_for_function(stored_key).json_value()
    page.reload()
    page.get_by_role("radio", name="A tensor").click()
    page.get_by_role("button", name="Use this tensor").click()
    loaded = page.get_by_text(re.compile("x.npz.* is 30 × 20 × 20"))
    expect(loaded).to_be_visible()
    page.wait_for_function(f"old => {stored_key} !== old", arg=key_of_draft)
    page.reload()
    expect(loaded).to_be_visible()
    settle(page)
    page.evaluate("document.body.classList.add('resuming')")
    expect(page.get_by_test_id("stMainBlockContainer")).to_have_css("opacity", "0")

    page.goto(f"{app}/data?data=orl")
    choose_data(page, "Yours")
    expect(loaded).to_be_visible()
    settle(page)
    session = page.evaluate("window.tnvizSession")
    page.evaluate("(window.closed_socket = window.socket).close()")
    page.wait_for_function("socket !== closed_socket && socket.readyState === WebSocket.OPEN")
    page.get_by_role("button", name="Show the code").click()  # only a run meets the new session
    page.wait_for_function("old => window.tnvizSession !== old", arg=session)
    expect(page.locator("body.resuming")).to_have_count(0)
    settle(page)
    expect(loaded).to_be_visible()

    with browser.new_page() as stranger:
        stranger.goto(page.url)
        expect(stranger.get_by_text("the file must be uploaded again")).to_be_visible()
    page.get_by_role("button", name="Forget my upload").click()
    expect(page.get_by_text("the file must be uploaded again")).to_be_visible()
    page.reload()
    expect(page.get_by_text("the file must be uploaded again")).to_be_visible()
