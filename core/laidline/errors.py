"""Expected failures. The core gives the cause, and a page or a command words the remedy."""

from enum import StrEnum, auto
from typing import Self


class Remedy(StrEnum):
    """What the user can do, where that is done differently on a page and in a command."""

    STATE_SCALE = auto()
    SET_COLLECTION_SCALE = auto()
    CHOOSE_SHEET = auto()
    CHOOSE_ID_COLUMN = auto()
    CHOOSE_CATALOGUE = auto()
    CHOOSE_COLLECTION = auto()
    CHOOSE_FIELDS = auto()
    ADD_PAPERS = auto()
    STATE_SCORES = auto()
    CONFIRM_ORDER = auto()
    NAME_RIG = auto()
    MOVE_IMAGES = auto()
    CHOOSE_DATE_COLUMN = auto()
    WHICH_DATE_COLUMN = auto()
    REVIEW_DATES = auto()
    NAME_ENCODING = auto()
    ONE_SIZE_AT_A_TIME = auto()
    SETTLE_SCALE = auto()
    RUN_CHECK = auto()
    RESTORE_BACKUP = auto()
    USE_NEW_WORKSPACE = auto()
    SCORE_FEWER = auto()


class LaidlineError(Exception):
    """Base of every failure that is shown to the user as plain text."""

    def __init__(self, cause: str, remedy: Remedy | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy

    def about(self, name: object) -> Self:
        """Return the same failure, with the name of the file that it concerns in front."""
        return type(self)(f"{name}: {self.cause}", self.remedy)


class ImageError(LaidlineError):
    """An image cannot be used. The message gives the cause; the caller adds the file's name."""


class UnknownScaleError(ImageError):
    """An image's size is not the collection's, and nobody has said what its scale is."""


class ScaleConflictError(UnknownScaleError):
    """The scale that a file states contradicts the user's, or that of the rig of its size."""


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
