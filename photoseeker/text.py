"""Text on its way in from a file, and on its way out to what takes only whole characters."""

import re

from ftfy import guess_bytes

LONGEST_FILE_NAME = 60
# Windows keeps these for devices, whatever follows a dot.
DEVICE_NAME = re.compile(
    r"(?i)^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))"
)


def as_text(data: bytes) -> str:
    """What a file says, however an editor saved it. Raises ValueError."""
    return guess_bytes(data)[0].removeprefix("\ufeff")


def file_name(text: str) -> str:
    """One that every system takes."""
    name = " ".join(re.sub(r'[<>:"/\\|?*\x00-\x1f]', " ", text).split())
    return DEVICE_NAME.sub(r"\1 photos", name[:LONGEST_FILE_NAME].strip(". ")) or "Photos"


def well_formed(text: str) -> str:
    """With "?" for each half character, as file names may hold. SQLite and tokenisers take none."""
    return text.encode(errors="replace").decode()
