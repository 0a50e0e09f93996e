"""
Common and individual parts
===========================

All faces look much alike, and what they share hides what tells them apart. An LL1 decomposition
finds a few pictures that are common to a group. What is left of each face is its individual part.

`Open this view in the app <http://localhost:8501/common?data=orl&method=ll1&terms=3&rank=20>`_.
The app draws other photographs of the same people, so its numbers differ a little.
"""

# %%
# Split a face
# ------------
# We fit three common bases to one photograph of each of 40 people. Each basis is a matrix of
# rank 20. Then we split a photograph that the fit has not seen.

import tnviz

faces = tnviz.load_orl()
group = faces.take(range(0, 400, 10))

model = tnviz.CommonIndividual(method="ll1", terms=3, rank=20).fit(group.images)
tnviz.plot.parts(model, faces.images[1]).show()

# %%
# The common part is a weighted sum of the three bases, and the individual part is the rest. In the
# bases and the individual part, grey is zero, yellow is positive and blue is negative.
#
# What that does to similarity
# ----------------------------

tnviz.plot.similarity(model, faces).show()

# %%
# Each cell is the cosine between two photographs, which are sorted by person. The originals are all
# alike. The individual parts of different people are nearly unrelated, so each person stands out as
# a square on the diagonal.
#
# Use the parts as features
# -------------------------
# The model is a scikit-learn transformer. `transform` gives each image's individual part as a row.

print(model.transform(faces.images).shape)

# %%
# With your own data
# ------------------
# `photos = tnviz.load_dataset("photos")` reads a folder that has a subfolder for each class. Fit
# the model to all of `photos.images`, or to a group of them. Keep `terms` well below the number of
# classes in the group, or else each class's own shape counts as common. `rank` must not exceed the
# shorter side of a picture.
#
# For samples that are not images, use `tnviz.Samples`, with its `values` in place of `images`. A
# clearer picture does not prove a better classifier, so :doc:`measure that <fused_features>` with
# `tnviz.evaluate`.
