"""
To TensorLy and back
====================

You can fit in TensorLy and look at the result in tnviz, or fit in tnviz and go on in TensorLy. The
data is COVID-19 serology, from Zohar and others (2020) and Tan and others (2021).

`Open this view in the app
<http://localhost:8501/analyse?tensor=serology&cpd-rank=2&nonnegative=none&view=components>`_,
which shows tnviz's own fit.
"""

# %%
# From TensorLy
# -------------
# TensorLy works on plain arrays. `tnviz.from_tensorly` imports a TensorLy fit. It adds the labels
# of the data `x`, measures the error, and sorts the terms with the strongest first.

import numpy as np
import tensorly
from tensorly.decomposition import parafac

import tnviz

x = tnviz.load_bundled("serology")
theirs = tnviz.from_tensorly(parafac(x.values, rank=2), x)
print(theirs.loadings("antigen").round(2))
tnviz.plot.components(theirs, colour_by="status").show()

# %%
# Each row of charts is one term. The first chart in a row has a score for each sample, coloured by
# the patient's status. The other charts show the term's loadings on the antigens and on the
# receptors.
#
# To TensorLy
# -----------
# `to_tensorly` gives TensorLy's own `CPTensor`, which you can also pass to the TLViz package.

ours = tnviz.cpd(x, 2)
cp_tensor = ours.to_tensorly()
print("The same tensor:", np.allclose(tensorly.cp_to_tensor(cp_tensor), ours.to_tensor()))
print(f"Relative error: TensorLy {theirs.error:.3f}, tnviz {ours.error:.3f}")

# %%
# The two libraries reach the same error.
#
# With your own data
# ------------------
# Both conversions also work for Tucker, the tensor train and the tensor ring. The second argument
# of `tnviz.from_tensorly` is your data, as a NumPy array or a labelled tensor. TensorLy does not
# treat NaN as missing, so replace each NaN with a number and pass TensorLy a `mask`.
