"""The agent's working memory: a summary, and the rounds since it was written.

Named sets are the other memory. They are kept apart, so rewriting this one never loses a photo.
"""

from dataclasses import dataclass, field

from photoseeker.models.vlm.reply_shapes import object_schema
from photoseeker.models.vlm.vision import Message, ModelInfo

# Low for English, since JSON and Chinese use more tokens.
BYTES_PER_TOKEN = 3
FULL_SHARE, MOST_PICTURES = 0.8, 24
FAILED_CALLS_KEPT = 6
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


@dataclass
class Memory:
    """Only ever appended to between rewrites, so the model's cached prefix stays valid."""

    preamble: list[Message]
    rounds: list[Message] = field(default_factory=list)

    @property
    def messages(self) -> list[Message]:
        return [*self.preamble, *self.rounds]

    def is_nearly_full(self, info: ModelInfo, reply_tokens: int) -> bool:
        pictures = sum(len(message.pictures) for message in self.messages)
        text = sum(len(message.text.encode()) for message in self.messages) // BYTES_PER_TOKEN
        tokens = text + pictures * info.tokens_per_picture + reply_tokens
        return tokens > FULL_SHARE * info.context_tokens or pictures > MOST_PICTURES
