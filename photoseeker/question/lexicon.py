"""The few words whose exact meaning a plan needs, in each language that is read."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

HAN_DIGITS = {digit: n for n, digit in enumerate("〇一二三四五六七八九")} | {"两": 2, "零": 0}
HAN_NUMBER = re.compile(f"[{''.join(HAN_DIGITS)}十]+")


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


def folded(text: str) -> str:
    """Lower case, and Latin letters without their accents."""
    letters = unicodedata.normalize("NFKD", text.lower().replace("’", "'"))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))


@cache
def table(name: str) -> dict[str, str]:
    """A section of lexicon.txt: the English for each form."""
    text = files(__package__).joinpath("lexicon.txt").read_text("utf-8")
    lines = text.partition(f"[{name}]\n")[2].partition("\n\n")[0].splitlines()
    entries = (line.partition(" = ") for line in lines)
    return {folded(form): english for english, _, forms in entries for form in forms.split(", ")}


def pattern_of(forms: list[str]) -> str:
    """Latin forms match as whole words only."""
    longest_first = "|".join(map(re.escape, sorted(forms, key=lambda form: (-len(form), form))))
    return rf"(?:(?<![a-z])|(?![a-z]))(?:{longest_first})(?:(?![a-z])|(?<![a-z]))"


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(pattern_of(list(table(name))))


def first_of(name: str, text: str) -> str:
    """The English for the first of that section's forms in the text, or ""."""
    found = _pattern(name).search(folded(text))
    return table(name)[found[0]] if found else ""


def spans_of(name: str, text: str) -> list[tuple[int, int]]:
    plain = "".join(folded(letter)[:1] or " " for letter in text)  # Letter for letter.
    return [found.span() for found in _pattern(name).finditer(plain)]


def han_as_digits(text: str) -> str:
    def value(found: re.Match[str]) -> str:
        tens, has_ten, ones = found[0].partition("十")
        if has_ten:
            return str(10 * HAN_DIGITS.get(tens, 1) + HAN_DIGITS.get(ones, 0))
        return "".join(str(HAN_DIGITS[digit]) for digit in tens)

    return HAN_NUMBER.sub(value, text)


def number_in(text: str) -> float | None:
    plain = han_as_digits(folded(text))
    if digits := re.search(r"\d{1,5}(?:\.\d)?", plain):
        return float(digits[0])
    known = NUMBERS | {form: float(number) for form, number in table("numbers").items()}
    found = [known[word] for word in re.findall(pattern_of(list(known)), plain) if word != "the"]
    # "A dozen" and "half an hour" hold a one that does not count; "twenty-five" adds up.
    return sum(number for number in found if number != 1) or next(iter(found), None)


def removed(name: str, text: str) -> str:
    """The text without that section's forms."""
    for start, end in reversed(spans_of(name, text)):
        text = f"{text[:start]} {text[end:]}"
    return " ".join(text.split())


def without_leading(name: str, text: str) -> str:
    words = text.split()
    while len(words) > 1 and folded(words[0]).strip(",") in table(name):
        words.pop(0)
    return " ".join(words)


def all_of(name: str, text: str) -> set[str]:
    return {table(name)[form] for form in _pattern(name).findall(folded(text))}
