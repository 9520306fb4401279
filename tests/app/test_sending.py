"""Each kind of export is opened by a reader that shares nothing with its writer."""

import json
import subprocess
from urllib.parse import unquote

import cv2
import numpy as np
import pytest
from lxml import html
from PIL import ExifTags, Image
from PySide6.QtPdf import QPdfDocument

from photoseeker.app.exporting import book
from photoseeker.app.exporting.story import Entry
from photoseeker.app.requests.photos import Export, PreviewOf
from photoseeker.app.views import EXPORT_KINDS, ExportOptions
from photoseeker.cli.main import main
from photoseeker.errors import PhotoSeekerError
from photoseeker.photos.identity import photo_id
from tests.support.pictures import LISBON, PARIS, describe, save
from tests.support.servers import require
from tests.support.videos import as_iphone, film

TITLE = '<b>R&D</b> #read("x") {{ 7*7 }}'
CAPTION = "Crème brûlée <script>alert(1)</script> $x$ #panic() *not bold*"
RED, GREEN, BLUE = (200, 30, 30), (30, 200, 30), (30, 30, 200)


@pytest.fixture
def paths(owner, tmp_path):
    """A red photo with a caption, a green one, and a video that turns from blue to white."""
    folder = tmp_path / "in"
    red = save(Image.new("RGB", (900, 600), RED), folder / "a.jpg", "2021-06-05 09:00", LISBON)
    caption = CAPTION.replace("<", "&lt;").replace(">", "&gt;")
    describe(red, dc_description=[caption])
    green = save(Image.new("RGB", (600, 900), GREEN), folder / "b.jpg", "2022-12-18 10:00", PARIS)
    scenes = [(Image.new("RGB", (320, 240), colour), 1) for colour in (BLUE, "white")]
    video = film(folder / "c.mov", scenes, as_iphone("2022-12-18T11:00:00+0100", PARIS))
    owner.scan(folder)
    return red, green, video


def send(owner, paths, target, kind, **options):
    ids = tuple(map(photo_id, paths))
    return owner.do(Export(ids, target, ExportOptions(kind, TITLE, **options)))


def has_position(path):
    with Image.open(path) as picture:
        return ExifTags.IFD.GPSInfo in picture.getexif()


@pytest.mark.parametrize(
    ("options", "names", "tells_where"),
    [
        ({}, ["01 2021-06-05 Lisbon.jpg", "02 2022-12-18 Paris.jpg"], False),
        ({"names_towns": False}, ["01 2021-06-05.jpg", "02 2022-12-18.jpg"], False),
        ({"hides_position": False}, ["01 2021-06-05 Lisbon.jpg", "02 2022-12-18 Paris.jpg"], True),
    ],
)
def test_a_zip(owner, paths, tmp_path, options, names, tells_where):
    require("unzip", "unzip")
    assert send(owner, paths, tmp_path / "a.zip", "zip", **options).startswith(
        "Exported 2 photos and"
    )
    subprocess.run(["unzip", "-q", tmp_path / "a.zip", "-d", out := tmp_path / "out"], check=True)
    assert sorted(path.name for path in out.glob("*.jpg")) == names
    (video,) = out.glob("*.mov")
    assert {*map(has_position, out.glob("*.jpg")), b"+48.85" in video.read_bytes()} == {tells_where}


@pytest.mark.parametrize("is_told", [True, False])
def test_a_book(qapp, owner, paths, tmp_path, is_told):
    send(owner, paths, tmp_path / "a.pdf", "pdf", names_towns=is_told, has_captions=is_told)
    (reader := QPdfDocument()).load(str(tmp_path / "a.pdf"))
    cover, *pages = (
        " ".join(reader.getAllText(n).text().split()) for n in range(reader.pageCount())
    )
    assert TITLE in cover and len(pages) == 2 and "5 June 2021" in pages[0]
    assert ("Lisbon" in pages[0], CAPTION in pages[0]) == (is_told, is_told)
    page = reader.render(1, reader.pagePointSize(1).toSize())
    colours = [page.pixelColor(page.width() * n // 5, page.height() // 2).getRgb() for n in (1, 4)]
    assert np.abs(np.array(colours)[:, :3] - [RED, GREEN]).max() < 10
    assert b"Exif" not in (tmp_path / "a.pdf").read_bytes()


def test_no_photo_or_caption_of_a_book_overlaps_another_or_leaves_its_page():
    random = np.random.default_rng(0)
    shapes, lengths = random.choice([0.2, 0.75, 1, 1.5, 8], 300), random.choice([0, 60, 600], 300)
    entries = [
        Entry("", "", "", "", "x" * n, a, False, 0) for a, n in zip(shapes, lengths, strict=True)
    ]
    pages = list(book.pages_of(entries))
    assert [entry for page in pages for entry, *_ in page] == entries
    for page in pages:
        sheet = np.zeros((book.HEIGHT, book.WIDTH), int)
        for entry, left, top, width, height in page:
            bottom = top + height + book.words_height(entry, width)
            assert min(left, top) > 14 and left + width < 283 and bottom < 196 and height > 25
            sheet[int(top) : int(bottom), int(left) : int(left + width)] += 1
        assert sheet.max() == 1


def test_a_web_page(owner, paths, tmp_path):
    send(owner, paths, out := tmp_path / "page", "web")
    page = html.parse(out / "index.html").getroot()
    assert page.findtext(".//h1") == TITLE and not page.xpath("//script | //b")
    assert page.xpath("//figcaption")[0].text_content() == f"5 June 2021 · Lisbon{CAPTION}"
    files = {out / unquote(link) for link in page.xpath("//@src | //@poster")}
    assert files | {out / "index.html"} == set(out.rglob("*.*")) and len(files) == 7
    assert all(link.startswith("#") for link in page.xpath("//@href"))
    assert not any(map(has_position, out.rglob("*.jpg")))
    assert b"+48.85" not in next(out.rglob("*.mov")).read_bytes()


def test_a_slide_show_has_each_photo_and_a_videos_motion(owner, paths, tmp_path):
    send(owner, paths, tmp_path / "a.mp4", "mp4")
    reader, seen = cv2.VideoCapture(str(tmp_path / "a.mp4")), []
    while (frame := reader.read()[1]) is not None:
        seen.append((reader.get(cv2.CAP_PROP_POS_MSEC) / 1000, frame[300, 960, ::-1].astype(int)))
    starts = [
        next(second for second, colour in seen if np.abs(colour - wanted).max() < 30)
        for wanted in (RED, GREEN, BLUE, (255, 255, 255))
    ]
    assert np.diff(starts) == pytest.approx([3.5, 3.1, 1], abs=0.3)


@pytest.mark.parametrize("kind", ["zip", "pdf", "web", "mp4"])
def test_a_cancelled_export_leaves_nothing_and_none_overwrites(owner, paths, tmp_path, kind):
    ids, target = tuple(map(photo_id, paths)), tmp_path / "out" / "it"
    work = Export(ids, target, ExportOptions(kind)).run(owner.app)
    assert next(work).done == 1
    work.close()
    assert list(target.parent.iterdir()) == []
    target.write_text("mine")
    with pytest.raises(PhotoSeekerError, match="never overwritten"):
        send(owner, paths, target, kind)


@pytest.mark.parametrize("kind", EXPORT_KINDS)
def test_each_kind_has_a_preview(owner, paths, tmp_path, kind):
    export = Export(tuple(map(photo_id, paths)), tmp_path / "it", ExportOptions(kind))
    preview = owner.do(PreviewOf(export))
    assert len(preview) >= 3 and not (tmp_path / "it").exists()
    assert all(cv2.imdecode(np.frombuffer(data, np.uint8), 1).size for data, _ in preview)


def test_an_offline_photo_is_in_a_book_by_its_thumbnail_and_a_hidden_one_is_not(
    owner, paths, tmp_path
):
    ids = tuple(map(photo_id, paths))
    owner.hide(paths[0])
    paths[1].unlink()
    told = owner.do(Export(ids, tmp_path / "a.pdf", ExportOptions("pdf")))
    assert "1 photo and 1 video" in told and "1 photo that could not be reached" in told


def test_the_command(owner, paths, tmp_path, capsys):
    def run(*arguments):
        code = main(["export", *map(str, arguments), "--library", str(owner.folder), "--json"])
        return code, capsys.readouterr()

    owner.save_album("Trip", paths[:2])
    for arguments in (
        (tmp_path / "a.pdf", "--album", "trip"),
        (tmp_path / "b.zip", "photos from 2021"),
    ):
        code, printed = run(*arguments)
        assert code == 0 and json.loads(printed.out)["path"] == str(arguments[0])
        assert arguments[0].stat().st_size
    for arguments, problem in (
        ((tmp_path / "c.pdf", "--album", "Nope"), "There are “Trip”"),
        ((tmp_path / "c.doc", "--album", "Trip"), "End the name with"),
        ((tmp_path / "c.pdf", "photos from 1999"), "no photos to export"),
        ((tmp_path / "c.pdf",), "Give a question"),
    ):
        code, printed = run(*arguments)
        assert code == 1 and problem in printed.err and not arguments[0].exists()
