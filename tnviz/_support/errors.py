"""The one exception that tnviz raises for a user's mistake, and its own warning."""


class InputError(ValueError):
    """Bad input. The message names the cause and is fit to show to a user."""


class OpenChoice(InputError):
    """A file can be read in several ways.

    Its arguments are the cause, and how to choose in Python. The app shows the first alone.
    """

    def __str__(self) -> str:
        return " ".join(self.args)


class ConvergenceWarning(UserWarning):
    """A fit reached `max_iter` while its error was still falling, or its terms diverge."""
