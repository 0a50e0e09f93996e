"""
From a spreadsheet to a validated CPD
=====================================

Forty mixtures of three dyes were measured by fluorescence. A CPD should find each dye's spectra
and its amount in each mixture, without being told about the dyes. The data is synthetic.

`Open this view in the app
<http://localhost:8501/analyse?tensor=mixtures&cpd-rank=3&nonnegative=1,2,3&view=components>`_.
"""

# %%
# Read the table
# --------------
# First we write a table to stand in for yours. It has a row for each measured value.
# `tnviz.table_layouts` lists the ways to read it, with the likeliest first.

import tnviz

table = tnviz.load_bundled("mixtures").to_dataframe("intensity").reset_index()
with_units = {"emission": "emission (nm)", "excitation": "excitation (nm)"}
table = table.rename(columns=with_units)
table.round(3).to_csv("mixtures.csv", index=False)

layout = tnviz.table_layouts("mixtures.csv", value="intensity")[0]
x = tnviz.load_labelled("mixtures.csv", layout=layout)
print(dict(x.sizes))
tnviz.plot.table("mixtures.csv", layout).show()

# %%
# The colours show how each cell was read. Three columns label the modes. The amounts and the batch
# have one value for each sample, so they become descriptors of the samples.
#
# Choose the rank
# ---------------
# Amounts and spectra cannot be negative, so the fits are non-negative.

advice = tnviz.suggest_rank(x, highest=5, nonnegative=True)
print(advice.verdict)
tnviz.plot.rank_advice(advice).show()

# %%
# Look for the rank after which the error levels off, while the core consistency is still near 100
# and the fits of two halves of the samples still agree. Here that is 3.
#
# Read the components
# -------------------

# sphinx_gallery_thumbnail_number = 3
fit = tnviz.cpd(x, advice.rank, nonnegative=True, starts=3)
print(f"Relative error: {fit.error:.3f}")
print("Emission peaks:", fit.loadings("emission").idxmax().to_dict())
tnviz.plot.components(fit).show()

# %%
# Each row is one term. Its scores are plotted against the descriptor that they follow best, beside
# its two spectra. The scores lie on straight lines, so each term is one dye.
#
# Check the fit
# -------------

agreement = tnviz.split_half(x, advice.rank, nonnegative=True)
print(f"Starts that found the same terms: {fit.starts_agreeing} of 3")
print(f"Agreement of two halves: {agreement:.3f}")
tnviz.plot.outliers(tnviz.outliers(fit, x)).show()

# %%
# An agreement near 1 means that two separate halves of the samples give the same spectra. In the
# chart, a sample with a high residual is badly described, and one with a high leverage pulls the
# fit towards itself. No sample lies beyond the dashed lines here. If one of yours does, look at it
# with `tnviz.plot.sample`. If it is faulty, remove it with `tnviz.leave_out` and fit again.
#
# With your own data
# ------------------
# Use your own CSV file, Excel workbook or folder. `value` names the column of measurements in a
# long table; leave it out for any other.
# If the colours are wrong, try the next layout, or see
# :doc:`Importing tables </tables>`. Drop `nonnegative=True` if your terms can be negative.
#
# Read `advice.verdict` before you go on. If it says that there is no clear rank, `advice.rank` is
# only a guess. `fit.loadings("sample").to_csv("scores.csv")` saves the scores; in place of
# "sample", give the name of your own mode of samples.
