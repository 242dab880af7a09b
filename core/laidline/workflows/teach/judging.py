"""The former name of `team_answers`, until its last callers have moved."""

from laidline.workflows.teach.team_answers import answer, answers, undo

__all__ = ["answer", "answers", "undo"]
