"""
Common and individual parts
===========================

All faces look much alike, and their shared features hide their differences. An LL1 decomposition
finds a few basis pictures that are common to a group of faces. A face's common part is built from
those bases, and the rest of the face is its individual part.

`Open this view in the app <http://localhost:8501/common?data=orl&method=ll1&terms=3&rank=20>`_.
The app uses different photographs of these people, so its numbers differ a little.
"""

# %%
# Split a face
# ------------
# We fit three common bases to one photograph of each of 40 people. Each basis is a matrix of rank
# 20. Then we split a new photograph into its common and individual parts.

import tnviz

faces = tnviz.load_orl()
group = faces.take(range(0, 400, 10))

model = tnviz.CommonIndividual(method="ll1", terms=3, rank=20).fit(group.images)
tnviz.plot.parts(model, faces.images[1]).show()

# %%
# The common part is a weighted sum of the three bases, and the individual part is the rest. In the
# pictures of the bases and of the individual part, grey is zero, yellow is positive and blue is
# negative.
#
# What that does to similarity
# ----------------------------

tnviz.plot.similarity(model, faces).show()

# %%
# Each cell of the chart is the cosine similarity of two photographs. Rows and columns are sorted by
# person. The original photographs are all similar to one another. The individual parts of different
# people are nearly unrelated, so each person's photographs form a block on the diagonal.
#
# Use the parts as features
# -------------------------
# The model is a scikit-learn transformer. `transform` gives each image's individual part as a row.
# With `output="common"`, `transform` gives the common parts.

rows = model.transform(faces.images)
individual = rows.reshape(faces.images.shape)
print(rows.shape, individual.shape)

# %%
# With your own data
# ------------------
# `photos = tnviz.load_dataset("photos")` reads a folder that has a subfolder for each class. Fit
# the model to all of `photos.images`, or to a group of them. Keep `terms`, the number of bases,
# well below the number of classes among the fitted images. Otherwise the common bases also capture
# what is specific to each class. `rank` must not exceed the shorter side of a picture.
#
# To choose `terms` and `rank`, start with small values, and look at `tnviz.plot.parts`. Raise both
# as long as the individual parts still show a pattern that all classes share. Stop before the
# common part begins to show details of one class.
#
# For samples that are not images, create `samples = tnviz.Samples(x, "class")`, where "class" names
# the coordinate of `x` that holds each sample's class. Pass `samples` in place of both `faces` and
# `faces.images`.
#
# Better separation in the similarity chart does not prove better classification, so
# :doc:`measure the accuracy <fused_features>` with `tnviz.evaluate`.
