"""A question's words, labelled several times over. Where the tries differ, the reader is unsure.

training/reader/LABELS.md explains each label; the first of each list is the usual one.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from photoseeker.errors import PhotoSeekerError, Remedy
from photoseeker.models import fitted
from photoseeker.models.clip.specs import Floats
from photoseeker.models.layers import linear, softmax
from photoseeker.models.reader.word_encoder import READER, WordEncoder

OF_WORDS: dict[str, list[str]] = {
    "side": "none want also without unlike clue unclue drop fewer new".split(),
    "kind": "subject date place near words folder tag camera album stars screenshot amount count "
    "age alone that event video length blurry duplicate wide tall square selfie live scan nobody "
    "noalbum noposition".split(),
    "opens": ["no", "yes"],
    "link": "same every except never after before following preceding later earlier around between "
    "span nth dayof person thing like".split(),
    "unit": "day stop trip morning afternoon evening night week month year place all minute "
    "hour".split(),
}
OF_QUESTION: dict[str, list[str]] = {
    "asks": "photos when where count fact".split(),
    "about": "none country region town person company camera day weekday month year trip time "
    "duration gap sooner versus whether kinds summary detail colour number text kind identify "
    "beyond".split(),
    "extreme": "none most least".split(),
    "intent": "search all narrow switch add resume greeting thanks help other".split(),
    "does": "nothing new_album add_to_album remove_from_album hide unhide tag untag caption place "
    "date name rotate_right rotate_left rotate_half favourite unfavourite rate delete export "
    "undo".split(),
    "order": "none first second third fourth fifth last second_last longest shortest".split(),
    "pick": "none best best_one random".split(),
    "by": "photo stop day trip".split(),
    "each": "none day month year trip".split(),
    "recurs": "none day trip light".split(),
    "language": "en de es fr it pt zh ja".split(),
}
# What the head is told of the chat so far: that there is one, and which parts are in force.
OF_THREAD = "answer subject date place occasion pick fact attached".split()
HEADS, LAYERS, DROPOUT = 2, 2, 0.25
TRIES, RULED_OUT = 16, -1e4
NOT_DOWNLOADED = "I cannot read questions until the question reader has been downloaded."
Span = tuple[int, int]


def _sigmoid(x: Floats) -> Floats:
    return np.asarray(0.5 * np.tanh(0.5 * x) + 0.5)


def thread_input(parts: Collection[str]) -> Floats:
    return np.array([part in parts for part in OF_THREAD], np.float32)


class Head:
    """One of our heads, a BiLSTM, run in numpy. training/reader/train.py makes their weights."""

    def __init__(self, weights: Mapping[str, Floats], number: int) -> None:
        self._weights = {name: value[number].astype(np.float32) for name, value in weights.items()}

    def _linear(self, x: Floats, name: str) -> Floats:
        return linear(x, self._weights, name)

    def _one_way(self, x: Floats, layer: int, way: str) -> Floats:
        into, within, *biases = (
            self._weights[f"layers.{layer}.{part}_l0{way}"]
            for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        given = (x.reshape(-1, x.shape[2]) @ into.T + sum(biases)).reshape(*x.shape[:2], -1)
        state = memory = np.zeros((len(x), within.shape[1]), np.float32)
        states = np.empty((*x.shape[:2], within.shape[1]), np.float32)
        for word in range(x.shape[1])[:: -1 if way else 1]:
            admit, keep, new, show = np.split(given[:, word] + state @ within.T, 4, axis=1)
            memory = _sigmoid(keep) * memory + _sigmoid(admit) * np.tanh(new)
            states[:, word] = state = _sigmoid(show) * np.tanh(memory)
        return states

    def logits(self, features: Floats, thread: Floats, passes: int = 1) -> dict[str, Floats]:
        """Passes x [words x] values, by label. Each pass but the first drops some of its inputs."""
        random = np.random.default_rng(0)

        def thinned(x: Floats) -> Floats:
            kept = (random.random(x.shape, np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
            kept[0] = 1
            return np.asarray(x * kept)

        x = self._linear(features, "words") + self._linear(thread, "thread")
        x = words = thinned(x[None].repeat(passes, axis=0))
        for layer in range(LAYERS):
            ways = [self._one_way(x, layer, way) for way in ("", "_reverse")]
            x = thinned(np.concatenate(ways, axis=2))
        x = np.concatenate([x, words], axis=2)
        pooled = softmax(self._linear(x, "attention"), axis=1).swapaxes(1, 2) @ x
        return {name: self._linear(x, f"out.{name}") for name in OF_WORDS} | {
            name: self._linear(pooled[:, n], f"out.{name}") for n, name in enumerate(OF_QUESTION)
        }


@dataclass(frozen=True)
class Phrase:
    kind: str
    start: int
    end: int


@dataclass(frozen=True)
class Mention:
    """One thing that the question names, perhaps with gaps. Only a clue has a link and a unit."""

    side: str
    phrases: tuple[Phrase, ...]
    link: str = ""
    unit: str = ""


@dataclass(frozen=True)
class Tagging:
    mentions: tuple[Mention, ...]
    filler: tuple[Span, ...]
    labels: Mapping[str, str] = field(hash=False)

    @property
    def given(self) -> list[Phrase]:
        """What a command gives to its photos, such as a tag, in the order typed."""
        phrases = (
            phrase for each in self.mentions if each.side == "new" for phrase in each.phrases
        )
        return sorted(phrases, key=lambda phrase: phrase.start)


@dataclass(frozen=True)
class Hints:
    """Stretches of the text: those whose kind is `known`; `telling` ones, each with how unlikely
    it is to be filler; and those that have `one_kind` and side, or just `one_side`."""

    known: Mapping[Span, str] = field(default_factory=dict)
    telling: Mapping[Span, float] = field(default_factory=dict)
    one_kind: Sequence[Span] = ()
    one_side: Sequence[Span] = ()

    def apply(self, logits: Mapping[str, Floats], spans: Sequence[Span]) -> None:
        def words_in(stretch: Span) -> list[int]:
            return [n for n, (a, b) in enumerate(spans) if stretch[0] < b and a < stretch[1]]

        sides, kinds, opens = logits["side"], logits["kind"], logits["opens"]
        for stretch in (*self.one_side, *self.one_kind):
            if words := words_in(stretch):
                for scores in (sides, kinds) if stretch in self.one_kind else (sides,):
                    scores[:, words] = scores[:, words].mean(axis=1, keepdims=True)
                opens[:, words[1:], 1] += RULED_OUT
        for stretch, weight in self.telling.items():
            for word in words_in(stretch):
                sides[:, word, 0] -= weight * (kinds[:, word].argmax(axis=1) == 0)
        for stretch, kind in self.known.items():
            kinds[:, words_in(stretch), OF_WORDS["kind"].index(kind)] -= RULED_OUT
            sides[:, words_in(stretch), 0] += RULED_OUT * (kind == "subject")


def _phrases(words: Sequence[int], kinds: Sequence[str], spans: Sequence[Span]) -> list[Phrase]:
    found: list[Phrase] = []
    for word in words:
        goes_on = word - 1 in words and kinds[word - 1] == kinds[word]
        start = found.pop().start if goes_on else spans[word][0]
        found.append(Phrase(kinds[word], start, spans[word][1]))
    return found


def _tagging(logits: Mapping[str, Floats], spans: Sequence[Span], luck: Floats) -> Tagging:
    """`luck` is added to the logits of the choices that are made only once."""

    def chosen(values: list[str], scores: Floats, row: int) -> str:
        return values[int(np.argmax(scores + luck[row % len(luck), : len(values)]))]

    sides, kinds, opens = (
        [OF_WORDS[name][n] for n in logits[name].argmax(axis=1)]
        for name in ("side", "kind", "opens")
    )
    groups: list[tuple[str, list[int]]] = []
    filler = []
    for word, side in enumerate(sides):
        group = next((words for other, words in reversed(groups) if other == side), None)
        if (side, kinds[word]) == ("none", "subject"):
            filler.append(spans[word])
        elif group and (group[-1] == word - 1 if side == "none" else opens[word] == "no"):
            group.append(word)
        else:
            groups.append((side, [word]))
    mentions = []
    for side, words in groups:
        link, unit = (
            (
                chosen(OF_WORDS[name], logits[name][words].mean(axis=0), row)
                if side == "clue"
                else ""
            )
            for row, name in enumerate(("link", "unit"))
        )
        mentions.append(Mention(side, tuple(_phrases(words, kinds, spans)), link, unit))
    labels = {
        name: chosen(values, logits[name], row)
        for row, (name, values) in enumerate(OF_QUESTION.items(), start=2)
    }
    return Tagging(tuple(mentions), tuple(filler), labels)


class Tagger:
    def __init__(self) -> None:
        from safetensors.numpy import load_file

        weights = load_file(fitted.READER_HEAD)
        self._encoder = WordEncoder()
        self._heads = [Head(weights, number) for number in range(HEADS)]
        self.filler = frozenset(fitted.READER_FILLER.read_text("utf-8").split())

    def _logits(self, features: Floats, thread: Floats) -> dict[str, Floats]:
        """For every try. The first is the heads' mean, and each other one head's."""
        each = [head.logits(features, thread, TRIES // HEADS + 1) for head in self._heads]
        found = {}
        for name in each[0]:
            passes = np.stack([logits[name] for logits in each], axis=1)
            others = passes[1:].reshape(-1, *passes.shape[2:])
            found[name] = np.concatenate([passes[:1].mean(axis=1), others])[:TRIES]
        return found

    def taggings(self, text: str, hints: Hints, thread: Collection[str]) -> list[Tagging]:
        """The likeliest first. `thread` has those of OF_THREAD that are in force."""
        if not (split := self._encoder.split(text)).spans:
            return []
        logits = self._logits(self._encoder.features([split])[0], thread_input(thread))
        hints.apply(logits, split.spans)
        widest = max(map(len, (OF_WORDS | OF_QUESTION).values()))
        luck = np.random.default_rng(0).gumbel(size=(TRIES, 2 + len(OF_QUESTION), widest))
        luck[0] = 0
        return [
            _tagging({name: scores[n] for name, scores in logits.items()}, split.spans, luck[n] / 2)
            for n in range(TRIES)
        ]


@cache
def tagger() -> Tagger:
    """The one reader of this process. It is never downloaded here: asking uses no network."""
    if not READER.is_installed:
        raise PhotoSeekerError(NOT_DOWNLOADED, Remedy("install", READER.name))
    return Tagger()
