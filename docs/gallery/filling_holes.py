"""
Fill missing values
===================

A tensor of low rank can be recovered from a small share of its entries. This is called
completion, or imputation. To see how well it works, hide entries that you know, fill them in, and
compare them with the truth.

`Open this view in the app
<http://localhost:8501/compare?tensor=mixtures&task=fill&hidden=90&methods=cpd,tucker>`_.
"""

# %%
# We hide 90% of the entries of a synthetic fluorescence tensor. `tnviz.complete` chooses the ranks
# and the strength of regularisation from the remaining entries alone. `smooth` names the modes
# along which neighbouring entries have similar values. `tnviz.plain_fill` is the baseline: it picks
# the best of several simple methods that use no decomposition.

import tnviz

x = tnviz.load_bundled("mixtures")
damaged = tnviz.hide(x, 0.9)

smooth = ["emission", "excitation"]
results = {
    "CPD": tnviz.complete(damaged, "cpd", smooth=smooth),
    "Tucker": tnviz.complete(damaged, "tucker", smooth=smooth),
    "Interpolation": tnviz.plain_fill(damaged, smooth=smooth),
}
for name, result in results.items():
    error = tnviz.recovery_error(x, result, damaged)
    estimate = result.held_out_error
    print(f"{name}: error in the holes {error:.3f}, estimated as {estimate:.3f}")

tnviz.plot.fills(x, damaged, results).show()

# %%
# Each column shows one method's reconstruction of a sample, with the residual below it. Both
# decompositions have about half the error of interpolation, since they learn the spectra from all
# samples at once. Most of the decompositions' error comes from noise in the data, which no method
# can predict.
#
# Do not judge a method by its error on the known entries. Interpolation matches the known entries
# exactly, yet it has the highest error on the hidden entries.
#
# Keep the result
# ---------------
# `fillna` keeps the measured values, and uses the CPD's values only for the missing entries.

filled = damaged.fillna(results["CPD"].to_xarray())
print("Missing before:", int(damaged.isnull().sum()))
print("Missing after:", int(filled.isnull().sum()))

# %%
# With your own data
# ------------------
# Mark the missing entries with NaN, as `tnviz.load_labelled` does for empty cells, and skip
# `tnviz.hide`. The true values are then unknown, so choose the method with the lowest
# `held_out_error`. This number is the error on known entries that were held out of the fit. To plot
# the results, call `tnviz.plot.fills(damaged, damaged, results)`.
#
# `held_out_error` underestimates the true error if the missing values are the extreme ones, such as
# values below a detection limit. If your variables have different units, scale them first, or those
# with the largest values will dominate the fit. To scale the data and then restore its units, see
# :doc:`Filling missing values and removing noise </filling>`.
