"""Videos with the pictures, times and places that a test wants."""

from fractions import Fraction

import av

from tests.support.pictures import marked

CODECS = {".avi": ("mjpeg", "yuvj420p"), ".3gp": ("mpeg4", "yuv420p")}
QUIET = {"libx264": {"preset": "veryfast"}, "libx265": {"x265-params": "log-level=none"}}


def film(
    path, scenes=None, tags=None, rate=5, key_every=5, codec=None, turn=0, muxing=None, **settings
):
    """`scenes` are pictures, each with the seconds that it stays. The encoder marks no cuts."""
    scenes = scenes or [(marked(), 1)]
    path.parent.mkdir(parents=True, exist_ok=True)
    name, pixels = codec or CODECS.get(path.suffix.lower(), ("libx264", "yuv420p"))
    kind = "mpegts" if path.suffix.lower() == ".mts" else None
    options = {"movflags": "use_metadata_tags+faststart"} if path.suffix.lower() == ".mov" else {}
    with av.open(str(path), "w", kind, options=muxing or options) as container:
        container.metadata.update(tags or {})
        no_cuts = {"sc_threshold": "0"} if name in ("libx264", "mpeg4", "mpeg2video") else {}
        stream = container.add_stream(name, Fraction(rate), QUIET.get(name, {}) | no_cuts)
        coder = stream.codec_context
        (coder.width, coder.height), coder.pix_fmt = scenes[0][0].size, pixels
        coder.gop_size = key_every
        for setting, value in settings.items():
            setattr(coder, setting, value)
        if turn:
            stream.set_display_rotation(turn)
        number = 0
        for picture, seconds in scenes:
            frame = av.VideoFrame.from_image(picture).reformat(coder.width, coder.height, pixels)
            for _ in range(round(seconds * rate)):
                frame.pts, frame.time_base, number = number, 1 / Fraction(rate), number + 1
                container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def as_iphone(taken, position=None):
    """The header has the time of a later export."""
    tags = {"com.apple.quicktime.creationdate": taken, "creation_time": "2024-01-01T00:00:00Z"}
    place = position and {
        "com.apple.quicktime.location.ISO6709": "{:+08.4f}{:+09.4f}/".format(*position)
    }
    return tags | (place or {})
