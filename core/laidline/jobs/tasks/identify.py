"""Jobs that prepare verdicts."""

from laidline.jobs.tasks import Run, task
from laidline.workflows.identify import calibration
from laidline.workflows.measuring import spaces


@task("calibrate")
def _calibrate(run: Run, collection: str, method: str, case: str | None = None) -> list[str]:
    space = spaces.space(run.ctx, collection, method, run.progress)
    asked = calibration.CASES.validate_json(case) if case else calibration.usual_case(space.listing)
    made = calibration.for_case(
        run.ctx, space, space.listing.collection.level or "", asked, run.progress
    )
    return [f"Calibrated on {made.groups} groups."]
