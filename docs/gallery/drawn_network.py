"""
A drawn network
===============

Any tensor network can be written as an einsum. Here we draw a ring of four cores, find the cheapest
order to contract it, and fit it to a picture.

`Open this view in the app
<http://localhost:8501/draw?network=aib,bjc,ckd,dla-%3Eijkl&sizes=i+12,j+9,k+9,l+10,a+3,b+6,c+8,d+4&view=fit>`_,
where you can change the drawing with the mouse.
"""

# %%
# Draw it
# -------
# In the einsum, each group of letters before the arrow is a core. A letter on two cores is a bond,
# and is summed over. The letters after the arrow are the open legs.

import tnviz

einsum = "aib,bjc,ckd,dla->ijkl"
sizes = {"i": 12, "j": 9, "k": 9, "l": 10, "a": 3, "b": 6, "c": 8, "d": 4}
shapes = [(3, 12, 6), (6, 9, 8), (8, 9, 4), (4, 10, 3)]

best = tnviz.contraction(einsum, *shapes)
tnviz.plot.einsum(best).show()

# %%
# Each node is a core, and each wire is an index. The number beside a wire is the index's size.
#
# Count its cost
# --------------

from_the_left = tnviz.contraction(einsum, *shapes, order="left")
print("Best order:", [step.einsum for step in best.steps])
tnviz.plot.costs({"Best order": best, "Left to right": from_the_left}).show()

# %%
# Each bar counts the multiplications that one contraction order needs. Both orders give the same
# tensor.
#
# Fit it to a picture
# -------------------
# The picture is reshaped row by row into a tensor with one mode for each open leg. The legs have
# sizes 12, 9, 9 and 10, so we crop a face to 12 × 9 = 108 rows and 9 × 10 = 90 columns.

face = tnviz.load_orl().images[0, 2:110, 1:91, 0]
fit = tnviz.fit_einsum(face, einsum, sizes)
print(f"{fit.n_parameters:,} numbers in place of {face.size:,}")
print(f"Relative error: {fit.error:.3f}")
tnviz.plot.residual(face, fit).show()

# %%
# The residual is the original minus the network's reconstruction, and grey means zero. The network
# has about a ninth as many parameters as the picture has pixels. It reproduces the face, and misses
# mainly its sharp edges.
#
# With your own data
# ------------------
# `tnviz.fit_einsum` accepts any array. The sizes of the open legs must multiply to the array's
# number of entries. Larger bonds allow a lower error. The fit of a network with a cycle, such as a
# ring, can end in a local minimum, so try several values of `seed`. The manual has more on
# :doc:`drawing networks </drawing>`.
