"""
Fused features on signals
=========================

The sum of the samples' Tucker networks gives one shared basis for each mode. A sample's small core
on those bases serves as its features. Here they classify gestures from synthetic recordings.

`Open this view in the app
<http://localhost:8501/classify?data=measured&tensor=signals&classes=gesture&groups=subject&features=sum&r1=8&r2=10&classifier=linear-svm&repeats=5>`_.
"""

# %%
# Each of 240 trials has 8 channels and 100 times. Strong waves are common to all trials, and the
# gesture is only a weak burst. We keep all 8 patterns along the channels, and 10 along time.

import tnviz

x = tnviz.load_bundled("signals")
samples = tnviz.Samples(x, classes="gesture")

model = tnviz.SumOfNetworks(ranks=(8, 10)).fit(samples)
tnviz.plot.features(model, samples.values[0]).show()

# %%
# The figure shows one trial, its 8 × 10 features, and the trial as those features rebuild it.
#
# Do the features help?
# ---------------------
# `tnviz.evaluate` fits the bases anew on each split's training trials. With `groups`, it tests on
# subjects that it has not trained on. The baseline is the flat samples, with all 800 values.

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
# Each dot is one split. Both rows are always right, so the features are no more accurate here, but
# there are only a tenth as many.
#
# How high must the rank be?
# --------------------------
# `"r2"` is the rank of a sample's second mode, which is time.

curve = tnviz.sweep(fused, "r2", [2, 4, 6, 7, 8, 10, 12])
tnviz.plot.accuracy_curves([curve], "Rank along time").show()

# %%
# Up to rank 6 the accuracy is near chance, which is one in six. The bases keep the strongest
# patterns first, and those are the common waves. The gestures enter only after them. So a rank that
# rebuilds the signals well can still be too low to classify them.
#
# With your own data
# ------------------
# Load a table with `tnviz.load_labelled`. Name its column of classes in `classes`, and its column
# of subjects in `groups`. Give one rank for each mode of a sample. If you choose the ranks from
# such a curve, confirm them on samples that it did not use. The manual has more in
# :doc:`Classifying with tensor features </samples>`.
