"""Word tables, and English numbers."""

import re
from collections.abc import Iterable


def word_set(text: str) -> frozenset[str]:
    """Entries are separated by spaces; an underscore is a space inside one."""
    return frozenset(entry.replace("_", " ") for entry in text.split())


def either(entries: Iterable[str]) -> str:
    ordered = sorted(entries, key=lambda entry: (-len(entry), entry))
    return f"(?:{'|'.join(map(re.escape, ordered))})"


NUMBERS = {
    word: number
    for number, entries in enumerate(
        "zero one,a,an,the two,a_couple_of,a_couple,couple_of three four five six seven eight nine "
        "ten eleven twelve thirteen fourteen fifteen".split()
    )
    for word in word_set(entries.replace(",", " "))
} | {"twenty": 20, "thirty": 30}
ORDINALS = {
    **dict.fromkeys(word_set("first 1st earliest oldest very_first"), 1),
    **dict.fromkeys(word_set("last latest final newest most_recent very_last"), -1),
    **dict.fromkeys(word_set("second_last second_to_last next_to_last penultimate"), -2),
    **{
        word: number
        for number, entries in enumerate(
            "second,2nd third,3rd fourth,4th fifth,5th sixth,6th seventh,7th eighth,8th ninth,9th "
            "tenth,10th".split(),
            start=2,
        )
        for word in entries.split(",")
    },
}
