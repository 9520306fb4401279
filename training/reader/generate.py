"""Makes training samples: frames filled in, wordings with their phrases swapped, then slips.

Each sample is then given a thread that could have come before it.
"""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from training.reader.markup import Piece, Sample, lines_of, read_line, samples_of

HERE = Path(__file__).parent
FROM_FRAMES = {"en": 27_000, "ja": 2_400} | dict.fromkeys(
    ("de", "es", "zh", "fr", "it", "pt"), 1_500
)
# A misread command costs most, so of this many more English samples the commands are taken too.
FOR_COMMANDS = 60_000
VARIANTS, HELD_OUT_EVERY = 3, 20
# How often each part is in force, where a line does not say.
USUAL_THREAD = {
    "subject": 0.8,
    "date": 0.35,
    "place": 0.2,
    "occasion": 0.2,
    "pick": 0.1,
    "fact": 0.1,
}
IN_CHAT, LEANS_ON_NOTHING, OF_VIDEOS = 0.45, 0.08, 0.08
WHEN_OR_WHERE = ("date", "place", "near")
INNERMOST_CHOICE = re.compile(r"\[([^\[\]]*)\]")
INLINE_LABEL = re.compile(r"\^(\w+=\w+)\^")
UNSPACED = ("zh", "ja")
# A phrase is swapped only for one that starts the same way, so that the sentence stays one.
STARTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(i|we|he|she|they|it|wir|ich)\b",
        r"(in|on|at|with|by|from|under|near|next|behind|of|for|made|that (is|was)|who|which)\b",
        r"\w{3,}ing\b",
        r"\w{3,}ed\b",
        r"(the|an?|my|our|that|this|some|his|her|those|d[eia][rnms]?|ein\w*|l[aeo]s?|el|un[ae]?)\b",
    )
]


@dataclass
class Grammar:
    lists: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    frames: list[str] = field(default_factory=list)

    def filled(self, text: str, random: Random) -> str:
        while (chosen := INNERMOST_CHOICE.sub(lambda m: _one_of(m[1], random), text)) != text:
            text = chosen
        return re.sub(
            r"<([\w.]+)>", lambda m: self.filled(random.choice(self.lists[m[1]]), random), text
        )


def _one_of(options: str, random: Random) -> str:
    return random.choice(options.split("|"))


def _entries(text: str) -> Iterator[str]:
    depth, start = 0, 0
    for at, letter in enumerate(text + "|"):
        depth += (letter == "[") - (letter == "]")
        if letter == "|" and not depth:
            yield text[start:at]
            start = at + 1


def _plural(noun: str) -> str:
    if re.search("(ch|sh|x|ss)$", noun):
        return f"{noun}es"
    return noun if noun.endswith("s") else re.sub("(?<=[^aeiou])y$", "ie", noun) + "s"


def grammars() -> dict[str, Grammar]:
    found = defaultdict(Grammar)
    for path in sorted((HERE / "frames").glob("*.txt")):
        for line, language in lines_of(path):
            if "::" in line:
                weight = re.match(r"(?:x(\d+))?", line)
                found[language].frames += [line[weight.end() :]] * int(weight[1] or 1)
            else:
                name, _, entries = line.partition(" = ")
                found[language].lists[name] += _entries(entries)
    lists, rare = found["en"].lists, json.loads((HERE / "frames/nouns.json").read_bytes())
    lists["noun"] = lists["mynoun"] * (1 + len(rare) // len(lists["mynoun"])) + rare
    lists["plural"] = list(map(_plural, lists["noun"]))
    return found


def _tidied(line: str, language: str) -> str:
    """Empty choices leave spaces and commas behind."""
    line = re.sub(r"(\{[\w+:]+ ) +| +(?=[},.;?!)]|:(?!:))|(?<=\() +", r"\1", " ".join(line.split()))
    line = re.sub(r"[,;](?=[,.;:?!])|^[ ,.]+", "", line)
    if language == "en":
        line = re.sub(r"\ba (?=(\{[\w+:]+ )?[aeio])", "an ", line)
    return line + ")" * (line.count("(") - line.count(")"))


def from_frame(grammar: Grammar, language: str, random: Random) -> Sample:
    header, _, text = random.choice(grammar.frames).partition("::")
    if "intent" not in header:
        text = "<pre> " * (random.random() < 0.1) + text + " <post>" * (random.random() < 0.12)
    text = grammar.filled(text, random)
    header = " ".join([header, *INLINE_LABEL.findall(text)])
    text = _tidied(INLINE_LABEL.sub("", text), language)
    if text[-1] not in ".?!？。" and language not in UNSPACED:
        text += random.choice(["", "", "", ".", "?"])
    if language in UNSPACED:
        text = re.sub(r"(\{[\w+:]+ )| ", r"\1", text)
    return read_line(f"{header} :: {text}", language)


def wordings() -> tuple[list[Sample], list[Sample]]:
    """Those to train on, and those held out."""
    kept, held_out = [], []
    for path in sorted((HERE / "wordings").glob("*.txt")):
        for sample in samples_of(path):
            is_held = zlib.crc32(sample.text.encode()) % HELD_OUT_EVERY == 0
            (held_out if is_held else kept).append(sample)
    return kept, held_out


def _slot(piece: Piece, language: str) -> tuple[object, ...] | None:
    """Pieces with the same slot can stand in for each other."""
    if piece.kind in ("date", "place", "near", "words", "album", "folder", "tag", "camera"):
        has_lead = piece.kind == "date" and re.match(r"(?i)bef|aft|sin|bet|unt|from", piece.text)
        is_dropped = piece.side == "drop"  # "Any year" is no date.
        return language, piece.kind, bool(has_lead), is_dropped, piece.side == "new"
    if piece.kind != "subject" or piece.side in ("none", "new") or len(piece.text.strip()) < 3:
        return None
    start = next((n for n, pattern in enumerate(STARTS) if pattern.match(piece.text)), None)
    referent = piece.link if piece.link in ("person", "thing") else ""
    is_short = piece.side not in ("want", "clue", "unclue") or len(piece.text.split()) < 2
    return language, referent, piece.opens, start, is_short


def _swapped(sample: Sample, pools: dict[object, list[str]], random: Random) -> Sample:
    def swap(piece: Piece) -> Piece:
        slot = _slot(piece, sample.labels["language"])
        if not slot or random.random() < 0.3:
            return piece
        return replace(
            piece, text=piece.text.replace(piece.text.strip(), random.choice(pools[slot]))
        )

    return replace(sample, pieces=tuple(map(swap, sample.pieces)))


def _of_videos(sample: Sample, grammar: Grammar, random: Random) -> Sample:
    """The word for photos that opens a search becomes one for videos."""
    first, *rest = sample.pieces
    labels = sample.labels
    is_search = labels["intent"] == "search" and labels["asks"] in ("photos", "count")
    if not is_search or first != Piece(first.text) or random.random() > OF_VIDEOS:
        return sample
    for stills, videos in (("stills", "videos"), ("still", "video")):
        words = "|".join(grammar.lists[stills])
        if words and (found := re.search(rf"(?i)(?<![a-z])(?:{words})(?![a-z])", first.text)):
            word = Piece(random.choice(grammar.lists[videos]), kind="video")
            parts = Piece(first.text[: found.start()]), word, Piece(first.text[found.end() :])
            return replace(sample, pieces=(*(part for part in parts if part.text), *rest))
    return sample


def _is_only_when_or_where(sample: Sample) -> bool:
    """As "in 2019" is. Alone that is a search, and in a chat it changes the last question."""
    filler = "".join(piece.text for piece in sample.pieces if piece == Piece(piece.text))
    marked = [piece for piece in sample.pieces if piece != Piece(piece.text)]
    is_bare = len(filler.strip(" .?!,")) <= (1 if sample.labels["language"] in UNSPACED else 4)
    return is_bare and all(p.side == "none" and p.kind in WHEN_OR_WHERE for p in marked)


def in_chat(sample: Sample, random: Random) -> Sample:
    """With a thread that could have come before it, or with none."""
    usual = {"answer", *(part for part, share in USUAL_THREAD.items() if random.random() < share)}
    if _is_only_when_or_where(sample) and sample.labels["intent"] in ("search", "switch"):
        is_in_chat = sample.leans
    elif sample.leans:
        is_in_chat = random.random() > LEANS_ON_NOTHING
    else:
        is_in_chat = bool(sample.thread) or random.random() < IN_CHAT
    if "attached" in sample.thread:
        return sample
    if not is_in_chat:
        return replace(sample, thread=frozenset())
    is_kept = len(sample.thread) > 1 and random.random() < 0.5
    return sample if is_kept else replace(sample, thread=sample.thread | usual)


def _mistyped(text: str, random: Random) -> str:
    if not (words := list(re.finditer(r"[^\W\d]{4,}", text))):
        return text
    word = random.choice(words)
    at = random.randrange(word.start() + 1, word.end() - 1)
    one, other = text[at : at + 2]
    return (
        text[:at] + random.choice([other + one, other, other, one + one + other]) + text[at + 2 :]
    )


def as_typed(sample: Sample, random: Random) -> Sample:
    texts, style = [piece.text for piece in sample.pieces], random.random()
    if style < 0.3:
        texts[0] = texts[0][0].upper() + texts[0][1:]
        texts = [re.sub(r"[.?!] [a-z]", lambda m: m[0].upper(), text) for text in texts]
    elif style < 0.55:
        texts = [text.lower() for text in texts]
    if random.random() < 0.08:
        texts = [re.sub(r"[,.?!;](?!\d)", "", text) for text in texts]
    if sample.labels["language"] not in UNSPACED and random.random() < 0.12:
        at = random.randrange(len(texts))
        texts[at] = _mistyped(texts[at], random)
    pieces = (replace(p, text=text) for p, text in zip(sample.pieces, texts, strict=True) if text)
    return replace(sample, pieces=tuple(pieces))


def _seeded(*key: object) -> Random:
    """Each sample has its own seed, so a new line leaves most of the cached features in use."""
    return Random(repr(key))


def training_samples(natural: list[Sample]) -> tuple[list[Sample], list[Sample]]:
    """As written, and as a person might have typed them."""
    by_language = grammars()
    framed = [
        from_frame(grammar, language, _seeded(language, number))
        for language, grammar in by_language.items()
        for number in range(FROM_FRAMES[language])
    ]
    more = (from_frame(by_language["en"], "en", _seeded("more", n)) for n in range(FOR_COMMANDS))
    framed += [sample for sample in more if sample.labels["does"] != "nothing"]
    pools = defaultdict(list)
    for sample in natural + framed[::4]:
        for piece in sample.pieces:
            if slot := _slot(piece, sample.labels["language"]):
                pools[slot].append(piece.text.strip())
    swapped = [_swapped(s, pools, _seeded(s.text, n)) for s in natural for n in range(VARIANTS)]
    typed = []
    for number, sample in enumerate(swapped + framed):
        random = _seeded(sample.text, number % VARIANTS)
        sample = _of_videos(sample, by_language[sample.labels["language"]], random)
        typed.append(in_chat(as_typed(sample, random), random))
    unique = {(s.text, s.thread): s for s in typed + natural if s.text.strip()}
    return natural + framed, list(unique.values())
