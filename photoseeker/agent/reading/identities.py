"""When clues are about one person or thing, and when a question asks who that one is."""

import re
from dataclasses import replace

from photoseeker.agent.reading.meaning import Clue, Look, Meaning
from photoseeker.search.text.noun_phrases import PEOPLE

WHICH_WAS_BOTH = re.compile(r"(?i)\b(?:who|that|which|what)\b[^,.?]{0,30}\bboth\b")
COMPANY = re.compile(r"(?i)\bwho(?:'s| \w+){0,4}? (?:with|else|next to|beside|together)\b")


def with_pairs_joined(clues: list[Clue], meaning: Meaning) -> list[Clue]:
    """ "Who was both at the picnic and at the rink" has two clues to one person."""
    if len(clues) < 2 or not (clues[0].text and clues[1].text) or clues[1].conditions:
        return clues
    first, second, *rest = clues
    is_said = meaning.about == "person" or WHICH_WAS_BOTH.search(meaning.question)
    is_one = first.link == second.link != "like" and not re.search(PEOPLE, second.text)
    return [replace(first, also=second.text), *rest] if is_said and is_one else clues


def asks_who_it_is(meaning: Meaning) -> bool:
    """Rather than who was with them."""
    is_bare = meaning.look == Look() and meaning.extreme == "none"
    is_who = meaning.about == "person" and meaning.asks == "fact"
    return is_bare and is_who and not COMPANY.match(meaning.question)
