"""What a judge answers is kept, under their name, until they or an editor take it back."""

from dataclasses import replace

import pytest

from laidline.domain.actors import Actor, Role
from laidline.domain.judgements import TEAM, Judgement, Task
from laidline.errors import LaidlineError
from laidline.workflows.collections import deletion, manage
from laidline.workflows.teach import judgements, pooled_answers, team_answers


@pytest.fixture
def empty(ctx):
    manage.create(ctx, "papers")
    return ctx


def more(judge, a, b, value=1.0):
    return Judgement(judge, Task.MORE, a, b, "bumpy", value)


def answers(ctx):
    return team_answers.answers(ctx, "papers")


def test_a_double_press_counts_once_and_a_changed_mind_replaces_the_answer(empty):
    team_answers.answer(empty, "papers", [more("Ann", "a", "b")])
    team_answers.answer(empty, "papers", [more("ann ", "a", "b")])
    assert answers(empty) == [more("Ann", "a", "b")]
    team_answers.answer(empty, "papers", [more("ANN", "b", "a")])
    assert answers(empty) == [more("Ann", "b", "a")]


@pytest.mark.parametrize(
    ("said", "sentence"),
    [
        (more("Ann", "a", "b", -1.0), "Undid calling the right one more bumpy."),
        (more("Ann", "a", "b", 0.0), "Undid calling a pair equally bumpy."),
        (Judgement("Ann", Task.PILE, "a", attribute="2"), "Undid putting a sample in pile 2."),
        (
            Judgement("Ann", Task.SIMILARITY, "a", "b", value=0.75),
            'Undid rating a pair as "very alike".',
        ),
    ],
)
def test_undo_says_what_it_undid_or_that_it_did_nothing(empty, said, sentence):
    team_answers.answer(empty, "papers", [said])
    someone_else = replace(empty, actor=Actor("Bo", Role.EDITOR))
    with pytest.raises(LaidlineError, match="another link"):
        team_answers.undo(someone_else, "papers", said)
    assert answers(empty) == [said]
    assert team_answers.undo(empty, "papers", said) == sentence
    with pytest.raises(LaidlineError, match="already been taken back"):
        team_answers.undo(empty, "papers", said)


@pytest.mark.parametrize("judge", [None, "Ann"])
def test_binned_answers_are_restored_beside_those_that_were_given_since(empty, judge):
    before = [more("Ann", "a", "b"), more("Bo", "a", "b")]
    team_answers.answer(empty, "papers", before)
    judgements.delete(empty, "papers", TEAM, judge)
    assert answers(empty) == (before[1:] if judge else [])
    team_answers.answer(empty, "papers", [more("Bo", "a", "c")])
    deletion.restore(empty, deletion.binned(empty)[0].key)
    assert list(judgements.assessments(empty, "papers")) == [TEAM]
    assert sorted(answers(empty)) == [*before, more("Bo", "a", "c")]


def test_agreement_counts_equal_answers_whichever_way_round_the_pair_was():
    said = [more("A", "a", "b"), more("A", "a", "c"), more("A", "a", "d")]
    said += [more("B", "b", "a", -1.0), more("B", "c", "a", 0.0)]
    assert pooled_answers.agreement(said) == [
        pooled_answers.Agreement(judge="A", other="B", task=Task.MORE, pairs=2, value=0.5)
    ]
