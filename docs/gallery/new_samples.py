"""
Predict new samples
===================

A calibration is a model that you fit once and then use on new samples. The calibration in this
example predicts the amount of a dye from fluorescence, and flags samples that are unlike its
training data. The data is synthetic.

`Open this view in the app
<http://localhost:8501/analyse?tensor=mixtures&cpd-rank=3&nonnegative=1,2,3&view=new&targets=1&fold-by=4>`_.
"""

# %%
# Calibrate
# ---------
# The amount of dye A is known for 40 training samples. Samples from one batch are not independent,
# so the argument `groups` keeps them in the same cross-validation fold.

import tnviz

x = tnviz.load_bundled("mixtures")
model = tnviz.calibrate(x, 3, target="dye A", nonnegative=True, groups="batch")
print(model.validation.round(2))
tnviz.plot.calibration(model).show()

# %%
# The table gives the root mean square errors in the predicted amount of dye A. The CPD is a little
# more accurate than partial least squares (PLS), and far more accurate than always predicting the
# mean. In the chart, each sample is predicted by a model that was fitted without it. A perfect
# prediction lies on the diagonal.
#
# Predict
# -------
# A saved model can predict without its training data. The new samples in this example come with
# their true amounts, so we can check the predictions.

model.save("dyes.npz")
model = tnviz.load_model("dyes.npz")

new = tnviz.load_bundled("new mixtures")
predictions = model.predict(new)
predictions["truth"] = new["dye A"].values
columns = ["truth", "dye A", "residual", "leverage", "reason"]
print(predictions[columns].round(2))

# %%
# For the six samples that are not flagged as unusual, the predicted amount is within about 0.2 of
# the true amount. Sample n7 has a high leverage, because it holds far more of dye C than any
# training sample. Sample n4 has a high residual, and its predicted amount of dye A is wrong: 4.04
# instead of 2.2.

# sphinx_gallery_thumbnail_number = 2
tnviz.plot.new_sample(model, new, "n4").show()

# %%
# The residual is the data minus the model. It should look like noise, but the residual of sample n4
# has a peak. The peak comes from a contaminant that the training samples lacked. With `refit=True`,
# an extra CPD term models the contaminant, so the prediction comes close to the true amount.

refitted = model.predict(new, refit=True)
print(f"n4 after the refit: {refitted.loc['n4', 'dye A']:.1f}")

# %%
# With your own data
# ------------------
# Load the training and the new samples with `tnviz.load_labelled`. `target` names the quantity to
# predict, which has one number for each sample. That quantity may be a column of your data table,
# or of a second table that you load with `describe=`. :doc:`Choose the rank <spreadsheet_to_cpd>`
# first. For the warning flags, see :doc:`Predicting new samples </new-samples>`.
