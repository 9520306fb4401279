"""What the planners are told about the library."""

import os
from datetime import date
from functools import cache

import numpy as np

from photoseeker.agent.conversation import Conversation, to_set
from photoseeker.agent.rules.conditions import Knowledge
from photoseeker.search import describe
from photoseeker.search.context import Context
from photoseeker.search.places import photos_in
from photoseeker.search.sets import PhotoSet

EARLIER_ANSWERS = 3


def library_sets(context: Context) -> dict[str, PhotoSet]:
    """Albums and named events. Every conversation can use them."""
    catalog, user, sets = context.catalog, context.library.user, {}
    for key, name in user.notes("event_name").items():
        level, _, photo_id = key.partition(":")
        if photo_id in catalog.row_of:
            events = {"stop": catalog.stop, "day": catalog.day, "trip": catalog.trip}[level]
            sets[name] = PhotoSet.certain(
                np.flatnonzero(events == events[catalog.row_of[photo_id]])
            )
    return sets | {
        name: to_set(catalog, album["ids"]) for name, album in user.notes("album").items()
    }


def knowledge(context: Context, today: date) -> Knowledge:
    catalog = context.catalog

    @cache
    def has_photos_in(name: str) -> bool | None:
        found = photos_in(catalog, context.gazetteer, name)
        return None if found is None else bool(found.any())

    def is_label(word: str) -> bool:
        return bool(len(context.labels.tagged(word)) or len(context.labels.in_folder(word)))

    first, last = (catalog.time(row).year for row in (0, -1))
    names = {name.lower(): {"set": name} for name in library_sets(context)}
    years = range(max(first, 1900), max(last, 1900) + 1)
    return Knowledge(today, years, has_photos_in, is_label, tuple(set(catalog.cameras)), names)


def background(context: Context, conversation: Conversation, today: date, attached: str) -> str:
    """For the language model."""
    rows = context.everything.rows
    about = describe.when_and_where(context.catalog, rows)
    lines = [f"Today is {today}. The library has {describe.count(len(rows))}: {about}."]
    if names := list(library_sets(context)):
        lines.append(f"Saved sets: {', '.join(names[-30:])}.")
    if conversation.summary.findings:
        lines.append(f"Earlier findings: {conversation.summary.findings}")
    for answer in conversation.answers[-EARLIER_ANSWERS:]:
        sets = "; ".join(f"{r.name} ({len(r.ids)}): {r.sentence}" for r in answer.lineage())
        lines.append(f"Earlier question: {answer.question.text} Its sets: {sets}")
    if attached:
        lines.append(f"The set 'attached' holds the photo {os.path.basename(attached)}.")
    return "\n".join(lines)
