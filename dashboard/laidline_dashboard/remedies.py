"""Each remedy in the words of the pages."""

from laidline.errors import LaidlineError, Remedy

TO_RESTORE = "To restore it, see Collections → Pass on or take back → Bin."
WORDS = {
    Remedy.STATE_SCALE: "Say that it has the same scale, or give its scale.",
    Remedy.SET_COLLECTION_SCALE: (
        "Set the collection's scale under Collections → Describe, or say that both have the "
        "same scale."
    ),
    Remedy.CHOOSE_SHEET: "Choose one of them.",
    Remedy.CHOOSE_ID_COLUMN: "Choose the column that holds the ids.",
    Remedy.CHOOSE_CATALOGUE: "Upload the right one as the catalogue.",
    Remedy.CHOOSE_COLLECTION: "Choose one of them.",
    Remedy.CHOOSE_FIELDS: "Choose the fields that may go.",
    Remedy.ADD_PAPERS: "Add your papers under Collections.",
    Remedy.STATE_SCORES: "Name the column similarity or distance, or choose what a score means.",
    Remedy.CONFIRM_ORDER: "If they are, tick the box that says so. Otherwise label them.",
    Remedy.NAME_RIG: "If you know that it does, choose the rig under Options.",
    Remedy.MOVE_IMAGES: (
        'If the image is to change its record, tick "Move images to the records that the '
        'catalogue names".'
    ),
    Remedy.CHOOSE_DATE_COLUMN: "To make it the date, choose it as the date column.",
    Remedy.WHICH_DATE_COLUMN: "Choose the date column.",
    Remedy.REVIEW_DATES: "Collections → Describe shows what would change.",
    Remedy.NAME_ENCODING: "To read it another way, choose its encoding, or save it as CSV UTF-8.",
    Remedy.ONE_SIZE_AT_A_TIME: "Give each size its own scale.",
    Remedy.SETTLE_SCALE: "Say whether the file's own scale is right.",
    Remedy.RUN_CHECK: "The owner can mend this by checking the workspace, under Team and backup.",
    Remedy.RESTORE_BACKUP: "The owner can restore the latest backup, under Team and backup.",
    Remedy.USE_NEW_WORKSPACE: "Restore into a new workspace.",
    Remedy.SCORE_FEWER: "Filter or select fewer.",
}


def worded(cause: str, remedy: Remedy | None) -> str:
    """Return a cause followed by its remedy, if it has one."""
    if remedy is None:
        return cause
    return f"{cause} {WORDS[remedy]}"


def message(error: LaidlineError) -> str:
    """Return all that a page says about an error."""
    return worded(error.cause, error.remedy)
