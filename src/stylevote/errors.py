"""The errors that users can act on. Each message is one line that names the cause."""


class StylevoteError(Exception):
    """Base of every error that the command line prints without a traceback."""


class ParameterError(StylevoteError, ValueError):
    """A parameter is unknown, invalid, or cannot act on this input."""


class InputError(StylevoteError, ValueError):
    """A source cannot be read, or is ambiguous."""


class OutputError(StylevoteError):
    """A result cannot be written safely."""


class NotEstimable(StylevoteError, ValueError):
    """The votes cannot support an estimate. The book prints the message in place of the analysis."""
