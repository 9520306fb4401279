"""A name is only a name: renaming breaks nothing, and undo takes back only the user's edit."""

import numpy as np
import pytest

from photoseeker.agent.feedback import Subject
from photoseeker.app.requests.albums import ArrangeAlbum, DeleteAlbum, RenameAlbum, SaveAlbum
from photoseeker.app.requests.library import GetOverview
from photoseeker.app.requests.people import (
    DescribePerson,
    ListPeople,
    MergePeople,
    NameThing,
    RenameThing,
)
from photoseeker.app.requests.places import AreaPhotos, NameArea
from photoseeker.app.services.places import projected
from photoseeker.app.views import Rearrangement
from photoseeker.errors import PhotoSeekerError
from photoseeker.photos.identity import photo_id
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Filter
from tests.support.exports import in_takeout_album, photo, record
from tests.support.pictures import LISBON, PARIS
from tests.support.videos import film


def test_a_renamed_album_gets_the_next_part_of_its_export(owner, tmp_path):
    in_takeout_album(tmp_path / "in", "Rome", "a.jpg")
    owner.scan(tmp_path / "in")
    owner.do(RenameAlbum(owner.albums["Rome"], "Italy"))
    owner.do(SaveAlbum("Rome", ()))
    in_takeout_album(tmp_path / "in", "Rome", "b.jpg", part=2)
    owner.scan()
    assert owner.album_sizes == {"Italy": 2, "Rome": 0}


def test_undo_keeps_what_a_scan_has_added_since(owner, tmp_path):
    first, _ = (in_takeout_album(tmp_path / "in", "Rome", name) for name in ("a.jpg", "b.jpg"))
    owner.scan(tmp_path / "in")
    removal = Rearrangement(removing=(photo_id(first),))
    edit = owner.edit(ArrangeAlbum(owner.albums["Rome"], removal))
    in_takeout_album(tmp_path / "in", "Rome", "c.jpg", part=2)
    owner.scan()
    redo = owner.undo(edit)
    assert owner.stems(owner.album("Rome")) == "a b c"
    owner.undo(redo)
    assert owner.stems(owner.album("Rome")) == "b c"


def test_undoing_a_deletion_keeps_an_import_of_the_same_name(owner, tmp_path):
    own = photo(tmp_path / "in" / "own.jpg")
    owner.scan(tmp_path / "in")
    owner.save_album("Iceland", [own])
    edit = owner.edit(DeleteAlbum(owner.albums["Iceland"]))
    in_takeout_album(tmp_path / "in", "Iceland", "theirs.jpg")
    owner.scan()
    owner.undo(edit)
    albums = {name: owner.stems(owner.album(name)) for name in owner.albums}
    assert albums == {"Iceland": "theirs", "Iceland (2)": "own"}


def test_an_imported_album_whose_deletion_is_undone_catches_up(owner, tmp_path):
    in_takeout_album(tmp_path / "in", "Rome", "a.jpg")
    owner.scan(tmp_path / "in")
    edit = owner.edit(DeleteAlbum(owner.albums["Rome"]))
    in_takeout_album(tmp_path / "in", "Rome", "b.jpg", part=2)
    owner.scan()
    owner.undo(edit)
    assert owner.album_sizes == {"Rome": 2}


@pytest.fixture
def paths(owner, tmp_path):
    """Two from Lisbon in 2020 and two from Paris in 2021. Emma is in a and c, and Em in d."""
    made = {}
    for stem, taken, place, people in (
        ("a", "2020-05-01 10:00", LISBON, ["Emma"]),
        ("b", "2020-05-01 11:00", LISBON, []),
        ("c", "2021-05-01 10:00", PARIS, ["Emma"]),
        ("d", "2021-05-01 11:00", PARIS, ["Em Stone"]),
    ):
        made[stem] = photo(tmp_path / "in" / f"{stem}.jpg", taken, place)
        record(made[stem], taken, people=[{"name": name} for name in people])
    owner.scan(tmp_path / "in")
    return made


@pytest.mark.slow
def test_an_answer_follows_the_album_that_it_read(owner, paths):
    owner.save_album("Keepers", [paths["a"], paths["c"]])
    answer = owner.ask("photos from 2020 in the album Keepers")
    assert owner.stems(answer.ids) == "a"
    owner.do(RenameAlbum(owner.albums["Keepers"], "Gems"))
    owner.save_album("Keepers", [paths["b"]])
    assert "Gems" in owner.read_again().reading
    assert owner.stems(owner.mark(answer, {photo_id(paths["d"]): True}).ids) == "a d"
    owner.do(DeleteAlbum(owner.albums["Gems"]))
    with pytest.raises(PhotoSeekerError, match=r"Gems.* no longer in the library"):
        owner.mark(answer, {photo_id(paths["c"]): True})
    with pytest.raises(PhotoSeekerError, match=r"Gems.* no longer in the library"):
        owner.ask("what about 2021?", follows=True)


def key_of(owner, name):
    return next(person.key for person in owner.do(ListPeople()) if person.name == name)


@pytest.mark.slow
def test_a_mark_and_a_live_album_follow_a_person_through_a_rename_and_a_merge(owner, paths):
    answer = owner.mark(owner.ask("photos of Emma"), {photo_id(paths["b"]): True})
    owner.save_live_album("Hers", answer)
    owner.do(DescribePerson(key_of(owner, "Emma"), "Emily"))
    assert owner.found("photos of Emily") == owner.stems(owner.album("Hers")) == "a b c"
    owner.do(MergePeople(key_of(owner, "Emily"), key_of(owner, "Em Stone")))
    assert owner.found("photos of Em Stone") == owner.stems(owner.album("Hers")) == "a b c d"


@pytest.mark.slow
def test_a_mark_holds_for_another_name_of_the_place(owner, paths):
    owner.mark(owner.ask("photos from Lisbon"), {photo_id(paths["b"]): False})
    assert owner.found("photos from Lisboa") == "a"


def test_a_condition_that_something_is_not_so_makes_another_subject(owner, paths):
    def keys(**conditions):
        plan = Plan((Filter.of("some", place="Lisbon", **conditions),))
        return Subject(owner.engine.context(), plan, ()).keys()

    assert keys() and keys() != keys(screenshots=False)


@pytest.mark.slow
def test_a_video_that_was_marked_right_is_no_photo(owner, paths, tmp_path):
    video = film(tmp_path / "in" / "clip.mp4")
    owner.scan()
    owner.mark(owner.ask("everything from Lisbon"), {photo_id(video): True})
    assert owner.found("everything from Lisbon") == "a b clip"
    assert owner.found("photos from Lisbon") == "a b"


@pytest.mark.slow
def test_a_pet_and_an_album_of_one_name_are_both_on_offer(owner, paths):
    owner.do(NameThing("Rex", photo_id(paths["a"])))
    owner.save_album("Rex", [paths["c"], paths["d"]])
    answer = owner.ask("photos of Rex")
    assert owner.stems(answer.ids) == "a"
    (other,) = answer.other_readings
    assert other.words == "photos in “Rex”"
    assert owner.found("photos in the album Rex") == "c d"


def around(lat, lon):
    x, y = projected(np.array([[lat, lon]]))[0].tolist()
    side = 1 / 360
    return (
        ((x - side, y - side), (x - side, y + side), (x + side, y + side), (x + side, y - side)),
    )


@pytest.mark.slow
def test_a_drawn_place_is_not_replaced_by_one_of_a_like_name_and_can_be_renamed(owner, paths):
    owner.do(NameArea("The Cabin", around(*LISBON)))
    owner.do(NameArea("Cabin", around(*PARIS)))
    keys = {thing.name: thing.id for thing in owner.do(GetOverview()).things}
    assert keys.keys() == {"The Cabin", "Cabin"}
    owner.save_live_album("There", answer := owner.ask("photos from The Cabin"))
    owner.do(RenameThing(keys["The Cabin"], "Hut"))
    assert owner.stems(answer.ids) == owner.stems(owner.album("There")) == "a b"


@pytest.mark.slow
def test_an_area_goes_on_beyond_the_180th_meridian(owner, tmp_path):
    for stem, lon in (("west", 179.5), ("east", -179.5), ("far", -170)):
        photo(tmp_path / "in" / f"{stem}.jpg", "2020-01-01 10:00", (-16.8, lon))
    owner.scan(tmp_path / "in")
    owner.do(NameArea("Our Reef", area := around(-16.8, 179.9)))
    assert owner.stems(owner.do(AreaPhotos(None, area)).ids) == "east west"
    assert owner.found("photos from Our Reef") == "east west"
