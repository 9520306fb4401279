from contextlib import suppress
from dataclasses import fields
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from photoseeker.agent.planner import check_question
from photoseeker.agent.reading.drafts import NotUnderstood
from photoseeker.agent.reading.given import Knowledge
from photoseeker.agent.rules.grammar import grammar_drafts
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.user.records import Profile

KNOWLEDGE = Knowledge(
    date(2024, 3, 10),
    range(2018, 2025),
    {"rome": True, "italy": True, "argentina": False}.get,
    people={"mia": Profile("Mia", "2019-01-15"), "will": Profile("Will")},
    may_geocode=True,
    has_read_text=True,
    may_use_web=True,
)


def sketch(question):
    """Each step's kind, and the values that are not set names or defaults."""
    parts = []
    for step in grammar_drafts(question, KNOWLEDGE)[0].plan.steps:
        given_values = [
            f"{value[0].start}..{value[0].end}" if field.name == "dates" else str(value)
            for field in fields(step)[1:]
            if (value := getattr(step, field.name)) != field.default and not field.metadata
        ]
        parts.append(" ".join([step.kind, *given_values]).replace("'", "").replace(",)", ")"))
    return "; ".join(parts)


@pytest.mark.parametrize(
    "question",
    [
        "kites from the day we saw the camel",
        "camel day kites",
        "same day as the camel: kites",
        "We saw a camel once. Can you show me the kites from that day?",
        "On the day I photographed the camel there were kites too, find those",
        "kites form the smae day as the camel",
    ],
)
def test_one_meaning_in_many_wordings(question):
    assert sketch(question).replace("a camel", "camel") == "anchor camel; expand; search kites"


@pytest.mark.parametrize(
    ("question", "plan"),
    [
        ("kites at the same stop as the camel", "anchor camel; expand stop; search kites"),
        ("kites from the morning we saw the camel", "anchor camel; expand morning; search kites"),
        ("kites later the same day as the camel", "anchor camel; expand after; search kites"),
        ("kites two weeks before the camel", "anchor camel; expand -14; search kites"),
        (
            "kites the day after the camel, not that same day",
            "anchor camel; expand 1; search kites",
        ),
        ("kites from the next trip after the camel", "anchor camel; expand trip 1; search kites"),
        (
            "kites on the days between the camel and the ferry",
            "anchor camel; anchor ferry; between; search kites",
        ),
        (
            "kites from the trip with both the camel and the ferry",
            "anchor camel; anchor ferry; expand trip; expand trip; combine "
            "intersection; search kites",
        ),
        (
            "kites except from the camel day",
            "search kites; anchor camel; expand; combine difference",
        ),
        ("kites, from the first trip that I saw them on", "search kites; pick trip"),
        ("castles, not ruined", "search castles ruined castles"),
        ("both a kite and a camel", "search a kite (a camel)"),
        ("a kite but without a camel", "search a kite (a camel)"),
        ("a statue that I saw on two different trips", "search a statue; match"),
        ("kites in Rome in May 2019", "filter 2019-05-01..2019-05-31 Rome; search kites"),
        ("photos from 3-5 June 2021", "filter 2021-06-03..2021-06-05"),
        ("Easter 2019 photos", "filter 2019-04-19..2019-04-22"),
        ("photos from last month", "filter 2024-02-01..2024-02-29"),
        ("autumn leaves", "search autumn leaves"),
        ("kites, no screenshots", "search kites; filter True; combine difference"),
        ('a mug that says "Best Dad"', "filter Best Dad; search a mug"),
        ("the shop with ACME written on it", "filter ACME"),
        ("any pictures with the text 'exit'", "filter exit"),
        ('kites in the folder "Old"', "filter old; search kites"),
        ("the dog's bowl and the cat's bed", 'search dogs bowl ("cats bed")'),
        ("Mia aged 3 with a kite", "filter 2022-01-15..2023-01-14 (Mia); search a kite"),
        ("Mia and Will, nobody else", "filter (Mia, Will) True"),
        ("Mia or Will, nobody else", "filter (Mia) True; filter (Will) True; combine union"),
        ("Mia at one of the beaches", "filter (Mia); search beaches"),
        ("a girl saying goodbye", "search a girl saying goodbye"),
        ('signs saying "open" or "closed"', "filter open; filter closed; combine union"),
        ("kids in Viking costumes", "search kids in viking costumes"),
        (
            "the day Argentina won the cup without people",
            "web Argentina won the cup; expand; search (people)",
        ),
        ("will you find kites", "search kites"),
        (
            "photos from the day Argentina won the World Cup",
            "web Argentina won the World Cup; expand",
        ),
        (
            "kites the day after the Berlin Wall fell",
            "web the Berlin Wall fell; expand 1; search kites",
        ),
        ("kites from the day the geyser erupted", "anchor geyser erupted; expand; search kites"),
    ],
)
def test_readings(question, plan):
    assert sketch(question) == plan


@pytest.mark.parametrize(
    "event",
    [
        "we visited Rome",
        "my dad opened Harrods",
        "Emma was born",
        "it snowed in London",
        "in Paris with the red umbrella",
    ],
)
def test_a_clause_with_nothing_to_look_up_is_sought_in_the_photos(event):
    assert "web" not in sketch(f"photos from the day {event}")


@pytest.mark.parametrize(
    "question", ["看到骆驼那天的风筝", "Zeig mir die Drachen vom Tag mit dem Kamel"]
)
def test_another_language_gets_a_message_naming_the_model(question):
    with pytest.raises(NotUnderstood, match="question reader"):
        sketch(question)


@pytest.mark.parametrize(
    "question", ["", " \t\0", "x" * 1001, "photos from 31 February 2020", "@x", "photos of me"]
)
def test_bad_questions_are_refused(question):
    with pytest.raises(PhotoSeekerError):
        sketch(check_question(question))


WORDS = (
    "the day after before same trip as we saw kite camel not except between and first last in Rome "
    "2019 June 31 of , . ( ) \" ' both two weeks later that Mia me says cond0 99999 or without - 0"
)


@pytest.mark.slow
@settings(max_examples=600)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=12).map(" ".join) | st.text())
def test_any_question_gives_a_sentence_or_a_plan_that_can_run(question):
    with suppress(PhotoSeekerError):
        drafts = grammar_drafts(check_question(question), KNOWLEDGE)
        assert drafts
        for draft in drafts:
            made = []
            for step in draft.plan.steps:
                try:
                    step.check(made)
                except PhotoSeekerError as error:
                    pytest.fail(str(error))
                assert step.sentence.endswith(".")
                made.append(step.name)
            assert draft.plan.answer_name in made
