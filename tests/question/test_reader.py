"""The real encoder and the shipped head."""

from contextlib import suppress
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from photoseeker.agent.plan_text import plan_in_words
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.user.records import Profile
from photoseeker.question import tagging
from photoseeker.question.context import Knowledge
from photoseeker.question.drafts import NotUnderstood
from photoseeker.question.reader import check_question, draft_plans
from photoseeker.question.thread import Thread
from tests.support.reader import LabelledChat, LabelledReader, samples

pytestmark = pytest.mark.slow
PLACES = "rome roma rom italy iceland scotland 罗马 ローマ".split()
KNOWLEDGE = Knowledge(
    date(2024, 3, 10),
    range(2018, 2025),
    lambda name: name.lower() in PLACES or None,
    place_like=lambda name: {"icelnd": "iceland"}.get(name, ""),
    albums={name.lower(): name for name in ("2021", "Family", "Tom & Ann")},
    people={"mia": Profile("Mia", "2019-01-15"), "will": Profile("Will")},
    has_read_text=True,
)


def told(draft):
    return (
        plan_in_words(draft.plan, draft.answer_type, draft.counted)
        .replace("“", "<")
        .replace("”", ">")
    )


def read(question, knowledge=KNOWLEDGE):
    return told(draft_plans(question, knowledge, ["earlier"])[0])


def after(*turns):
    chat = LabelledChat(KNOWLEDGE)
    for turn in turns:
        chat.say(turn)
    return chat


@pytest.mark.parametrize(
    "question",
    [
        "kites from the day we saw the camel",
        "same day as the camel: kites",
        "We saw the camel once. Can you show me the kites from that day?",
        "On the day I photographed the camel there were kites too, find those",
        "kites form the smae day as the camel",
        "Hello! Could you please dig out the kites from the day of the camel? Many thanks",
    ],
)
def test_one_meaning_in_many_wordings(question):
    assert read(question) == "photos of <kites> from the same day as <camel>"


@pytest.mark.parametrize(
    ("question", "clue", "subject"),
    [
        ("Drachen von dem Tag, an dem wir das Kamel gesehen haben", "kamel", "drachen"),
        ("cometas del día que vimos el camello", "camello", "cometas"),
        ("les cerfs-volants du jour où on a vu le chameau", "chameau", "cerfs-volants"),
        ("gli aquiloni del giorno in cui abbiamo visto il cammello", "cammello", "aquiloni"),
        ("as pipas do dia em que vimos o camelo", "camelo", "pipas"),
        ("看到骆驼那天拍的风筝", "骆驼", "风筝"),
        ("ラクダを見た日の凧の写真", "ラクダ", "凧"),
    ],
)
def test_languages(question, clue, subject):
    draft = draft_plans(question, KNOWLEDGE)[0]
    anchor, day, search = draft.plan.steps
    assert clue in anchor.clue and day.to == "day" and subject in search.text
    assert draft.is_foreign


@pytest.mark.parametrize(
    ("question", "reading"),
    [
        ("the best 20 from my last trip", "the best 20 of the last trip"),
        ("top 15 photos of our first holiday", "the best 15 of the first trip"),
        ("the best shot of the castle", "the best 1 of the photos of <castle>"),
        ("my favourite photos from Iceland", "photos in Iceland, that are favourites"),
        ("photos of my best friend", "photos of <best friend>"),
        ("photos outside Italy", "photos except those in Italy"),
        ("a dog running after a ball", "photos of <a dog running after a ball>"),
        ("aerial photos of the coast", "photos of <aerial photos of the coast>"),
        ("photos after 2018 but before 2021", "photos in 2019–2020"),
        ("photos from 2019 in February", "photos in February 2019"),
        ("photos with less than 3 stars", "photos except those rated 3 or more"),
        ("kites, leaving out Italy 2019", "photos of <kites> except those in 2019, in Italy"),
        (
            "Mia and Will in Rome or Iceland",
            "photos in Rome of Mia and Will or in Iceland of Mia and Will",
        ),
        ("thank you card", "photos of <thank you card>"),
        ("silly faces", "photos of <silly faces>"),
        ("which countries have I been to?", "the countries of all photos"),
        ("how many times did we go to Scotland?", "the number of trips with photos in Scotland"),
        ("pufins in icelnd", "photos of <puffins> in Iceland"),
        ("DSCN0025.jpg", "photos with <DSCN0025.jpg> in the file's name"),
        ("20081022", "photos on 22 October 2008"),
        ("blurry photos", "photos that are blurred"),
        (
            "kites from the days we saw the camel",
            "photos of <kites> from the same day as photos of <camel>",
        ),
        ("kites two weeks before the camel", "photos of <kites> from 14 days before <camel>"),
        ("kites 20 minutes before the storm", "photos of <kites> within 30 minutes before <storm>"),
        (
            "kites, not on the day of the camel",
            "photos of <kites> except those from the same day as <camel>",
        ),
        ("kites, but not in 2019", "photos of <kites> except those in 2019"),
        ("castles, not the ruined ones", "photos of <castles> rather than <ruined castles>"),
        ("both a kite and a camel", "photos of <a kite> with <a camel>"),
        ("a kite but without a camel", "photos of <a kite> without <a camel>"),
        ("the best 20 from Iceland", "the best 20 of the photos in Iceland"),
        ("5 random photos of kites", "5 of photos of <kites>, at random"),
        ("the latest photo of a kite", "the last photo of <a kite>"),
        (
            "a statue that I saw on two different trips",
            "photos of <a statue> seen on more than one trip",
        ),
        ('a mug that says "Best Dad"', "photos of <a mug> in which <Best Dad> can be read"),
        ("kites in the Scans folder", "photos of <kites> in the folder <Scans>"),
        ("Mia and Will, nobody else", "photos of Mia, Will and nobody else"),
        ("Mia or Will", "photos of Mia or of Will"),
        ("Mia aged 3", "photos from 15 January 2022 to 14 January 2023, of Mia"),
        ("will you find kites", "photos of <kites>"),
        ("kites in @earlier", "photos of <kites> in @earlier"),
        (
            "the woman who wore a red hat, holding a baby",
            "photos of <holding a baby> of the same person as <woman who wore a red hat>",
        ),
        ("what colour was the kayak?", "a question about photos of <kayak>"),
    ],
)
def test_readings(question, reading):
    assert read(question) == reading


@pytest.mark.parametrize(
    ("question", "readings"),
    [
        ("photos from 2021", ["photos in 2021", "photos in <2021>"]),
        ("photos in the album 2021", ["photos in <2021>"]),
        ("a family of ducks", ["photos of <a family of ducks>"]),
        ("photos in Tom & Ann", ["photos in <Tom & Ann>"]),
    ],
)
def test_an_albums_name_is_a_rival_and_captures_no_word(question, readings):
    drafts = draft_plans(question, KNOWLEDGE)
    assert list(map(told, drafts))[: len(readings)] == readings
    assert all("Family" not in told(draft) for draft in drafts)


@pytest.mark.parametrize(
    ("turns", "chips"),
    [
        ("kites in Italy / no, I meant boats", "boats | Italy"),
        ("kites in Italy or Rome / what about Iceland?", "kites | Iceland"),
        ("kites from the camel day / what about boats", "boats | the same day as <camel>"),
        ("kites but not in 2019 / what about 2020?", "kites | 2020 | not in 2019"),
        ("the first photo of Mia / what about in 2019?", "2019 | Mia | the first photo"),
        ("kites in the Family album / no, I meant the album 2021", "kites | 2021"),
        ("kites / just the big ones", "kites | big"),
        ("kites / a dog that looks similar to a wolf", "a dog that looks similar to a wolf"),
        ("kites / just married sign", "just married sign"),
        ("kites in 2019 / 2021", "kites | 2021"),
        ("kites in 2019 / boats in Rome", "boats | Rome"),
        ("kites in 2019 / thanks! / and 2020?", "kites | 2020"),
        ("soup / when did I last have it?", "soup | the last photo | when"),
        ("Drachen in Rom / und 2021?", "drachen | 2021 | Rom"),
        ("cometas en 2019 / ¿cuántas son?", "cometas | 2019 | how many"),
        ("les bateaux en 2019 / peu importe l'année", "bateaux"),
        ("barche nel 2019 / e nel 2021?", "barche | 2021"),
        ("barcos em 2019 / só as de junho", "barcos | June 2019"),
        ("2019年的风筝 / 那2021年呢？", "风筝 | 2021"),
        ("ラクダの写真 / その日の凧は？", "凧 | the same day as <ラクダ>"),
    ],
)
def test_follow_ups(turns, chips):
    assert after(*turns.split(" / ")).chips == chips


@pytest.mark.parametrize(
    ("words", "command", "positions"),
    [
        ("hide those", ["hide"], ()),
        ("tag them garden", ["tag", "garden"], ()),
        ("caption them Our first day", ["caption", "Our first day"], ()),
        ("these were taken in Kyoto", ["place", "Kyoto"], ()),
        ("change the date to May 1987", ["date", "1987-05"], ()),
        ("rotate the second one left", ["rotate_left"], (2,)),
        ("make the third a favourite", ["favourite"], (3,)),
        ("add them to my Family album", ["add_to_album", "Family"], ()),
        ("Mia is in these", ["name", "Mia"], ()),
        ("these are from June 1987", ["date", "1987-06"], ()),
        ("hide 2-4", ["hide"], (2, 3, 4)),
        ("blende die aus", ["hide"], ()),
    ],
)
def test_commands_are_known_and_not_searched_for(words, command, positions):
    order = after("kites").say(words).order
    assert [order.command.does, *order.command.values] == command
    assert order.points_back and order.positions == positions


@pytest.mark.parametrize("question", ["thanks!", "hello", "help", "danke", "delete them all"])
def test_chat_is_not_searched_for(question):
    draft = after("kites").say(question)
    assert draft.reply and not draft.plan.steps


@pytest.mark.parametrize("question", ["?!", "and the day after?", "only those"])
def test_not_understanding_is_not_an_empty_answer(question):
    with pytest.raises(NotUnderstood, match="did not understand"):
        read(question)


def test_what_is_left_out_is_reported_and_makes_it_unsure():
    draft = draft_plans("kites in the 13th week of 2020", KNOWLEDGE)[0]
    assert draft.is_unsure and "13th week" in " ".join(draft.unused)
    with pytest.raises(PhotoSeekerError, match="could not read '45/45/2020' as a date"):
        read("kites on 45/45/2020")


def test_an_unknown_place_is_not_searched_for_in_silence():
    assert (
        "no place called “Glenwhirry”" in draft_plans("kites in Glenwhirry", KNOWLEDGE)[0].notes[0]
    )


@pytest.mark.parametrize("title", ["Summer in Italy", "Will and Mia", "Mia", "2019, best bits"])
def test_a_new_albums_title_is_taken_as_typed(title):
    draft = after("kites").say(f"make that an album called {title}")
    assert draft.order.command.values == (title,) and draft.order.points_back


def test_only_what_is_led_in_as_a_place_is_looked_up_on_the_map():
    def places(question):
        drafts = draft_plans(question, replace(KNOWLEDGE, may_geocode=True))
        return {step.arguments.get("place", "") for d in drafts for step in d.plan.steps} - {""}

    assert places("kites in Glenwhirry") == {"Glenwhirry"}
    assert not places("pics from Siobhan") | places("dogs with Zbigniew Kowalczyk")


def test_only_public_events_are_looked_up():
    online = replace(KNOWLEDGE, may_use_web=True)
    assert read("kites from the day the Berlin Wall fell", knowledge=online).endswith(
        "as <the Berlin Wall fell>"
    )
    for question, is_sent in [
        ("the day after Argentina won the cup", True),
        ("the day Mia won", False),
    ]:
        assert any(draft.sends_query for draft in draft_plans(question, online)) == is_sent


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
    drafts = draft_plans(f"photos from the day {event}", replace(KNOWLEDGE, may_use_web=True))
    assert not any(draft.sends_query for draft in drafts)


@pytest.mark.parametrize(
    "question", ["", " \t\0", "x" * 1001, "photos from 31 February 2020", "@x", "photos of me"]
)
def test_bad_questions_are_refused(question):
    with pytest.raises(PhotoSeekerError):
        read(check_question(question))


def test_the_quick_tests_questions_are_labelled_as_the_reader_would(monkeypatch):
    def plans():
        return [
            draft_plans(s.text, KNOWLEDGE, ["Madrid"], Thread("Madrid") if s.leans else None)[
                0
            ].plan
            for s in samples()
        ]

    real = plans()
    monkeypatch.setattr(tagging, "tagger", LabelledReader)
    assert plans() == real


WORDS = (
    "the day after before same trip as we saw kite camel not except between and first last in Rome "
    "2019 June 31 of , . ( ) \" ' both two weeks later that Mia me says 99999 or without - 0 best "
    "minutes random meant album Family like those 前 の @earlier aged every"
)


@settings(max_examples=120)
@given(
    st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=12).map(" ".join) | st.text(),
    st.sampled_from(["", "kites in Italy from the camel day"]),
)
def test_any_question_gives_a_sentence_or_a_plan_that_can_run(question, earlier):
    thread = after(earlier).thread if earlier else None
    known = ["earlier", "2021", "Family", *(s.name for s in (thread.plan.steps if thread else ()))]
    drafts = []
    with suppress(PhotoSeekerError):
        drafts = draft_plans(check_question(question), KNOWLEDGE, known, thread)
    for draft in (draft for draft in drafts if draft.plan.steps):
        made = list(known)
        for step in draft.plan.steps:
            step.check(made)
            assert step.name not in made and step.sentence.endswith(".")
            made.append(step.name)
        assert draft.plan.answer_name in made and told(draft)
