"""Write judgements as rows, in the forms that `tables.judgements` reads back."""

from collections import defaultdict
from collections.abc import Sequence

from laidline.domain.judgements import Judgement, Task
from laidline.tables.judgements import MORE_ANSWERS


def _rating_rows(ratings: Sequence[Judgement]) -> list[Sequence[object]]:
    attributes = list(dict.fromkeys(said.attribute for said in ratings))
    values: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for said in ratings:
        values[said.judge, said.a][said.attribute] = said.value
    rows: list[Sequence[object]] = [["judge", "id", *attributes]]
    for (judge, label), by_attribute in values.items():
        rows.append([judge, label, *(by_attribute.get(name, "") for name in attributes)])
    return rows


def rows_of(judgements: Sequence[Judgement], task: Task) -> list[Sequence[object]]:
    """Return a header and the judgements of one task, with the numbers as they were given."""
    own = [said for said in judgements if said.task == task]
    if task == Task.RATING:
        return _rating_rows(own)
    if task == Task.PILE:
        header = ["judge", "round", "id", "pile"]
        rows = [[said.judge, said.round, said.a, said.attribute] for said in own]
    elif task == Task.MORE:
        word_for = {value: word for word, value in MORE_ANSWERS.items()}
        header = ["judge", "a", "b", "attribute", "more"]
        rows = [[said.judge, said.a, said.b, said.attribute, word_for[said.value]] for said in own]
    else:
        header = ["judge", "a", "b", task.value]
        rows = [[said.judge, said.a, said.b, said.value] for said in own]
    return [header, *rows]
