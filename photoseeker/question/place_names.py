"""A phrase that the reader took for a place, as a condition."""

import re

from photoseeker.question.context import Knowledge
from photoseeker.question.lexicon import without_leading
from photoseeker.question.subjects import is_ordinary
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.text.english import is_english, is_rare

NEAR_KM = 25
SURROUNDINGS = re.compile(r"(?i)^greater | area$|周辺|附近|周边")
DIVISIONS = re.compile(
    r"(?i)^(?:the )?(?:isle|island|town|village) of | city$|['’]s$|[市県县省府都州]$"
)
LAST_WORD = re.compile(r"(.*?)\b(?:in|from) ([A-Za-z][a-z]{3,})")
LOCATES = re.compile(r"(?i)\b(?:in|at|near|around|on) (?:the )?$")
_CAPITALISED = r"[A-ZÀ-Þ][^\W\dA-Z][\w'’.-]*"
LOCATED_NAME = re.compile(
    r"\b(?:in|at|near|around|from|on) (?:the )?"
    rf"({_CAPITALISED}(?: (?:of |de |del |di )?{_CAPITALISED})*)$"
)
JOINTS = re.compile(r" (?:and|or|und|oder|y|o|et|ou|e) | ?[,/&+、] ?|[和とや]")


def _known(name: str, knowledge: Knowledge) -> str:
    """The form of the name that has photos, else any that is a place."""
    bare = DIVISIONS.sub("", without_leading("determiners", name))
    forms = dict.fromkeys([name, bare, bare.replace(" ", "")])
    found = {form: knowledge.has_photos_in(form) for form in forms if form}
    if with_photos := [form for form, has_photos in found.items() if has_photos]:
        return with_photos[0]
    if knowledge.is_label(name):
        return name
    return next((form for form in (name, bare) if found.get(form) is not None), "")


def _is_list(parts: list[str], knowledge: Knowledge) -> bool:
    """As "Rome, Paris" is. In "Paris, Texas" the second holds the first."""
    is_one = knowledge.has_photos_in(", ".join(parts)) or knowledge.lies_in(parts[0], parts[-1])
    return not is_one


def read_places(text: str, before: str, is_near: bool, knowledge: Knowledge) -> list[InPlace]:
    """None unless all of it is understood. `before` is the question up to it."""
    name = SURROUNDINGS.sub("", text).strip(" ,.?!")
    near_km = NEAR_KM if is_near or bool(SURROUNDINGS.search(text)) else 0
    parts = [part for part in JOINTS.split(name) if part]
    found = [_known(name, knowledge)]
    if not found[0] or ("," in name and len(parts) > 1 and _is_list(parts, knowledge)):
        found = [_known(part, knowledge) or knowledge.place_like(part) for part in parts]
    # "From Siobhan" is likelier someone whom the library does not know than a place.
    if not all(found) and knowledge.may_geocode:
        found = [name] if name[0].isupper() and LOCATES.search(before) else found
    shown = (part.title() if part.islower() else part for part in found)
    return [InPlace(place, near_km) for place in shown] if all(found) else []


def is_proper(name: str) -> bool:
    """A name, and not a kind of place such as "the beach"."""
    return not name.islower() or not all(map(is_english, re.findall(r"[^\W\d]+", name)))


def named_as_place(subject: str, before: str) -> str:
    """The name that ends a subject, where a word such as "at" leads to it; or ""."""
    found = LOCATED_NAME.search(before + subject)
    return found[1] if found and subject.endswith(found[1]) else ""


def unmarked_place(subject: str, knowledge: Knowledge) -> tuple[str, list[InPlace]]:
    """A place at a subject's edge, which the reader missed since it is lower case or misspelt."""
    first, _, rest = subject.partition(" ")
    if rest and len(first) > 4 and is_rare(first.lower()) and knowledge.has_photos_in(first):
        return rest, [InPlace(first.title())]
    if not (found := LAST_WORD.fullmatch(subject)) or is_ordinary(found[2].lower()):
        return subject, []
    name = found[2] if knowledge.has_photos_in(found[2]) else ""
    name = name or ("" if is_english(found[2].lower()) else knowledge.place_like(found[2]))
    return (found[1], [InPlace(name.title())]) if name else (subject, [])
