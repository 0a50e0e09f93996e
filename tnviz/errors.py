"""The one exception that tnviz raises for a user's mistake."""


class InputError(ValueError):
    """Bad input. The message names the cause and is fit to show to a user."""
