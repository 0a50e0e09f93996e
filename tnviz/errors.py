"""The one exception that tnviz raises for a user's mistake, and its own warning."""


class InputError(ValueError):
    """Bad input. The message names the cause and is fit to show to a user."""


class ConvergenceWarning(UserWarning):
    """A fit reached `max_iter` while its error was still falling."""
