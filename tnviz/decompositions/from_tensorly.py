from tnviz.decompositions.base.from_tensorly import as_fit as as_fit
from tnviz.decompositions.base.from_tensorly import from_tensorly as from_tensorly
from tnviz.decompositions.base.from_tensorly import is_tensorly as is_tensorly
