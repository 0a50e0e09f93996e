"""The model of any einsum: its `fit`, its `fitting` and their `arguments`, and its `splitting`."""


def __getattr__(name: str):  # type: ignore  # TEMPORARY
    if name != "QuickFit":
        raise AttributeError(name)
    return __import__("tnviz.experiments.summands").experiments.summands.QuickFit
