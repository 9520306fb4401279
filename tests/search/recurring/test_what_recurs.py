"""Pairs, the idle job, and the questions that are written from the graph."""

import json
from dataclasses import replace
from itertools import islice

from PIL import ImageDraw, ImageFont

from photoseeker.app.requests.answers import FindRecurring, Suggest
from photoseeker.app.requests.library import ForgetFolder
from photoseeker.library.neighbours import Graph
from photoseeker.search.executor import Executor
from photoseeker.search.plan import Plan
from photoseeker.search.recurring.made_questions import made_questions, memory_graph
from photoseeker.search.recurring.pairs import (
    CONFIRMING_POINTS,
    agreeing_points,
    keypoints,
    link_photos,
)
from photoseeker.search.steps import Filter, Match, match
from tests.support.pictures import LISBON, marked, sample, save, unrelated
from tests.support.running import finish, found, json_lines, stems

GROUPS = ["a2 a3 b2 c3", "a4 c2", "b1 d1"]


def names(engine, rows):
    return " ".join(stems(engine, engine.context().catalog.ids_of(rows)))


def recurring(engine):
    return sorted(names(engine, group) for group in memory_graph(engine.context()).recurring)


def test_details_agree_for_one_thing_but_not_for_one_watermark():
    def shared(a, b):
        return agreeing_points(keypoints(a), keypoints(b))

    def stamped(picture):
        picture = picture.resize((512, 384))
        font = ImageFont.load_default(22)
        ImageDraw.Draw(picture).text((200, 350), "© Photography 2024 #5", "white", font)
        return picture

    assert shared(sample("motorcycle_left.png"), sample("motorcycle_right.png")) > CONFIRMING_POINTS
    assert shared(stamped(marked(1)), stamped(marked(60).rotate(180))) < CONFIRMING_POINTS
    assert shared(unrelated(1).resize((1, 1)), sample("coins.png")) == 0


def test_the_job_resumes_and_does_nothing_twice(asker):
    assert len(list(islice(link_photos(asker.engine.context()), 6))) == 6
    asker.reopen()
    assert asker.do(FindRecurring()) == 9 and asker.do(FindRecurring()) == 0
    assert recurring(asker.engine) == GROUPS


def test_a_large_library_is_linked_through_its_neighbour_graph(engine, monkeypatch):
    context = engine.context()
    matrix = context.get_scorer().vectors.matrix
    (graph := Graph(matrix.shape[1])).extend(matrix)
    finish(link_photos(replace(context, get_graph=lambda: graph)))
    assert recurring(engine) == GROUPS
    monkeypatch.setattr(match, "MOST_PAIRED", 1)
    *_, again = Executor(context).run(Plan((Filter("p"), Match("x", "p", "p", "trip"))))
    assert {"a4", "c2", "b1", "d1"} <= set(names(engine, again.photos.rows).split())


def test_one_spot_is_known_again_in_another_light(asker, tmp_path):
    day = sample("rocket.jpg").point(lambda value: min(255, int(255 * (value / 255) ** 0.45)))
    save(day, tmp_path / "more" / "day.jpg", "2023-03-01 12:00", LISBON)
    asker.scan(tmp_path / "more")
    assert found(asker.engine, "a rocket that we photographed on two different days") == "a1 day"


def test_a_place_that_was_gone_back_to(asker, tmp_path):
    save(sample("rocket.jpg", 40), tmp_path / "more" / "back.jpg", "2023-03-01 12:00", LISBON)
    asker.scan(tmp_path / "more")
    assert {"a1", "back"} <= set(asker.found("a place I went back to").split())


def test_made_questions_have_the_right_answers_and_the_good_ones_are_suggested(asker):
    asker.do(FindRecurring())
    made = {q.text: q for q in made_questions(memory_graph(asker.engine.context()))}
    answers = {text: names(asker.engine, q.answer) for text, q in made.items()}
    assert answers["the motorcycle that we photographed on more than one trip"] == "b1 d1"
    assert [own for text, own in answers.items() if "cat from the day we saw" in text] == ["a2 a3"]
    suggested = [text for text in asker.do(Suggest()) if text in made]
    assert suggested and all(asker.found(text) == answers[text] for text in suggested)


def test_a_generated_set_is_labelled_can_be_scored_and_overwrites_nothing(
    library, history, tmp_path, cli_here
):
    made = cli_here("eval", tmp_path / "set", "--generate", "--library", library, "--json")
    questions = json_lines((tmp_path / "set" / "queries.jsonl").read_text())
    assert len(questions) == json.loads(made.stdout)["questions"] > 1
    assert {question["labelled_by"] for question in questions} == {"model"}
    assert questions[0]["query"] in (tmp_path / "set" / "review.html").read_text("utf-8")
    scored = cli_here("eval", tmp_path / "set", "--planner", "rules", "--json")
    assert "say nothing about quality" in scored.stderr and "not understand" not in scored.stderr
    assert max(row["f1"] for row in json_lines(scored.stdout) if row["kind"] == "all") > 0.7
    for folder, message in ((tmp_path / "set", "not empty"), (history / "set", "inside a folder")):
        refused = cli_here("eval", folder, "--generate", "--library", library)
        assert refused.returncode == 1 and message in refused.stderr


def test_a_forgotten_folder_leaves_no_links(asker, history):
    asker.do(FindRecurring())
    asker.do(ForgetFolder(history))
    assert not asker.engine.library.cache.pairs() and not asker.engine.library.cache.linked()
