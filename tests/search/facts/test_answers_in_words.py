"""The steps that answer in words, on real photos with the real models."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from photoseeker.agent.answer import Answer, Question, SetReport
from photoseeker.agent.replies import summing_up
from photoseeker.agent.reports import report
from photoseeker.library.user.records import Profile
from photoseeker.search import describe
from photoseeker.search.executor import Executor
from photoseeker.search.facts import examining
from photoseeker.search.facts.examining import number_told
from photoseeker.search.facts.sentences import in_words
from photoseeker.search.findings import HeadCount, Unanswered
from photoseeker.search.plan import Plan
from photoseeker.search.scoring.verifier import Verifier
from photoseeker.search.sets import PhotoSet
from photoseeker.search.step_json import step_from_json, step_to_json
from photoseeker.search.steps import Anchor, Compare, Examine, Filter, Pick, Reckon, Search
from tests.support.fakes import ScriptedModel
from tests.support.owner import plant_words
from tests.support.pictures import sample, save, sign, unrelated
from tests.support.running import ask, finish

ALL, PARIS, CATS = Filter("p"), Filter.of("p", place="Paris"), Search("p", "a cat")
ROCKET, COINS = Anchor("rocket", "a rocket"), Anchor("coins", "coins")


def told(engine, *steps, model=None):
    context = engine.context()
    verifier = model and Verifier(model, engine.library, context.catalog, 600)
    *_, result = Executor(replace(context, verifier=verifier)).run(Plan(steps))
    return report(result, context.catalog).finding


@pytest.mark.parametrize(
    ("source", "what", "extreme", "opening"),
    [
        (ALL, "countries", None, "2 countries: Portugal and France (15 photos)."),
        (PARIS, "towns", None, "Paris (7 photos)."),
        (PARIS, "trips", None, "Once: 18–19 December 2022"),
        (PARIS, "duration", None, "2 days: 18–19 December 2022"),
        (CATS, "days", None, "3 days: 5 June 2021, 6 June 2021 and 18 December 2022"),
        (CATS, "photos", None, "4 photos, taken on 3 days."),
        (CATS, "years", None, "In 2021 and 2022"),
        (CATS, "whether", None, "Yes: 4 photos"),
        (ALL, "days", "most", "5 June 2021, with 5 photos."),
        (ALL, "days", "least", "6 June 2021 and 19 December 2022, with 3 photos each."),
        (ALL, "months", "most", "June 2021, with 8 photos."),
        (ALL, "countries", "least", "France, with 7 photos."),
        (Search("p", "coins"), "hours", None, "At 12:00 on 19 December 2022"),
        (Search("p", "a giraffe"), "whether", None, "No, I found none."),
        (ALL, "cameras", None, "No camera is recorded"),
        (ALL, "people", None, "I cannot tell who"),
    ],
)
def test_what_is_worked_out(engine, source, what, extreme, opening):
    step = Reckon("x", "p", what, extreme)
    assert told(engine, source, step).startswith(opening)
    assert step_from_json(step_to_json(step)) == step


def test_two_things_are_compared_in_either_order(engine):
    gap = told(engine, ROCKET, COINS, Compare("x", "coins", "rocket"))
    assert gap.startswith("1 year and 6 months (562 days): from “rocket” (5 June 2021) to “coins”")
    first = told(engine, ROCKET, COINS, Compare("x", "coins", "rocket", "order"))
    assert first.startswith("“rocket” came first")
    assert told(engine, ROCKET, Compare("x", "rocket", "rocket")).startswith("I cannot tell")


def test_spans_within_a_day_and_until_today(engine):
    catalog = engine.context().catalog
    assert describe.between(catalog, 0, 2) == "5 hours and 5 minutes"
    assert describe.how_long_ago(catalog, np.array([0]), date(2021, 6, 8)).startswith("3 days ago")


def test_with_no_vision_model_the_search_model_chooses_or_says_that_it_cannot(engine):
    bike = Search("p", "a motorcycle")
    colour = Examine("x", "p", "what colour was the motorcycle?", "colour", "motorcycle")
    assert told(engine, bike, colour).startswith("Red.")
    animal = Examine("x", "p", "what animal was that?", "kind", "animal")
    assert told(engine, CATS, animal).startswith("A cat.")
    wheels = Examine("x", "p", "how many wheels did it have?", "number", "motorcycle")
    assert told(engine, bike, wheels).startswith("I cannot tell without a vision model")


def test_the_real_vision_model_counts(engine, small):
    cups = Examine("x", "p", "how many cups are there?", "number", "cup")
    assert told(engine, Search("p", "a cup of coffee"), cups, model=small).startswith("1.")


def test_photos_that_disagree_are_admitted_and_replies_are_kept(engine):
    model = ScriptedModel("Two.", "three", "2")
    step = Examine("x", "p", "how many ears?", "number", "a cat")
    first = told(engine, CATS, step, model=model)
    assert first == "2, but I am not sure: the photos disagree, and others suggest 3."
    assert told(engine, CATS, step, model=model) == first and len(model.prompts) == 3


def test_a_figure_is_read_from_the_photo_and_none_is_invented(engine, tmp_path):
    save(sign("No dogs. Fine $250"), tmp_path / "signs" / "s1.jpg", "2021-06-06 12:00")
    finish(engine.index([tmp_path / "signs"]))
    source = Filter.of("p", file="s1.jpg")
    assert told(engine, source, Examine("x", "p", "how much was the fine?", "text"))[:5] == "$250."
    height = told(engine, source, Examine("x", "p", "what altitude did it give?", "text"))
    assert height.startswith("I cannot tell")


@pytest.mark.parametrize(
    ("question", "line", "figure"),
    [
        ("what did it cost", "Adults 12,50 € each", "12,50 €"),
        ("what was the total", "Total 13.50 €", "13.50 €"),
        ("how much did it weigh", "$3 for 12 kg", "12 kg"),
        ("what was the fee", "ONLY £2O A DAY", "£20"),
        ("how high was the pass", "Summit 2,106m", "2,106m"),
        ("what year was it built", "ERECTED 1887 No. 12345", "1887"),
    ],
)
def test_figures(question, line, figure):
    lines = [("Subtotal 12.50 €", (0, 0.2, 1, 0.2, 1, 0.3, 0, 0.3))] * ("total" in question)
    lines.append((line, (0, 0, 1, 0, 1, 0.1, 0, 0.1)))
    assert examining.figures_in(lines, question)[0] == (figure, line)


@pytest.mark.parametrize(
    ("reply", "number"),
    [("Twenty-two", "22"), ("About 1,200 people", "1200"), ("no one", "0"), ("Several", "")],
)
def test_a_number_in_a_reply(reply, number):
    assert number_told(reply) == number


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("which countries have I been to?", "2 countries: Portugal and France"),
        ("how many times did we go to Paris?", "Once: 18–19 December 2022"),
        ("on how many days did we see a cat?", "3 days: 5 June 2021"),
        ("how long were we in Lisbon?", "2 days: 5–6 June 2021"),
        ("when did I last photograph a cat?", "On 18 December 2022"),
        ("where was I on 19 December 2022?", "In Paris"),
        ("on which day did I take the most photos?", "5 June 2021"),
        ("have I ever been to Chile?", "No"),
        ("which came first, the coins or the rocket?", "“rocket” came first"),
        ("how many days passed between the rocket and the coins?", "1 year and 6 months (562"),
        ("what colour was the motorcycle?", "Red"),
        ("what colour was the giraffe?", "I cannot tell"),
    ],
)
def test_the_reply_leads_with_the_answer(engine, question, opening):
    assert ask(engine, question).sentence.startswith(opening)


def test_a_repair_keeps_the_question_and_a_mark_changes_the_count(asker):
    asker.ask("how long were we in Lisbon?")
    assert asker.ask("no, I meant Paris", follows=True).sentence.startswith("2 days: 18–19 Dec")
    days = asker.ask("on how many days did we see a cat?")
    coins = next(key for key in asker.photos if asker.stems([key]) == "d2")
    assert asker.mark(days, {coins: True}).sentence.startswith("4 days")


def test_a_mark_keeps_a_comparison_and_a_repair_changes_what_is_examined(asker):
    first = asker.ask("which came first, the coins or the rocket?")
    assert asker.mark(first, {first.ids[0]: True}).sentence == first.sentence
    asker.ask("what colour was the cat?")
    assert asker.ask("no, I meant the motorcycle", follows=True).sentence.startswith("Red")


def test_an_attached_photo_is_not_answered_for_by_others(engine, history, tmp_path):
    outside = save(sample("motorcycle_left.png", 1).convert("L"), tmp_path / "grey.jpg")
    question = "what colour is the motorcycle?"
    assert ask(engine, question, photo=str(outside)).sentence.startswith("I cannot tell")
    assert ask(engine, question, photo=str(history / "b1.jpg")).sentence.startswith("Red")


def test_undated_photos_are_not_given_a_date(owner, tmp_path):
    save(sample("coins.png"), tmp_path / "in" / "scan.jpg")
    owner.scan(tmp_path / "in")
    assert told(owner.engine, ALL, Reckon("x", "p", "duration")).startswith("No date is known")


def test_a_count_is_of_the_sure_photos_and_only_those_are_shown(owner, tmp_path):
    for day in (1, 2, 3):
        save(unrelated(day), tmp_path / "photos" / f"{day}.jpg", f"2021-06-0{day} 12:00")
    owner.scan(tmp_path / "photos")
    found = PhotoSet(np.arange(3), np.array([0.9, 0.4, 0.8]))
    counted = Reckon("told", "found", "photos").run({"found": found}, owner.engine.context())
    assert counted.finding.rows.tolist() == counted.rows.tolist() == [0, 2]
    assert counted.maybe.tolist() == [1]


def test_a_doubtful_match_is_not_stated_as_a_fact(owner, tmp_path):
    owner.scan(save(unrelated(1), tmp_path / "photos" / "a.jpg", "2021-06-01 12:00").parent)
    catalog = owner.engine.catalog()
    for is_doubtful in (False, True):
        found = SetReport(Search("cats", "cats"), "", tuple(catalog.ids), is_doubtful=is_doubtful)
        sentence = summing_up(Answer(Question(""), (found,), "cats", answer_type="when"), catalog)
        assert "1 June 2021" in sentence and sentence.startswith("I am not sure") == is_doubtful


def test_one_person_is_told_with_their_own_photos():
    told = in_words(HeadCount(((Profile("Mia"), 2),), photos=5), None)
    assert told == "Mia (in 2 of the 5 photos)."


@pytest.mark.parametrize("by", ["photo", "stop", "day"])
def test_a_scan_with_only_a_year_can_be_the_first(owner, tmp_path, by):
    save(unrelated(1), tmp_path / "photos" / "1987" / "scan.jpg")
    save(unrelated(2), tmp_path / "photos" / "new.jpg", "2020-06-01 12:00")
    owner.scan(tmp_path / "photos")
    context = owner.engine.context()
    ends = (Pick("end", "all", n, by).run({"all": context.everything}, context) for n in (1, -1))
    assert [owner.stems(context.catalog.ids_of(end.rows)) for end in ends] == ["scan", "new"]


def test_garbled_words_are_not_quoted(owner, tmp_path):
    noise = unrelated(1).resize((800, 600))
    owner.scan(save(noise, tmp_path / "photos" / "a.jpg").parent)
    context = owner.engine.context()
    plant_words(
        owner, context.catalog.ids, [("ViewSonlc", [0.1, 0.1, 0.6, 0.1, 0.6, 0.2, 0.1, 0.2])]
    )
    finding = examining.Examination(context, "what brand is it?", "", "text").of(np.arange(1))
    assert finding == Unanswered("not_read")
