"""A verdict in plain words."""

import numpy as np

from laidline.domain.verdict import Calibration, Verdict


def verdict_sentence(
    verdict: Verdict, fitted: Calibration, id: str, distance: float, what: str
) -> str:
    """`what` is the level: sheet, package and so on."""
    absent, present = (
        np.mean(np.array(fitted.absent) <= distance),
        np.mean(np.array(fitted.present) >= distance),
    )
    if verdict == "match":
        return (
            f"{id} is as close as captures of the same {what} are. Of {len(fitted.absent)} trials "
            f"whose {what} was left out of the references, {absent:.0%} came this close."
        )
    if verdict == "none":
        return (
            f"Nothing here is close enough to be the same {what}. When it was among the "
            f"references, {present:.0%} of {len(fitted.present)} trials were this far."
        )
    if not fitted.can_say_match:
        return (
            f"It may be the same {what} as {id}, but in these references "
            f"only {fitted.right.value:.0%} of would-be "
            '"matches" name the right one, so none is ever called a match.'
        )
    return (
        f"It may be the same {what} as {id}, but this distance lies between "
        "those of papers that are among the references and those that are not."
    )
