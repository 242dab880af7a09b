"""Each remedy in the command line's words."""

from laidline.errors import LaidlineError, Remedy

WORDS = {
    Remedy.STATE_SCALE: (
        "Say that it has the same scale (--same-scale), or give its scale (--um-per-px)."
    ),
    Remedy.SET_COLLECTION_SCALE: (
        "Set the collection's scale, or say that both have the same scale (--same-scale)."
    ),
    Remedy.CHOOSE_SHEET: "Choose one (--sheet).",
    Remedy.CHOOSE_ID_COLUMN: "Say which is the id (--id-column).",
    Remedy.CHOOSE_CATALOGUE: "Name one (--catalogue).",
    Remedy.CHOOSE_COLLECTION: "Choose one with -c.",
    Remedy.CHOOSE_FIELDS: "Say once which may go: each with --field, or --all-fields.",
    Remedy.ADD_PAPERS: "Run `laidline add FOLDER` or `laidline demo`.",
    Remedy.STATE_SCORES: "Name the column similarity or distance, or use --scores.",
    Remedy.CONFIRM_ORDER: "If they are, confirm that with --catalogue-order. Otherwise label them.",
    Remedy.NAME_RIG: "If you know that it does, name the rig (--rig).",
    Remedy.MOVE_IMAGES: "If the image is to change its record, add --move-images.",
    Remedy.CHOOSE_DATE_COLUMN: "To make it the date, add --date-column.",
    Remedy.WHICH_DATE_COLUMN: "Say which column is the date (--date-column), and add it again.",
    Remedy.REVIEW_DATES: "`laidline dates -c NAME` shows the changes, and `--accept` makes them.",
    Remedy.NAME_ENCODING: (
        "To read it in another encoding, name that (such as --encoding mac-roman or "
        "--encoding windows-1250), or save the file as CSV UTF-8."
    ),
    Remedy.ONE_SIZE_AT_A_TIME: (
        "Add each size by itself, or add --same-scale if that scale holds for them all."
    ),
    Remedy.SETTLE_SCALE: (
        "Say whether the file is right (--stated-scale use) or wrong (--stated-scale ignore)."
    ),
    Remedy.RUN_CHECK: "Run `laidline check`.",
    Remedy.RESTORE_BACKUP: (
        "Restore your latest backup into a new folder: `laidline restore FILE --workspace DIR`."
    ),
    Remedy.USE_NEW_WORKSPACE: "Restore into a new folder, with --workspace.",
    Remedy.SCORE_FEWER: "Score fewer items.",
}


def worded(cause: str, remedy: Remedy | None) -> str:
    """Return a cause followed by its remedy, if it has one."""
    if remedy is None:
        return cause
    return f"{cause} {WORDS[remedy]}"


def message(error: LaidlineError) -> str:
    """Return all that a command says about an error."""
    return worded(error.cause, error.remedy)
