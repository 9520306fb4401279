"""An open video: its pictures as they should be shown, and getting to them cheaply."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import Image

from photoseeker.photos.colour import BT2020, HDR_CURVES, ColourSpace, to_srgb
from photoseeker.photos.decoding import check_size, reasons, reduced_size
from photoseeker.photos.formats import MAX_FRAME_PIXELS, UnreadablePhoto

# Naming them keeps out playlists, which would have FFmpeg open other files and addresses.
CONTAINERS = "mov,avi,mpegts,mpeg,mpegvideo,matroska,asf,flv,dv"
BUFFER_BYTES = 2**18
# A file with one key frame must not be held in memory whole.
MOST_RUN_BYTES, LONGEST_RUN = 32 * 2**20, 30.0
# These have no index, so a seek lands between key frames.
UNINDEXED, UNINDEXED_MARGIN = ("mpegts", "mpeg", "mpegvideo"), 2.0
NO_PICTURE = "no picture in it can be decoded"
# PyAV 19 always reads a tag that is not UTF-8 in this way. Python 3.11 gets no more than 18.
ANY_TAGS: dict[str, Any] = {"metadata_errors": "surrogateescape"} if av.__version__ < "19" else {}


@dataclass(frozen=True)
class Run:
    """The packets from one key frame to the next, each with its second.

    A long one `is_split`, and goes on in a run that has no key frame.
    """

    packets: Sequence[tuple[float, Any]]
    end: float
    has_key: bool
    is_split: bool

    @property
    def start(self) -> float:
        return self.packets[0][0]


class VideoDecoder:
    """Seconds count from the first picture. Nothing more is read after the `deadline`."""

    def __init__(self, container: Any, seconds: float) -> None:
        covers = av.stream.Disposition.attached_pic
        streams = [stream for stream in container.streams.video if not stream.disposition & covers]
        if not streams:
            raise UnreadablePhoto("it holds no picture")
        self.container, self.stream = container, streams[0]
        if not (codec := self.stream.codec_context):
            raise UnreadablePhoto("its pictures are in a format that cannot be read")
        check_size(codec.width, codec.height, MAX_FRAME_PIXELS)
        codec.options, codec.thread_count = {"max_pixels": str(MAX_FRAME_PIXELS)}, 1
        self._codec, self._origin = codec, self.stream.start_time or 0
        self._has_started, self._deadline = False, time.monotonic() + seconds
        self._turn: int | None = None
        self._awaited: set[float] = set()

    def duration(self) -> float:
        """One that was written as a stream does not say, and is read to its end."""
        if self.container.duration:
            return max(0.0, float(self.container.duration / av.time_base))
        if self.stream.duration:
            return max(0.0, float(self.stream.duration * self.stream.time_base))
        return max((second for second, _ in self._packets()), default=0.0)

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self._deadline

    def skimp(self) -> None:
        """Smoothing block edges is a third of the work, and does not show in a small picture."""
        self._codec.options = self._codec.options | {"skip_loop_filter": "all"}

    def _second(self, ticks: int) -> float:
        return float((ticks - self._origin) * self.stream.time_base)

    def _seek(self, second: float) -> None:
        second -= UNINDEXED_MARGIN if self.container.format.name in UNINDEXED else 0
        if second > 0 or self._has_started:
            with suppress(av.FFmpegError):
                ticks = self._origin + int(max(0, second) / self.stream.time_base)
                self.container.seek(ticks, stream=self.stream)
        self._has_started = True

    def _packets(self) -> Iterator[tuple[float, Any]]:
        """Up to where the file breaks off."""
        second = 0.0
        with suppress(av.FFmpegError, IndexError):
            for packet in self.container.demux(self.stream):
                if self.is_late:
                    return
                if packet.size:
                    packet.pts = packet.dts if packet.pts is None else packet.pts
                    second = second if packet.pts is None else self._second(packet.pts)
                    yield second, packet

    def runs(self, second: float) -> Iterator[Run]:
        """From the key frame before that second."""
        self._seek(second)
        held = list[tuple[float, Any]]()
        size = 0
        has_key = True
        for at, packet in self._packets():
            if held and (
                packet.is_keyframe or size > MOST_RUN_BYTES or at - held[0][0] > LONGEST_RUN
            ):
                yield Run(held, at, has_key, not packet.is_keyframe)
                held = []
                size = 0
                has_key = packet.is_keyframe
            held.append((at, packet))
            size += packet.size
        if held:
            yield Run(held, max(at for at, _ in held) + 1e-3, has_key, False)

    def _decode(self, packet: Any) -> list[tuple[float, Any]]:
        with suppress(av.FFmpegError):
            frames = self._codec.decode(packet)
            for frame in frames if self._turn is None else ():
                self._turn = round(frame.rotation / 90) % 4
            return [(self._second(frame.pts or self._origin), frame) for frame in frames]
        return []

    def key_frame(self, run: Run) -> Any:
        """None if it is damaged. Interlaced video has its other half in the next packet."""
        self._codec.flush_buffers()
        self._codec.skip_frame = "DEFAULT"
        packets = [packet for _, packet in run.packets[: 1 + (self._codec.field_order > 1)]]
        frames = [frame for packet in (*packets, None) for _, frame in self._decode(packet)]
        self._codec.flush_buffers()
        return next(iter(frames), None)

    def frames(self, run: Run, wanted: Sequence[float]) -> Iterator[tuple[float, Any]]:
        """Those at the seconds of the wanted packets. No more is decoded than they depend on."""
        if run.has_key:
            self._codec.flush_buffers()
            self._awaited.clear()
        # Frames come out late, so those at the end of a split run come with the next one.
        (awaited := self._awaited).update(wanted)
        last = max((n for n, (at, _) in enumerate(run.packets) if at in wanted), default=-1)
        packets = run.packets if run.is_split else [*run.packets[: last + 1], (0.0, None)]
        for at, packet in packets:
            if self.is_late:
                return
            self._codec.skip_frame = "DEFAULT" if at in wanted else "NONREF"
            yield from ((time, frame) for time, frame in self._decode(packet) if time in awaited)

    def first_frame(self) -> Any:
        for run in self.runs(0):
            if run.has_key and (frame := self.key_frame(run)):
                return frame
        raise UnreadablePhoto(NO_PICTURE)

    def ends_within_a_frame(self) -> bool:
        """For a stream that tells its length nowhere. Nothing can be decoded afterwards."""
        packets = [packet for run in self.runs(self.duration()) for _, packet in run.packets]
        self._codec.options = self._codec.options | {"err_detect": "explode"}
        for packet in packets[:-1]:
            self._decode(packet)
        try:
            for packet in (*packets[-1:], None):
                self._codec.decode(packet)
        except av.FFmpegError:
            return True
        return False

    def _stored_size(self, frame: Any) -> tuple[int, int]:
        """With square pixels."""
        stretch = self.stream.sample_aspect_ratio or 1
        return max(1, round(frame.width * min(4, stretch))), frame.height

    def size(self, frame: Any) -> tuple[int, int]:
        width, height = self._stored_size(frame)
        return (height, width) if (self._turn or 0) % 2 else (width, height)

    def picture(self, frame: Any, longest: int, shortest: int = 1) -> Image.Image:
        """Upright, in sRGB."""
        width, height = reduced_size(self._stored_size(frame), longest, shortest)
        values = frame.reformat(width, height, "rgb24", interpolation="AREA").to_ndarray()
        space = ColourSpace(BT2020, frame.color_trc) if frame.color_trc in HDR_CURVES else None
        return to_srgb(Image.fromarray(np.rot90(values, self._turn or 0)), space)


@contextmanager
def opened(path: Path, seconds: float) -> Iterator[VideoDecoder]:
    with reasons(), path.open("rb") as file:
        if not file.peek(1):
            raise UnreadablePhoto("the file is empty")
        options = {"format_whitelist": CONTAINERS, "max_pixels": str(MAX_FRAME_PIXELS)}
        try:
            container = av.open(file, "r", options=options, buffer_size=BUFFER_BYTES, **ANY_TAGS)
        except av.FFmpegError:
            raise UnreadablePhoto("not a video, or cut short before it was finished") from None
        with container:
            try:
                yield VideoDecoder(container, seconds)
            except av.FFmpegError as error:  # Its number would pass for the system's.
                raise UnreadablePhoto(f"cannot be read ({error.strerror})") from None
