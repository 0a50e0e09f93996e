"""
Which decomposition?
====================

A decomposition approximates a tensor with a small number of parameters. To compare decompositions
fairly, give each about the same number of parameters, and see which has the lowest error.

`Open this view in the app
<http://localhost:8501/compare?tensor=group&methods=cpd,ll1,tucker,tt&cpd=20&ll1=4,6&tucker=14,11,13&tt=5,8>`_.
The app uses different photographs of these people, so its errors differ a little.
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
# Each column shows one fit: its network diagram, its reconstruction of one face, and the residual.
# The residual is what the fit misses, and grey means zero. The errors are computed over all 40
# faces. Tucker and the CPD have the lowest errors here. LL1 has the highest error, since it builds
# every face from the same four pictures.
#
# At other sizes
# --------------
# The best decomposition can change with the number of parameters, so fit several ranks. For
# simplicity, each Tucker or tensor-train fit here uses the same rank on all its bonds. The app
# instead searches for the best combination of ranks.

curves = [tnviz.cpd(x, rank, ridge=1e-3) for rank in (2, 5, 10, 20, 40)]
curves += [tnviz.tucker(x, rank) for rank in (2, 5, 9, 13, 18)]
curves += [tnviz.tensor_train(x, rank) for rank in (2, 3, 5, 7, 10)]
tnviz.plot.error_vs_size(curves).show()

# %%
# A curve that lies lower and further left has less error with fewer parameters. The CPD and Tucker
# stay close, and the tensor train has a higher error than both.
#
# This comparison measures only compression. To interpret individual terms, use a
# :doc:`validated CPD <spreadsheet_to_cpd>`. To predict missing entries, compare the methods on
# :doc:`held-out entries <filling_holes>`.
#
# With your own data
# ------------------
# `x` can be any NumPy array or labelled tensor, such as the result of
# `tnviz.load_labelled("data.csv")`. Change the ranks until the fits' `n_parameters` are about
# equal. LL1 needs exactly three modes.
