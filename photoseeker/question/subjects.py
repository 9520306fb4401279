"""The words that the search model is given, and their respellings."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from photoseeker.models.clip.bank import nouns
from photoseeker.question.calendar_words import MONTHS, WEEKDAYS
from photoseeker.question.lexicon import NUMBERS, ORDINALS, first_of, folded, table, without_leading
from photoseeker.question.meaning import Look, Meaning
from photoseeker.search.text.english import canonical, dictionary, is_english, thing_named

EDGES = " ,.;:?!()-–—¿¡，。、？！（）"
JOINING = (
    r"\b(?:with|on|in|at|of|under|over|by|near|beside|behind|from|between|against|holding|that)\b"
)
IN_THE_PICTURE = re.compile(r" in (?:it|them|(?:the )?(?:shot|frame|photo|picture))$")
TELLING_ONLY = re.compile(
    r"\b(?:that|who|which) (?:was|is|were|are)\b"
    r"|\b(?:once|photographed|pictured|seen)\b|^whatever\b"
)
# A respelling is only ever a rival reading, since the dictionary lacks many real things.
RESPELLING_COST = 0.2
# The dictionary gives this count to words that it never met in use.
RAREST = 50


def as_subject(text: str) -> str:
    """Empty if it names nothing that a photo could show."""
    text = " ".join(text.lower().strip(EDGES).split())
    text = without_leading("determiners", without_leading("joints", text))
    words = IN_THE_PICTURE.sub("", text.removeprefix("a photo of ")).split()
    while words and folded(words[-1].strip(EDGES)) in {"", *table("joints"), *table("little")}:
        words.pop()
    if len(words) > 1 and words[-1] in ("photo", "photos", "pic", "pics"):
        words.pop()
    text = " ".join(words).strip(EDGES)
    if not re.search(r"\w", text) or folded(text) in table("nothing") | table("determiners"):
        return ""
    return table("subjects").get(folded(text), text)


def leading_preposition(before: str) -> str:
    """It ties a second phrase to the first: "the heron I saw by the river" is by the river."""
    found = re.search(rf"{JOINING} (?=(?:the |an? )?$)", before.lower())
    return found[0] if found and found[0] not in ("of ", "that ") else ""


def as_caption(text: str) -> str:
    """Of "dog that was once photographed running", a picture shows only "dog running"."""
    return " ".join(TELLING_ONLY.sub(" ", text).split()) or text


def distinct(subjects: Iterable[str]) -> list[str]:
    """A story may name one thing twice: "dry brown hills", then "the hills"."""
    texts = list(dict.fromkeys(filter(None, subjects)))
    return [a for a in texts if not any(b.endswith(f" {a}") for b in texts[: texts.index(a)])]


def _main_noun(text: str) -> str:
    main = re.split(f"{JOINING}|,", text)[0].split() or text.split()
    return ([word for word in main if not word.endswith(("ing", "ed"))] or main or [""])[-1]


def as_contrast(text: str, wanted: str, question: str) -> str:
    """In "castles, not the ruined ones", what is not meant is "ruined castles"."""
    is_adjective = text.endswith("ed") or re.search(rf"(?i){re.escape(text)} ones?\b", question)
    return f"{text} {_main_noun(wanted)}".strip() if is_adjective else text


def is_description(text: str, question: str) -> bool:
    """As "in fog" and "red" are. A bare noun is a subject of its own."""
    is_led_in = re.match(JOINING, text) or leading_preposition(question.lower().partition(text)[0])
    is_adjective = " " not in text and canonical(text) not in nouns()
    return bool(is_led_in or is_adjective or text.split()[0].endswith("ing"))


def described_anew(subject: str, description: str, question: str) -> str:
    """ "The castle in the snow" and "with blossoms" are "castle with blossoms"."""
    if re.match(JOINING, description) or description.split()[0].endswith("ing"):
        return f"{thing_named(subject)} {description}"
    if (contrast := as_contrast(description, subject, question)) != description:
        return contrast
    joint = leading_preposition(question.lower().partition(description)[0])
    noun = thing_named(subject)
    return f"{noun} {joint}{description}" if joint else f"{description} {_main_noun(noun)}"


def likeliest(word: str, candidates: list[str]) -> str:
    """Swapped letters are the commonest slip, then a dropped one; else the commoner word."""
    frequency = dictionary().word_frequency
    return max(
        candidates, key=lambda c: (sorted(c) == sorted(word), len(c) > len(word), frequency[c])
    )


def respelled(text: str, no_subjects: Collection[str] = ()) -> str:
    def mend(found: re.Match[str]) -> str:
        if found[0] in no_subjects or is_english(found[0]):
            return found[0]
        things = sorted(w for w in dictionary().candidates(found[0]) or () if w not in no_subjects)
        return likeliest(found[0], things) if things else found[0]

    return re.sub(r"(?<![\w'])[a-z]{4,20}(?![\w'])", mend, text)


def is_form_of(word: str, known: Collection[str]) -> bool:
    """Whether it is a known word, with another ending or one slip."""
    stem = re.sub(r"(?<=...)(?:ing|ed|es|s|e|ly)$", "", word)
    if word in known or any(stem + end in known for end in ("", "e", "s", "ed", "ing")):
        return True
    if not word.isascii() or not word.isalpha() or len(word) > 20 or is_english(word):
        return False
    return any(near in known for near in dictionary().edit_distance_1(word))


def _is_plainly_mistyped(typed: str, mended: str) -> bool:
    """A changed letter may as well be a word that the dictionary lacks, as may two words in one."""
    halves = ((typed[:n], typed[n:]) for n in range(3, len(typed) - 2))
    is_compound = any(a in dictionary() and b in dictionary() for a, b in halves)
    is_swap, is_doubling = sorted(typed) == sorted(mended), set(typed) == set(mended)
    is_dropped = len(mended) > len(typed) > 4 and not mended.startswith(typed)
    is_common = dictionary().word_frequency[mended] > RAREST
    return is_swap or is_doubling or (is_dropped and is_common and not is_compound)


def with_respellings(meaning: Meaning, question: str) -> list[Meaning]:
    """Likeliest first. A word typed with a capital is a name."""
    if meaning.language != "en":
        return [meaning]
    names = {word.lower() for word in re.findall(r"(?<=.)\b[A-Z]\w+", question)}
    slips: list[bool] = []

    def mended(text: str) -> str:
        pairs = zip(text.split(), (new := respelled(text, names)).split(), strict=False)
        slips.extend(_is_plainly_mistyped(a, b) for a, b in pairs if a != b)
        return new

    look = meaning.look
    lists = (tuple(map(mended, texts)) for texts in (look.options, look.also, look.without))
    options, also, without = lists
    clues = tuple(replace(clue, text=mended(clue.text)) for clue in meaning.clues)
    other = replace(meaning, look=Look(options, also, without, mended(look.unlike)), clues=clues)
    return [meaning] if not slips else [other, meaning] if all(slips) else [meaning, other]


def is_ordinary(word: str) -> bool:
    """Whether an English word is more than a name. Names have no plural or other inflection."""
    if any(word in words for words in (table("ordinary"), MONTHS, WEEKDAYS, NUMBERS, ORDINALS)):
        return True
    forms = [word + ending for ending in ("s", "es", "r", "er", "ed", "ly")]
    if word.endswith("s"):
        forms.append(word[:-1])
    is_inflected = word.endswith(("ing", "ed")) or any(form in dictionary() for form in forms)
    return is_english(word) and is_inflected


def is_public(event: str) -> bool:
    """Whether an encyclopedia could know it: it has a name or a year, and is not "ours"."""
    words = re.findall(r"[^\W_]+", event)
    is_named = any(not (word.islower() and is_ordinary(word)) for word in words if len(word) > 3)
    return is_named and len(words) > 1 and not first_of("ours", event)
