"""A web page in a folder. It has no script, and loads nothing from outside that folder."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import jinja2
from PIL import ImageOps

from photoseeker.app.exporting.story import Pictures, Story
from photoseeker.cooperation import unlocked
from photoseeker.library.originals import use_original
from photoseeker.photos.formats import UnreadablePhoto
from photoseeker.photos.video.stripping import copy_without_position

TEMPLATE = Path(__file__).with_name("web_page.html")
LARGE, SMALL, JPEG_QUALITY = 2048, 720, 86
PLAYED_BY_BROWSERS = (".mp4", ".m4v", ".mov", ".webm")


def _video(folder: Path, stem: str, source: Path) -> str:
    """Its copy's name, or nothing if it must stay a still."""
    if (suffix := source.suffix.lower()) not in PLAYED_BY_BROWSERS:
        return ""
    try:
        copy_without_position(source, folder / (stem + suffix))
    except UnreadablePhoto:
        (folder / (stem + suffix)).unlink(missing_ok=True)
        return ""
    return stem + suffix


def write_page(story: Story, pictures: Pictures, target: Path) -> Iterator[None]:
    large, small = target / "photos", target / "small"
    for folder in (large, small):
        folder.mkdir(parents=True)
    videos = {}
    for entry in story.entries:
        picture, name = pictures.of(entry, LARGE), f"{entry.stem}.jpg"
        with unlocked():
            picture.save(large / name, quality=JPEG_QUALITY)
            ImageOps.contain(picture, (SMALL, SMALL)).save(small / name, quality=JPEG_QUALITY)
        if entry.is_video:
            copy = partial(_video, large, entry.stem)
            videos[entry] = use_original(pictures.library, entry.photo_id, copy)
        yield
    template = jinja2.Template(TEMPLATE.read_text("utf-8"), autoescape=True)
    (target / "index.html").write_text(template.render(story=story, videos=videos), "utf-8")
