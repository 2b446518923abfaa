"""How much wording two texts share, with rare words counting most."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import hypot, log, log10

from tipline.core.archive.ngrams import SINHALA, letter_grams, sound_grams
from tipline.core.text.detection import detect
from tipline.core.text.folding import is_sinhala, words
from tipline.core.text.frequencies import frequencies

Weights = Mapping[str, float]
STEM = 5
WORDS_REMEMBERED = 8192


@dataclass(frozen=True)
class TermWeights:
    """Each kind of piece, with its weight."""

    stems: Weights
    pairs: Weights
    grams: Weights
    sounds: Weights


@lru_cache(WORDS_REMEMBERED)
def rarity(word: str) -> float:
    """Near 0 for "the", and 1 for a word that is seldom seen."""
    if is_sinhala(word):
        # There is no frequency list for Sinhala; its common words are short.
        return min(0.8, 0.15 * len(word))
    if word[0].isdigit():
        return min(0.9, 0.3 + 0.15 * len(word))
    share = max(frequencies("en").get(word, 0), frequencies("es").get(word, 0), 1e-6)
    return max(0.02, (-log10(share) - 2) / 4)


@lru_cache(WORDS_REMEMBERED)
def _weighed_grams(word: str) -> Weights:
    return dict.fromkeys(letter_grams([word]), rarity(word))


@lru_cache(1024)
def stored_wording(text: str, *, sounds: bool) -> TermWeights:
    """For the archive's texts, which come up again and again. A user's text is not kept in memory. Only a Sinhala
    message needs `sounds`, for which the text's language must first be detected."""
    return wording(text, romanised=sounds and detect(text).romanised)


def wording(text: str, *, romanised: bool = False) -> TermWeights:
    found = words(text)
    rarities = {word: rarity(word) for word in dict.fromkeys(found)}
    stems: dict[str, float] = {}
    grams: dict[str, float] = {}
    for word in sorted(rarities, key=rarities.__getitem__):
        stems[word[:STEM]] = rarities[word]
        grams.update(_weighed_grams(word))
    pairs = {f"{one[:STEM]} {two[:STEM]}": (rarities[one] + rarities[two]) / 2 for one, two in pairwise(found)}
    sounds = dict.fromkeys(sound_grams(text), 1.0) if romanised or SINHALA.search(text) else {}
    return TermWeights(stems, pairs, grams, sounds)


class Distinctness:
    """Weighs down what many candidates share: among checks on vaccines, "vaccine" tells nothing."""

    def __init__(self, candidates: Iterable[Iterable[str]]) -> None:
        self._holders: Counter[str] = Counter()
        for pieces in candidates:
            self._holders.update(pieces)
        self._factors = [1 / (1 + 0.5 * log(max(count, 1))) for count in range(max([0, *self._holders.values()]) + 1)]

    def __call__(self, weights: Weights) -> Weights:
        return {piece: weight * self._factors[self._holders[piece]] for piece, weight in weights.items()}


def shared(one: Weights, other: Weights) -> float:
    return sum(one[piece] * other[piece] for piece in one.keys() & other.keys())


def size(weights: Weights) -> float:
    return hypot(*weights.values())


def cosine(one: Weights, other: Weights) -> float:
    return common / (size(one) * size(other)) if (common := shared(one, other)) else 0.0


def covered(one: Weights, by: Weights) -> float:
    """The share of `one` that the other holds too."""
    return sum(one[piece] ** 2 for piece in one.keys() & by.keys()) / (size(one) ** 2 or 1.0)
