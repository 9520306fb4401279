"""What a few thousand nouns tell of a text: its look-alikes, its parts, and how general it is."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from photoseeker.library.index.vectors import Floats
from photoseeker.models.clip.bank import kinds_of_nouns, nouns
from photoseeker.search.scoring.normalisation import leading, mean_of_best
from photoseeker.search.text.english import canonical, foreignness, is_foreign, thing_named

KIN, CLOSE_KIN, BEST_KIN, NEAREST = 128, 20, 8, 50
LONGEST_NOUN, MOST_PARTS = 3, 3
TRANSLATION = 0.5


@dataclass(frozen=True, eq=False)
class Family:
    """A text's vector, then those of its kin: the nouns that are nearest, by their `closeness`."""

    vectors: Floats
    closeness: Floats

    def margins(self, cosines: Floats) -> dict[str, Floats]:
        """From photos' cosines to its `vectors`. A heron fits "heron" better than "pelican"."""
        own, kin = cosines[:, 0], cosines[:, 1:]
        good = np.partition(kin, -BEST_KIN, axis=1)[:, -BEST_KIN:]
        return {
            "cosine": own,
            "over_best_kin": own - kin.max(axis=1),
            "over_good_kin": own - good.mean(axis=1),
            "over_close_kin": own - kin[:, :CLOSE_KIN].mean(axis=1),
            "over_closest_kin": own - kin[:, :CLOSE_KIN].max(axis=1),
            "closeness_of_best_kin": self.closeness[kin.argmax(axis=1)],
        }


@dataclass(frozen=True, eq=False)
class Relatives:
    """The family of a text, and those of the nouns in it, of which the first names its subject.

    `kinds` are the vectors of the nouns that it takes in, as "dog" does "poodle". They are not
    among its kin, since they are no rivals. `traits` describe the text itself.
    """

    family: Family
    kinds: Floats
    parts: list[Family]
    traits: dict[str, float]


class Nouns:
    """Its methods take texts in their canonical wording."""

    def __init__(self, vectors: Floats) -> None:
        self._vectors = vectors
        self._names = nouns()[: len(vectors)]
        self._number_of = {noun: number for number, noun in enumerate(self._names)}
        self._kinds_of = kinds_of_nouns()
        self._centre = vectors.mean(axis=0)
        self._directions = vectors - self._centre
        self._directions /= np.linalg.norm(self._directions, axis=1, keepdims=True)

    def vector(self, text: str) -> Floats | None:
        return self._vectors[self._number_of[text]] if text in self._number_of else None

    def _closeness(self, vector: Floats) -> Floats:
        """Cosines, with what all texts share taken out."""
        direction = vector - self._centre
        return np.asarray(self._directions @ direction / np.linalg.norm(direction))

    def in_english(self, text: str, vector: Floats) -> str:
        """The noun that a foreign word means, so that both find the same photos; else the text."""
        closeness = self._closeness(vector)
        noun = self._names[int(closeness.argmax())]
        # The model also hears "hamburger" in "Burg".
        is_meant = closeness.max() >= TRANSLATION and text not in noun
        return noun if is_meant and is_foreign(text) else text

    def _kinds(self, text: str) -> list[int]:
        """It is the first of them, if it is a noun."""
        longer = (noun for noun in self._number_of if noun.endswith(f" {text}"))
        kinds = (text, *self._kinds_of.get(text, longer))
        return [self._number_of[kind] for kind in kinds if kind in self._number_of]

    def kinds_of(self, text: str) -> list[str]:
        """As "poodle" is of "dog". A family, such as "farm animal", gives way to its own kinds."""
        found = (self._names[number] for number in self._kinds(text))
        return [kind for name in found if name != text for kind in self._kinds_of.get(name, [name])]

    def nearest(self, photos: Floats) -> list[str]:
        """The noun that fits each photo best."""
        return [self._names[number] for number in (photos @ self._vectors.T).argmax(axis=1)]

    def _family(self, text: str, vector: Floats) -> Family:
        closeness = self._closeness(vector)
        closeness[self._kinds(text)] = -np.inf
        kin = leading(closeness, KIN)
        return Family(np.vstack([vector, self._vectors[kin]]), closeness[kin])

    def _nouns_in(self, text: str) -> Iterator[str]:
        """From the last. The longest count, so "ice cream" is not also "ice"."""
        words = text.split()
        while words:
            endings = (canonical(" ".join(words[-size:])) for size in range(LONGEST_NOUN, 0, -1))
            if noun := next((ending for ending in endings if ending in self._number_of), ""):
                yield noun
            del words[-len(noun.split() or [""]) :]

    def relatives(self, text: str, vector: Floats) -> Relatives:
        family = self._family(text, vector)
        found = dict.fromkeys([*self._nouns_in(thing_named(text)), *self._nouns_in(text)])
        parts = [noun for noun in found if noun != text][:MOST_PARTS]
        cosines = self._vectors @ vector
        kinds = np.vstack([vector, self._vectors[self._kinds(text)]])
        traits = {
            # A general word, such as "bird", is near to many nouns.
            "mean_to_nouns": float(cosines.mean()),
            "spread_to_nouns": float(cosines.std()),
            "to_nearest_nouns": mean_of_best(cosines, NEAREST),
            "closest_kin": float(family.closeness[0]),
            "close_kin": float(family.closeness[:CLOSE_KIN].mean()),
            "length": float(np.log(max(1, len(text.split())))),
            "is_noun": float(text in self._number_of),
            # Another language scores lower on every photo, and loses to the English kin.
            "foreignness": 0.0 if text in self._number_of else foreignness(text),
            "has_part": float(len(parts) > 0),
            "has_parts": float(len(parts) > 1),
        }
        families = [self._family(noun, self._vectors[self._number_of[noun]]) for noun in parts]
        return Relatives(family, kinds, families, traits | {"kinds": float(np.log(len(kinds)))})
