import numpy as np
import pytest
from PIL import Image

from photoseeker.photos import pixels
from photoseeker.photos.colour import HLG, PQ
from photoseeker.photos.formats import UnreadablePhoto
from photoseeker.photos.identity import photo_id
from photoseeker.photos.metadata import read_facts
from photoseeker.photos.video import decoder
from photoseeker.photos.video.sampling import samples
from photoseeker.photos.video.stretches import stretches
from photoseeker.photos.video.stripping import copy_without_position
from tests.support.pictures import LISBON, is_upright, marked, unrelated
from tests.support.videos import as_iphone, film

HEVC = ("libx265", "yuv420p10le")
IN_TOKYO = {"location": "+35.6800+139.6900/", "creation_time": "2021-06-05T23:30:00Z"}


def sampled(path):
    found = (samples(path, own, 96, 1) for own in stretches(read_facts(path).duration))
    return {second: picture for own in found for second, picture in own}


def is_like(picture, other):
    return np.abs(np.asarray(picture, int) - np.asarray(other.resize(picture.size))).mean() < 12


@pytest.mark.parametrize("name", ["a.mov", "a.MP4", "a.avi", "a.MTS", "a.3gp", "a.mkv"])
def test_each_container_is_read(tmp_path, name):
    path = film(tmp_path / name, [(marked(), 2), (unrelated(1), 3)], rate=25)
    facts = read_facts(path)
    assert (facts.width, facts.height, facts.duration) == (96, 64, pytest.approx(5, abs=0.2))
    assert is_upright(pixels.load(path, 96))
    assert is_like(pixels.load(path, 96, second=3), unrelated(1))
    assert [is_like(own, unrelated(1)) for own in sampled(path).values()] == [True]


@pytest.mark.parametrize("turn", [90, 180, -90])
def test_rotation_is_applied_once(tmp_path, turn):
    path = film(tmp_path / "a.mp4", [(marked().rotate(-turn, expand=True), 1)], turn=turn)
    assert (read_facts(path).width, pixels.load(path, 96).size) == (96, (96, 64))
    assert is_upright(pixels.load(path, 96))


@pytest.mark.parametrize(("curve", "paper"), [(HLG, 191), (PQ, 148)])
def test_paper_looks_white_in_hdr(tmp_path, curve, paper):
    scene = Image.new("RGB", (96, 64), (paper,) * 3)
    path = film(tmp_path / "a.mp4", [(scene, 1)], codec=HEVC, color_trc=curve)
    assert 215 < min(pixels.load(path, 96).getpixel((50, 30))) <= 255


@pytest.mark.parametrize(
    ("name", "tags", "taken", "has_hour"),
    [
        ("a.mov", as_iphone("2021-06-05T14:03:22+0100", LISBON), "2021-06-05 14:03:22", True),
        ("a.mp4", IN_TOKYO, "2021-06-06 08:30:00", True),
        ("a.mp4", {"creation_time": "2021-06-05T23:30:00Z"}, "2021-06-05 23:30:00", False),
        (
            "VID_20210606_082950.mp4",
            {"creation_time": "2021-06-05T23:30:00Z"},
            "2021-06-06 08:29:50",
            True,
        ),
        (
            "VID-20190102-WA0001.mp4",
            {"creation_time": "2021-06-05T23:30:00Z"},
            "2019-01-02 12:00:00",
            False,
        ),
        ("2021-06-01 Japan, day 6.mp4", IN_TOKYO, "2021-06-06 08:30:00", True),
        ("a.avi", {"date": "2006-03-04"}, "2006-03-04 12:00:00", False),
    ],
)
def test_the_time_is_the_local_one(tmp_path, name, tags, taken, has_hour):
    facts = read_facts(film(tmp_path / name, tags=tags))
    assert (str(facts.taken), facts.hour_is_known) == (taken, has_hour)


@pytest.mark.parametrize(
    ("written", "point"),
    [
        ("-33.8600+151.2100+012.000/", (-33.86, 151.21)),
        ("+4030.0-07400.0/", (40.5, -74)),
        ("+00.0000+000.0000/", (None, None)),
    ],
)
def test_positions(tmp_path, written, point):
    facts = read_facts(
        film(tmp_path / "a.mov", tags={"com.apple.quicktime.location.ISO6709": written})
    )
    assert (facts.lat, facts.lon) == pytest.approx(point)


def test_a_camcorder_keeps_its_clock_among_the_pictures(tmp_path):
    path = film(tmp_path / "00001.MTS")
    note = b"MDPM\2\x18\2\x20\x11\x08\x19\x27\x16\x05\x09"
    path.write_bytes(b"\x47\x1f\xff\x10" + note.ljust(184, b"\xff") + path.read_bytes())
    assert str(read_facts(path).taken) == "2011-08-27 16:05:09"


@pytest.mark.parametrize("key_every", [1, 10, 20, 83, 2000])
def test_whatever_stays_three_seconds_is_sampled(tmp_path, key_every):
    """Also across the ends of stretches, and with one key frame in the whole file."""
    scenes = [(unrelated(0), 1.3), *((unrelated(n), 3) for n in range(1, 43))]
    frames = sampled(film(tmp_path / "a.mp4", scenes, rate=10, key_every=key_every))
    shown = {second: 1 + int((second - 1.3 + 0.01) // 3) for second in frames}
    assert set(shown.values()) == set(range(1, 43)) and len(frames) <= 44
    assert all(is_like(frames[second], unrelated(number)) for second, number in shown.items())
    last = max(frames)
    assert is_like(pixels.load(tmp_path / "a.mp4", 96, second=last), frames[last])


def test_a_short_scene_is_caught_at_its_cut_and_none_is_taken_twice(tmp_path):
    scenes = [(unrelated(0), 4), (unrelated(1), 1), (unrelated(0), 9), (unrelated(1), 6)]
    assert list(sampled(film(tmp_path / "a.mp4", scenes))) == [4]


def test_the_cover_is_not_the_black_that_a_film_begins_with(tmp_path):
    path = film(tmp_path / "a.mp4", [(Image.new("RGB", (96, 64)), 2), (marked(), 5)])
    assert is_upright(pixels.load(path, 96)) and list(sampled(path)) == [2]


def test_hours_of_video_give_a_bounded_number_of_frames(tmp_path):
    scenes = [(unrelated(number), 20) for number in range(900)]
    path = film(tmp_path / "a.mp4", scenes, rate=0.125, key_every=2)
    assert len(stretches(10**9)) == 30 and 550 <= len(sampled(path)) <= 600


def test_a_video_that_is_cut_short_gives_what_it_has(tmp_path):
    path = film(tmp_path / "a.mov", [(unrelated(number), 3) for number in range(40)])
    assert not read_facts(path).warning
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert "cut short" in read_facts(path).warning
    assert 10 < len(frames := sampled(path)) < 25 and max(frames) < 75
    assert is_like(pixels.load(path, 96, second=110), unrelated(0))


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: b"", "empty"),
        (lambda data: b"ffconcat version 1.0\nfile other.mp4\n", "not a video"),
    ],
)
def test_what_is_no_video_gives_a_reason(tmp_path, spoil, reason):
    path = tmp_path / "a.mp4"
    path.write_bytes(spoil(film(tmp_path / "other.mp4").read_bytes()))
    with pytest.raises(UnreadablePhoto, match=reason):
        read_facts(path)


def test_the_limits_hold(tmp_path, monkeypatch):
    path = film(tmp_path / "a.mp4", [(marked(), 4)])
    with decoder.opened(path, seconds=-1) as late:
        assert not list(late.runs(0))
    monkeypatch.setattr(decoder, "MAX_FRAME_PIXELS", 6000)
    with pytest.raises(UnreadablePhoto, match="over the limit"):
        read_facts(path)


def test_a_large_video_is_known_by_samples_of_it(tmp_path):
    (path := tmp_path / "a.mts").write_bytes(bytes(2**22))
    before = photo_id(path)
    path.write_bytes(bytes(2**20) + b"x" + bytes(3 * 2**20 - 1))
    assert photo_id(path) == before


def test_a_copy_can_lose_its_position_and_nothing_of_its_picture(tmp_path):
    scenes = [(marked().rotate(-90, expand=True), 2)]
    path = film(tmp_path / "a.mov", scenes, as_iphone("2021-06-05T14:03:22+0100", LISBON), turn=90)
    copy_without_position(path, copy := tmp_path / "b.mov")
    assert b"38.7139" in path.read_bytes() and b"38.7139" not in copy.read_bytes()
    facts = read_facts(copy)
    assert (facts.lat, facts.duration, str(facts.taken)) == (None, 2, "2021-06-05 14:03:22")
    assert is_upright(pixels.load(copy, 96))


def test_a_recording_that_does_not_know_its_length_is_seen_to_its_end(tmp_path):
    path = film(tmp_path / "a.mkv", [(unrelated(n), 10) for n in range(9)], muxing={"live": "1"})
    assert read_facts(path).duration == pytest.approx(90, abs=0.5) and max(sampled(path)) >= 80


def test_a_tag_that_is_not_utf_8_does_not_make_a_video_unreadable(tmp_path):
    path = film(tmp_path / "a.mov", tags={"title": "CafX"})
    path.write_bytes(path.read_bytes().replace(b"CafX", b"Caf\xe9"))
    assert read_facts(path).caption == "Caf\ufffd"
