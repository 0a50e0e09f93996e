import io

import numpy as np
from playwright.sync_api import expect

from tests.browser.driving import board, downloaded, open_page, settle
from tests.support import as_folder, npz, png


def test_from_a_folder_and_a_file_of_rows_to_saved_files(app, page, tmp_path):
    faces = np.random.default_rng(0).integers(0, 256, (6, 16, 16), np.uint8)
    names = ["<img src=x>", "猫"]
    files = {f"top/{names[at % 2]}/{at}.PNG": png(face) for at, face in enumerate(faces)}
    as_folder(files | {"top/notes.txt": b"1"}, tmp_path)
    page.goto(f"{app}/data?data=own")
    expect(page.get_by_text("the file must be uploaded again")).to_be_visible()
    page.locator("input[type=file]").nth(1).set_input_files(tmp_path / "top")
    expect(board(page, "gallery").locator(".card-title b")).to_have_text(names)
    expect(page.get_by_text("Skipped 1 file of other kinds: top/notes.txt")).to_be_visible()

    page.get_by_role("button", name="Open other data").click()
    (tmp_path / "rows.npz").write_bytes(npz(fea=faces.mT.reshape(6, -1), gnd=[1, 2, 3] * 2))
    page.locator("input[type=file]").first.set_input_files(tmp_path / "rows.npz")
    expect(board(page, "layouts").get_by_role("button")).to_have_count(2)
    settle(page)
    page.get_by_role("button", name="column-major").click()
    expect(page.get_by_text("6 images in 3 classes")).to_be_visible()

    open_page(page, "Common parts")
    expect(board(page, "similarity")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Save").first.click()
    assert downloaded(page, "PNG").startswith(b"\x89PNG")
    saved = np.load(io.BytesIO(downloaded(page, "NumPy .npz")))
    assert np.allclose(255 * saved["images"][..., 0], faces[[0, 3]])
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Show the code").click()
    expect(page.get_by_test_id("stCode")).to_contain_text("tnviz.load_dataset('rows.npz'")
    assert b"image_shape=(16, 16), order='F')" in downloaded(page, "Save as .py")
