"""A typed command: which photos it means, and whether that is sure enough to carry it out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from photoseeker.agent.answer import Answer, OnScreen
from photoseeker.agent.conversation import Conversation
from photoseeker.agent.tidying import carry_out
from photoseeker.errors import PhotoSeekerError
from photoseeker.question.drafts import Order
from photoseeker.search import describe
from photoseeker.search.context import Context
from photoseeker.wording import count

NOTHING_MEANT = "I changed nothing, since no photos are on show. Ask for them first."
NOT_ALLOWED = "I changed nothing. A command works only in a conversation: add --follow-up."
NO_CHANGE, NO_UNDO = "It was that way already, so I changed nothing.", "There is nothing to undo."


@dataclass(frozen=True)
class Meant:
    ids: tuple[str, ...]
    is_sure: bool = True


def counted_off(order: Order, ids: Sequence[str], screen: OnScreen) -> Meant:
    """Of the photos that the command names, those at its positions as the user sees them."""
    if not order.positions:
        is_whole = order.how_many == 1 and order.command.does.endswith("album")  # "Save it as…"
        return Meant(tuple(ids), order.how_many in (0, len(ids)) or is_whole)
    among = set(ids)
    seen = [key for key in screen.ids if key in among] or ids
    if (furthest := max(map(abs, order.positions))) > len(seen) or 0 in order.positions:
        raise PhotoSeekerError(
            f"I changed nothing, since there is no number {furthest} among {count(len(seen))}."
        )
    return Meant(tuple(dict.fromkeys(seen[n - (n > 0)] for n in order.positions)))


def pointed_at(
    order: Order, conversation: Conversation, context: Context, screen: OnScreen
) -> Meant:
    """What "those" or "the third" means: the selection, or else the last answer."""
    if screen.selected and not order.positions:
        return counted_off(order, screen.selected, screen)
    catalog = context.catalog
    last, answer = next(conversation.newest_first(), None), next(conversation.on_this_topic(), None)
    if order.command.does == "unhide":
        earlier = last.acted_on if last and last.acted_on else answer.ids if answer else ()
        hidden = [key for key in earlier if key in catalog.hidden_ids]
        return counted_off(order, hidden, screen) if hidden else Meant(())
    ids = catalog.ids_of(catalog.rows(answer.ids if answer else ()))
    if screen.ids and not set(screen.ids) <= set(ids):  # The user is looking at something else.
        return replace(counted_off(order, screen.ids, screen), is_sure=False)
    if not ids:
        return Meant(())
    meant = counted_off(order, ids, screen)
    part = catalog.ids_of(catalog.rows(last.acted_on if last and last.is_done else ()))
    if part and set(part) != set(ids) and not order.positions:
        # After a command on some of them, "it" is that one, and "them" could be either.
        return Meant(part) if order.how_many == len(part) else Meant(ids, is_sure=False)
    return meant


def proposed(answer: Answer, context: Context) -> Answer:
    """A command that was not read for sure waits for the user's word."""
    assert answer.command
    photos = describe.how_many(context.catalog, context.catalog.rows(answer.acted_on))
    doubt = f"I changed nothing, since I am not sure. Should I {answer.command.to_do(photos)}?"
    return replace(answer, outcome=doubt, sentence=doubt, is_unsure=True)


def obeyed(answer: Answer, context: Context) -> Answer:
    """With its command carried out, and the `edit` that would undo that."""
    assert answer.command
    user = context.library.user
    if answer.command.does == "undo":
        edit = user.undo_latest()
        told = f"Undone: {edit.words}." if edit else NO_UNDO
    else:
        command, ids = answer.command, answer.acted_on
        words, edit = user.undoably(lambda: carry_out(command, ids, context))
        told = f"{words}." if words else NO_CHANGE
    done = replace(answer, outcome=told, sentence=told, is_done=True, is_unsure=False, edit=edit)
    return replace(done, reading="" if answer.is_unsure else answer.reading, other_readings=())
