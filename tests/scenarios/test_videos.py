"""A library that has videos among its photos."""

import shutil
from contextlib import closing

import pytest

from photoseeker.agent.answer import Question
from photoseeker.agent.conversation import Conversation
from photoseeker.api import PhotoLibrary, Video
from photoseeker.app.requests.library import ChooseSearchModel
from photoseeker.app.requests.photos import Export, GetDetails
from photoseeker.app.views import ExportOptions
from photoseeker.indexing.decoders import Cause, Failure
from photoseeker.indexing.passes import video_frames
from photoseeker.library.thumbnails import matching_frame
from photoseeker.photos.identity import photo_id
from photoseeker.photos.metadata import read_facts
from tests.support.fakes import ScriptedModel
from tests.support.owner import InlineDecoders, Owner
from tests.support.pictures import LISBON, PARIS, sample, save, unrelated
from tests.support.running import json_lines
from tests.support.videos import as_iphone, film

SIZE = (320, 240)


@pytest.fixture(scope="module")
def filmed(tmp_path_factory, indexed, encoders):
    """The sample history, and two minutes in Paris with a horse from second 76 to 79."""
    root = tmp_path_factory.mktemp("filmed")
    names = {"grass.png": 40, "gravel.png": 36, "horse.png": 3, "brick.png": 41}
    scenes = [(sample(name).resize(SIZE), seconds) for name, seconds in names.items()]
    film(
        root / "videos" / "walk.mov",
        scenes,
        as_iphone("2022-12-18T16:20:00+0100", PARIS),
        key_every=250,
    )
    moon = [(sample("moon.png").resize(SIZE), 8)]
    film(root / "videos" / "short.mov", moon, as_iphone("2021-06-05T14:02:00+0100", LISBON))
    with closing(Owner(shutil.copytree(indexed, root / "library"), encoders)) as owner:
        owner.scan(root / "videos")
    return root


@pytest.fixture
def filmer(filmed, tmp_path, encoders):
    with closing(Owner(shutil.copytree(filmed / "library", tmp_path / "own"), encoders)) as owner:
        yield owner


def test_three_seconds_of_two_minutes_are_found_at_the_right_second(filmer):
    answer = filmer.ask("a horse")
    [(key, moments)] = answer.final.moments.items()
    assert filmer.stems(answer.ids) == "walk" and answer.sentence.startswith("1 video from 18 Dec")
    assert " It is at 1:1" in answer.sentence
    assert len(moments) == 1 and 76 <= moments[0] < 79
    assert filmer.engine.library.thumbnails.path(key, moments[0]).exists()
    assert filmer.found("videos of a cat") == "" and filmer.found("cats") == "a2 a3 b2 c3"


def test_a_video_is_a_clue_and_lies_in_its_stop(filmer):
    answer = filmer.ask("coffee from the day of the video with the horse")
    assert filmer.stems(answer.ids) == "c2"
    assert 76 <= next(iter(answer.sets[0].moments.values()))[0] < 79
    catalog = filmer.engine.catalog()
    stops = {
        path.rpartition("/")[2]: stop
        for path, stop in zip(catalog.paths, catalog.stop, strict=True)
    }
    assert stops["short.mov"] == stops["a2.jpg"] != stops["a1.jpg"]


def test_the_vision_model_is_shown_the_frame_that_matches(filmer):
    filmer.engine.vision = model = ScriptedModel("{}")
    asker = filmer.engine.asker(Conversation())
    context, answer = filmer.engine.context(), filmer.ask("a horse", planner="rules", verify=False)
    verifier = asker._verifier(Question("a horse"), 5)
    verifier.verdict(context.catalog.row_of[answer.ids[0]], "a horse")
    assert model.checks == [matching_frame(answer.ids[0], answer.final.moments)] != list(answer.ids)


def test_a_medium_and_a_length_can_be_asked_for(filmer):
    wanted = {
        "videos": "short walk",
        "videos from Lisbon": "short",
        "clips from December 2022": "walk",
        "Videos aus Paris": "walk",
        "2021年的视频": "short",
        "videos longer than 20 seconds": "walk",
        "videos over a minute long": "walk",
        "videos between 5 and 10 seconds": "short",
        "2 minute videos": "walk",
        "videos under 1 min from 2022": "",
        "short videos": "short",
        "everything I filmed in 2021": "short",
        "my longest video": "walk",
        "videos from the 2020s": "short walk",
        "photos from 18 December 2022": "c1 c2 c3 c4",
        "18 December 2022": "c1 c2 c3 c4 walk",
        "photos and videos from 18 December 2022": "c1 c2 c3 c4 walk",
        "everything from 18 December 2022 but no videos": "c1 c2 c3 c4",
    }
    assert {question: filmer.found(question) for question in wanted} == wanted
    assert "Left out 1 video" in filmer.ask("photos from Paris").notes[0]
    filmer.ask("Paris")
    assert filmer.found("only the videos", follows=True) == "walk"


@pytest.mark.slow
def test_a_word_for_videos_or_a_length_may_be_part_of_the_subject(owner, tmp_path):
    film(tmp_path / "in" / "a.mp4")
    owner.scan(tmp_path / "in")
    for subject in ("paper clips", "video games", "square footage sign", "kids watching a video"):
        assert owner.reading(subject) == f"photos of “{subject}”"
    for subject in ("kids watching a movie", "music video crew"):
        assert owner.reading(f"photos of {subject}") == f"photos of “{subject}”"
    assert "movies" in owner.reading("photos from the day we went to the movies")
    for question in (
        "videos of the 2 hour hike",
        "videos of a second baby",
        "videos of them in their 20s",
    ):
        assert not any(getattr(step, "seconds", ()) for step in owner.ask(question).plan.steps)
    assert "labelled" not in owner.reading("Katzen vom Tag nach dem Konzert")
    assert "October" not in owner.reading("photos 2015 10 km run")


def test_scripts_get_videos_apart_from_photos(filmed, filmer, cli_here):
    def run(*arguments):
        done = cli_here(*arguments, "--library", filmer.folder, "--json")
        assert done.returncode == 0
        return json_lines(done.stdout)

    walk = filmed / "videos" / "walk.mov"
    assert len(run("photos")) == 15 and "duration" not in run("photos")[0]
    assert [(own["duration"], own["taken"], own["place"]) for own in run("photos", "--videos")] == [
        (8, "2021-06-05T14:02:00", "Lisbon, Portugal"),
        (120, "2022-12-18T16:20:00", "Paris, France"),
    ]
    [reply] = run("ask", "18 December 2022")
    assert len(reply["photos"]) == 4 and reply["videos"] == [{"path": str(walk), "moments": []}]
    with PhotoLibrary(filmer.folder) as library:
        result = library.ask("18 December 2022")
    assert (len(result.photos), result.videos) == (4, (Video(walk),))


def test_videos_are_exported_as_videos(filmed, filmer, tmp_path):
    source = filmed / "videos" / "short.mov"
    for name, options in (
        ("a", ExportOptions(side=100, hides_position=False)),
        ("b", ExportOptions(hides_position=True)),
    ):
        told = filmer.do(Export((photo_id(source),), tmp_path / name, options))
        assert told.startswith("Exported 1 video")
    assert (tmp_path / "a" / "short.mov").read_bytes() == source.read_bytes()
    assert read_facts(tmp_path / "b" / "short.mov").lat is None
    assert "Video, 0:08" in filmer.do(GetDetails(photo_id(source))).lines


def changing(seconds, first=0):
    return [(unrelated(first + number), 3) for number in range(seconds // 3)]


def test_the_motion_of_a_live_photo_is_no_video(owner, tmp_path):
    for number, (still, moving) in enumerate(
        [("IMG_1.HEIC", "IMG_1.MOV"), ("IMG_2.jpg", "IMG_2_HEVC.mov"), ("long.jpg", "long.mp4")]
    ):
        save(unrelated(number), tmp_path / "in" / still, f"2020-01-0{number + 1} 10:00")
        film(tmp_path / "in" / moving, changing(9 if "long" in still else 3, 10 * number))
    report = owner.scan(tmp_path / "in")
    assert (report.photos, report.videos, report.failed, len(owner.photos)) == (3, 1, 0, 4)
    assert owner.scan().read == 0
    (tmp_path / "in" / "IMG_1.HEIC").unlink()
    assert owner.scan().videos == 2
    save(unrelated(7), tmp_path / "in" / "IMG_3.jpg", "2015-01-01 10:00")
    film(tmp_path / "in" / "IMG_3.mov", changing(3, 50), as_iphone("2021-06-05T14:02:00+0100"))
    film(tmp_path / "in" / "cake.mp4", changing(3, 60)).with_suffix(".psd").write_bytes(b"8BPS")
    assert owner.scan().videos == 4


def test_a_shared_name_alone_makes_no_live_photo(owner, tmp_path):
    for stem in ("1", "2"):
        save(unrelated(int(stem)), tmp_path / "in" / f"{stem}.jpg")
    film(tmp_path / "in" / "1.mp4", changing(3, 10))
    film(
        tmp_path / "in" / "2.mov", changing(3, 20), {"com.apple.quicktime.content.identifier": "A"}
    )
    save(unrelated(3), tmp_path / "in" / "3.jpg", "2020-01-01 10:00")
    film(tmp_path / "in" / "3.mp4", changing(3, 30), {"creation_time": "2020-01-01T18:07:00Z"})
    assert owner.scan(tmp_path / "in").videos == 2
    assert owner.stems(owner.photos) == "1 1 2 3 3"


def test_a_video_that_is_away_keeps_its_frames_when_the_search_model_changes(owner, tmp_path):
    def frames():
        return owner.engine.library.index.db.rows("SELECT model, count(*) FROM frames GROUP BY 1")

    film(tmp_path / "card" / "a.mp4", changing(15))
    owner.scan(tmp_path / "card")
    ((_, before),) = frames()
    (tmp_path / "card").rename(tmp_path / "drawer")
    owner.do(ChooseSearchModel("siglip"))
    owner.scan()
    assert before > 1 and frames() == [("siglip", before)]


@pytest.mark.slow
def test_frames_come_after_photos_and_a_stopped_scan_goes_on(owner, tmp_path):
    film(tmp_path / "in" / "a.mp4", changing(150))
    save(unrelated(99), tmp_path / "in" / "b.jpg", "2000-01-01 10:00")
    (tmp_path / "in" / "broken.mp4").write_bytes(b"no")
    with closing(owner.scanning(tmp_path / "in")) as scan:
        next(own for own in scan if own.label == "Looking through videos" and own.done)
    assert all(owner.vector_of(key).any() for key in owner.photos) and len(owner.photos) == 2
    assert "yet to look through all of 1 video" in owner.ask("kites").notes[0]
    report = owner.scan()
    assert (report.frames, report.embedded, report.failed) == (30, 0, 1)
    assert owner.scan().frames == 0 and not owner.ask("kites").notes


def test_frames_outlast_a_move_and_a_rebuild_while_away_and_leave_with_their_video(owner, tmp_path):
    def frames():
        return owner.engine.library.index.db.value("SELECT count(*) FROM frames")

    path = film(tmp_path / "in" / "a.mp4", changing(12))
    save(unrelated(99), tmp_path / "in" / "b.jpg")
    owner.scan(tmp_path / "in")
    key, path = photo_id(path), path.rename(path.with_name("moved.mp4"))
    assert (owner.scan().frames, frames()) == (0, 3)
    path.parent.rename(tmp_path / "away")
    owner.scan(afresh=True)
    (tmp_path / "away").rename(path.parent)
    assert (frames(), owner.scan().frames) == (3, 0)
    path.unlink()
    owner.scan()
    assert not owner.engine.library.thumbnails.path(key, 3).parent.exists()
    owner.engine.library.index.vectors.remove([key])
    assert frames() == 0


def test_a_video_that_hangs_its_decoder_is_kept_and_not_tried_for_every_stretch(owner, tmp_path):
    tried = []

    class Hanging(InlineDecoders):
        def map(self, function, tasks, ahead=0):
            for task in tasks:
                if getattr(task[-1], "function", None) is video_frames._render:
                    tried.append(task)
                    yield Failure("the decoder gave no result", Cause.DECODER)
                else:
                    yield from super().map(function, [task])

    film(tmp_path / "in" / "a.mp4", [(unrelated(1), 200)])
    owner.decoders = Hanging()
    report = owner.scan(tmp_path / "in")
    assert (len(tried), report.videos) == (1, 1) and "was not seen whole" in report.warnings[0]
