"""The agent's working memory: a summary, and the rounds since it was written.

Named sets are the other memory. They are kept apart, so rewriting this one never loses a photo.
"""

from dataclasses import dataclass, field

from photoseeker.models.vlm.reply_shapes import object_schema
from photoseeker.models.vlm.vision import Message, Picture, VisionModel

FULL_SHARE, FAILED_CALLS_KEPT = 0.9, 6
_TEXT = {"type": "string", "maxLength": 300}
SUMMARY_SCHEMA = object_schema({"findings": _TEXT, "plan": _TEXT}, ["findings", "plan"])


@dataclass(frozen=True)
class Summary:
    goal: str = ""
    findings: str = ""
    plan: str = ""
    failed_calls: tuple[str, ...] = ()

    def render(self) -> str:
        failed = "; ".join(self.failed_calls[-FAILED_CALLS_KEPT:])
        parts = {"Goal": self.goal, "Findings": self.findings, "Plan": self.plan, "Failed": failed}
        return "\n".join(f"{label}: {text}" for label, text in parts.items() if text)


@dataclass(frozen=True)
class Line:
    """One thing that the model is told, with the pictures that go with it."""

    text: str
    pictures: tuple[Picture, ...] = ()


def message_of(lines: list[Line], most_pictures: int | None = None) -> Message:
    """Numbers the pictures that are shown, and names no other."""
    texts, pictures = [], list[Picture]()
    for line in lines:
        shown = line.pictures[: None if most_pictures is None else most_pictures - len(pictures)]
        numbers = f" (pictures {len(pictures) + 1}-{len(pictures) + len(shown)})"
        texts.append(line.text + numbers * bool(shown))
        pictures += shown
    return Message("user", "\n".join(filter(None, texts)), tuple(pictures))


@dataclass
class Memory:
    """Only ever appended to between rewrites, so the model's cached prefix stays valid."""

    model: VisionModel
    reply_tokens: int
    preamble: list[Message]
    rounds: list[Message] = field(default_factory=list)

    @property
    def messages(self) -> list[Message]:
        return [*self.preamble, *self.rounds]

    @property
    def is_nearly_full(self) -> bool:
        needed = self.model.size_of(self.messages) + self.reply_tokens
        return needed > FULL_SHARE * self.model.info.context_tokens

    def start_over(self, lines: list[Line]) -> None:
        """With as many of their pictures as there is room for."""
        for pictures in range(sum(len(line.pictures) for line in lines), -1, -1):
            self.rounds = [message_of(lines, pictures)]
            if not self.is_nearly_full:
                return
