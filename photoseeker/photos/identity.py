"""A photo's id, from its content. Stored libraries depend on this never changing."""

import hashlib
import os
from pathlib import Path

SAMPLE_BYTES = 256 * 1024
# JPEG, PNG and WebP by their first bytes; HEIF, AVIF and CR3 have "ftyp" after four.
COMPRESSED_SIGNATURES = (b"\xff\xd8", b"\x89PNG", b"RIFF")


def photo_id(path: Path) -> str:
    """Large compressed files are sampled: an edit moves every later byte and the length.

    That keeps the metadata pass from reading a whole drive. Other files are hashed whole,
    since their pixels can change in place.
    """
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        head = file.read(SAMPLE_BYTES)
        digest = hashlib.sha256(b"%d:" % size + head)
        compressed = head.startswith(COMPRESSED_SIGNATURES) or head[4:8] == b"ftyp"
        if compressed and size > 4 * SAMPLE_BYTES:
            for offset in (size // 2, size - SAMPLE_BYTES):
                file.seek(offset)
                digest.update(file.read(SAMPLE_BYTES))
        else:
            while chunk := file.read(2**20):
                digest.update(chunk)
    return digest.hexdigest()[:32]
