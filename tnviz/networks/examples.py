"""The example topologies that the app offers."""

from tnviz.networks.equations import Equation

TOPOLOGIES: dict[str, tuple[str, Equation]] = {
    "chain": ("Matrix chain", Equation(("ia", "ab", "bj"), "ij")),
    "cpd": ("CPD", Equation(("ir", "jr", "kr"), "ijk")),
    "ll1": ("LL1", Equation(("irl", "jrl", "kr"), "ijk")),
    "tucker": ("Tucker", Equation(("abc", "ia", "jb", "kc"), "ijk", "GABC")),
    "train": ("Tensor train", Equation(("ia", "ajb", "bkc", "cl"), "ijkl")),
    "ring": ("Ring", Equation(("aib", "bjc", "cka"), "ijk")),
    "tree": ("Tree", Equation(("abe", "cde", "ia", "jb", "kc", "ld"), "ijkl", "EFABCD")),
    "grid": ("Grid", Equation(("iac", "jabd", "kbe", "lcf", "mdfg", "neg"), "ijklmn")),
    "lone": ("A lone core", Equation(("ij",), "ij")),
    "pieces": ("Separate pieces", Equation(("k", "ia", "aj"), "kij")),
}
