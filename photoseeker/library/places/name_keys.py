"""The form in which names are compared. After changing it, build `world.zip` again."""

import re
import unicodedata

ADMINISTRATIVE_WORDS = re.compile(
    r"\b(city and county of|city of|state of|province of|provincia di|departement d[eu]|prefecture"
    r"|province|county|region|district|council|municipality|oblast|shi|gun|ken|ku|the)\b"
)
# Alone these name no place, so the administrative word is part of the name.
COMMON_NOUNS = frozenset(
    "lake lakes peak hill hills island islands river mountain bay coast park garden forest capital "
    "central north south east west northern southern eastern western".split()
)
# Letters that Unicode does not take apart.
PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ð": "d", "đ": "d", "þ": "th", "ł": "l", "æ": "ae", "œ": "oe", "ı": "i", "ħ": "h"}
    | dict.fromkeys("'’‘ʻʼ", "")
)
# Those of Latin, Greek and Cyrillic, and the vowel points of Hebrew and Arabic. In Indian scripts,
# Thai and kana a mark makes another word.
ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
MARKS = "\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e\u0eb1-\u0ecd\u102b-\u103e\u17b4-\u17d3"
WORD = re.compile(rf"[\w{MARKS}]+")


def name_key(name: str) -> str:
    """Lower case, without accents or punctuation."""
    if name.isascii():
        plain = name.lower().replace("'", "")
    else:
        plain = ACCENTS.sub("", unicodedata.normalize("NFKD", name.casefold()))
        plain = unicodedata.normalize("NFC", plain).translate(PLAIN_LETTERS)
    return re.sub(r"\bsaint\b", "st", " ".join(WORD.findall(plain)))


def bare_key(name: str) -> str:
    bare = " ".join(ADMINISTRATIVE_WORDS.sub(" ", whole := name_key(name)).split())
    return whole.removeprefix("the ") if bare in COMMON_NOUNS else bare
