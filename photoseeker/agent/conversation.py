"""A conversation: its answers, and the named sets that last as long as it does."""

from collections.abc import Iterable
from dataclasses import asdict, replace

import numpy as np

from photoseeker.agent.answer import Answer, SetReport, answer_from_json, answer_to_json
from photoseeker.agent.memory import Summary
from photoseeker.agent.rules.followups import Previous
from photoseeker.agent.rules.phrases import Look
from photoseeker.library.catalog import Catalog
from photoseeker.library.user import UserData
from photoseeker.search.sets import PhotoSet
from photoseeker.search.steps import Expand, Search


def to_set(catalog: Catalog, ids: Iterable[str], probabilities: tuple[float, ...] = ()) -> PhotoSet:
    """Photos that have left the library are passed over."""
    row_of = catalog.row_of
    chances = {
        row_of[key]: probabilities[n] if probabilities else 1.0
        for n, key in enumerate(ids)
        if key in row_of
    }
    rows = np.array(sorted(chances), np.intp)
    probability = np.array([chances[row] for row in rows.tolist()])
    return PhotoSet(rows, probability, evidence=float(probability.max(initial=0)))


class Conversation:
    """Without `user`, nothing is saved."""

    def __init__(self, user: UserData | None = None, number: int | None = None) -> None:
        self.number, self._user = number, user
        self.answers: list[Answer] = []
        self.summary = Summary()
        if user and number is not None:
            self.answers = [
                answer_from_json(record, turn) for turn, record in user.turns(number).items()
            ]
            self.summary = Summary.from_json(user.summary(number) or {})

    def before(self, turn: int | None) -> list[Answer]:
        return [a for a in self.answers if turn is None or (a.turn or 0) < turn]

    def reports(self, before: int | None = None) -> dict[str, SetReport]:
        return {report.name: report for answer in self.before(before) for report in answer.sets}

    def sets(self, catalog: Catalog, before: int | None = None) -> dict[str, PhotoSet]:
        reports = self.reports(before).values()
        return {r.name: to_set(catalog, r.ids, r.probabilities) for r in reports}

    def previous(self) -> Previous | None:
        last = next((answer for answer in reversed(self.answers) if answer.final), None)
        if last is None:
            return None
        searches = [r.step for r in last.lineage() if isinstance(r.step, Search) and r.step.text]
        if not searches:
            is_event = last.final and isinstance(last.final.step, Expand)
            return Previous(last.answer_name, last.answer_name if is_event else None)
        step = searches[-1]
        look = Look((step.text, *step.alternatives), step.also, step.without, step.unlike)
        return Previous(last.answer_name, step.within, look)

    def record(self, answer: Answer) -> Answer:
        """Adds an answer, or replaces the one with the same turn."""
        if self._user:
            if self.number is None or self.number not in dict(self._user.conversations()):
                self.number = self._user.start_conversation(answer.question.text)
            record, summary = answer_to_json(answer), asdict(self.summary)
            turn = self._user.save_turn(self.number, record, answer.turn, summary)
        else:
            turn = answer.turn or len(self.answers) + 1
        answer = replace(answer, turn=turn)
        others = (other for other in self.answers if other.turn != turn)
        self.answers = sorted([*others, answer], key=lambda entry: entry.turn or 0)
        return answer
