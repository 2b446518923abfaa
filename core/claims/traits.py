"""Open questions about a statement, each answered by a logistic regression that benchmarks/claim_traits.py fits."""

import json
from functools import cache
from itertools import pairwise
from math import exp
from typing import Literal

from tipline.core.claims.parsing import Parsed
from tipline.core.claims.vocabulary import vocabulary
from tipline.core.data_files import shipped
from tipline.core.text.romanised import sound

Trait = Literal["alert", "lore", "aside", "rule", "topic"]
_REACH = 3


def chance(trait: Trait, statement: Parsed, at: int | None = None) -> float:
    """With `at`, the question is about the word that starts at that offset."""
    weights, found = _weights()[trait], features(statement, at)
    return 1 / (1 + exp(-weights[""] - sum(weights.get(name, 0) * value for name, value in found.items())))


def features(statement: Parsed, at: int | None = None) -> dict[str, float]:
    """Character n-grams, words and their pairs, and glossary keys, which carry over between languages."""
    terms, place = list(statement.terms), 0
    if centre := next((term for term in terms if term.start == at), None):
        terms = [term for term in terms if term.sentence == centre.sentence]
        place = min(terms.index(centre), _REACH)
        terms = terms[terms.index(centre) - place :][: place + _REACH + 1]
    spelt = [f" {sound(term.folded) if statement.language == 'si' else term.folded} " for term in terms]
    grams = {word[start : start + size] for word in spelt for size in (3, 4) for start in range(len(word) - size + 1)}
    keys = [word if term.kind in ("word", "stop") else term.key for term, word in zip(terms, spelt, strict=True)]
    kinds = ["^", *(vocabulary().groups.get(term.key, term.kind) for term in terms), "$"]
    tags = {f"={one}" for one in (*spelt, *keys, *kinds[1:-1], f"length {min(len(terms), 7)}")}
    tags |= {f"{one}+{other}" for row in (keys, kinds) for one, other in pairwise(row)}
    if centre:
        tags |= {f"{near - place}:{key}" for row in (keys, kinds[1:-1]) for near, key in enumerate(row)}
        tags.add(f"sentences {min(statement.terms[-1].sentence, 1)}")
    return {name: len(group) ** -0.5 for group in (grams, tags) for name in group}


@cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(shipped("tipline.core.claims", "traits.json").read_bytes()))
