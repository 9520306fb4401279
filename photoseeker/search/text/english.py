"""What is known of English: its words, and which part of a phrase names the thing."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spellchecker import SpellChecker

RARE = 100
# Each dictionary takes a moment to load, so the small ones come first.
LANGUAGES = ("es", "fr", "it", "de", "pt")
ONE_WORD = re.compile(r"[^\W\d]+(?:-[^\W\d]+)*")
# These make a phrase of what looks like one word.
UNSPACED_JOINT = re.compile("[のとを的和在]")
ARTICLES = ("a", "an", "the")
PLURAL_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"))
IRREGULAR_PLURALS = {
    "men": "man", "women": "woman", "children": "child", "geese": "goose", "mice": "mouse",
    "feet": "foot", "teeth": "tooth", "cacti": "cactus", "fungi": "fungus", "leaves": "leaf",
    "shelves": "shelf", "buses": "bus", "skies": "sky", "flies": "fly",
}  # fmt: skip
# Their singular is another thing, or nothing.
ONLY_PLURAL = frozenset(
    "glasses sunglasses eyeglasses goggles binoculars jeans shorts pants trousers tights leggings "
    "overalls pajamas pyjamas trunks scrubs braces scissors shears tongs clothes woods falls "
    "rapids ruins badlands alps mars fries chips news remains checkers darts billiards indoors "
    "outdoors this does".split()
)
GOES_ON = re.compile(
    r"\b(?:with|on|in|at|under|over|by|near|next|beside|behind|from|between|against|that|who|whom|"
    r"whose|which|where|was|is|up|outside|inside|among|along|i|we)\b|(?<=\w )\w{2,}ing\b|,"
)
# The first word of "sports car" is no plural.
LAST_OF_NOUN = re.compile(rf"[\w']+(?=$|,| (?:of|and|or)\b| (?:{GOES_ON.pattern}))")
BESIDE = r"\b(?:next to|beside|behind|in front of|with|hugging|holding|talking to|near|opposite)\b"
PEOPLE = r"\b(?:wo)?m[ae]n\b|\b(?:guy|lady|girl|boy|child|kid|baby|person|someone|bride|groom)\b"
SOMEONE_ELSE = re.compile(rf"{BESIDE}(?: \w+){{0,3}}? (?:{PEOPLE})")


@cache
def dictionary(language: str = "en") -> "SpellChecker":
    from spellchecker import SpellChecker

    return SpellChecker(language=language, distance=1)


def is_english(word: str) -> bool:
    american = re.sub(r"our(?=$|s$|ful|ed|ite)", "or", word)
    return any(form in dictionary() for form in (word, american, word.removesuffix("'s")))


def foreignness(phrase: str) -> float:
    """The share of its words that are not English."""
    words = re.findall(r"[^\W\d]+", phrase.lower())
    return sum(not is_english(word) for word in words) / max(1, len(words))


def is_foreign_phrase(phrase: str) -> bool:
    """A lone word such as "gyoza" is more likely a name or a loan."""
    if foreignness(phrase) <= 0.5:
        return False
    return " " in phrase or not phrase.isascii() or is_foreign(phrase)


def is_foreign(word: str) -> bool:
    """Whether it is one word of another language, and not a name such as "macbook"."""
    if not ONE_WORD.fullmatch(word) or is_english(word):
        return False
    if not word.isascii():
        return not UNSPACED_JOINT.search(word)
    return any(word in dictionary(language) for language in LANGUAGES)


def is_rare(word: str) -> bool:
    """Too rare to have another meaning, as "Boston" has in a terrier."""
    return dictionary()[word] < RARE


def singular(word: str) -> str:
    if word in IRREGULAR_PLURALS:
        return IRREGULAR_PLURALS[word]
    if len(word) < 4 or word in ONLY_PLURAL or word.endswith(("ss", "'s", "ics")):
        return word
    forms = (word.removesuffix(old) + new for old, new in PLURAL_ENDINGS if word.endswith(old))
    # The dictionary also knows oddities such as "canva" and "beache", but has not met them in use.
    least = dictionary()[word] / 10
    return max(
        (form for form in forms if form in dictionary() and dictionary()[form] >= least),
        key=lambda form: (dictionary()[form] >= RARE, len(form)),
        default=word,
    )


def canonical(phrase: str) -> str:
    """One wording for "the dogs", "a dog" and "dog". Quoted words are left as they are."""
    if re.search('["“]', phrase):
        return phrase
    *words, last = phrase.lower().split() or [""]  # "The letter A" ends in no article.
    text = " ".join([*(word for word in words if word not in ARTICLES), last])
    return LAST_OF_NOUN.sub(lambda word: singular(word[0]), text) or phrase


def telling_words(phrase: str) -> list[str]:
    """Without those that only join: "bowl" and "ramen" of "a bowl of ramen"."""
    words = canonical(phrase).split()
    return [word for word in words if word not in ("of", "and") and not GOES_ON.fullmatch(word)]


def thing_named(phrase: str) -> str:
    """ "A bench" of "a bench on the rocks"."""
    return GOES_ON.split(phrase, maxsplit=1)[0].strip() or phrase


def own_description(phrase: str) -> str:
    """Without anyone else: "the man" of "the man next to the woman in red"."""
    return SOMEONE_ELSE.split(phrase, maxsplit=1)[0].strip() or phrase
