"""What each kind of turn does to the thread. The turns are labelled, so no model reads them."""

from datetime import date

import pytest

from photoseeker.errors import PhotoSeekerError
from photoseeker.question.context import Knowledge
from photoseeker.search.steps import Expand
from tests.support.reader import LabelledChat

KNOWLEDGE = Knowledge(
    date(2024, 3, 10), range(2018, 2025), lambda name: name in ("Italy", "Rome", "Oslo") or None
)
KITES = "{want kites} in {place Italy} in {date June 2019}"
THAT_DAY = "{want boats} {clue:same:day {that that day}}"


@pytest.fixture
def chat(monkeypatch):
    return LabelledChat(KNOWLEDGE, monkeypatch)


@pytest.mark.parametrize(
    ("turn", "chips"),
    [
        ("{want boats}", "boats"),
        ("intent=all :: everything", ""),
        ("intent=narrow :: the {want red} ones", "kites | red | June 2019 | Italy"),
        ("intent=narrow :: only {date 3 June}", "kites | 3 June 2019 | Italy"),
        ("intent=narrow :: only {date 2021}", "kites | 2021 | Italy"),
        ("intent=narrow :: not {without {place Rome}}", "kites | June 2019 | Italy | not in Rome"),
        ("intent=narrow asks=count :: how many", "kites | June 2019 | Italy | how many"),
        ("asks=when order=last :: when last", "kites | June 2019 | Italy | the last photo | when"),
        ("intent=switch :: and {want boats}", "boats | June 2019 | Italy"),
        ("intent=switch :: {date 2021}", "kites | 2021 | Italy"),
        ("intent=switch :: or {date August}", "kites | August 2019 | Italy"),
        ("intent=switch :: at {date night}", "kites | June 2019, between 18:00 and 05:30 | Italy"),
        ("intent=switch :: {place Oslo}", "kites | June 2019 | Oslo"),
        ("intent=switch :: {drop {date any year}}", "kites | Italy"),
        ("intent=switch :: {drop {place anywhere}}", "kites | June 2019"),
        ("intent=switch :: {drop {that no filters}}", "kites"),
        ("intent=switch :: and {also with tails}", "kites with tails | June 2019 | Italy"),
        ("intent=add :: and {want boats} too", "kites or boats | June 2019 | Italy"),
        ("intent=add :: plus {date July}", "kites | June 2019 or July 2019 | Italy"),
        (THAT_DAY, "boats | the same day as <kites>"),
        (
            "intent=switch :: {clue:after:day {that next day}}",
            "kites | the day after <kites> | Italy",
        ),
        (
            "intent=switch :: {clue:same:month {that same month}} {date 2021}",
            "kites | July 2021 | Italy",
        ),
    ],
)
def test_a_turn_is_an_edit_of_the_thread(chat, turn, chips):
    chat.say(KITES, days=(date(2019, 7, 1).toordinal(),))
    chat.say(turn)
    assert chat.chips == chips


@pytest.mark.parametrize(
    ("turns", "chips"),
    [
        (["{want a tower in fog}", "intent=switch :: and {also at dusk}"], "a tower at dusk"),
        (["{want red kites}", "intent=switch :: needn't be {drop red}"], "kites"),
        (
            [
                "{want kites}",
                "intent=narrow :: with {want a long tail}",
                "intent=switch :: forget {drop the tail}",
            ],
            "kites",
        ),
        (
            [
                "{want kites} in {date 2019}",
                "intent=narrow :: {want red} ones",
                "intent=switch :: {drop {date ever}}",
            ],
            "kites | red",
        ),
        (
            [
                "{want kites} in {date 2019}",
                "intent=narrow :: just {date May}",
                "intent=switch :: no, {date July}",
            ],
            "kites | July 2019",
        ),
        (
            [
                "{want kites} but not in {without {date 2019}}",
                "intent=switch :: {drop {date all years}}",
            ],
            "kites",
        ),
        (
            ["{want kites}", THAT_DAY, "intent=switch :: and {want gulls}"],
            "gulls | the same day as <kites>",
        ),
        (["{want kites}", THAT_DAY, "intent=switch :: in {date 2020}"], "boats | 2020"),
        (["{want kites}", THAT_DAY, "intent=switch :: {drop {date any day}}"], "boats"),
        (
            ["{want the parade}", "intent=switch :: and {clue:after:day {that the day after}}"],
            "the day after <parade>",
        ),
        (
            [
                "photos from the day after {clue:after:day the camel}",
                "intent=switch :: I meant {want the ferry}",
            ],
            "the day after <ferry>",
        ),
        (
            [
                "{want box kites} in {place Rome}",
                THAT_DAY,
                "intent=resume :: back to {want the kite}, {date 2020}",
            ],
            "box kites | 2020 | Rome",
        ),
        (["{want kites}", "intent=resume :: back to {want the gulls}"], "gulls"),
        (
            [
                "asks=count by=stop :: how often {want kites} in {date 2019}",
                "intent=switch :: and {date 2020}",
            ],
            "kites | 2020 | how many times",
        ),
        (["asks=count :: how many {want kites}", "intent=narrow :: show them"], "kites"),
        (
            [
                "asks=when order=last :: when last {want kites}",
                "intent=narrow asks=count :: how many in all",
            ],
            "kites | how many",
        ),
        (
            ["order=first :: the first {want kite}", "intent=narrow order=last :: and the last"],
            "kite | the last photo",
        ),
        (
            ["order=last by=trip :: my last trip", "intent=narrow :: only {want kites}"],
            "kites | the last trip",
        ),
        (
            ["{want kites}", "intent=narrow each=month :: {count one} a month"],
            "kites | the best one of each month",
        ),
        (
            ["pick=best :: best {count 9} {want kites}", "intent=switch :: and {want boats}"],
            "boats | the best 9",
        ),
    ],
)
def test_longer_chats(chat, turns, chips):
    for turn in turns:
        chat.say(turn)
    assert chat.chips == chips


def test_after_an_empty_answer_that_month_is_the_month_that_was_looked_in(chat):
    chat.say("{want kites}")
    day = next(step for step in chat.say(THAT_DAY).plan.steps if isinstance(step, Expand))
    chat.empty_last_answer()
    month, search = chat.say("intent=switch :: {clue:same:month {that that month}}").plan.steps
    assert (month.source, month.to, search.text) == (day.name, "month", "boats")


def test_that_day_of_several_days_says_so(chat):
    chat.say("{want kites}", days=(738_000, 738_100))
    assert "2 days" in chat.say(THAT_DAY).notes[0]


def test_the_kind_of_answer_stays_with_a_new_subject(chat):
    chat.say("asks=fact about=colour :: what colour was {want the kite}")
    draft = chat.say("intent=switch :: and {want the boat}")
    assert (draft.answer_type, draft.plan.steps[-1].question) == (
        "fact",
        "what colour was the boat",
    )


def test_dropping_what_is_not_in_force_is_doubted(chat):
    chat.say("{want kites}")
    draft = chat.say("intent=switch :: forget {drop the hats}")
    assert draft.is_unsure and draft.unused == ("hats",)


def test_words_that_were_passed_over_never_become_all_photos(chat):
    with pytest.raises(PhotoSeekerError, match="did not understand"):
        chat.say("photos with no location")
    draft = chat.say("{want kites} in the quagmire")
    assert draft.is_unsure and draft.unused == ("quagmire",)


@pytest.mark.parametrize("does", ["hide", "tag", "place", "rotate_left", "favourite", "delete"])
def test_a_command_that_is_not_carried_out_says_so_and_leaves_the_thread(chat, does):
    chat.say(KITES)
    draft = chat.say(f"does={does} intent=narrow :: do it to these")
    assert "changed nothing" in draft.reply and not draft.plan.steps
    assert chat.chips == "kites | June 2019 | Italy"
