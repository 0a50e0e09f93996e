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
# First we write an example CSV table, with a row for each measured value. `tnviz.table_layouts`
# lists the possible ways to read the table, called layouts, with the likeliest first.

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
# The colours show how each cell was read. Three columns give each value's position along the three
# modes. The dye amounts and the batch have one value for each sample, so tnviz attaches them to the
# samples as metadata, called descriptors.
#
# Choose the rank
# ---------------
# Amounts and spectra cannot be negative, so the fits are non-negative.

advice = tnviz.suggest_rank(x, highest=5, nonnegative=True)
print(advice.verdict)
tnviz.plot.rank_advice(advice).show()

# %%
# Look for the rank after which the error levels off. At that rank, the core consistency should
# still be near 100, and separate fits to two halves of the samples should agree. Here rank 3 meets
# all three conditions.
#
# Read the components
# -------------------

# sphinx_gallery_thumbnail_number = 3
fit = tnviz.cpd(x, advice.rank, nonnegative=True, starts=3)
print(f"Relative error: {fit.error:.3f}")
print("Emission peaks:", fit.loadings("emission").idxmax().to_dict())
tnviz.plot.components(fit).show()

# %%
# Each row of charts is one term. The first chart plots the term's sample scores against the amount
# of the best-matching dye. The other two charts show the term's spectra. Each term's scores are
# linear in the amount of one dye, so the term represents that dye.
#
# Check the fit
# -------------

agreement = tnviz.split_half(x, advice.rank, nonnegative=True)
print(f"Starts that found the same terms: {fit.starts_agreeing} of 3")
print(f"Agreement of two halves: {agreement:.3f}")
tnviz.plot.outliers(tnviz.outliers(fit, x)).show()

# %%
# An agreement near 1 means that separate fits to two halves of the samples find the same spectra.
# In the chart, a high residual means that the model fits the sample badly. A high leverage means
# that the sample strongly influences the fit.
#
# The dashed lines are the limits for outliers, and no sample here exceeds them. If one of your
# samples exceeds a limit, look at it with `tnviz.plot.sample`. If the sample is faulty, remove it
# with `tnviz.leave_out` and fit again.
#
# With your own data
# ------------------
# Use your own CSV file, Excel workbook or folder. If your table has one row for each measurement,
# pass the name of the measurement column as `value`. Otherwise omit `value`. If `tnviz.plot.table`
# shows that cells were misread, try the next layout from `tnviz.table_layouts`, or see
# :doc:`Importing tables </tables>`. Drop `nonnegative=True` if your terms can be negative.
#
# Read `advice.verdict` before you go on. If it says that there is no clear rank, `advice.rank` is
# only a guess. `fit.loadings("sample").to_csv("scores.csv")` saves the scores. Replace "sample"
# with the name of your sample mode.
