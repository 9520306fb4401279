"""How a question was read, in plain words, worked out from its plan."""

import re
from dataclasses import replace

from photoseeker.agent.answer import ATTACHED
from photoseeker.question.thread import Part
from photoseeker.search.plan import Caller, Plan, by_name
from photoseeker.search.steps import (
    Anchor,
    Best,
    Choose,
    Combine,
    Compare,
    Examine,
    Expand,
    Filter,
    Identify,
    Match,
    Metadata,
    Pick,
    Reckon,
    Same,
    Search,
    View,
    Web,
)
from photoseeker.search.steps.picks import of_each
from photoseeker.wording import heading, listed, quoted, uncapitalised

OPENINGS = {
    "photos": "{}",
    "when": "the dates of {}",
    "where": "the places of {}",
    "count": "the number of {}",
    "fact": "a question about {}",
}
COUNTED = {"stop": "occasions", "day": "days", "trip": "trips"}
# What a chip calls a question in words, where its own name will not do.
ASKED = {
    "dates": "when", "places": "where", "photos": "how many", "times": "how many times",
    "days": "how many days", "trips": "how many trips", "hours": "what time",
    "duration": "how long", "ago": "how long ago", "people": "who", "whether": "yes or no",
    "summary": "a summary",
}  # fmt: skip
LONGEST = 600
# These are told as "photos" and what narrows them.
NARROWING = (Search, Filter, Expand, Combine, Same, Match, Choose)


def as_typed(name: str) -> str:
    """An earlier turn's set goes by its @name, and an album by its title."""
    return by_name(name) if re.fullmatch(r"[^A-Z\s\d][^A-Z\s]*", name) else quoted(name)


class PlanText:
    """The words for each set of a plan. `call` names those that it does not make itself."""

    def __init__(self, plan: Plan, call: Caller = as_typed) -> None:
        self._plan = plan
        self._call = call
        self._steps = {step.name: step for step in plan.steps}

    def noun(self, name: str) -> str:
        match self._steps.get(name):
            case None:
                return self._call(name)
            case Anchor(clue=clue, unlike=unlike, within=within, also=also):
                parts = [
                    quoted(clue, also, joint="and"),
                    unlike and f"rather than {quoted(unlike)}",
                ]
                return " ".join(filter(None, [*parts, self._which(within)]))
            case Web(question=question) | Identify(question=question):
                return quoted(question)
            case Metadata(source=source):
                return self.noun(source)
            case Best(source=source, count=count, each=each) as best:
                is_narrowed = isinstance(self._steps.get(source), NARROWING) and self._which(source)
                whole = f"{'the ' if is_narrowed else ''}{self.noun(source)}"
                return f"the best {count:,}{of_each(each)} of {whole}{best.changes(self._changed)}"
            case Pick() as pick:
                return self.picked(pick)
            case Examine(source=source):
                return f"a question about {self.noun(source)}"
            case step if isinstance(step, NARROWING):
                kind = "videos" if self._plan.medium_of(name) == "video" else "photos"
                return f"{kind} {which}" if (which := self._which(name)) else f"all {kind}"
            case step:
                return uncapitalised(step.phrase(self.noun))

    def _changed(self, name: str) -> str:
        """What was added to picks, or thinned out of them."""
        if not (steps := self._plan.leading_to(name).steps):
            return self._call(name)
        scopes = {step.within for step in steps if isinstance(step, Search)}
        earlier = {s.name for scope in scopes if scope for s in self._plan.leading_to(scope).steps}
        texts = [s.text for s in steps if isinstance(s, Search) and s.name not in earlier]
        return (
            quoted(*texts[-1:] if isinstance(steps[-1], Best) else texts, joint="and") or "others"
        )

    def picked(self, pick: Pick) -> str:
        which = self._which(pick.source)
        if pick.by == "stop" and abs(pick.n) == pick.count == 1 and not pick.each:
            return f"the {'earliest' if pick.n > 0 else 'latest'} photos {which}".strip()
        joint = " " if pick.by in ("photo", "length") else " with photos "
        return uncapitalised(pick.title) + (joint + which if which else "")

    def title(self, name: str) -> str:
        """A few words for a heading. A step that only passes sets on goes by theirs."""
        match step := self._steps.get(name):
            case None:
                return self._call(name).strip("“”")
            case Reckon() | Examine() | Metadata() | View():
                return self.title(step.source)
            case Filter(within=str(within)) if not step.clauses and step.medium != "video":
                return self.title(within)
            case Combine(op=op, a=a, b=b):
                joint = {"union": " or ", "intersection": ", ", "difference": ", but not "}[op]
                return heading(self.title(a) + joint + self.title(b))
            case Compare():
                return heading(listed([self.title(step.a), self.title(step.b)]))
        return step.title

    def part(self, part: Part) -> str:
        """A chip's words."""
        match part.step:
            case _ if part.options:
                headings = [
                    f"{one.adjective} photos" if one.adjective else one.heading()
                    for one in part.options
                ]
                return listed(headings, "or")
            case Pick(by="photo") as pick if part.role == "left_out":
                return f"not {uncapitalised(pick.title)}"
            case _ if part.role == "left_out":
                return f"not {self._which(part.name)}"
            case Search() as search if not part.name:
                wanted = listed([listed([search.text, *search.alternatives], "or"), *search.also])
                parts = [
                    wanted.strip(),
                    f"like {self.noun(search.photos)}" if search.photos else "",
                    f"without {listed(search.without, 'or')}" if search.without else "",
                    search.unlike and f"not {search.unlike}",
                ]
                return ", ".join(filter(None, parts))
            case Same() as same if not part.name:
                return f"the same {same.of} as {self.noun(same.source)}"
            case Expand() as expand:
                source = self.title(expand.source)
                if not isinstance(self._steps.get(expand.source), Filter):
                    source = uncapitalised(source)  # A filter's may begin with a name.
                return expand.reach(quoted(source)).removeprefix("from ")
            case Reckon(what=what, each=each, extreme=extreme):
                asked = ASKED.get(what, f"which {what}") + (f" each {each}" if each else "")
                return f"{asked}: the {extreme}" if extreme else asked
            case Pick() as pick if part.role == "occasion":
                return self.picked(pick)
            case Best(avoiding=str(avoiding)) as best if not part.name:
                return f"{uncapitalised(best.title)}, fewer {self._changed(avoiding)}"
            case Match() as match if not part.name:
                return f"seen {match.occasions}"
            case Examine(question=question):
                return question
        title = self.title(part.name) if part.name else part.step.title if part.step else ""
        return uncapitalised(title) if part.role in ("pick", "picked", "occasion") else title

    def _which(self, name: str | None) -> str:
        """What follows "photos"."""
        parts: list[str]
        match step := self._steps.get(name or ""):
            case Search(within=str(within)) if isinstance(self._steps.get(within), Search):
                own = PlanText(Plan((replace(step, within=None),)), self.noun)._which(name)
                parts = [f"{self._which(within)},", own.replace("of “", "and also “", 1)]
            case Search():
                parts = [
                    step.text and f"of {quoted(step.text, *step.alternatives)}",
                    f"with {quoted(*step.also, joint='and')}" if step.also else "",
                    f"like {self.noun(step.photos)}" if step.photos else "",
                    f"without {quoted(*step.without)}" if step.without else "",
                    step.unlike and f"rather than {quoted(step.unlike)}",
                    self._which(step.within),
                ]
            case Filter():
                parts = [step.clauses, self._which(step.within)]
            case Same():
                parts = [
                    f"of the same {step.of} as {self.noun(step.source)}",
                    self._which(step.within),
                ]
            case Combine(op=op, a=a, b=b):
                one, other = self._which(a), self._which(b)
                joints = {"union": "or", "intersection": "and", "difference": "except those"}
                parts = [one, joints[op], other]
            case Reckon() | Examine():
                parts = [self._which(step.source)]
            case Choose():
                is_said = isinstance(self._steps.get(step.source), Choose)
                parts = [self._which(step.source), "" if is_said else "that the model chose"]
            case Match():
                parts = [self._which(step.a), f"seen {step.occasions}"]
            case Expand():
                parts = [step.reach(self.noun(step.source))]
            case _:
                parts = [f"in {self.noun(name)}" if name else ""]
        return " ".join(filter(None, parts))[:LONGEST]


def plan_in_words(
    plan: Plan, answer_type: str = "photos", counted: str = "photo", call: Caller = as_typed
) -> str:
    photos = PlanText(plan, call).noun(plan.answer_name)
    if any(step.tells and step.name == plan.answer_name for step in plan.steps):
        return photos
    if answer_type == "count" and counted in COUNTED:
        photos = f"{COUNTED[counted]} with {photos}"
    return OPENINGS[answer_type].format(photos)


def by_title(plan: Plan) -> Caller:
    """Calls each set by its title, for sentences that a person reads."""
    return lambda name: quoted(PlanText(plan, _plainly).title(name))


def _plainly(name: str) -> str:
    return "the attached photo" if name == ATTACHED else name


def part_in_words(part: Part, plan: Plan) -> str:
    return PlanText(plan, _plainly).part(part)


def opening(reading: str, is_unsure: bool) -> str:
    lead = "I am not sure that I understood. My best guess" if is_unsure else "Read as"
    return f"{lead}: {reading}."
