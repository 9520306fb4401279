"""From a piece of a question to the words that describe a picture."""

import re
from dataclasses import replace

from photoseeker.agent.reading.given import Look
from photoseeker.agent.rules import vocabulary as v
from photoseeker.agent.rules.lifting import TOKEN

FILLER = v.FUNCTION_WORDS | v.PHOTO_WORDS | v.REQUEST_VERBS | v.TELLING_VERBS
ARTICLES = ("a", "an", "the")
PHOTO, TELLING = v.either(v.PHOTO_WORDS), v.either(v.TELLING_VERBS)
UNIT_WORDS = v.words("day days trip trips holiday holidays outing outings vacation vacations two")
ASIDES = (
    rf"\b(?:that |which |did |do |have )?(?:i|we) (?:(?:{v.either(v.FUNCTION_WORDS)}) "
    rf")?(?:{TELLING} ?){{1,3}}\b",
    rf"\b(?:{PHOTO}) (?:of|with|showing)\b",
    rf"(?<!\ba )\b{PHOTO}\b",
    r"\b(?:any|all|every) (?:kinds?|sorts?|types?) of\b|\bof (?:any|some) (?:kind|sort|type)\b",
    r"\b(?:one of (?:the|those)|just|really|very)\b",
    r"\bin (?:it|them|the (?:frame|shot|picture))\b|\b(?:at|from) (?:us|me)\b",
)
JOINING = (
    r"\b(?:with|on|in|at|of|under|over|by|near|beside|behind|from|between|against|holding|that)\b"
)
PAIRS = v.words("black_and_white fish_and_chips salt_and_pepper bed_and_breakfast day_and_night")


def tokens_in(text: str) -> list[str]:
    return re.findall(rf"\b{TOKEN}\b", text)


def _is_filler(parts: list[str], position: int) -> bool:
    word = parts[position]
    if word in v.ALSO_NOUNS - v.PHOTO_WORDS and position > 0:
        before = parts[position - 1]
        if before in ("a", "an") or before not in FILLER | UNIT_WORDS:
            return False
    return word in FILLER or word == "'s" or not any(letter.isalnum() for letter in word)


def visual(text: str) -> str:
    """The describing words alone; empty when there are none."""
    text = re.sub(rf"\b{TOKEN}\b|[()]", " ", text)
    for aside in ASIDES:
        text = re.sub(aside, " ", " ".join(text.split()))
    parts = [v.REWORDINGS.get(word, word) for word in re.findall(r"[\w'’/\-]+|,", text)]
    kept = [n for n in range(len(parts)) if not _is_filler(parts, n)]
    if all(parts[n] in UNIT_WORDS or parts[n] in v.REWORDINGS.values() for n in kept):
        return ""
    start = kept[0] - (kept[0] > 0 and parts[kept[0] - 1] in ("a", "an"))
    return " ".join(parts[start : kept[-1] + 1]).replace(" ,", ",")


def content_words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[\w']+", text) if word not in FILLER}


def head(text: str) -> str:
    """The main noun, roughly: the last word before any "with…" or "on…"."""
    main = re.split(JOINING + r"|,", text)[0].split() or text.split()
    nouns = [word for word in main if not word.endswith(("ing", "ed")) and word not in FILLER]
    return (nouns or main or [""])[-1]


def _split_list(text: str) -> list[str]:
    """ "red halls and gates in snow" is "red halls in snow" or "gates in snow"."""
    protected = re.sub(v.either(PAIRS), lambda found: found[0].replace(" ", "_"), text)
    joint = re.search(JOINING, protected)
    main, tail = (
        (protected[: joint.start()], protected[joint.start() :]) if joint else (protected, "")
    )
    if not re.search(r"\b(?:and|or)\b|/|s,", main):
        return [text]
    items = [visual(item) for item in re.split(r"\b(?:and|or)\b|[,/]", main)]
    items = [item for item in items if item]
    if len(items) == 2 and len(last := items[1].split()) > 1:
        # "shop and pub fronts": a singular before a plural compound shares its noun.
        shares_noun = last[-1].endswith("s") and last[0] not in ARTICLES
        if shares_noun and not items[0].endswith("s") and items[0].split()[0] not in ARTICLES:
            items[0] += f" {last[-1]}"
    return [f"{item} {tail}".strip().replace("_", " ") for item in items] or [text]


def read_look(text: str) -> Look:
    """ "cats and dogs" asks for either; "both…", "together" and "a cat and a dog" for both."""
    described = visual(text)
    if not described:
        return Look()
    options = _split_list(described)
    both = re.search(
        r"\b(both|together|as well as|in the same (?:photo|shot|frame|picture))\b", text
    )
    counted = all(option.startswith(("a ", "an ")) for option in options) and " or " not in text
    if len(options) > 1 and (both or counted):
        options = [visual(re.sub(r"\btogether\b", "", option)) for option in options]
        return Look((options[0],), tuple(options[1:]))
    return Look(tuple(dict.fromkeys(options)))


def negate(look: Look, marker: str, text: str) -> Look:
    """ "without X" rules a thing out; "not X" contrasts one look with another."""
    described = visual(text)
    if marker in v.ABSENCE or re.search(r"\b(?:with|ha(?:s|ve)|contain\w*|show\w*)\b", text):
        return replace(look, without=(*look.without, *_split_list(described)))
    is_adjective = " " not in described and re.search(r"ed$|\bones?\b", described + " " + text)
    if look.options and (is_adjective or described.endswith("ed")):
        described = f"{described} {head(look.options[0])}"
    return replace(look, unlike=" or ".join(filter(None, [look.unlike, described])))
