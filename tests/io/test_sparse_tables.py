"""Tables in which most measurements are missing."""

import numpy as np
import pytest

import tnviz

X = tnviz.load_bundled("mixtures")[:12, :16, :10]


@pytest.mark.parametrize("share", [0.4, 0.6, 0.9, 0.98])
@pytest.mark.parametrize("has_descriptors", [False, True])
@pytest.mark.parametrize("heading", ["intensity", "F"])
def test_a_long_table_keeps_its_mostly_empty_column_of_values(
    share, has_descriptors, heading, tmp_path
):
    damaged = tnviz.hide(X if has_descriptors else X.reset_coords(drop=True), share)
    damaged.to_dataframe(heading).reset_index().to_csv(tmp_path / "long.csv", index=False)
    read = tnviz.load_labelled(tmp_path / "long.csv")
    assert read.dims == X.dims
    np.testing.assert_allclose(read, damaged)


@pytest.mark.parametrize("share", [0.6, 0.8, 0.9])
@pytest.mark.parametrize("seed", range(4))
def test_a_wide_table_keeps_its_mostly_empty_columns(share, seed, tmp_path):
    damaged = tnviz.hide(X.reset_coords(drop=True), share, seed=seed)
    damaged.to_series().unstack("excitation").to_csv(tmp_path / "wide.csv")
    np.testing.assert_allclose(tnviz.load_labelled(tmp_path / "wide.csv"), damaged)
