"""From a table to a saved model, and on another day from that to predictions."""

import subprocess
import sys

import numpy as np
from playwright.sync_api import expect

from tests.browser.driving import downloaded, figure_in, plot_in, settle
from tests.mixtures import landscape, long_csv, mixtures

NEW = mixtures(3, seed=1, prefix="n")
NEW[1] += 2 * landscape(342, 285)


def send(page, path):
    page.locator("input[type=file]").first.set_input_files(path)


def predictions(page):
    table = figure_in(page, "new-samples-table")
    expect(table.locator("tbody tr")).to_have_count(3)
    settle(page)
    return table.locator("tbody td:nth-of-type(2)").all_text_contents()


def test_a_model_is_saved_and_predicts_the_same_on_another_day(app, browser, page, tmp_path):
    (tmp_path / "x.csv").write_bytes(long_csv(mixtures(12)))
    (tmp_path / "n.csv").write_bytes(long_csv(NEW, ()))
    page.goto(f"{app}/analyse?tensor=own")
    send(page, tmp_path / "x.csv")
    page.get_by_role("button", name="Use this tensor").click()
    page.get_by_role("radio", name="6 New samples").click()
    plot_in(figure_in(page, "calibration"))
    settle(page)
    send(page, tmp_path / "n.csv")
    first_day = predictions(page)
    expect(figure_in(page, "new-sample")).to_contain_text("Sample n2.")
    figure_in(page, "new-samples-table").get_by_role("button", name="sample n3").click()
    expect(figure_in(page, "new-sample")).to_contain_text("Sample n3.")
    settle(page)
    (tmp_path / "m.npz").write_bytes(downloaded(page, "Save the model"))

    later = browser.new_page()
    later.goto(f"{app}/analyse?view=look")
    later.get_by_role("button", name="Open a saved model").click()
    expect(later.get_by_text("A saved model, as .npz")).to_be_visible()
    settle(later)
    send(later, [tmp_path / "m.npz", tmp_path / "n.csv"])
    assert predictions(later) == first_day
    later.reload()
    assert predictions(later) == first_day

    script = downloaded(later, "Script").decode().partition("tnviz.plot.show")[0]
    later.close()
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    by_script = [float(line.split()[1]) for line in printed.splitlines() if line.startswith("n")]
    on_page = [float(text.split()[0]) for text in first_day]
    assert np.allclose(np.take(by_script, [1, 0, 2]), on_page, atol=6e-3)
