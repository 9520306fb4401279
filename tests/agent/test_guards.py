from dataclasses import fields

import pytest

from photoseeker.agent.guards import lost
from photoseeker.search.conditions import CONDITIONS
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Anchor, Best, Choose, Filter, Reckon, Search

CATS = Search("x", "cats", "kept")
EMMA_AND_TOM = Filter.of("kept", people=("Emma", "Tom"))


def lost_words(draft, made):
    guards = lost("", Plan(tuple(draft)), Plan(tuple(made), "x"))
    return [(guard.words, guard.is_firm) for guard in guards]


def test_every_argument_that_the_model_is_offered_is_guarded():
    offered = [f for kind in CONDITIONS for f in fields(kind) if "is_manual" not in f.metadata]
    assert len(offered) > 20 and [f.name for f in offered if not f.metadata.get("guard")] == []


@pytest.mark.parametrize(
    ("draft", "made", "words"),
    [
        ([EMMA_AND_TOM, CATS], [Filter.of("kept", people=("Emma",)), CATS], [("Tom", True)]),
        ([EMMA_AND_TOM, CATS], [Filter.of("kept", people=("tom", "emma")), CATS], []),
        ([CATS], [Search("x", "cats")], [("the set “kept”", True)]),
        (
            [Search("x", "cats", also=("snow",))],
            [Search("x", "cats")],
            [("the subject “snow”", False)],
        ),
        ([Search("x", "cats", also=("snow",))], [Search("x", "cats in snow")], []),
        ([CATS, Best("y", "x", 3)], [CATS], [("the number of photos that is wanted", False)]),
        ([CATS, Reckon("y", "x")], [CATS], [("the answer in words", False)]),
        ([CATS], [Choose("x", "kept", "keep")], []),
        ([CATS], [Choose("x", "kept", "drop")], [("the subject “cats”", False)]),
    ],
)
def test_what_a_plan_loses(draft, made, words):
    assert lost_words(draft, made) == words


def test_two_clues_in_another_script_may_become_one_in_english():
    draft = [Anchor("a", "三文鱼盖饭"), Anchor("x", "配蛋丝那碗", within="a")]
    assert lost_words(draft, [Anchor("x", "a salmon rice bowl with egg")]) == []
    assert len(lost_words(draft, [Search("x", "stars")])) == 2
