"""Counts, lists and dates as they are written in a sentence."""

import calendar
import re
import sys
from collections.abc import Sequence
from datetime import date

LONGEST_HEADING = 48


def how_to_allow() -> str:
    """Follows a sentence about a folder that may not be read."""
    where = "System Settings > Privacy & Security > Full Disk Access"
    return f" To allow it, add PhotoSeeker under {where}." if sys.platform == "darwin" else ""


def count(number: int, noun: str = "photo") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def quoted(*texts: str, joint: str = "or") -> str:
    return listed([f"“{text}”" for text in texts if text], joint)


def duration(seconds: float) -> str:
    if seconds < 55:
        return count(max(1, round(seconds)), "second")
    if seconds < 5400:
        return count(round(seconds / 60), "minute")
    return f"{round(seconds / 1800) / 2:g} hours"


def running_time(seconds: float) -> str:
    """As a player shows it."""
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )


def photos_and_videos(total: int, videos: int) -> str:
    parts = [count(total - videos)] if total > videos or not videos else []
    if videos:
        parts.append(count(videos, "video"))
    return listed(parts)


def long_date(day: date, with_year: bool = True) -> str:
    return f"{day.day} {calendar.month_name[day.month]}" + (f" {day.year}" if with_year else "")


def period(first: date, last: date, with_year: bool = True) -> str:
    if first == last:
        return long_date(first, with_year)
    if (first.year, first.month) == (last.year, last.month):
        return f"{first.day}–{long_date(last, with_year)}"
    return (
        f"{long_date(first, with_year and first.year != last.year)} to {long_date(last, with_year)}"
    )


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the names further on as they are."""
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


def heading(text: str) -> str:
    short = text if len(text) <= LONGEST_HEADING else f"{text[: LONGEST_HEADING - 1].rstrip()}…"
    return capitalised(short)


def taken_up(title: str, best: int) -> str:
    """Stands for the question, where a button asked it."""
    return f"The best {best:,} of {quoted(title)}" if best else title


def printable(text: str) -> str:
    """A file name must not be able to steer the terminal."""
    return re.sub(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]", "?", text)


def file_size(size: float) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"


def megabytes(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
