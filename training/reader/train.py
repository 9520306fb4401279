"""Trains the reader's heads, a process each, and lists the words that it may pass over.

    python -m training.reader.train [--more] [CACHE]

With --more, the shipped heads go on for a few minutes, which is enough to learn a few new frames.
CACHE is a file that keeps the encoder's features between runs. Prints how many of the held-out
wordings get every label right.
"""

import argparse
import multiprocessing
import pickle
import random
import re
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import nn

from photoseeker.models import fitted
from photoseeker.models.blocks.trial import has_native_bf16
from photoseeker.models.reader.tagger import (
    DROPOUT,
    HEADS,
    LAYERS,
    OF_QUESTION,
    OF_THREAD,
    OF_WORDS,
    thread_input,
)
from photoseeker.models.reader.word_encoder import FEATURES, READER, Split, WordEncoder
from training.reader import generate
from training.reader.encoder import TorchEncoder
from training.reader.markup import Sample

LABELS = OF_WORDS | OF_QUESTION
WORD_WIDTH, STATE_WIDTH, WORD_DROPOUT = 192, 128, 0.05
EPOCHS, BATCH, RATE, PIECES_AT_ONCE, IGNORED = 12, 64, 4e-3, 1500, -100
LOSS_WEIGHTS = {"side": 3.0, "kind": 1.5, "link": 0.8, "unit": 0.5, "asks": 0.5, "intent": 1.0}
# For --more, which takes only so large a share of the generated searches, and repeats the misread.
MORE_EPOCHS, MORE_RATE, MORE_SHARE, REPEATS = 3, 7e-4, 3, 3
OTHER_WEIGHT, FILLER_SHARE = 0.3, 0.3
# Features are standardised, so a byte holds them well.
BYTE_SCALE = 24
# The words' features, the threads, and the right labels.
Batch = tuple[torch.Tensor, torch.Tensor, dict[str, torch.Tensor]]


class Network(nn.Module):
    """`Head` in photoseeker/models/reader/tagger.py is its twin in numpy."""

    def __init__(self) -> None:
        super().__init__()
        width = 2 * STATE_WIDTH + WORD_WIDTH
        self.words = nn.Linear(FEATURES, WORD_WIDTH)
        self.thread = nn.Linear(len(OF_THREAD), WORD_WIDTH)
        self.layers = nn.ModuleList(
            nn.LSTM(given, STATE_WIDTH, batch_first=True, bidirectional=True)
            for given in [WORD_WIDTH, *[2 * STATE_WIDTH] * (LAYERS - 1)]
        )
        self.attention = nn.Linear(width, len(OF_QUESTION))
        self.out = nn.ModuleDict({name: nn.Linear(width, len(v)) for name, v in LABELS.items()})
        self.thinned = nn.Dropout(DROPOUT)

    def forward(self, features: torch.Tensor, thread: torch.Tensor) -> dict[str, torch.Tensor]:
        x = self.words(features)
        if self.training:
            x = x * (torch.rand(*x.shape[:2], 1) > WORD_DROPOUT)
        x = words = self.thinned(x + self.thread(thread)[:, None])
        for layer in self.layers:
            x = self.thinned(layer(x)[0])
        x = torch.cat([x, words], 2)
        pooled = self.attention(x).softmax(1).transpose(1, 2) @ x
        return {name: self.out[name](x) for name in OF_WORDS} | {
            name: self.out[name](pooled[:, n]) for n, name in enumerate(OF_QUESTION)
        }


def targets(sample: Sample, split: Split) -> dict[str, list[int] | int]:
    owners = [number for number, piece in enumerate(sample.pieces) for _ in piece.text]
    found, last = defaultdict(list), None
    for start, end in split.spans:
        owner = owners[(start + end - 1) // 2]
        piece = sample.pieces[owner]
        values = vars(piece) | ({"opens": "no"} if owner == last else {})
        counts = dict.fromkeys(("link", "unit"), piece.side == "clue")
        counts["opens"], last = piece.side != "none", owner
        for name, names in OF_WORDS.items():
            found[name].append(names.index(values[name]) if counts.get(name, True) else IGNORED)
    return found | {name: OF_QUESTION[name].index(value) for name, value in sample.labels.items()}


def by_length(samples: list[Sample], encoder: WordEncoder, known: dict) -> list[Batch]:
    """Samples with equally many words, so that nothing is padded. `known` gains the features."""
    splits, new, groups = [encoder.split(s.text) for s in samples], defaultdict(list), {}
    for split in set(splits) - known.keys():
        new[len(split.ids)].append(split)
    for length, own in new.items():
        size = 1 + PIECES_AT_ONCE // length
        for some in (own[start : start + size] for start in range(0, len(own), size)):
            for split, features in zip(some, encoder.features(some), strict=True):
                known[split] = (BYTE_SCALE * features).round().clip(-127, 127).astype(np.int8)
    for sample, split in zip(samples, splits, strict=True):
        entry = known[split], thread_input(sample.thread), targets(sample, split)
        groups.setdefault(len(split.spans), []).append(entry)
    return [
        (
            torch.from_numpy(np.stack(features)),
            torch.from_numpy(np.stack(threads)),
            {name: torch.tensor([right[name] for right in rights]) for name in LABELS},
        )
        for features, threads, rights in (zip(*group, strict=True) for group in groups.values())
    ]


def batches(groups: list[Batch]) -> list[tuple[Batch, torch.Tensor]]:
    found = [
        (group, rows)
        for group in groups
        for rows in torch.randperm(len(group[0])).tensor_split(1 + len(group[0]) // BATCH)
    ]
    random.shuffle(found)
    return found


def loss_of(logits: dict[str, torch.Tensor], right: dict[str, torch.Tensor]) -> torch.Tensor:
    total = torch.zeros(())
    for name, wanted in right.items():
        if (wanted != IGNORED).any():
            given = logits[name].flatten(0, -2).float()
            loss = nn.functional.cross_entropy(given, wanted.flatten(), label_smoothing=0.01)
            total = total + LOSS_WEIGHTS.get(name, OTHER_WEIGHT) * loss
    return total


@torch.no_grad()
def rightly_read(network: Network, group: Batch) -> dict[str, torch.Tensor]:
    """For each label, and for all together, which samples get it right."""
    features, threads, right = group
    logits, found = network.eval()(features / BYTE_SCALE, threads), {}
    for name, wanted in right.items():
        fits = (logits[name].argmax(-1) == wanted) | (wanted == IGNORED)
        found[name] = fits.reshape(len(fits), -1).all(1)
    return found | {"all": torch.stack(list(found.values())).all(0)}


def report(network: Network, groups: list[Batch]) -> str:
    each = [rightly_read(network, group) for group in groups]
    shares = {name: torch.cat([own[name] for own in each]).float().mean() for name in each[0]}
    return ", ".join(f"{name} {share:.2f}" for name, share in shares.items())


def shipped_head(number: int) -> Network:
    network, shipped = Network(), load_file(fitted.READER_HEAD)
    network.load_state_dict({name: heads[number] for name, heads in shipped.items()})
    return network


def with_misread(groups: list[Batch], framed: list[Batch]) -> list[Batch]:
    """A new frame has too few samples to outweigh what the heads have learned, unless repeated."""
    network, by_words = shipped_head(0), {group[0].shape[1]: group for group in groups}
    for group in framed:
        rows = (~rightly_read(network, group)["all"]).nonzero().flatten().repeat(REPEATS)
        if usual := by_words.get(group[0].shape[1]):
            features, threads = (torch.cat([usual[n], group[n][rows]]) for n in (0, 1))
            right = {name: torch.cat([usual[2][name], group[2][name][rows]]) for name in LABELS}
            by_words[features.shape[1]] = features, threads, right
    return list(by_words.values())


def fit(groups: list[Batch], held_out: list[Batch], seed: int, goes_on: bool) -> Network:
    torch.set_num_threads(1)  # A second thread gains nothing on so small a network.
    torch.manual_seed(seed)
    random.seed(seed)
    epochs, rate = (MORE_EPOCHS, MORE_RATE) if goes_on else (EPOCHS, RATE)
    network, steps = shipped_head(seed) if goes_on else Network(), epochs * len(batches(groups))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.1)
    for epoch in range(epochs):
        for (features, threads, right), rows in batches(groups):
            with torch.autocast("cpu", enabled=has_native_bf16()):
                logits = network.train()(features[rows] / BYTE_SCALE, threads[rows])
            loss = loss_of(logits, {name: values[rows] for name, values in right.items()})
            optimiser.zero_grad()
            (loss * len(rows) / BATCH).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
        print(f"head {seed + 1}, epoch {epoch + 1}: {report(network, held_out)}", flush=True)
    return network


def fit_heads(groups: list[Batch], held_out: list[Batch], goes_on: bool) -> dict[str, torch.Tensor]:
    """Their weights, stacked. The processes are forked, so that they share the samples."""
    forking = multiprocessing.get_context("fork")
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(seed)) for seed in range(HEADS)]

        def work(seed: int) -> None:
            save_file(fit(groups, held_out, seed, goes_on).state_dict(), paths[seed])

        workers = [forking.Process(target=work, args=(seed,)) for seed in range(HEADS)]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
        heads = list(map(load_file, paths))
        return {name: torch.stack([head[name] for head in heads]).half() for name in heads[0]}


def filler_words(samples: list[Sample], encoder: WordEncoder) -> list[str]:
    """Those that stand outside every mark often enough."""
    seen, passed_over = Counter[str](), Counter[str]()
    for sample in samples:
        if sample.labels["intent"] != "other":
            split = encoder.split(sample.text)
            right = targets(sample, split)
            for (start, end), *labels in zip(
                split.spans, right["side"], right["kind"], strict=True
            ):
                seen[word := sample.text[start:end].lower()] += 1
                passed_over[word] += not any(labels)
    found = (word for word, times in seen.items() if passed_over[word] >= FILLER_SHARE * times)
    return sorted(word for word in found if re.fullmatch(r"[^\W\d]+", word))


def main(cache: Path | None, goes_on: bool) -> None:
    list(READER.install())
    encoder, (natural, held_out) = TorchEncoder(), generate.wordings()
    written, typed = generate.training_samples(natural)
    if goes_on:
        typed = [
            sample
            for number, sample in enumerate(typed[: -len(natural)])
            if number % MORE_SHARE == 0 or sample.labels["does"] != "nothing"
        ] + natural
    unseen = {sample.text for sample in held_out}
    typed = [sample for sample in typed if sample.text not in unseen]
    known = pickle.loads(cache.read_bytes()) if cache and cache.exists() else {}
    groups = [by_length(samples, encoder, known) for samples in (typed, held_out)]
    if goes_on:
        groups[0] = with_misread(groups[0], by_length(written[len(natural) :], encoder, known))
    if cache:
        cache.write_bytes(pickle.dumps(known))
    samples = sum(len(group[0]) for group in groups[0])
    print(f"{samples:,} samples; {len(held_out)} held out", flush=True)
    known.clear()
    save_file(fit_heads(groups[0], groups[1], goes_on), fitted.READER_HEAD)
    fitted.READER_FILLER.write_text("\n".join(filler_words(written, encoder)) + "\n", "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", nargs="?", type=Path)
    parser.add_argument("--more", action="store_true")
    arguments = parser.parse_args()
    main(arguments.cache, arguments.more)
