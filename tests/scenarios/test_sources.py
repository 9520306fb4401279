"""Photos from other programs and services, and one shot in several files."""

import io
import shutil
import sqlite3
from contextlib import closing

import pytest
from PIL import ExifTags, Image

from photoseeker.app.requests.photos import GetDetails, GetLiked, GetPicture
from photoseeker.app.requests.tidying import Tidy
from photoseeker.app.views import Liked
from photoseeker.library.user.command import Command
from photoseeker.photos.identity import photo_id
from photoseeker.search.duplicates import identical_files
from tests.support.exports import epoch, photo, record, takeout, write
from tests.support.pictures import PARIS, exif_for, unrelated, write_dng
from tests.support.videos import film

UUID = "0ABCDEF0-1111-2222-3333-444455556666"
APPLE = f"""
CREATE TABLE ZASSET (Z_PK, ZFILENAME, ZHIDDEN, ZTRASHEDSTATE, ZFAVORITE, ZDATECREATED, ZLATITUDE, ZLONGITUDE);
INSERT INTO ZASSET VALUES (7, '{UUID}.jpeg', 0, 0, 1, {epoch("2020-01-01 11:00") - epoch("2001-01-01")}, 35.02, 135.75);
CREATE TABLE ZADDITIONALASSETATTRIBUTES (Z_PK, ZASSET, ZTIMEZONEOFFSET, ZTITLE, ZORIGINALFILENAME);
INSERT INTO ZADDITIONALASSETATTRIBUTES VALUES (3, 7, 32400, 'Shrine', 'IMG_5314.JPG');
CREATE TABLE ZGENERICALBUM (Z_PK, ZTITLE, ZKIND, ZTRASHEDSTATE);
INSERT INTO ZGENERICALBUM VALUES (1, 'Japan', 2, 0), (2, 'Binned', 2, 1), (3, 'Import', 1506, 0);
CREATE TABLE Z_33ASSETS (Z_33ALBUMS, Z_3ASSETS, Z_FOK_3ASSETS);
INSERT INTO Z_33ASSETS VALUES (1, 7, 0), (2, 7, 0), (3, 7, 0);
CREATE TABLE ZKEYWORD (Z_PK, ZTITLE);
INSERT INTO ZKEYWORD VALUES (5, 'Travel');
CREATE TABLE Z_1KEYWORDS (Z_1ASSETATTRIBUTES, Z_52KEYWORDS);
INSERT INTO Z_1KEYWORDS VALUES (3, 5);
CREATE TABLE ZPERSON (Z_PK, ZFULLNAME);
INSERT INTO ZPERSON VALUES (1, 'Mia Stone'), (2, '');
CREATE TABLE ZDETECTEDFACE (ZASSETFORFACE, ZPERSONFORFACE);
INSERT INTO ZDETECTEDFACE VALUES (7, 1), (7, 2);
"""  # noqa: E501


def test_an_apple_library_is_read_from_its_database_and_followed(owner, tmp_path):
    top = tmp_path / "Photos Library.photoslibrary"
    still = photo(top / "originals" / "0" / f"{UUID}.jpeg", "2020-01-01 12:00", PARIS)
    film(still.with_name(f"{UUID}_3.mov"))
    (top / "database").mkdir()
    with closing(sqlite3.connect(top / "database" / "Photos.sqlite", isolation_level=None)) as db:
        db.executescript(APPLE)
        owner.scan(top)
        facts, (key,) = owner.facts_of(still), owner.photos
        assert (str(facts.taken), facts.lat) == ("2020-01-01 20:00:00", 35.02)
        assert (facts.caption, facts.keywords) == ("Shrine", ("Travel", "Mia Stone"))
        assert list(owner.albums) == ["Japan"] and owner.do(GetDetails(key)).is_live
        assert len(owner.engine.context().labels.in_file_name("img_5314")) == 1
        assert owner.do(GetLiked()).favourites == {key}
        db.execute("UPDATE ZASSET SET ZFAVORITE = 0")
        owner.scan()
    assert not owner.do(GetLiked()).favourites


def test_instagram_and_facebook_give_a_post_its_words_and_leave_out_the_rest(owner, tmp_path):
    top, uri = tmp_path / "instagram-sam", "media/posts/201704/1_n.jpg"
    post = {
        "title": "Fair",
        "creation_timestamp": epoch("2017-04-22 12:00"),
        "media": [{"uri": uri}],
    }
    write(top / "your_instagram_activity" / "media" / "posts_1.json", [post])
    posted, unlisted = photo(top / uri), photo(top / "media/stories/201707/2_n.jpg")
    photo(top / "media/recently_deleted/201704/3_n.jpg")
    top = tmp_path / "facebook-sam"
    place = {"name": "Caf\u00c3\u00a9", "coordinate": {"latitude": 48.8, "longitude": 2.3}}
    attached = [{"data": [{"media": {"uri": "posts/media/4.jpg"}}, {"place": place}]}]
    post = {"title": "Sam added a photo.", "data": [{"post": "Lunch"}], "attachments": attached}
    write(top / "posts" / "your_posts_1.json", [post | {"tags": [{"name": "Tom"}]}])
    lunch = photo(top / "posts/media/4.jpg")
    photo(top / "messages/stickers_used/5.png")
    owner.scan(tmp_path / "instagram-sam", top)
    assert owner.stems(owner.photos) == "1_n 2_n 4"
    posted, unlisted, lunch = map(owner.facts_of, (posted, unlisted, lunch))
    assert (posted.caption, str(posted.taken.date())) == ("Fair", "2017-04-22")
    assert (unlisted.taken.month, unlisted.precision.name) == (7, "MONTH")
    assert (lunch.caption, lunch.people, lunch.lat) == ("Lunch. Café", ("Tom",), 48.8)


def test_snapchat_gives_a_position_only_where_the_entry_is_sure(owner, tmp_path):
    top, spot = tmp_path / "in" / "mydata~170", "Latitude, Longitude: 53.35, -6.26"
    days = "2018-08-11", "2018-09-01", "2018-09-01"
    entries = [
        {"Date": f"{day} 13:05:44 UTC", "Media Type": "Image", "Location": spot} for day in days
    ]
    write(top / "json" / "memories_history.json", {"Saved Media": entries})
    later = top.with_name("mydata~170-2") / "memories"
    only, either = (photo(later / f"{day}_{UUID.lower()}-main.jpg") for day in days[:2])
    photo(later / f"{days[0]}_{UUID.lower()}-overlay.png")
    owner.scan(tmp_path / "in")
    only, either = map(owner.facts_of, (only, either))
    assert len(owner.photos) == 2 and (str(only.taken), only.lat) == ("2018-08-11 14:05:44", 53.35)
    assert (str(either.taken.date()), either.lat, either.taken_is_guess) == (days[1], None, False)


def test_telegram_is_dated_by_day_first_and_has_no_thumbnails_or_stickers(owner, tmp_path):
    top, name = tmp_path / "ChatExport_2025-02-11", "photos/photo_1@07-03-2020_18-22-05"
    sent = photo(top / f"{name}.jpg")
    for other in (f"{name}_thumb.jpg", "stickers/sticker.webp", "video_files/a.mp4_thumb.jpg"):
        photo(top / other)
    message = {"photo": f"{name}.jpg", "text": ["Look: ", {"type": "bold", "text": "snow"}]}
    write(top / "result.json", {"messages": [message]})
    owner.scan(top)
    facts = owner.facts_of(sent)
    assert len(owner.photos) == 1
    assert (str(facts.taken), facts.caption) == ("2020-03-07 18:22:05", "Look: snow")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_picasa_keeps_its_work_in_the_folders_ini(owner, tmp_path, encoding):
    starred, _ = (photo(tmp_path / "in" / f"{stem}.JPG") for stem in "ab")
    lines = "[Contacts2]", "9f=Zoë;;", "[.album:1c]", "name=Lake", "[a.JPG]", "star=yes"
    lines += "caption=100% fun", "albums=1c", "faces=rect64(3f84),9f", "[b.JPG]", "hidden=yes"
    (tmp_path / "in" / ".picasa.ini").write_bytes("\r\n".join(lines).encode(encoding))
    owner.scan(tmp_path / "in")
    facts = owner.facts_of(starred)
    assert (facts.is_favourite, facts.caption, facts.people) == (True, "100% fun", ("Zoë",))
    assert owner.photos == owner.album("Lake") == {facts.photo_id}


def test_iclouds_albums_reach_into_other_parts(owner, tmp_path):
    first, second = (tmp_path / "in" / f"iCloud Photos Part {n} of 2" for n in (1, 2))
    for part, name in ((first, "a.jpg"), (second, "b.jpg"), (second, "c.jpg")):
        photo(part / "Photos" / name)
    write(first / "Albums" / "Rome.csv", "Images\na.jpg\n")
    write(first / "Albums" / "Rome-1.csv", "Images\nb.jpg\n")
    write(first / "Memories" / "Summer.csv", "imageName\nc.jpg\n")
    owner.scan(tmp_path / "in")
    assert {name: owner.stems(owner.album(name)) for name in owner.albums} == {"Rome": "a b"}


def test_a_takeout_in_any_language_has_its_albums_records_and_bin(owner, tmp_path):
    top = tmp_path / "Takeout" / "Google Снимки"
    write(top / "Море" / "метаданни.json", {"title": "Море"})
    emoji = "😀" * 20 + "beach day.jpg"
    for name, record_name in (("a.jpg", "a.supplemental-metadata"), (emoji, emoji[:26])):
        told = record(photo(top / "Море" / name), "2016-05-07 12:00")
        told.rename(told.with_name(f"{record_name}.json"))
    photo(top / "Кошче" / "gone.jpg")
    owner.scan(tmp_path / "Takeout")
    assert owner.album("Море") == owner.photos
    assert [owner.time_of(key)[:10] for key in owner.photos] == ["2016-05-07"] * 2


@pytest.mark.parametrize(
    ("name", "taken"),
    [
        ("Album/IMG-20120304-WA0001.jpg", "2012-03-04"),
        ("Wedding 1987/scan.jpg", "1987-01-01"),
        ("Photos from 2019/plain.jpg", "2019-06-01"),
        ("Peugeot 2008/plain.jpg", "2019-06-01"),
    ],
)
def test_an_uploads_date_never_beats_the_photos_own(owner, tmp_path, name, taken):
    path = photo(takeout(tmp_path / "in") / name)
    record(path, "2019-06-01 12:00", uploaded="2019-06-01 12:00")
    owner.scan(tmp_path / "in")
    assert str(owner.facts_of(path).taken.date()) == taken


@pytest.mark.parametrize(
    ("shown", "other"),
    [
        ("PXL_20240114_1.RAW-01.COVER.jpg", "PXL_20240114_1.RAW-02.ORIGINAL.dng"),
        ("PXL_20240114_1.MP.jpg", "PXL_20240114_1.dng"),
        ("JPEG/R0004417.JPG", "RAW/R0004417.DNG"),
        ("IMG_E1636.JPG", "IMG_1636.JPG"),
        ("IMG_2136-edited(1).jpg", "IMG_2136(1).jpg"),
        ("IMG_2136-modifié.jpg", "IMG_2136.jpg"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_one_shot_is_one_photo_whichever_file_comes_first(owner, tmp_path, shown, other, order):
    for name in (shown, other)[::order]:
        (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        if name.lower().endswith(".dng"):
            write_dng(path, "2024:01:14 13:32:45")
        else:
            photo(path, "2024-01-14 13:32:45")
        owner.scan(tmp_path / "in")
        assert len(owner.photos) == 1
    assert owner.photos == {photo_id(tmp_path / "in" / shown)}
    assert not identical_files(owner.engine.catalog(), 0)
    (tmp_path / "in" / shown).unlink()
    owner.scan()
    assert owner.photos == {photo_id(tmp_path / "in" / other)}


def test_an_edit_takes_its_originals_time_and_shows_it_on_request(owner, tmp_path):
    unrelated(1).save(tmp_path / "a-edited.jpg")
    unrelated(2).resize((50, 40)).save(tmp_path / "a.jpg", exif=exif_for("2021-07-03 09:10"))
    photo(tmp_path / "IMG_E0001.jpg", "2021-01-01 10:10")
    photo(tmp_path / "IMG_0001.jpg", "2015-01-01 10:10")
    owner.scan(tmp_path)
    key = photo_id(tmp_path / "a-edited.jpg")
    assert owner.stems(owner.photos) == "IMG_0001 IMG_E0001 a-edited"
    assert owner.time_of(key) == "2021-07-03 09:10:00" and owner.do(GetDetails(key)).is_edit
    assert Image.open(io.BytesIO(owner.do(GetPicture(key, is_unedited=True)))).size == (50, 40)


@pytest.mark.parametrize("leaving", ["a", "a-edited"])
def test_what_was_done_to_either_file_of_a_shot_outlasts_the_other(owner, tmp_path, leaving):
    paths = {"a": photo(tmp_path / "in" / "a.jpg", "2021-07-03 09:10")}
    paths["a-edited"] = photo(tmp_path / "in" / "b.jpg", "2021-07-03 09:10")
    owner.scan(tmp_path / "in")
    for path, tag, liking in zip(paths.values(), "xy", (["favourite"], ["rate", "3"]), strict=True):
        for does, *values in (["tag", tag], liking):
            owner.do(Tidy(Command(does, tuple(values)), (photo_id(path),)))
        owner.save_album(tag, [path])
    paths["a-edited"] = paths["a-edited"].rename(tmp_path / "in" / "a-edited.jpg")
    for _ in range(2):
        owner.scan()
        (key,) = owner.photos
        assert set(owner.do(GetDetails(key)).tags) == {"x", "y"}
        assert owner.do(GetLiked()) == Liked(frozenset([key]), {key: 3})
        assert owner.album("x") == owner.album("y") == {key}
        paths[leaving].unlink(missing_ok=True)


def test_an_edit_neither_shows_its_hidden_original_nor_outlasts_its_hiding(owner, tmp_path):
    original, edit = (photo(tmp_path / "in" / f"{name}.jpg", "2021-07-03 09:10") for name in "ab")
    owner.scan(tmp_path / "in")
    owner.hide(original, edit)
    owner.hide(edit, is_hidden=False)
    edit.rename(tmp_path / "in" / "a-edited.jpg")
    owner.scan()
    assert not owner.photos
    original.unlink()
    owner.scan()
    assert not owner.photos


def test_an_edits_only_original_is_no_spare_copy(owner, tmp_path):
    photo(tmp_path / "in" / "2019" / "IMG_0001.jpg", "2019-07-03 09:10")
    edit = photo(tmp_path / "in" / "2019" / "IMG_0001-edited.jpg", "2019-07-03 09:10")
    shutil.copy(edit, tmp_path / "in" / "card.jpg")
    owner.scan(tmp_path / "in")
    assert not any("IMG_0001.jpg" in path for path in identical_files(owner.engine.catalog(), 0))


def test_a_camera_on_home_time_goes_by_the_phones_clock(owner, tmp_path):
    def shoot(name, camera, taken, offset, position=None):
        exif = exif_for(taken, position, Model=camera)
        exif[ExifTags.IFD.Exif] = {
            ExifTags.Base.DateTimeOriginal: taken.replace("-", ":"),
            ExifTags.Base.OffsetTimeOriginal: offset,
        }
        unrelated(len(name)).save(path := tmp_path / "in" / name, exif=exif)
        return photo_id(path)

    (tmp_path / "in").mkdir()
    away = shoot("away.jpg", "EOS R5", "2023-06-15 03:10:00", "+02:00")
    at_home = shoot("at home.jpg", "EOS R5", "2023-07-15 03:10:00", "+02:00")
    owner.scan(tmp_path / "in")
    assert owner.time_of(away) == "2023-06-15 03:10:00"
    shoot("phone.jpg", "iPhone 14", "2023-06-14 18:00:00", "-07:00", (37.77, -122.42))
    owner.scan()
    catalog = owner.engine.catalog()
    assert [owner.time_of(key)[5:] for key in (away, at_home)] == [
        "06-14 18:10:00",
        "07-15 03:10:00",
    ]
    assert catalog.address(catalog.row_of[away]).town == "San Francisco"
    (tmp_path / "in" / "phone.jpg").unlink()
    owner.scan()
    assert owner.time_of(away) == "2023-06-15 03:10:00"


@pytest.mark.parametrize(
    ("position", "town"),
    [
        ((36.6002, -121.8947), "Monterey"),
        ((43.4806, -1.5568), "Biarritz"),
        ((51.539, -0.143), "London"),
    ],
)
def test_a_towns_centre_has_its_own_name_and_a_district_its_citys(owner, position, town):
    assert owner.engine.gazetteer.address(*position).town == town
