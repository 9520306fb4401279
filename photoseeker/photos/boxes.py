"""The nested boxes that MP4, QuickTime and JPEG XL files are made of."""

from collections.abc import Iterator
from typing import IO

MOST_BOXES = 256


def boxes(file: IO[bytes], start: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """The type of each box in that stretch, and where its content starts and ends."""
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
