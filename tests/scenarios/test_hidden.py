"""Hidden photos are shown nowhere but on their own page, and archived ones are not put forward."""

import pickle
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from photoseeker.agent.conversation import Conversation
from photoseeker.agent.knowledge import background
from photoseeker.agent.prompting import Summary
from photoseeker.app.requests.albums import AlbumPhotos, SaveAlbum
from photoseeker.app.requests.answers import ListAnswers, Suggest, TakeUp
from photoseeker.app.requests.events import ListEvents, NameEvent, SplitEvent
from photoseeker.app.requests.explore import GetTiles
from photoseeker.app.requests.library import GetOverview
from photoseeker.app.requests.people import ListPeople
from photoseeker.app.requests.photos import (
    AllPhotos,
    ExportList,
    Favourites,
    GetDetails,
    GetPaths,
    GetPicture,
    HiddenPhotos,
    Highlights,
    ThesePhotos,
)
from photoseeker.app.requests.places import GetMarkers, ListPlaces
from photoseeker.errors import PhotoSeekerError
from photoseeker.photos.identity import photo_id
from tests.support.exports import HEADER, apple_library, icloud_row, photo, record, takeout, write
from tests.support.pictures import LISBON, PARIS, add_iptc
from tests.support.running import cli, json_lines

WORLD = (0, 0, 1, 1)


def ids(*paths):
    return set(map(photo_id, paths))


def test_what_google_and_icloud_hid_comes_in_hidden(owner, tmp_path):
    google, apple = takeout(tmp_path / "in"), tmp_path / "in" / "iCloud Photos Part 1 of 1"
    record(flagged := photo(google / "Any name" / "a.jpg"), "2020-01-01", inLockedFolder=True)
    write(google / "Any name" / "metadata.json", {"title": "Any name"})
    without_record = photo(google / "Locked Folder" / "b.jpg")
    listed, _ = photo(apple / "c.jpg"), photo(apple / "shown.jpg")
    rows = icloud_row("c.jpg", hidden="yes") + icloud_row("shown.jpg")
    write(apple / "Photo Details.csv", HEADER + rows)
    report = owner.scan(tmp_path / "in")
    assert owner.stems(owner.photos) == "shown" and report.photos == 1 and not owner.albums
    assert owner.hidden == ids(flagged, without_record, listed)
    assert owner.do(HiddenPhotos()).ids == ()


def test_one_hidden_copy_hides_the_photo_and_losing_its_record_does_not_show_it(owner, tmp_path):
    sidecar = record(own := photo(tmp_path / "in" / "a.jpg"), "2020-01-01", inLockedFolder=True)
    (tmp_path / "in" / "copy.jpg").write_bytes(own.read_bytes())
    owner.scan(tmp_path / "in")
    assert not owner.photos
    sidecar.unlink()
    owner.scan(afresh=True)
    assert not owner.photos
    own.unlink()
    owner.scan()
    assert not owner.photos and len(owner.hidden) == 1


@pytest.mark.parametrize("table", ["ZASSET", "ZGENERICASSET"])
def test_an_apple_library_is_read_while_photos_has_it_open(owner, tmp_path, table):
    folder = tmp_path / "My.photoslibrary"
    (shown, hidden, _deleted), db = apple_library(folder, [(0, 0), (1, 0), (0, 1)], table)
    with closing(db):
        before = {path: path.read_bytes() for path in (folder / "database").iterdir()}
        owner.scan(folder)
        assert owner.photos == ids(shown) and owner.hidden == ids(hidden)
        assert {path: path.read_bytes() for path in (folder / "database").iterdir()} == before
        db.execute(f"UPDATE {table} SET ZHIDDEN = 1 - ZHIDDEN WHERE NOT ZTRASHEDSTATE")
    owner.scan()
    assert owner.photos == ids(hidden) and owner.hidden == ids(shown)
    assert [path.name for path in (folder / "database").iterdir()] == ["Photos.sqlite"]


def test_an_iphoto_library_hides_too(owner, tmp_path):
    folder = tmp_path / "iPhoto.photolibrary"
    shown, hidden = (photo(folder / "Masters" / year / "IMG_1.jpg") for year in ("2010", "2011"))
    (folder / "Database" / "apdb").mkdir(parents=True)
    with closing(sqlite3.connect(folder / "Database" / "apdb" / "Library.apdb")) as db:
        db.executescript(
            """CREATE TABLE RKMaster (uuid, imagePath, isInTrash);
            CREATE TABLE RKVersion (masterUuid, isHidden, isInTrash);
            INSERT INTO RKMaster VALUES ('a', '2010/IMG_1.jpg', 0), ('b', '2011/IMG_1.jpg', 0);
            INSERT INTO RKVersion VALUES ('a', 0, 0), ('b', 0, 0), ('b', 1, 0);"""
        )
    owner.scan(folder / "Masters")
    assert owner.photos == ids(shown) and owner.hidden == ids(hidden)


def test_nothing_is_read_from_an_apple_library_whose_database_cannot_be(owner, tmp_path):
    apple_library(folder := tmp_path / "My.photoslibrary", [(1, 0)])[1].close()
    (folder / "database" / "Photos.sqlite").write_bytes(b"garbled" * 99)
    report = owner.scan(folder)
    assert not owner.photos and "cannot be read" in report.skipped[0]


@pytest.fixture
def secret(owner, tmp_path):
    """A favourite of Ida in Paris in 2021, among three photos from Lisbon in 2020."""
    for number in range(3):
        photo(tmp_path / "in" / f"{number}.jpg", f"2020-05-01 1{number}:00", LISBON)
    path = photo(tmp_path / "in" / "secret.jpg", "2021-07-01 10:00", PARIS)
    record(path, "2021-07-01 10:00", favorited=True, people=[{"name": "Ida Voss"}])
    owner.scan(tmp_path / "in")
    return path


def everything_shown(owner, key, folder):
    """The reply to each request that lists, counts or names photos, as bytes."""
    every = tuple(owner.photos | {key})
    requests = (
        *(AllPhotos(), Favourites(), ThesePhotos(every), GetPaths(every)),
        *(ListEvents(), ListPeople(), ListPlaces(None)),
        *(AlbumPhotos(owner.albums["All"]), ListAnswers(1, 9), Suggest()),
    )
    replies = {type(request).__name__: pickle.dumps(owner.do(request)) for request in requests}
    list(owner.app.explore.update(date(2022, 7, 1), is_indexing=False))
    replies["explore"] = pickle.dumps(owner.do(GetTiles()))
    replies["years"] = pickle.dumps(owner.do(Highlights("year")))
    replies["map"] = pickle.dumps(owner.do(GetMarkers(None, WORLD, 5000)).clusters)
    owner.do(ExportList(every, folder / "list.csv"))
    owner.export(every, folder / "copies")
    names = " ".join(path.name for path in (folder / "copies").iterdir())
    return replies | {"list": (folder / "list.csv").read_bytes(), "copies": names.encode()}


def test_nothing_tells_of_a_hidden_photo(owner, secret, tmp_path):
    def telling(folder):
        signs = [own.encode() for own in (key, "secret", "Paris", "Ida", "2021")]
        replies = everything_shown(owner, key, tmp_path / folder)
        return {name for name, reply in replies.items() if any(own in reply for own in signs)}

    key = photo_id(secret)
    owner.do(SaveAlbum("All", tuple(owner.photos)))
    owner.ask("all photos")
    assert len(telling("before")) >= 12
    hiding = owner.hide(secret)
    assert telling("hidden") == set()
    assert owner.album_sizes == {"All": 3} and "3 photos" in owner.read_again().sentence
    assert owner.found("photos from 2021") == "" and not owner.do(GetPicture(key))
    with pytest.raises(PhotoSeekerError):
        owner.do(GetDetails(key))
    assert owner.do(GetPicture(key, is_hidden=True)) and owner.do(GetDetails(key, is_hidden=True))
    owner.undo(hiding)
    assert len(telling("after")) >= 12 and owner.album_sizes == {"All": 4}


def test_an_earlier_answer_loses_what_only_a_hidden_photo_told(owner, secret, tmp_path):
    photo(tmp_path / "in" / "next.jpg", "2021-07-01 10:05")
    owner.scan()
    assert "Paris" in owner.ask("photos from 2021").sentence
    conversation = Conversation(owner.engine.library.user, owner.conversation)
    conversation.summary = Summary(findings="Ida was in Paris")

    def told_to_a_model():
        return background(owner.engine.context(), conversation, date.today(), "", None)

    assert "Ida was" in told_to_a_model()
    owner.hide(secret)
    assert "Paris" not in repr(owner.read_again()) + told_to_a_model()


def test_the_command_line_lists_hidden_photos_only_when_asked(owner, secret):
    def listed(*more):
        output = cli("photos", "--json", "--library", owner.folder, *more).stdout
        return sorted(Path(line["path"]).stem for line in json_lines(output))

    owner.hide(secret)
    assert listed() == ["0", "1", "2"] and listed("--hidden") == ["secret"]


def test_hiding_outlasts_an_edit_a_rebuild_and_a_stay_in_the_bin(owner, secret, tmp_path):
    owner.hide(secret)
    add_iptc(secret, {25: b"edited"})
    owner.scan()
    assert owner.hidden == ids(secret)
    secret.rename(tmp_path / "bin.jpg")
    owner.scan()
    assert not owner.hidden
    (tmp_path / "bin.jpg").rename(secret)
    owner.reopen()
    owner.scan(afresh=True)
    assert owner.hidden == ids(secret) and len(owner.photos) == 3


def test_the_user_may_show_what_the_source_hid_but_a_later_hiding_there_counts(owner, tmp_path):
    locked, other = photo(tmp_path / "in" / "a.jpg"), photo(tmp_path / "in" / "b.jpg")
    record(locked, "2020-01-01", inLockedFolder=True)
    owner.scan(tmp_path / "in")
    owner.hide(other)
    owner.hide(locked, other, is_hidden=False)
    record(other, "2020-01-01", inLockedFolder=True)
    owner.scan(afresh=True)
    assert owner.photos == ids(locked) and owner.hidden == ids(other)


def test_an_event_keeps_its_name_and_its_split_when_their_photo_is_hidden(owner, tmp_path):
    paths = [
        photo(tmp_path / "in" / f"{day}.jpg", f"2020-05-0{day} 12:00", LISBON)
        for day in range(1, 6)
    ]
    owner.scan(tmp_path / "in")
    owner.do(SplitEvent("trip", photo_id(paths[2])))
    owner.do(NameEvent("trip", photo_id(paths[2]), "Honeymoon"))
    owner.hide(paths[2])
    assert owner.events()[0].title == "Honeymoon" and owner.trips() == [2, 2]


def test_the_window_is_told_when_the_hidden_photos_change(owner, secret):
    before = owner.do(GetOverview())
    owner.hide(secret)
    assert owner.do(GetOverview()) != before


def test_archived_photos_are_found_but_never_put_forward(owner, tmp_path):
    for number in range(5):
        path = photo(tmp_path / "in" / f"{number}.jpg", f"2020-05-01 1{number}:00", LISBON)
        record(path, f"2020-05-01 1{number}:00", archived=number != 1, favorited=number != 1)
    owner.scan(tmp_path / "in")
    assert owner.found("photos from 2020") == "0 1 2 3 4"
    assert owner.stems(owner.do(TakeUp(None, "All", tuple(owner.photos), best=2)).ids) == "1"
    (event,), markers = owner.events(), owner.do(GetMarkers(None, WORLD, 500))
    assert owner.stems({event.cover, *(own.cover for own in markers.clusters)}) == "1"
