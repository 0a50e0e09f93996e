"""
Which decomposition?
====================

A decomposition keeps a few numbers and rebuilds the tensor from them. To compare decompositions
fairly, give each about the same number of parameters, and see which misses least.

`Open this view in the app
<http://localhost:8501/compare?tensor=group&methods=cpd,ll1,tucker,tt&cpd=20&ll1=4,6&tucker=14,11,13&tt=5,8>`_.
The app draws other photographs of the same people, so its errors differ a little.
"""

# %%
# The tensor is a stack of 40 faces, one of each person in the ORL set.

import tnviz

faces = tnviz.load_orl().take(range(0, 400, 10))
x = faces.to_xarray().squeeze("colour", drop=True).transpose("height", "width", "image")
print(dict(x.sizes))

# %%
# Four fits of about 5,000 parameters
# -----------------------------------
# `ridge` is a small penalty on the size of the terms. Without it, the terms of a CPD of faces
# grow and cancel one another.

fits = {
    "CPD": tnviz.cpd(x, 20, ridge=1e-3),
    "LL1": tnviz.ll1(x, terms=4, rank=6, ridge=1e-3),
    "Tucker": tnviz.tucker(x, (14, 11, 13)),
    "Tensor train": tnviz.tensor_train(x, (5, 8)),
}
for name, fit in fits.items():
    print(f"{name}: {fit.n_parameters:,} parameters, relative error {fit.error:.3f}")

tnviz.plot.compare(x, fits).show()

# %%
# Each column shows a network, one face as that network rebuilds it, and the residual. The residual
# is what the fit misses, and grey means zero. The errors are over all 40 faces. Tucker and the CPD
# miss least here. LL1 misses most, since it builds every face from the same four pictures.
#
# At other sizes
# --------------
# The winner can change with the size, so fit a few ranks. For short, Tucker and the train get one
# rank for all their bonds. The app searches for the best ranks at each size.

curves = [tnviz.cpd(x, rank, ridge=1e-3) for rank in (2, 5, 10, 20, 40)]
curves += [tnviz.tucker(x, rank) for rank in (2, 5, 9, 13, 18)]
curves += [tnviz.tensor_train(x, rank) for rank in (2, 3, 5, 7, 10)]
tnviz.plot.error_vs_size(curves).show()

# %%
# Lower and further left is better. The CPD and Tucker stay close, and the tensor train is above
# both. This measures compression only. To read the terms one by one, use a
# :doc:`CPD that passes its checks <spreadsheet_to_cpd>`. To predict missing entries, compare the
# methods on :doc:`entries that they have not seen <filling_holes>`.
#
# With your own data
# ------------------
# `x` can be any NumPy array or labelled tensor, such as `tnviz.load_labelled("data.csv")` gives.
# Change the ranks until the fits' `n_parameters` are about equal. LL1 needs exactly three modes.
