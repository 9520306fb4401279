"""Text on its way in from a file, and on its way out to what takes only whole characters."""

from ftfy import guess_bytes


def as_text(data: bytes) -> str:
    """What a file says, however an editor saved it. Raises ValueError."""
    return guess_bytes(data)[0].removeprefix("\ufeff")


def well_formed(text: str) -> str:
    """With "?" for each half character, as file names may hold. SQLite and tokenisers take none."""
    return text.encode(errors="replace").decode()
