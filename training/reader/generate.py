"""Makes training samples: frames filled in, wordings with their phrases swapped, then slips."""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from training.reader.markup import Piece, Sample, lines_of, read_line

HERE = Path(__file__).parent
FROM_FRAMES = {
    "en": 14_000,
    "de": 700,
    "es": 700,
    "zh": 700,
    "ja": 300,
    "fr": 120,
    "it": 120,
    "pt": 120,
}
VARIANTS, HELD_OUT_EVERY = 5, 10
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


def _tidied(line: str) -> str:
    """Empty choices leave spaces and commas behind."""
    line = re.sub(r"(\{[\w+:]+ ) +| +(?=[},.;?!)]|:(?!:))|(?<=\() +", r"\1", " ".join(line.split()))
    line = re.sub(r"[,;](?=[,.;:?!])|^[ ,.]+", "", line)
    line = re.sub(r"\ba (?=(\{[\w+:]+ )?[aeio])", "an ", line)
    return line + ")" * (line.count("(") - line.count(")"))


def from_frame(grammar: Grammar, language: str, random: Random) -> Sample:
    header, _, text = random.choice(grammar.frames).partition("::")
    if "intent" not in header:
        text = "<pre> " * (random.random() < 0.1) + text + " <post>" * (random.random() < 0.12)
    text = grammar.filled(text, random)
    header = " ".join([header, *INLINE_LABEL.findall(text)])
    text = _tidied(INLINE_LABEL.sub("", text))
    if text[-1] not in ".?!？。" and language not in UNSPACED:
        text += random.choice(["", "", "", ".", "?"])
    if language in UNSPACED:
        text = re.sub(r"(\{[\w+:]+ )| ", r"\1", text)
    return read_line(f"{header} :: {text}", language)


def wordings() -> tuple[list[Sample], list[Sample]]:
    """Those to train on, and those held out."""
    kept, held_out = [], []
    for path in sorted((HERE / "wordings").glob("*.txt")):
        for line, language in lines_of(path):
            sample = read_line(line, language)
            is_held = zlib.crc32(sample.text.encode()) % HELD_OUT_EVERY == 0
            (held_out if is_held else kept).append(sample)
    return kept, held_out


def _slot(piece: Piece, language: str) -> tuple[object, ...] | None:
    """Pieces with the same slot can stand in for each other."""
    if piece.kind in ("date", "place", "near", "words", "album", "folder", "tag", "camera"):
        has_lead = piece.kind == "date" and re.match(r"(?i)bef|aft|sin|bet|unt|from", piece.text)
        return language, piece.kind, bool(has_lead)
    if piece.kind != "subject" or piece.side == "none" or len(piece.text.strip()) < 3:
        return None
    start = next((n for n, pattern in enumerate(STARTS) if pattern.match(piece.text)), None)
    referent = piece.link if piece.link in ("person", "thing") else ""
    is_short = piece.side in ("without", "unlike", "also") or len(piece.text.split()) < 2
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
    framed = [
        from_frame(grammar, language, _seeded(language, number))
        for language, grammar in grammars().items()
        for number in range(FROM_FRAMES[language])
    ]
    pools = defaultdict(list)
    for sample in natural + framed[::4]:
        for piece in sample.pieces:
            if slot := _slot(piece, sample.labels["language"]):
                pools[slot].append(piece.text.strip())
    swapped = [_swapped(s, pools, _seeded(s.text, n)) for s in natural for n in range(VARIANTS)]
    typed = [as_typed(s, _seeded(s.text, n % VARIANTS)) for n, s in enumerate(swapped + framed)]
    unique = {sample.text: sample for sample in typed + natural if sample.text.strip()}
    return natural + framed, list(unique.values())
