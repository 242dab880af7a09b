"""Expected failures. A message names the thing, the cause and the remedy."""


class LaidlineError(Exception):
    """Base of every failure that is shown to the user as plain text."""


class ImageError(LaidlineError):
    """An image cannot be used. The message gives the cause; the caller adds the file's name."""


class UnknownScaleError(ImageError):
    """An image's size is not the collection's, and nobody has said what its scale is."""


class TableError(LaidlineError):
    """A spreadsheet cannot be read, or can be read in more than one way."""


class NotFoundError(LaidlineError):
    """No collection, sample, field or method has that name."""


class NotAllowedError(LaidlineError):
    """The acting person's role does not permit this."""


class ConflictError(LaidlineError):
    """What was being changed has been changed by someone else."""


class CancelledError(LaidlineError):
    """Raised by a progress callback to stop the work that called it."""
