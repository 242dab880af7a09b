"""Tables of judgements: matrices, scored or compared pairs, piles and ratings. In and out."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from laidline.domain.column_names import named
from laidline.domain.judgements import Judgement, Task
from laidline.domain.numbers import numbers
from laidline.domain.text import folded, words
from laidline.errors import Remedy, TableError
from laidline.tables.matrix import BLANKS, Matrix, scores
from laidline.tables.table import Table, read_table

_JUDGE = ("judge", "expert", "rater", "participant", "observer", "assessor")
_PILE = ("pile", "group", "cluster", "class", "category")
_SCORES = {
    Task.SIMILARITY: ("similarity", "likeness"),
    Task.DISTANCE: ("distance", "dissimilarity"),
}
_ANSWERS = {"a": 1.0, "same": 0.0, "b": -1.0}
_ASIDES = ("round", "note", "notes", "comment", "comments", "time", "date")


def _column(table: Table, names: Sequence[str]) -> str:
    return next((title for title in table.header if words(title) in names), "")


def _table(data: bytes, sheet: str | None) -> Table:
    def is_key(cell: str) -> bool:
        known = (*_JUDGE, *_PILE, *_SCORES[Task.SIMILARITY], *_SCORES[Task.DISTANCE], "score")
        return words(cell) in known or bool(named("id", [cell]) or named("file", [cell]))

    table = read_table(data, is_key, sheet)
    if table.problems:
        raise TableError(table.problems[0].replace(", so it was left out", ""))
    return table


def _others(table: Table, *taken: str) -> list[str]:
    judge = _column(table, _JUDGE)
    return [t for t in table.header if t not in (judge, *taken) and words(t) not in _ASIDES]


def _subject(table: Table) -> tuple[str, list[str]]:
    """The column that names the sample, and the columns that say something about it."""
    keys = named("file", table.header) + named("id", table.header) or _others(table)[:1]
    if not keys or not _others(table, *keys):
        raise TableError("it needs a column of ids or files, and a column beside that.")
    return keys[0], _others(table, *keys)


def _judge_of(table: Table, default: str) -> Callable[[dict[str, str]], str]:
    column = _column(table, _JUDGE)
    return lambda cells: cells.get(column) or default


def _numbers(table: Table, column: str) -> list[float]:
    return scores([cells[column] for _, cells in table.rows], [number for number, _ in table.rows])


def from_matrix(matrix: Matrix, labels: Sequence[str], task: Task, judge: str) -> list[Judgement]:
    """Either triangle may be blank. Where both are filled, a pair gets their mean."""
    both = np.stack([matrix.values, matrix.values.T])
    count = np.isfinite(both).sum(0)
    means = np.nansum(both, axis=0) / np.maximum(count, 1)
    pairs = np.argwhere(np.triu(count, 1)).tolist()
    return [Judgement(judge, task, labels[a], labels[b], "", float(means[a, b])) for a, b in pairs]


def read_pairs(data: bytes, sheet: str | None, judge: str, stated: Task | None) -> list[Judgement]:
    """Two samples a row, then a score, or an attribute and which has more of it."""
    table = _table(data, sheet)
    headed = {task: title for task, names in _SCORES.items() if (title := _column(table, names))}
    attribute, more, judge_of = (
        _column(table, ["attribute"]),
        _column(table, ["more"]),
        _judge_of(table, judge),
    )
    rest = _others(table, attribute, more, *headed.values())
    if len(rest) < (2 if headed or more else 3):
        raise TableError("it needs a header, two columns of ids or files, and a column of scores.")
    a, b = rest[:2]
    if attribute and more:
        if odd := [number for number, cells in table.rows if folded(cells[more]) not in _ANSWERS]:
            raise TableError(f'row {odd[0]}: "{more}" must be a, b or same.')
        return [
            Judgement(judge_of(c), Task.MORE, c[a], c[b], c[attribute], _ANSWERS[folded(c[more])])
            for _, c in table.rows
        ]
    if stated and headed and stated not in headed:
        raise TableError(
            f"the header says {next(iter(headed))}, and you said {stated}. Mend one of them."
        )
    if stated is None and len(headed) != 1:
        raise TableError(
            "it does not say whether a high score means alike or apart.", Remedy.STATE_SCORES
        )
    task = stated or next(iter(headed))
    values = _numbers(table, headed.get(task) or _column(table, ["score"]) or rest[2])
    rows = zip(table.rows, values, strict=True)
    return [
        Judgement(judge_of(c), task, c[a], c[b], "", v) for (_, c), v in rows if not math.isnan(v)
    ]


def read_piles(data: bytes, sheet: str | None, judge: str) -> list[Judgement]:
    """A sample a row, with its pile: in a column called pile or group, or in one for each judge."""
    table = _table(data, sheet)
    subject, columns = _subject(table)
    columns = [pile] if (pile := _column(table, _PILE)) else columns
    judge_of, sitting = _judge_of(table, judge), _column(table, ["round"])
    rounds: dict[str, int] = {}
    piles: dict[tuple[str, str, int], Judgement] = {}
    for number, cells in table.rows:
        for column in (column for column in columns if folded(cells[column]) not in BLANKS):
            who = column if len(columns) > 1 else judge_of(cells)
            turn = rounds.setdefault(cells.get(sitting, ""), len(rounds))
            said = Judgement(who, Task.PILE, cells[subject], "", folded(cells[column]), 0.0, turn)
            if piles.setdefault((who, said.a, turn), said) != said:
                raise TableError(f'row {number}: "{said.a}" is already in another pile of {who}.')
    return list(piles.values())


def read_ratings(data: bytes, sheet: str | None, judge: str) -> list[Judgement]:
    """A sample a row, an attribute a column. Columns of words are passed over."""
    table = _table(data, sheet)
    subject, columns = _subject(table)
    judge_of, found = _judge_of(table, judge), list[Judgement]()
    for column in columns:
        if np.isfinite(numbers([cells[column] for _, cells in table.rows])).any():
            rows = zip(table.rows, _numbers(table, column), strict=True)
            found += [
                Judgement(judge_of(c), Task.RATING, c[subject], "", column, v)
                for (_, c), v in rows
                if not math.isnan(v)
            ]
    return found


def rows_of(judgements: Sequence[Judgement], task: Task) -> list[Sequence[object]]:
    """One task's judgements, in the form that is read back."""
    own = [j for j in judgements if j.task == task]
    if task == Task.PILE:
        return [
            ["judge", "round", "id", "pile"],
            *([j.judge, j.round, j.a, j.attribute] for j in own),
        ]
    if task == Task.MORE:
        word = {value: word for word, value in _ANSWERS.items()}
        return [
            ["judge", "a", "b", "attribute", "more"],
            *([j.judge, j.a, j.b, j.attribute, word[j.value]] for j in own),
        ]
    if task == Task.RATING:
        attributes, cells = (
            list(dict.fromkeys(j.attribute for j in own)),
            dict[tuple[str, str], dict[str, float]](),
        )
        for j in own:
            cells.setdefault((j.judge, j.a), {})[j.attribute] = j.value
        return [
            ["judge", "id", *attributes],
            *([*key, *(row.get(name, "") for name in attributes)] for key, row in cells.items()),
        ]
    return [["judge", "a", "b", task.value], *([j.judge, j.a, j.b, j.value] for j in own)]
