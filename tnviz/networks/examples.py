"""The example graphs that the app offers."""

from tnviz.networks.equations import Limits
from tnviz.networks.graph import Graph

LIMITS = Limits(characters=400, cores=12, order=6, physical=9, bonds=17)  # of a sum on /networks

# The choices of /networks: a title and a graph.
TOPOLOGIES: dict[str, tuple[str, Graph]] = {
    "chain": ("Matrix chain", Graph(("ia", "ab", "bj"), "ij")),
    "cpd": ("CPD", Graph(("ir", "jr", "kr"), "ijk")),
    "ll1": ("LL1", Graph(("irl", "jrl", "kr"), "ijk")),
    "tucker": ("Tucker", Graph(("abc", "ia", "jb", "kc"), "ijk", "GABC")),
    "train": ("Tensor train", Graph(("ia", "ajb", "bkc", "cl"), "ijkl")),
    "ring": ("Ring", Graph(("aib", "bjc", "cka"), "ijk")),
    "tree": ("Tree", Graph(("abe", "cde", "ia", "jb", "kc", "ld"), "ijkl", "EFABCD")),
    "grid": ("Grid", Graph(("iac", "jabd", "kbe", "lcf", "mdfg", "neg"), "ijklmn")),
    "lone": ("A lone core", Graph(("ij",), "ij")),
    "pieces": ("Separate pieces", Graph(("k", "ia", "aj"), "kij")),
}

# The gallery of /draw: a title, a remark, and the drawing as in a link.
DRAWINGS: dict[str, tuple[str, str, tuple[str, str, str]]] = {
    "train": (
        "Tensor train",
        "Three small cores stand for one tensor of order 3.",
        ("ia,ajb,bk->ijk", "i 5,a 4,j 2,b 6,k 2", "A 0 0,B 140 0,C 280 0"),
    ),
    "product": (
        "Matrix product",
        "The bond j is the index that a matrix product sums over.",
        ("ij,jk->ik", "i 3,j 4,k 2", "A 0 0,B 140 0"),
    ),
    "trace": (
        "Trace",
        "A bond from a core to itself sums along the diagonal.",
        ("ii->", "i 4", "A 0 0"),
    ),
    "chain": (
        "Matrix chain",
        "Every contraction order gives the same product, but not at the same cost.",
        (
            "ia,ab,bc,cd,de,ej->ij",
            "i 30,a 35,b 15,c 5,d 10,e 20,j 25",
            "A 0 0,B 100 0,C 200 0,D 300 0,E 400 0,F 500 0",
        ),
    ),
    "attention": (
        "Attention",
        "Q, K and V hold the queries, keys and values of each head h. A softmax would force you "
        "to contract Q with K first. Linear attention has no softmax, so you can contract K with "
        "V first.",
        ("hqd,hkd,hkv->hqv", "h 8,q 1024,d 64,k 1024,v 64", "Q 0 0,K 160 0,V 320 0"),
    ),
    "mttkrp": (
        "The CPD's MTTKRP",
        "Fitting a CPD spends most of its time on this product: a matricised tensor times a "
        "Khatri–Rao product.",
        ("ijk,jr,kr->ir", "i 100,j 80,k 60,r 10", "X 0 0,B 140 -80,C 140 80"),
    ),
    "inner": (
        "Inner product of two trains",
        "If you contract both trains core by core, neither full tensor is ever formed.",
        (
            "ia,ajb,bkc,cl,id,dje,ekf,fl->",
            "i 20,j 20,k 20,l 20,a 4,b 4,c 4,d 4,e 4,f 4",
            "A 0 0,B 120 0,C 240 0,D 360 0,E 0 120,F 120 120,G 240 120,H 360 120",
        ),
    ),
    "grid": (
        "Grid",
        "Physicists call this grid a PEPS. Its loops make it costly to contract.",
        (
            "mag,nabh,obi,pcgj,qcdhk,rdil,sej,tefk,ufl->mnopqrstu",
            "",
            "A 0 0,B 140 0,C 280 0,D 0 120,E 140 120,F 280 120,G 0 240,H 140 240,I 280 240",
        ),
    ),
    "whole": (
        "One core, to split",
        "Split this core twice to make a tensor train.",
        ("ijk->ijk", "i 4 180,j 3 90,k 2 0", "X 0 0"),
    ),
}


def remark_on(einsum: str) -> str:
    """Give the gallery's remark on a drawing, if it has one."""
    return next((remark for _, remark, link in DRAWINGS.values() if link[0] == einsum), "")
