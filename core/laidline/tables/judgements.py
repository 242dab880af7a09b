"""Read tables of judgements: matrices, scored or compared pairs, piles and ratings."""

import math
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from laidline.domain.arrays import Floats
from laidline.domain.column_names import named
from laidline.domain.judgements import Judgement, Task
from laidline.domain.numbers import numbers
from laidline.domain.text import folded, words
from laidline.errors import Remedy, TableError
from laidline.tables.matrix import BLANKS, Matrix, scores
from laidline.tables.table import Table, read_table

MORE_ANSWERS = {"a": 1.0, "same": 0.0, "b": -1.0}
_JUDGE = ("judge", "expert", "rater", "participant", "observer", "assessor")
_PILE = ("pile", "group", "cluster", "class", "category")
_SCORES = {
    Task.SIMILARITY: ("similarity", "likeness"),
    Task.DISTANCE: ("distance", "dissimilarity"),
}
_ASIDES = ("round", "note", "notes", "comment", "comments", "time", "date")


def _is_key(title: str) -> bool:
    known = (*_JUDGE, *_PILE, *_SCORES[Task.SIMILARITY], *_SCORES[Task.DISTANCE], "score")
    return words(title) in known or bool(named("id", [title]) or named("file", [title]))


def table_in(data: bytes, sheet: str | None, encoding: str | None) -> Table:
    """Return the table of pairs, piles or ratings in a file, if every row of it can be read."""
    table = read_table(data, _is_key, sheet, encoding)
    if table.problems:
        raise TableError(table.problems[0].replace(", so it was left out", ""))
    return table


def _column(table: Table, names: Sequence[str]) -> str:
    """Return the title of the first column with one of these names, or "" if there is none."""
    return next((title for title in table.header if words(title) in names), "")


def _cells(table: Table, column: str) -> list[str]:
    return [cells.get(column, "") for _, cells in table.rows]


def _numbers(table: Table, column: str) -> list[float]:
    return scores(_cells(table, column), [number for number, _ in table.rows])


def _other_columns(table: Table, *taken: str) -> list[str]:
    """Return the columns that are not taken, not the judge's, and not remarks."""
    passed_over = (_column(table, _JUDGE), *taken)
    return [
        title for title in table.header if title not in passed_over and words(title) not in _ASIDES
    ]


def _subject(table: Table) -> tuple[str, list[str]]:
    """Return the column that names the sample, and the columns that say something about it."""
    keys = named("file", table.header) + named("id", table.header)
    if not keys:
        keys = _other_columns(table)[:1]
    others = _other_columns(table, *keys)
    if not keys or not others:
        raise TableError("it needs a column of ids or files, and a column beside that.")
    return keys[0], others


def _bare(name: str) -> str:
    """Return what every way to type the name of one judge, pile or attribute has in common."""
    return folded(unicodedata.normalize("NFKC", name)).rstrip(".")


def _check_named(table: Table, samples: Sequence[str], answers: Sequence[str]) -> None:
    """Refuse a row that has an answer, and does not say of which sample."""
    for number, cells in table.rows:
        blank = [title for title in samples if not cells[title]]
        if blank and any(folded(cells[title]) not in BLANKS for title in answers):
            raise TableError(f'row {number} names no sample under "{blank[0]}". Mend or delete it.')


def _in_one_spelling(names: Iterable[str]) -> list[str]:
    """Return the names, each as it is first spelled: after "Ann", "ann" is "Ann"."""
    first: dict[str, str] = {}
    return [first.setdefault(_bare(name), name) for name in names]


def _judges(table: Table, default: str) -> list[str]:
    """Return the judge of each row."""
    return _in_one_spelling(name or default for name in _cells(table, _column(table, _JUDGE)))


def _check_direction(task: Task, selves: Floats, others: Floats) -> None:
    """Refuse scores of samples with themselves that flatly contradict what the scores should be."""
    selves = selves[np.isfinite(selves)]
    others = others[np.isfinite(others)]
    if not len(selves) or not len(others):
        return
    is_highest = selves.min() >= others.max() and selves.min() > others.min()
    is_lowest = selves.max() <= others.min() and selves.max() < others.max()
    if task == Task.DISTANCE and is_highest:
        raise TableError(
            "each sample scores highest with itself, so these are similarities, not distances."
        )
    if task == Task.SIMILARITY and is_lowest:
        raise TableError(
            "each sample scores lowest with itself, so these are distances, not similarities. "
            "If those scores only fill a gap, leave them blank."
        )


def _check_against_heading(stated: Task, headed: Sequence[Task]) -> None:
    if headed and stated not in headed:
        raise TableError(f"the header says {headed[0]}, and you said {stated}. Mend one of them.")


def from_matrix(matrix: Matrix, labels: Sequence[str], task: Task, judge: str) -> list[Judgement]:
    """Return a matrix's pairs. Either triangle may be blank; where both are filled, the mean."""
    in_corner = set(words(matrix.corner).split())
    headed = [each for each, names in _SCORES.items() if in_corner.intersection(names)]
    _check_against_heading(task, headed)
    is_self = np.eye(len(labels), dtype=bool)
    _check_direction(task, matrix.values[is_self], matrix.values[~is_self])
    both = np.stack([matrix.values, matrix.values.T])
    count = np.isfinite(both).sum(0)
    means = np.nansum(both, axis=0) / np.maximum(count, 1)
    return [
        Judgement(judge, task, labels[a], labels[b], value=float(means[a, b]))
        for a, b in np.argwhere(np.triu(count, 1)).tolist()
    ]


def _comparisons(
    table: Table, pairs: list[Judgement], attribute: str, more: str
) -> list[Judgement]:
    attributes = _in_one_spelling(_cells(table, attribute))
    found = []
    for (number, cells), pair, name in zip(table.rows, pairs, attributes, strict=True):
        answer = folded(cells[more])
        if answer not in MORE_ANSWERS:
            raise TableError(f'row {number}: "{more}" must be a, b or same.')
        found.append(pair._replace(task=Task.MORE, attribute=name, value=MORE_ANSWERS[answer]))
    return found


def _pair_columns(table: Table, candidates: Sequence[str]) -> tuple[str, str]:
    """Return the columns called a and b, wherever they stand, or else the first two candidates."""
    a = _column(table, ["a", "sample a", "id a", "file a"])
    b = _column(table, ["b", "sample b", "id b", "file b"])
    if a and b:
        return a, b
    return candidates[0], candidates[1]


def read_pairs(table: Table, judge: str, stated: Task | None) -> list[Judgement]:
    """Read two samples a row, with a score, or with an attribute and which has more of it."""
    attribute = _column(table, ["attribute"])
    more = _column(table, ["more"])
    titles = {task: _column(table, names) for task, names in _SCORES.items()}
    headed = [task for task, title in titles.items() if title]
    rest = _other_columns(table, attribute, more, *titles.values())
    needed = 2 if headed or (attribute and more) else 3
    if len(rest) < needed:
        raise TableError("it needs a header, two columns of ids or files, and a column of scores.")
    a, b = _pair_columns(table, rest)
    table = table.as_shown([a, b])
    pairs = [
        Judgement(who, task="", a=cells[a], b=cells[b])
        for who, (_, cells) in zip(_judges(table, judge), table.rows, strict=True)
    ]
    if attribute and more:
        _check_named(table, [a, b], [more])
        return _comparisons(table, pairs, attribute, more)

    if stated is None and len(headed) != 1:
        raise TableError(
            "it does not say whether a high score means alike or apart.", Remedy.STATE_SCORES
        )
    task = stated or headed[0]
    _check_against_heading(task, headed)
    score = titles[task] or _column(table, ["score"]) or _other_columns(table, a, b)[0]
    _check_named(table, [a, b], [score])
    values = np.array(_numbers(table, score))
    is_self = np.array([pair.a == pair.b for pair in pairs], dtype=bool)
    _check_direction(task, values[is_self], values[~is_self])
    return [
        pair._replace(task=task, value=value)
        for pair, value in zip(pairs, values.tolist(), strict=True)
        if not math.isnan(value)
    ]


def read_piles(table: Table, judge: str) -> list[Judgement]:
    """Read a sample a row, with its pile in a column called so, or in a column for each judge."""
    subject, columns = _subject(table)
    table = table.as_shown([subject])
    if _column(table, _PILE):
        columns = [_column(table, _PILE)]
    _check_named(table, [subject], columns)
    round_column = _column(table, ["round"])
    rounds: dict[str, int] = {}
    piles: dict[tuple[str, str, int], Judgement] = {}
    for (number, cells), judge_of_row in zip(table.rows, _judges(table, judge), strict=True):
        for column in columns:
            pile = _bare(cells[column])
            if pile in BLANKS:
                continue
            who = column if len(columns) > 1 else judge_of_row
            batch = rounds.setdefault(cells.get(round_column, ""), len(rounds))
            said = Judgement(who, Task.PILE, cells[subject], attribute=pile, round=batch)
            if piles.setdefault((who, said.a, batch), said) != said:
                raise TableError(f'row {number}: "{said.a}" is already in another pile of {who}.')
    return list(piles.values())


def read_ratings(table: Table, judge: str) -> list[Judgement]:
    """Read a sample a row and an attribute a column. Columns of words are passed over."""
    subject, columns = _subject(table)
    table = table.as_shown([subject])
    judges = _judges(table, judge)
    labels = _cells(table, subject)
    found = []
    for column in columns:
        if not np.isfinite(numbers(_cells(table, column))).any():
            continue
        _check_named(table, [subject], [column])
        for who, label, value in zip(judges, labels, _numbers(table, column), strict=True):
            if not math.isnan(value):
                found.append(Judgement(who, Task.RATING, label, attribute=column, value=value))
    return found
