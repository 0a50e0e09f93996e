"""
Fused features on signals
=========================

Adding the Tucker networks of all samples gives one shared basis for each mode. Projecting a sample
onto those bases gives a small core, whose entries are the sample's features. Here we use the
features to classify gestures from synthetic recordings.

`Open this view in the app
<http://localhost:8501/classify?data=measured&tensor=signals&classes=gesture&groups=subject&features=sum&r1=8&r2=10&classifier=linear-svm&repeats=5>`_.
"""

# %%
# Each of the 240 trials is a recording of 8 channels at 100 time points. All trials share strong
# background waves, and the gesture adds only a weak burst. We keep 8 basis vectors for the channel
# mode, and 10 for the time mode.

import tnviz

x = tnviz.load_bundled("signals")
samples = tnviz.Samples(x, classes="gesture")

model = tnviz.SumOfNetworks(ranks=(8, 10)).fit(samples)
tnviz.plot.features(model, samples.values[0]).show()

# %%
# The figure shows one trial, its 8 × 10 features, and the trial reconstructed from those features.
#
# Do the features help?
# ---------------------
# `tnviz.evaluate` fits the bases to the training trials of each train/test split. The argument
# `groups` ensures that no subject is in both the training and the test set. The baseline classifies
# each trial from its 800 raw values.

settings = {
    "classes": "gesture",
    "groups": "subject",
    "classifier": "linear-svm",
    "repeats": 5,
}
flat = tnviz.evaluate(x, "raw", **settings)
fused = tnviz.evaluate(x, "sum", (8, 10), **settings)
print(flat)
print(fused)
tnviz.plot.accuracies([flat, fused]).show()

# %%
# Each dot is the accuracy on one split. Every test trial is classified correctly, both from the
# features and from the raw values. However, a trial has only 80 features, against 800 raw values.
#
# How high must the rank be?
# --------------------------
# `"r2"` is the rank of a sample's second mode, which is time.

curve = tnviz.sweep(fused, "r2", [2, 4, 6, 7, 8, 10, 12])
tnviz.plot.accuracy_curves([curve], "Rank along time").show()

# %%
# Up to rank 6 the accuracy is near chance, which is one in six. This is because the first basis
# vectors capture the strongest patterns, which are the background waves. The gestures appear only
# in later basis vectors. So a rank that rebuilds the signals well can still be too low to classify
# them.
#
# With your own data
# ------------------
# Load a table with `tnviz.load_labelled`. Pass the name of the class column as `classes`, and the
# name of the subject column as `groups`. Give one rank for each mode of a sample. If you choose the
# ranks from an accuracy curve, confirm them on samples that were not used for that curve. The
# manual has more in :doc:`Classifying with tensor features </samples>`.
