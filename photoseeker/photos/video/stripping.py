"""A copy of a video that does not say where it was taken.

Cameras write the position in tags, in tracks of their own, and among the pictures themselves. So
the copy gets only what is known to be picture or sound, and the date.
"""

import errno
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import av
from av.bitstream import BitStreamFilterContext

from photoseeker.photos.formats import UnreadablePhoto
from photoseeker.photos.video.decoder import VideoDecoder, opened

MOST_SECONDS = 3600
MUXERS = {".mov": "mov", ".qt": "mov", ".mp4": "mp4", ".m4v": "mp4", ".3gp": "3gp", ".avi": "avi"}
MUXERS |= {".mkv": "matroska", ".webm": "webm"}
OPTIONS = {muxer: {"movflags": "use_metadata_tags"} for muxer in ("mov", "mp4")}
# No random ids, so that exporting again gives the same bytes.
REPEATABLE = {"fflags": "+bitexact"}
DATES = ("com.apple.quicktime.creationdate", "creation_time", "date")
# These let through the slices and what describes them, and no messages or user data.
FILTERS = {
    "h264": "filter_units=pass_types=1-5|7|8",
    "hevc": "filter_units=pass_types=0-21|32-34",
    "av1": "filter_units=pass_types=1-4|6|7",
    "mpeg2video": "filter_units=remove_types=178",
    "vp8": "null",
    "vp9": "null",
}
# FFmpeg has no such filter for these, so their pictures are encoded anew.
ENCODED_ANEW = ("mjpeg", "mpeg4", "h263")
FINEST = {"qmin": "2", "qmax": "2", "flags": "+bitexact"}
NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
REFUSAL = "its position cannot be taken out"

# From a packet of the source, or None at its end, to the packets of the copy.
Cleaner = Callable[[Any], Iterable[Any]]


def _filtering(video: VideoDecoder, copy: Any, description: str) -> tuple[Any, Cleaner]:
    stream = copy.add_stream_from_template(video.stream, opaque=True)
    return stream, BitStreamFilterContext(description, video.stream, stream).filter


def _encoding(video: VideoDecoder, copy: Any, codec: str, first: Any) -> tuple[Any, Cleaner]:
    source, rate = video.stream, video.stream.guessed_rate or video.stream.average_rate
    stream = copy.add_stream(codec, rate, FINEST)
    coder = stream.codec_context
    coder.width = first.width
    coder.height = first.height
    coder.pix_fmt = first.format.name
    if source.sample_aspect_ratio:
        coder.sample_aspect_ratio = source.sample_aspect_ratio
    if first.rotation:
        stream.set_display_rotation(first.rotation)
    tick = -1

    def encode(packet: Any) -> Iterable[Any]:
        nonlocal tick
        for frame in source.decode(packet):
            # A decoded frame carries its EXIF along, so only its pixels are taken.
            bare = av.VideoFrame.from_ndarray(frame.to_ndarray(format="rgb24"), "rgb24")
            tick = max(tick + 1, round((frame.time or 0) * rate))
            bare.pts, bare.time_base = tick, 1 / rate
            for encoded in stream.encode(bare):  # These encoders hold no frame back.
                encoded.duration = 1
                yield encoded

    return stream, encode


def _picture_stream(video: VideoDecoder, copy: Any, path: Path) -> tuple[Any, Cleaner]:
    codec = video.stream.codec_context.codec.canonical_name
    if codec in FILTERS:
        return _filtering(video, copy, FILTERS[codec])
    if codec not in ENCODED_ANEW:
        raise UnreadablePhoto(REFUSAL)
    with opened(path, MOST_SECONDS) as other:
        return _encoding(video, copy, codec, other.first_frame())


@contextmanager
def _writing(target: Path, muxer: str) -> Iterator[Any]:
    """The original can be read, so an error here is the disk's or the format's."""
    options = OPTIONS.get(muxer, {}) | REPEATABLE
    try:
        with av.open(str(target), "w", muxer, options=options) as container:
            yield container
    except av.FFmpegError as error:
        raise UnreadablePhoto(str(error.strerror) if error.errno in NO_ROOM else REFUSAL) from None


def copy_without_position(source: Path, target: Path, taken: datetime | None = None) -> None:
    """`taken` is the wall clock, which the tags that go may have held. Raises UnreadablePhoto."""
    if not (muxer := MUXERS.get(source.suffix.lower())):
        raise UnreadablePhoto(REFUSAL)
    with opened(source, MOST_SECONDS) as video, _writing(target, muxer) as copy:
        copy.metadata.update({k: v for k, v in video.container.metadata.items() if k in DATES})
        if taken:
            copy.metadata["date"] = taken.isoformat()
        pictures, clean = _picture_stream(video, copy, source)
        sounds = [stream for stream in video.container.streams.audio if stream.codec_context]
        streams = {
            sound.index: copy.add_stream_from_template(sound, opaque=True) for sound in sounds
        }
        for stream in copy.streams:
            stream.metadata.clear()

        def write(packets: Iterable[Any], stream: Any) -> None:
            for packet in packets:
                packet.stream = stream
                copy.mux(packet)

        for packet in video.container.demux([video.stream, *sounds]):
            if packet.size and packet.stream.index in streams:
                write([packet], streams[packet.stream.index])
            elif packet.size:
                write(clean(packet), pictures)
        write(clean(None), pictures)
