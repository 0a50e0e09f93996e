"""The one exception that tnviz raises for a user's mistake, and its own warning."""


class InputError(ValueError):
    """The error for bad input, such as an impossible rank or a file that cannot be read.

    It is a `ValueError`. Its message names the value and its limit, and is fit to show to a user.

    Examples
    --------
    >>> try:
    ...     tnviz.ll1(np.ones((8, 6, 5)), terms=2, rank=7)
    ... except tnviz.InputError as error:
    ...     print(error)
    rank is 7, but must be at most 6, as each slice is 8 × 6.
    """


class OpenChoice(InputError):
    """The error for input that can be read in several ways, so that you must choose one.

    It is an `InputError`. Its message lists the arguments that would settle the choice. The
    questions about a table raise it. A choice among a file's arrays, or among ways to read an array
    as images, raises a plain `InputError` that lists the arguments too.

    Attributes
    ----------
    args : tuple of str
        The cause, and then how to choose in Python. The app shows only the cause.

    Examples
    --------
    >>> import pandas as pd
    >>> table = {"mouse": list("aabb"), "day": [1, 2, 1, 2], "dose": ["0.4", "<0.1", "0.7", "0.2"]}
    >>> pd.DataFrame(table).to_csv("doses.csv", index=False)
    >>> try:
    ...     tnviz.load_labelled("doses.csv")
    ... except tnviz.OpenChoice as error:
    ...     print(error.args[1])
    Choose how to read those cells: below_limit="missing", "zero" or "half".
    """

    def __str__(self) -> str:
        return " ".join(self.args)


class ConvergenceWarning(UserWarning):
    """The warning that a fit did not converge.

    Either the fit reached `max_iter` while its error was still falling, or the terms of a CPD or
    LL1 diverge: they grow large and cancel one another. The message says what to try. It is a
    `UserWarning`, and the fit is still returned.

    Examples
    --------
    >>> import warnings
    >>> with warnings.catch_warnings(record=True) as caught:
    ...     warnings.simplefilter("always", tnviz.ConvergenceWarning)
    ...     fit = tnviz.cpd(tnviz.planted_tensor(3, noise=0.1), 3, max_iter=2)
    >>> caught[-1].category.__name__, fit.converged
    ('ConvergenceWarning', False)
    """
