"""What a checker's verdicts do to a set, for checkers of known quality."""

import random
from dataclasses import replace

import numpy as np
import pytest

from photoseeker.search.matching import clues
from photoseeker.search.matching.relevance import Relevance
from photoseeker.search.matching.search_state import Posterior, SearchState
from photoseeker.search.scoring.reliability import Reliability
from photoseeker.search.scoring.verifier import MOST_CHECKS, Verifier
from tests.support.fakes import ScriptedModel, believed

PHOTOS = 60
# Six photos that are sure, four at the edge, and the rest.
LOGITS = np.concatenate([np.linspace(6, 3, 6), [0.6, 0.3, -0.3, -0.6], np.linspace(-4.5, -9, 50)])
RIGHT = {0, 1, 2, 3, 4, 5, 8, 9}


class Checker(ScriptedModel):
    """Knows the `right` rows, and is wrong for a share of the photos."""

    def __init__(self, catalog, right, errors=0.0):
        super().__init__("")
        self.right, self._rows, self._errors = right, catalog.row_of, errors

    def check(self, picture, question):
        self.checks.append(row := self._rows[picture.key])
        is_mistaken = random.Random(f"{question}{row}").random() < self._errors
        return 6.0 if (row in self.right) != is_mistaken else -6.0


@pytest.fixture
def context(owner, card):
    owner.scan(card("card", count=PHOTOS).folder)
    return owner.engine.context()


def search(context, model, text="a heron", logits=LOGITS, presence=0.99, looks=None, marks=None):
    """The rows of the answer, and how many checks it took."""
    looks = np.eye(PHOTOS) if looks is None else looks
    found = Relevance(logits, presence, (text,), np.zeros(PHOTOS, np.intp))
    state = SearchState(np.arange(PHOTOS), [Posterior(found, looks.__getitem__)], [])
    verifier = Verifier(model, context.library, context.catalog, 600)
    state.try_out(verifier, marks or {})
    state.look_closer(verifier)
    return set(state.result().rows.tolist()), verifier.checked


def test_a_good_checker_earns_belief_and_then_moves_the_edge(context):
    model = Checker(context.catalog, RIGHT)
    results = [search(context, model, f"subject {number}") for number in range(4)]
    assert results[-1][0] == RIGHT and max(checks for _, checks in results) <= MOST_CHECKS
    assert search(context, model, "subject 3") == (RIGHT, 0)


def test_a_poor_checker_changes_nothing_and_is_then_no_longer_asked(context):
    unchecked, _ = search(context, ScriptedModel("", identity="undecided"))
    model = Checker(context.catalog, RIGHT, errors=0.4)
    results = [search(context, model, f"subject {number}") for number in range(12)]
    assert unchecked != RIGHT and all(rows == unchecked for rows, _ in results)
    assert results[0][1] > 0 == results[-1][1]


def test_a_no_to_the_best_matches_empties_the_answer(context):
    model = believed(Checker(context.catalog, set()), context.library)
    doubtful = np.minimum(LOGITS, 1.5)
    rows, checks = search(context, model, logits=doubtful, presence=0.7)
    assert not rows and checks < 10


def flawless(context, right):
    return believed(Checker(context.catalog, right), context.library)


def partly_blind(context, right):
    """A checker that got most subjects right, but said yes or no to every photo of the others."""
    model = flawless(context, right)
    for number in range(80):
        tried = model.info.identity, f"hard subject {number // 8}", str(number)
        context.library.cache.save_verdict(*tried, 6 if number < 40 else -6)
        context.library.cache.save_trial(*tried, number % 2)
    return model


@pytest.mark.parametrize("said_yes_to", [set(), set(range(PHOTOS))], ids=["none", "all"])
def test_a_checker_that_is_blind_to_a_subject_leaves_its_answer_alone(context, said_yes_to):
    unchecked, _ = search(context, ScriptedModel("", identity="undecided"), presence=0.93)
    rows, checks = search(context, partly_blind(context, said_yes_to), presence=0.93)
    assert rows ^ unchecked <= {8} and checks < 15  # That one is on the very edge.


def test_such_a_checker_still_moves_the_edge_where_it_can_see(context):
    assert search(context, partly_blind(context, RIGHT))[0] == RIGHT


@pytest.mark.parametrize(("make", "is_filled"), [(partly_blind, False), (flawless, True)])
def test_only_a_flawless_checker_may_fill_an_empty_answer(context, make, is_filled):
    look_alikes = np.concatenate([[-0.5, -1], np.linspace(-3, -9, PHOTOS - 2)])
    rows, _ = search(context, make(context, {0, 1}), logits=look_alikes, presence=0.35)
    assert rows == ({0, 1} if is_filled else set())


def test_hesitation_on_easy_photos_costs_a_checker_its_say():
    firm, hesitant = ([[(0.99, yes), (0.01, -6.0)]] * 30 for yes in (6.0, 2.0))
    assert Reliability.of(firm).say > 0.9 and Reliability.of(hesitant).say == 0


def test_such_a_checker_cannot_rule_out_a_likely_clue(context):
    verifier = Verifier(partly_blind(context, set()), context.library, context.catalog, 600)
    context = replace(context, verifier=verifier)
    chances, presence = clues.checked("a geyser", np.arange(3), np.array([2, 0, -1]), 0.9, context)
    assert presence > 0.5 and chances.argmax() == 0


@pytest.mark.parametrize("text", ["火山洞", "einen Graureiher", "Leuchtturm"])
def test_belief_that_was_earned_in_english_does_not_reach_other_languages(context, text):
    model = believed(Checker(context.catalog, set()), context.library)
    assert search(context, model, text, np.minimum(LOGITS, 1.5), presence=0.7)[0]


def test_near_copies_share_one_check(context):
    looks = np.eye(PHOTOS)
    looks[9] = looks[8]
    model = believed(Checker(context.catalog, RIGHT), context.library)
    assert search(context, model, looks=looks)[0] == RIGHT
    assert len({8, 9} & set(model.checks)) == 1


def test_the_users_marks_count_against_a_checker(context):
    model, nothing_sure = Checker(context.catalog, set(range(3))), np.zeros(PHOTOS)
    for number in range(8):
        marks = {row: row >= 3 for row in range(6)}
        search(context, model, f"subject {number}", nothing_sure, marks=marks)
    assert Verifier(model, context.library, context.catalog, 0).reliability().is_poor


@pytest.mark.parametrize(
    ("right", "best", "is_there"), [({0}, 0, True), ({1}, 1, True), (set(), None, False)]
)
def test_a_clue_is_checked_before_it_is_trusted(context, right, best, is_there):
    model = believed(Checker(context.catalog, right), context.library)
    context = replace(context, verifier=Verifier(model, context.library, context.catalog, 600))
    chances, presence = clues.checked("a geyser", np.arange(3), np.array([2, 0, -1]), 0.9, context)
    assert (presence > 0.5) == is_there and best in (None, chances.argmax())


def test_a_model_that_leans_to_yes_is_read_around_its_own_middle():
    known = Reliability.of([[(0.99, 6.0), (0.01, 0.5)]] * 30)
    assert known.is_believed and known.weight(0.5) < 0 < known.weight(6.0)


def test_a_few_lucky_verdicts_earn_no_belief():
    assert Reliability.of([[(0.99, 6.0), (0.01, -6.0)]] * 2).weight(6.0) == 0
