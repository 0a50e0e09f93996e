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
# The amount of dye A is known for 40 training samples. `groups` keeps all samples of a batch in the
# same fold of the cross-validation, because such samples are not independent.

import tnviz

x = tnviz.load_bundled("mixtures")
model = tnviz.calibrate(x, 3, target="dye A", nonnegative=True, groups="batch")
print(model.validation.round(2))
tnviz.plot.calibration(model).show()

# %%
# The table gives the root mean square errors in the predicted amount of dye A. The CPD is a little
# better than partial least squares (PLS), and far better than always predicting the mean. In the
# chart, each sample is predicted by a model that was fitted without it. A perfect prediction lies
# on the diagonal.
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
# For the six samples without a flag, the predicted amount is within about 0.2 of the true amount.
# Sample n7 has a high leverage, because it holds far more of dye C than any training sample. Sample
# n4 has a high residual, and its prediction is wrong: 4.04, where the true amount is 2.2.

# sphinx_gallery_thumbnail_number = 2
tnviz.plot.new_sample(model, new, "n4").show()

# %%
# The residual is the data minus the model. It should look like noise, but the residual of sample n4
# has a peak. The peak comes from a contaminant that the training samples lacked. A refit models the
# contaminant with one more CPD term, and so brings the prediction close to the truth.

refitted = model.predict(new, refit=True)
print(f"n4 after the refit: {refitted.loc['n4', 'dye A']:.1f}")

# %%
# With your own data
# ------------------
# Load the training and the new samples with `tnviz.load_labelled`. `target` names the quantity to
# predict, which has one number for each sample. The quantity may be a column of your table, or of a
# second table that you pass as `describe=`. :doc:`Choose the rank <spreadsheet_to_cpd>` first.
# :doc:`Predicting new samples </new-samples>` explains every flag.
