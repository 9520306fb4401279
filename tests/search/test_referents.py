"""A person or thing picked out in one photo and followed to others, with the real models."""

from contextlib import closing

import pytest

from photoseeker.app.requests.people import DescribePerson, ListPeople, SeparateFaces
from photoseeker.errors import Remedy
from photoseeker.search.executor import Executor
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Anchor, Reckon, Same
from tests.support.crowds import figure, from_the_neck_down, side_by_side
from tests.support.owner import Owner
from tests.support.pictures import sample, save
from tests.support.running import ask, finish, found, stems

pytestmark = pytest.mark.usefixtures("no_face_download")


@pytest.fixture
def twins(tmp_path, encoders):
    """Ada is in orange and Bea in blue, as their owner says. Both are in `both`."""
    folder, scene = tmp_path / "twins", side_by_side(figure(), figure("blue"))
    save(scene, folder / "both.jpg", "2020-05-01 10:00")
    save(figure("green"), folder / "ada.jpg", "2021-05-01 10:00")
    save(figure("yellow"), folder / "bea.jpg", "2022-05-01 10:00")
    save(sample("coffee.png"), folder / "coffee.jpg", "2022-05-01 10:05")
    save(sample("chelsea.png"), folder / "cat.jpg", "2020-05-01 10:05")
    with closing(Owner(tmp_path / "people", encoders)) as owner:
        owner.switch_on("faces")
        owner.scan(folder)
        people, name = owner.engine.context().get_people(), owner.stems
        (one,) = people.everyone
        bea = [f for f in one.faces if name([f.photo_id]) == "bea" or f.box[0] > 0.5]
        ada = owner.do(SeparateFaces(one.key, tuple(f.number for f in bea), as_new_person=True))
        for entry in owner.do(ListPeople()):
            owner.do(DescribePerson(entry.key, "Ada" if entry.key == ada else "Bea"))
        yield owner


def results(engine, *steps):
    return list(Executor(engine.context()).run(Plan(steps)))


def names(engine, photos):
    return " ".join(stems(engine, engine.context().catalog.ids_of(photos.rows)))


@pytest.mark.parametrize(("colour", "photos"), [("orange", "ada both"), ("blue", "bea both")])
def test_the_face_above_those_clothes_is_followed(twins, colour, photos):
    anchor = Anchor("a", f"the woman in the {colour} suit", of="person")
    first, same = results(twins.engine, anchor, Same("s", "a", of="person", with_source=True))
    assert (first.photos.referent.box[0] > 0.5) == (colour == "blue")
    assert names(twins.engine, same.photos) == photos


def test_another_face_can_be_chosen(twins):
    answer = twins.ask("find every photo of the woman who wore the blue suit")
    anchor = answer.sets[0]
    assert twins.stems(answer.ids) == "bea both" and len(anchor.boxes) == 2
    chosen = twins.change_step(answer, anchor.name, photo_id=anchor.best[0], region=anchor.boxes[1])
    assert twins.stems(chosen.ids) == "ada both" and chosen.sets[0].boxes == anchor.boxes[::-1]


def test_two_clues_pin_one_person_and_erasing_faces_blanks_the_name(twins):
    anchor = Anchor("a", "a cat", of="person", also="a cup of coffee")
    *_, who = results(twins.engine, anchor, Reckon("x", "a", "people"))
    assert [person.name for person in who.photos.finding.people] == ["Bea"]
    answer = twins.ask("who is in the photos from 2022?")
    assert answer.sentence.startswith("Bea")
    bea = next(entry for entry in twins.do(ListPeople()) if entry.name == "Bea")
    twins.do(DescribePerson(bea.key, "Cleo"))
    twins.erase_faces()
    assert "Bea" not in repr(twins.app.chat.answers(twins.conversation, 5, None))


def test_clothes_count_on_their_day_only(twins, tmp_path):
    save(from_the_neck_down(), tmp_path / "twins" / "back.jpg", "2020-05-01 15:00")
    save(from_the_neck_down().rotate(2), tmp_path / "twins" / "later.jpg", "2020-06-01 15:00")
    save(from_the_neck_down("purple"), tmp_path / "twins" / "other.jpg", "2020-05-01 16:00")
    twins.scan()
    both = next(key for key in twins.photos if twins.stems([key]) == "both")
    anchor = Anchor("a", "her", of="person", photo_id=both, region=(0, 0, 0.5, 1))
    _, same = results(twins.engine, anchor, Same("s", "a", of="person"))
    assert names(twins.engine, same.photos) == "ada back" and "clothes" in same.photos.note


def test_with_faces_off_the_answer_says_so(engine):
    answer = ask(engine, "find every photo of the woman who wore the orange suit")
    assert Remedy("faces") in answer.remedies and "Faces are not being looked for" in " ".join(
        answer.notes
    )


def test_a_small_thing_is_followed_and_not_its_background(engine, tmp_path):
    scene = sample("gravel.png").resize((900, 900))
    scene.paste(sample("coffee.png").resize((330, 220)), (60, 110))
    finish(engine.index([save(scene, tmp_path / "more" / "small.jpg").parent]))
    anchor = Anchor("a", "a cup on the gravel", of="thing")
    first, same = results(engine, anchor, Same("s", "a"))
    left, top, right, bottom = first.photos.referent.box
    assert left < 0.25 < right < 0.6 and top < 0.25 < bottom < 0.6
    assert names(engine, same.photos) == "a4 c2"
    assert found(engine, "all photos of the cup that stood on the gravel") == "a4 c2 small"
