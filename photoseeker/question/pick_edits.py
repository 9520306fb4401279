"""The turns that change a pick: "add the penguin", "fewer sunsets", "make it 20"."""

from dataclasses import replace

from photoseeker.question.compiler import POSITIONS, Compiler, search_for
from photoseeker.question.meaning import Look, Meaning
from photoseeker.question.thread import Thread
from photoseeker.search.conditions.period import Period
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Best, Combine, Pick, Sample
from photoseeker.search.text.english import canonical

A_FEW = 3


def edits_the_best(meaning: Meaning, thread: Thread) -> bool:
    """Whether the turn changes the best photos that are on show, and does not pick anew."""
    pick = thread.step("pick")
    is_on_show = isinstance(pick, Best) and not pick.each and thread.size > 0
    is_for_photos = (meaning.asks, meaning.does) == ("photos", "nothing")
    is_new_pick = meaning.pick == "random" or (meaning.order, meaning.each) != ("none", "none")
    says_how = meaning.fewer or meaning.count or not meaning.names_nothing
    return (
        is_on_show
        and is_for_photos
        and not is_new_pick
        and bool(says_how or meaning.intent == "add")
    )


def _to_add(meaning: Meaning, thread: Thread, compiler: Compiler) -> str:
    """The best of what it names: one for "the penguin", and a few for "penguins"."""
    scope = thread.scope if thread.part("subject") else thread.whole
    if meaning.clues or any(isinstance(c, Period | InPlace) for c in meaning.conditions):
        scope = None
    found = compiler.or_all(compiler.wanted(meaning, compiler.scope(meaning, scope)))
    new = compiler.add(Combine("not_picked", "difference", found, thread.photos))
    is_one = all(text.endswith(canonical(text).split()[-1]) for text in meaning.look.options)
    return compiler.add(Best("to_add", new, meaning.count or (1 if is_one else A_FEW)))


def _narrowed(best: Best, meaning: Meaning, thread: Thread, compiler: Compiler) -> Best:
    """What was added by hand need not be in the set that was picked from, and stays."""
    rest = compiler.wanted(meaning, compiler.scope(meaning, thread.whole))
    rest = compiler.or_all(compiler.remaining(meaning, rest))
    gone = compiler.add(Combine("left_out", "difference", thread.whole, rest))
    kept = compiler.add(Combine("still_picked", "difference", thread.photos, gone))
    return replace(best, source=rest, keeping=kept)


def best_changed(meaning: Meaning, thread: Thread, compiler: Compiler) -> Plan:
    """The picks stay where they may, and the gaps are filled from the same set."""
    old = thread.step("pick")
    avoiding = old.avoiding if isinstance(old, Best) else None
    best = Best("the_best", thread.whole, thread.size, keeping=thread.photos, avoiding=avoiding)
    if meaning.intent != "add":
        best = replace(best, count=meaning.count or thread.size)
        best = best if meaning.names_nothing else _narrowed(best, meaning, thread, compiler)
    elif meaning.names_nothing:
        best = replace(best, count=thread.size + (meaning.count or A_FEW))
    else:
        best = replace(best, adding=_to_add(meaning, thread, compiler))
    if meaning.fewer:
        fewer = compiler.add(search_for(Look(meaning.fewer), thread.whole))
        best = replace(best, fewer=fewer, avoiding=compiler.union(filter(None, [avoiding, fewer])))
    compiler.add(best)
    return Plan(tuple(compiler.steps))


def with_rest_of_pick(meaning: Meaning, thread: Thread) -> Meaning:
    """A new number keeps the way of picking, and a new order keeps what is counted."""
    old = thread.step("pick")
    if not meaning.picks or not isinstance(old, Pick | Best | Sample):
        return meaning
    if isinstance(old, Pick) and meaning.pick == "none":
        orders = (order for order, n in POSITIONS.items() if n == old.n)
        order = meaning.order if meaning.order != "none" else next(orders, "none")
        meaning = replace(meaning, order=order, by=old.by if meaning.by == "photo" else meaning.by)
    elif isinstance(old, Sample) and (meaning.order, meaning.pick) == ("none", "none"):
        meaning = replace(meaning, pick="random")
    return replace(meaning, each=old.each) if old.each and meaning.each == "none" else meaning
