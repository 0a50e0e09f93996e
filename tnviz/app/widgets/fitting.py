"""The library's fits and rank searches, with their results kept in the app's cache."""

from tnviz.diagnostics.rank_advice import advise as advise
from tnviz.diagnostics.spectrum import spectrum as spectrum
from tnviz.experiments.budget import fits_so_far as fits_so_far
from tnviz.experiments.budget import fitted as fitted
from tnviz.experiments.budget import preview as preview
from tnviz.experiments.budget import ranks_within as ranks_within
