"""What each kind of turn does to the thread. The turns are labelled, so no model reads them."""

from datetime import date

import pytest

from photoseeker.errors import PhotoSeekerError
from photoseeker.library.user.records import Profile
from photoseeker.question.context import Knowledge
from photoseeker.search.steps import Expand
from tests.support.reader import LabelledChat

KNOWLEDGE = Knowledge(
    date(2024, 3, 10),
    range(2018, 2025),
    lambda name: name in ("Italy", "Rome", "Oslo") or None,
    people={"mia": Profile("Mia"), "tom": Profile("Tom")},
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
        ("intent=switch :: {clue:before:year {that the year before}}", "kites | June 2018 | Italy"),
        ("intent=switch :: {clue:after:month {that next month}}", "kites | July 2019 | Italy"),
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
        (
            ["{want Mia and Tom} in {date 2019}", "intent=switch :: {date 2021}"],
            "2021 | Mia and Tom",
        ),
        (
            ["{want kites} in {date 2019 or 2021}", "intent=switch :: forget {drop {date 2021}}"],
            "kites | 2019",
        ),
        (
            [
                "{want kites} in {place Rome} or {place Oslo}",
                "intent=switch :: not {drop {place Oslo}}",
            ],
            "kites | Rome",
        ),
        (["{want kites} or {want boats}", "intent=switch :: forget {drop the kites}"], "boats"),
        (["{want kites} in {date June}", "intent=add :: plus {date 2021}"], "kites | June or 2021"),
        (["{video videos} of {want kites}", "intent=switch :: and {want boats}"], "boats | videos"),
        (
            ["recurs=trip :: {want a statue} twice", "intent=switch :: and {want fountains}"],
            "fountains | seen on more than one trip",
        ),
        (
            [
                "asks=fact about=versus :: more {want cats} or {want dogs}",
                "intent=switch :: and {want birds}",
            ],
            "birds",
        ),
        (
            ["order=last :: my last {count 20} photos", "intent=narrow asks=count :: how many"],
            "the last 20 photos | how many",
        ),
        (
            ["{want kites}", "asks=when order=last by=trip :: when was my last trip"],
            "the last trip | when",
        ),
        (
            [
                "pick=best :: the best {count 9}",
                "intent=narrow :: less {fewer snow}",
                "intent=add :: add {want the owl}",
            ],
            "the best 5, and more, fewer <snow>",
        ),
        (
            ["{want kites} not in {without {date 2019}}", "intent=add :: include {date 2019} too"],
            "kites",
        ),
        (["{want food} with no {without cake}", "intent=add :: {want cakes} too"], "food"),
        (
            ["{want food} with no {without cake}", "intent=switch :: no {without salad} either"],
            "food, without cake or salad",
        ),
        (["{want red kites}", "intent=switch :: needn't be {drop red}"], "kites"),
        (
            ["{place Rome} in {date June 2019}", THAT_DAY],
            "boats | the same day as <June 2019, in Rome>",
        ),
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


@pytest.mark.parametrize(
    ("turn", "place", "many"),
    [
        ("order=third :: not {without {that the third}}", 3, 1),
        ("order=last :: drop {without {that the last}} {count two}", -1, 2),
        (":: without {without {that number}} {count 7}", 7, 1),
    ],
)
def test_photos_that_are_named_by_their_place_can_be_left_out(chat, turn, place, many):
    kites = chat.say("{want kites}").plan.answer_name
    gone, rest = chat.say(f"intent=narrow {turn}").plan.steps
    assert (gone.source, gone.n, gone.count) == (kites, place, many)
    assert (rest.op, rest.a, rest.b) == ("difference", kites, gone.name)


def test_different_ones_are_picked_from_the_rest(chat):
    best = chat.say("pick=best :: best {count 5} {want kites}").plan.answer_name
    *_, rest, again = chat.say("intent=narrow :: {without {that different}} ones").plan.steps
    assert (rest.op, rest.b, again.source, again.count) == ("difference", best, rest.name, 5)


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


@pytest.mark.parametrize(
    ("question", "sent"),
    [
        ("What is this church? Did I shoot {clue:thing {that it}} again?", "What is this church?"),
        ("what is this, and did we see {clue:thing {that it}} here and there", "what is this?"),
        ("what is this thing in my garden", None),
    ],
)
def test_only_what_is_asked_about_an_attached_photo_may_be_looked_up(chat, question, sent):
    chat.attach()
    first = chat.say(f"asks=fact about=identify :: {question}").plan.steps[0]
    assert (first.question if first.kind == "identify" else None) == sent


def test_dropping_what_is_not_in_force_is_doubted(chat):
    chat.say("{want kites}")
    draft = chat.say("intent=switch :: forget {drop the hats}")
    assert draft.is_unsure and draft.unused == ("hats",)


def test_words_that_were_passed_over_never_become_all_photos(chat):
    with pytest.raises(PhotoSeekerError, match="did not understand"):
        chat.say("photos with no location")
    draft = chat.say("{want kites} in the quagmire")
    assert draft.is_unsure and draft.unused == ("quagmire",)


@pytest.mark.parametrize("does", ["tag", "place", "rate", "delete"])
def test_a_command_that_cannot_be_carried_out_says_so_and_leaves_the_thread(chat, does):
    chat.say(KITES)
    draft = chat.say(f"does={does} intent=narrow :: do it to these")
    assert "changed nothing" in draft.reply and not draft.plan.steps
    assert chat.chips == "kites | June 2019 | Italy"
