"""A copy of a video that does not say where it was taken."""

from pathlib import Path

import av

from photoseeker.photos.formats import UnreadablePhoto
from photoseeker.photos.video.reel import opened

MOST_SECONDS = 3600
# AVCHD camcorders write the position among the pictures themselves, so it is not here.
MUXERS = {".mov": "mov", ".qt": "mov", ".mp4": "mp4", ".m4v": "mp4", ".3gp": "3gp", ".avi": "avi"}
MUXERS |= {".mkv": "matroska", ".webm": "webm"}
OPTIONS = {muxer: {"movflags": "use_metadata_tags"} for muxer in ("mov", "mp4")}
DATES = ("com.apple.quicktime.creationdate", "creation_time", "date")


def copy_without_position(source: Path, target: Path) -> None:
    """Only the pictures, the sound and the date, since any other tag or track may hold it."""
    if not (muxer := MUXERS.get(source.suffix.lower())):
        raise UnreadablePhoto("its position cannot be taken out")
    with (
        opened(source, MOST_SECONDS) as reel,
        av.open(str(target), "w", muxer, options=OPTIONS.get(muxer)) as copy,
    ):
        copy.metadata.update({k: v for k, v in reel.container.metadata.items() if k in DATES})
        kept = [reel.stream, *(own for own in reel.container.streams.audio if own.codec_context)]
        streams = {own.index: copy.add_stream_from_template(own, opaque=True) for own in kept}
        for stream in streams.values():
            stream.metadata.clear()
        for packet in reel.container.demux(kept):
            if packet.size:
                packet.stream = streams[packet.stream.index]
                copy.mux(packet)
