import re

import numpy as np
from playwright.sync_api import expect

import tnviz
from tests.browser.driving import downloaded, figure_in, open_page, plot_in, point_at, settle
from tests.support import labelled


def test_from_a_table_to_a_refit_without_its_outlier_and_a_report(app, page, tmp_path):
    x = labelled(tnviz.planted_tensor(2, 0.05)[:36:3, :30:3, :24:3])
    x[4] += 0.5 * x.values.std() * np.random.default_rng(0).standard_normal((10, 8))
    x.to_dataframe("value").to_csv(tmp_path / "mixes.csv", sep=";", decimal=",")
    page.goto(f"{app}/analyse?tensor=own&view=check&cpd-rank=2&highest=3&nonnegative=none")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "mixes.csv")
    page.get_by_role("button", name="Use this tensor").click()
    expect(page.get_by_text("Sample mix5 stands out most")).to_be_visible()
    settle(page)
    leverage, residual = tnviz.outliers(tnviz.cpd(x, 2), x).iloc[0]
    page.mouse.click(*point_at(plot_in(figure_in(page, "outliers")), leverage, 100 * residual))
    expect(figure_in(page, "sample")).to_contain_text(re.compile(r"mix1\b"))
    page.get_by_role("button", name="Leave it out and refit").click()
    expect(page).to_have_url(re.compile("refits=1"))
    page.reload()
    expect(page.get_by_text("Left out sample mix1 after a check")).to_be_visible()

    page.get_by_role("radio", name="7 Take it away").click()
    expect(page.get_by_test_id("stCode")).to_contain_text("init=fit")
    settle(page)
    (tmp_path / "report.html").write_bytes(downloaded(page, "HTML"))
    open_page(page, "Compare")
    expect(page.get_by_text("11 × 10 × 8").first).to_be_visible()
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_role("listitem").nth(1)).to_have_text("Left out sample mix1 after a check.")
    page.pdf()
    expect(page.locator(".plot:not(:has(.main-svg))")).to_have_count(0)


def test_back_after_another_upload_leaves_none_of_its_samples_out(app, page, tmp_path):
    def upload(seed):
        x = labelled(np.random.default_rng(seed).random((5, 4, 3)))
        x.to_dataframe("value").to_csv(path := tmp_path / f"{seed}.csv")
        page.locator("input[type=file]").first.set_input_files(path)
        page.get_by_role("button", name="Use this tensor").click()

    page.goto(f"{app}/analyse?tensor=own&view=prepare&without1=2")
    upload(0)
    expect(page.get_by_text("Left out sample mix2")).to_be_visible()
    page.get_by_role("radio", name="1 Look").click()
    expect(page).to_have_url(re.compile("view=look"))
    page.get_by_role("button", name="Open other data").click()
    upload(1)
    expect(page.get_by_role("heading", name="Slices")).to_be_visible()
    expect(page).not_to_have_url(re.compile("without1"))
    page.go_back()
    expect(page.get_by_text("made for other data")).to_be_visible()
    expect(page.get_by_text("Left out sample")).to_have_count(0)
