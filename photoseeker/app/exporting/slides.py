"""An MP4 slide show, without sound. Typst sets its words, since it has every script's fonts."""

import io
import json
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import av
import numpy as np
import typst
from PIL import Image, ImageOps

from photoseeker.app.exporting.story import Entry, Pictures, Story
from photoseeker.cooperation import unlocked
from photoseeker.library.originals import use_original
from photoseeker.photos.video.decoder import opened

TEMPLATE = Path(__file__).with_name("slides.typ")
SIZE, PREVIEW_SIZE, PREVIEWED = (1920, 1080), (576, 324), 3
FRAMES_A_SECOND, SLIDE_SECONDS, FADE_FRAMES = 24, 3, 12
# A still is repeated only this often, which makes the show far quicker to write.
HELD_FRAMES = 6
CLIP_SECONDS, DECODING_SECONDS = 8, 300
CODEC_OPTIONS = {"preset": "veryfast", "crf": "21"}
BT709 = 1  # FFmpeg's number for it.


class _Slides:
    def __init__(self, story: Story, pictures: Pictures) -> None:
        self._story = story
        self._pictures = pictures
        with unlocked():
            self._setter = typst.Compiler(TEMPLATE)

    def words(self, main: str, about: str, is_title: bool = False) -> Image.Image:
        told = json.dumps({"main": main, "about": about, "is_title": is_title})
        with unlocked():
            sheet = self._setter.compile(format="png", ppi=72, sys_inputs={"words": told})
        assert isinstance(sheet, bytes)
        return Image.open(io.BytesIO(sheet)).convert("RGBA")

    def title(self) -> Image.Image:
        story = self._story
        cover = ImageOps.fit(self._pictures.of(story.cover, SIZE[0]), SIZE)
        return _framed(cover, self.words(story.title, story.subtitle, is_title=True))

    def still(self, entry: Entry) -> Image.Image:
        words = self.words(entry.caption, entry.when_and_where)
        return _framed(self._pictures.of(entry, SIZE[0]), words)


def _framed(picture: Image.Image, words: Image.Image) -> Image.Image:
    slide = ImageOps.pad(picture, SIZE, color="black")
    slide.paste(words, mask=words)
    return slide


class _Film:
    def __init__(self, container: Any) -> None:
        self._container = container
        self._stream = stream = container.add_stream("libx264", FRAMES_A_SECOND, CODEC_OPTIONS)
        stream.width, stream.height = SIZE
        stream.pix_fmt = "yuv420p"
        coder = stream.codec_context
        coder.colorspace = coder.color_primaries = coder.color_trc = BT709
        self._tick = 0
        self._shown = self._planes(Image.new("RGB", SIZE))

    @staticmethod
    def _planes(slide: Image.Image) -> Any:
        frame = av.VideoFrame.from_ndarray(np.asarray(slide), "rgb24")
        return frame.reformat(format="yuv420p", dst_colorspace="ITU709").to_ndarray()

    def _put(self, planes: Any, ticks: int = 1) -> None:
        frame = av.VideoFrame.from_ndarray(planes, "yuv420p")
        frame.pts, frame.time_base = self._tick, Fraction(1, FRAMES_A_SECOND)
        self._container.mux(self._stream.encode(frame))
        self._tick += ticks

    def hold(self, slide: Image.Image, seconds: int = SLIDE_SECONDS) -> None:
        """The first slide does not fade in, since players show the first frame as a poster."""
        planes = self._planes(slide)
        before, change = self._shown, planes.astype(np.int16) - self._shown
        for step in range(1, FADE_FRAMES + 1) if self._tick else ():
            self._put((before + change * step // FADE_FRAMES).astype(np.uint8))
        for _ in range(seconds * FRAMES_A_SECOND // HELD_FRAMES):
            self._put(planes, HELD_FRAMES)
        self._shown = planes

    def play(self, words: Image.Image, path: Path) -> bool:
        """The start of a video. Whether any of it could be decoded."""
        start = self._tick
        with opened(path, DECODING_SECONDS) as video:
            for run in video.runs(0):
                if run.start >= CLIP_SECONDS:
                    break
                wanted = [second for second, _ in run.packets if second < CLIP_SECONDS]
                for second, frame in video.frames(run, wanted):
                    if (tick := start + round(second * FRAMES_A_SECOND)) >= self._tick:
                        self._tick = tick
                        self._shown = self._planes(_framed(video.picture(frame, SIZE[0]), words))
                        self._put(self._shown)
        return self._tick > start

    def end(self) -> None:
        self.hold(Image.new("RGB", SIZE), seconds=0)
        self._container.mux(self._stream.encode(None))


def write_slides(story: Story, pictures: Pictures, target: Path) -> Iterator[None]:
    slides = _Slides(story, pictures)
    with av.open(str(target), "w", "mp4", options={"movflags": "faststart"}) as container:
        film, title = _Film(container), slides.title()
        with unlocked():
            film.hold(title)
        for entry in story.entries:
            has_played = entry.is_video and use_original(
                pictures.library,
                entry.photo_id,
                partial(film.play, slides.words(entry.caption, entry.when_and_where)),
            )
            if not has_played:
                slide = slides.still(entry)
                with unlocked():
                    film.hold(slide)
            yield
        with unlocked():
            film.end()


def slides_preview(story: Story, pictures: Pictures) -> list[bytes]:
    """The title and the first slides, as JPEGs."""
    slides, previews = _Slides(story, pictures), []
    for slide in (slides.title(), *map(slides.still, story.entries[:PREVIEWED])):
        slide.resize(PREVIEW_SIZE).save(encoded := io.BytesIO(), "JPEG", quality=90)
        previews.append(encoded.getvalue())
    return previews
