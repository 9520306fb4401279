import csv
from dataclasses import replace
from datetime import datetime

import pytest

from photoseeker.agent.answer import Question
from photoseeker.app.actions import Actions
from photoseeker.app.settings import Settings, load_settings
from photoseeker.errors import PhotoSeekerError
from tests.support.pictures import marked, sample, save
from tests.support.running import finish, found, id_of, stems


@pytest.fixture
def actions(engine):
    return Actions(engine, lambda value: None, lambda: None)


@pytest.fixture
def asked(actions):
    *_, number, answer = actions.ask(None, Question("cats from the day we saw the rocket"))
    return number, answer


def test_another_anchor_or_other_words_run_the_later_steps_again(engine, actions, asked):
    number, answer = asked
    anchor, _, search = answer.plan.steps
    for step, photos in (
        (replace(anchor, photo_id=id_of(engine, "c1")), ["c3"]),
        (replace(search, text="coffee"), ["c2"]),
    ):
        *_, revised = actions.change_step(number, answer.turn, step.name, step)
        assert stems(engine, revised.ids) == photos
    list(
        actions.change_step(
            number, answer.turn, "that_day", replace(answer.plan.steps[1], name="paris")
        )
    )
    *_, later = actions.ask(number, Question("cats in @paris"))
    assert stems(engine, later.ids) == ["c3"]
    assert len(actions.answers(number)) == 2


def test_marks_are_final_and_why_names_the_step(engine, actions, asked):
    number, answer = asked
    a2, a4, b2 = (id_of(engine, stem) for stem in ("a2", "a4", "b2"))
    assert actions.why(answer, a2).startswith("Kept by @cats")
    assert actions.why(answer, a4).startswith("It scored too low for @cats")
    assert actions.why(answer, b2).startswith("It is not in @that_day")
    *_, revised = actions.mark(
        number, answer.turn, {b2: True, id_of(engine, "a3"): False, a2: True}
    )
    assert stems(engine, revised.ids) == ["a2", "b2"]


def test_a_mark_teaches_the_cut_about_look_alikes(engine, actions):
    *_, number, answer = actions.ask(None, Question("cats or coffee"))
    assert {"a4", "c2"} <= set(stems(engine, answer.ids))
    *_, revised = actions.mark(number, answer.turn, {id_of(engine, "a4"): False})
    assert stems(engine, revised.ids) == ["a2", "a3", "b2", "c3"]
    assert "your 1 mark;" in revised.notes[0]
    assert list(actions.forget_marks(number, answer.turn))[-1].ids == answer.ids


def test_only_a_live_album_gains_new_photos(engine, actions, asked, tmp_path):
    _, answer = asked
    actions.save_album("fixed", answer.ids)
    actions.save_album("live", answer.ids, answer.plan, {id_of(engine, "c2"): True})
    with pytest.raises(PhotoSeekerError, match="already an album"):
        actions.save_album("fixed", [])
    save(sample("chelsea.png", 70), tmp_path / "new" / "n.jpg", "2021-06-05 14:10")
    finish(engine.index([tmp_path / "new"]))
    assert [len(actions.album_photos(name).ids) for name in ("fixed", "live")] == [2, 4]


def test_export_overwrites_nothing_and_cells_stay_text(engine, actions, tmp_path):
    original = save(marked(), tmp_path / "in" / "x.jpg", ImageDescription="=1+1")
    finish(engine.index([original.parent]))
    ids, out = [id_of(engine, "x")], tmp_path / "out"
    before = save(marked(1), out / "x.jpg").read_bytes()
    list(actions.export_copies(ids, out))
    assert [(out / n).read_bytes() for n in ("x.jpg", "x (2).jpg")] == [
        before,
        original.read_bytes(),
    ]
    actions.export_list(ids, out / "list.csv")
    (row,) = csv.DictReader((out / "list.csv").read_text("utf-8-sig").splitlines())
    assert (row["path"], row["caption"]) == (str(original), "'=1+1")


def test_events_are_named_split_and_merged(engine, actions):
    paris, lisbon = actions.events("")
    actions.name_event(lisbon.key, "Honeymoon")
    assert found(engine, "cats from the honeymoon") == "a2 a3 b2"
    actions.set_boundary(f"trip:{id_of(engine, 'b1')}", True)
    assert found(engine, "cats from the honeymoon") == "a2 a3"
    actions.set_boundary(paris.key, False)
    assert [trip.size for trip in actions.events("")] == [10, 5]


def test_a_wrong_clock_is_corrected_in_the_library_only(engine, actions, history):
    before = (history / "c1.jpg").read_bytes()
    actions.correct_time(id_of(engine, "c1"), datetime(2023, 12, 18, 10), whole_camera=True)
    assert found(engine, "photos from 19 December 2023") == "d1 d2 d3"
    assert (history / "c1.jpg").read_bytes() == before


def test_a_pet_and_a_place_are_named_once(engine, actions):
    actions.name_thing("Chelsea", id_of(engine, "a2"), (), is_place=False)
    actions.name_thing("Grandma’s house", id_of(engine, "c1"), (), is_place=True)
    assert found(engine, "photos of Chelsea") == "a2 a3 b2 c3"
    assert found(engine, "Chelsea at Grandma's house") == "c3"


def test_bursts_fold_into_stacks(bare_engine, tmp_path):
    for number, second in enumerate((0, 1, 2, 30)):
        save(marked(number), tmp_path / "in" / f"{number}.jpg", f"2020-01-01 10:00:{second:02}")
    finish(bare_engine.index([tmp_path / "in"]))
    assert list(Actions(bare_engine, print, print).photos(None).stacks.values()) == [3]


def test_suggestions_come_from_the_library_and_have_answers(engine, actions):
    questions = actions.suggestions()
    assert "cat" in " ".join(questions)
    assert all(found(engine, question) for question in questions)


def test_a_server_on_another_machine_needs_agreement(actions):
    remote = Settings(vision_model="server", server_url="http://models.example")
    warning = actions.use_settings(remote)
    assert "not this machine" in warning and load_settings() != remote
    assert actions.use_settings(remote, warning) == "" and load_settings() == remote


def test_damaged_settings_fall_back_to_private_ones(home):
    for content in ("{", '{"web_service": true, "web_coordinates": "yes"}'):
        (home / "settings.json").write_text(content)
        assert load_settings() == Settings()
