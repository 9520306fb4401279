"""A change by hand to an ordered list of photos: an album, or an answer's picks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from photoseeker.wording import count


@dataclass(frozen=True)
class Rearrangement:
    """`placing` go before the photo `before`, or at the end if that is "".

    With no `before`, those that are new go at the end, and the others move by `shift` places.
    """

    placing: tuple[str, ...] = ()
    removing: tuple[str, ...] = ()
    before: str | None = None
    shift: int = 0
    by_date: bool = False

    @property
    def moves(self) -> bool:
        return bool(self.shift) or self.before is not None

    @property
    def undo_text(self) -> str:
        """Follows "Undo"."""
        if self.by_date:
            return "Sort by Date"
        if self.placing and self.removing:
            return "Swap"
        verb = "Remove" if self.removing else "Move" if self.moves else "Add"
        return f"{verb} {count(len(self.placing or self.removing), 'Photo')}"

    def applied_to(self, ids: Sequence[str], time_of: Callable[[str], float]) -> tuple[str, ...]:
        order, placing = list(dict.fromkeys([*ids, *self.placing])), set(self.placing)
        if self.moves:
            edge = order.index(self.before) if self.before in order else len(order)
            if self.shift:
                edge = min((n for n, key in enumerate(order) if key in placing), default=0)
            at = max(0, sum(key not in placing for key in order[:edge]) + self.shift)
            order = [key for key in order if key not in placing]
            order[at:at] = dict.fromkeys(self.placing)
        removing = set(self.removing)
        order = [key for key in order if key not in removing]
        return tuple(sorted(order, key=time_of) if self.by_date else order)
