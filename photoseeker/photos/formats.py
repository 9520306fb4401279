"""Which files are photos or videos, the limits on them, and the boxes that some are made of."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from photoseeker.errors import PhotoSeekerError

RAW_EXTENSIONS = frozenset(
    ".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .iiq .kdc .mef .mos .mrw .nef .nrw .orf .pef .raf "
    ".raw .rw2 .rwl .sr2 .srf .srw .x3f".split()
)
UNCOMPRESSED_EXTENSIONS = frozenset({".tif", ".tiff", ".bmp"})
PHOTO_EXTENSIONS = (
    frozenset(".jpg .jpeg .jpe .jfif .mpo .png .webp .gif .heic .heif .hif .avif .jxl".split())
    | UNCOMPRESSED_EXTENSIONS
    | RAW_EXTENSIONS
)
VIDEO_EXTENSIONS = frozenset(
    ".mov .qt .mp4 .m4v .avi .mkv .mts .m2ts .m2t .tod .3gp .3gpp .3g2 .mpg .mpeg .vob .wmv .asf "
    ".webm .flv .dv .mp".split()
)
# These are listed as failed, so that nobody takes them for indexed.
UNREAD_EXTENSIONS = frozenset(
    ".afphoto .bpg .cap .cpt .dcs .dds .djvu .eip .exr .fff .fits .flif .fpx .gpr .hdp .hdr .iff "
    ".insp .j2k .jp2 .jpf .jpx .jxr .k25 .kra .mdc .ora .ori .pbm .pcd .pct .pcx .pdn .pgf .pgm "
    ".pict .pnm .ppm .psb .psd .psp .pspimage .ptx .qoi .ras .rwz .sgi .svg .tga .wbmp .wdp "
    ".xcf".split()
)
LISTED_EXTENSIONS = PHOTO_EXTENSIONS | VIDEO_EXTENSIONS | UNREAD_EXTENSIONS
SIDECAR_EXTENSIONS = frozenset({".xmp", ".json", ".csv", ".ini"})
# Of Lightroom and most editors, Apple's edits, RawTherapee, DxO, ON1, and some cameras.
EDITORS_SIDECARS = (".xmp", ".aae", ".pp3", ".dop", ".on1", ".thm", ".srt")
# Of Apple's Photos, iPhoto, Aperture and Photo Booth, Lightroom, Capture One and Luminar.
LIBRARIES = frozenset(
    ".photoslibrary .photolibrary .migratedphotolibrary .aplibrary .migratedaplibrary "
    ".photobooth .lrlibrary .lrdata .cocatalog .luminar".split()
)
# Above the 400 MP of pixel-shift cameras.
MAX_PIXELS = 500_000_000
# Above 8K. A decoder holds up to 16 frames, so this is about as much memory as the largest photo.
MAX_FRAME_PIXELS = 40_000_000
MAX_SIDECAR_BYTES = 16 * 2**20
MOST_BOXES = 256


def extension_of(name: str) -> str:
    return name[name.rfind(".") :].lower()


def owner_of(path: Path) -> Path | None:
    """The other program's library that a file is in, which nothing may be written to."""
    return next((folder for folder in path.parents if folder.suffix.lower() in LIBRARIES), None)


def is_video(path: str | os.PathLike[str]) -> bool:
    return extension_of(os.fspath(path)) in VIDEO_EXTENSIONS


class UnreadablePhoto(PhotoSeekerError):
    """The message is the reason, without the file's name."""


class LeftOut(UnreadablePhoto):
    """The file is sound, but was deleted where it came from, or is no photo of its own."""


def boxes(file: IO[bytes], start: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """The nested boxes that MP4, QuickTime and JPEG XL files are made of.

    The type of each box in that stretch, and where its content starts and ends.
    """
    for _ in range(MOST_BOXES):
        file.seek(start)
        if start + 8 > end or len(head := file.read(16)) < 8:
            return
        size, content = int.from_bytes(head[:4]), start + 8
        if size == 1:
            size, content = int.from_bytes(head[8:]), start + 16
        after = min(end, start + size) if size else end
        if after < content:
            return
        yield head[4:8], content, after
        start = after
