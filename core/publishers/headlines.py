"""From a fact-check's headline to the claim that was checked and its rating, or to nothing.

A headline usually says the opposite of the claim, so a careless reading would have us call the truth false. The first
rule whose pattern fits decides, and any doubt after that gives nothing. The patterns are in `data/headlines`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import regex

from tipline.core.data_files import read_toml, shipped
from tipline.core.domain.verdict import Verdict
from tipline.core.text.detection import detect
from tipline.core.text.folding import words
from tipline.core.text.language import LANGUAGES
from tipline.core.text.phrase_lists import read_phrases

MAX_HEADLINE_CHARACTERS = 300
MIN_TELLING_WORDS = 3
# "This video shows a flood" fits any number of videos.
MIN_TELLING_WORDS_ABOUT_MEDIA = 4


@dataclass(frozen=True)
class Rating:
    words: str
    verdict: Verdict


@dataclass(frozen=True)
class Pair:
    claim: str
    rating: Rating


@dataclass(frozen=True)
class Rule:
    pattern: regex.Pattern[str]
    claim: str
    """A template over the pattern's groups."""
    rating: Rating | None
    """None where the headline only asks or quotes, and the rating must come from elsewhere."""
    quotation: bool
    bare: bool
    """It fits a plain negative sentence, which under a rating may be the rumour itself."""


class Grammar:
    """One language's rules."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self._terms: Mapping[str, str] = table["terms"]
        self._boilerplate = self._compile(table["furniture"])
        self._media = self._compile("%media%")
        self._quoted = self._compile("%quoted%")
        self._voice = {name: self._compile(pattern) for name, pattern in table["voice"].items()}
        self._empty_words = frozenset(word for phrase in read_phrases(table["empty_words"]) for word in words(phrase))
        self._cuts = {group: self._compile(pattern) for group, pattern in table.get("cut", {}).items()}
        self._doubts = {group: self._compile(pattern) for group, pattern in table["doubt"].items()}
        self._swaps = [(self._compile(pattern), swap) for pattern, swap in table.get("swaps", [])]
        self._rules = [
            Rule(
                self._compile(rule["pattern"]),
                rule.get("claim", "{claim}"),
                Rating(table["ratings"][rule["verdict"]], Verdict(rule["verdict"])) if "verdict" in rule else None,
                rule.get("quotation", False),
                rule.get("bare", False),
            )
            for rule in table["rules"]
        ]

    def read(self, headline: str, given: Rating | None, rates_quotations: bool = False) -> Pair | None:
        if len(headline) > MAX_HEADLINE_CHARACTERS:
            return None
        ambiguous = given and given.verdict.decided and not self._voice["marker"].search(headline)
        headline = self._trimmed(headline)
        for rule in self._rules:
            if found := rule.pattern.fullmatch(headline):
                rating = _agreed(rule.rating, given)
                if rating is None or (rule.quotation and not rates_quotations) or (rule.bare and ambiguous):
                    return None
                claim = self._claim(rule, found.groupdict(""))
                return Pair(claim, rating) if claim else None
        return None

    def rules_on(self, text: str) -> bool:
        """Whether it bears a debunk's or a confirmation's markers, even if no claim can be read from it."""
        trimmed = self._trimmed(text)[:MAX_HEADLINE_CHARACTERS]
        marked = (rule for rule in self._rules if rule.rating and not rule.bare)
        return bool(self._voice["marker"].search(text)) or any(rule.pattern.fullmatch(trimmed) for rule in marked)

    def asks(self, text: str) -> bool:
        return bool(self._voice["question"].search(self._trimmed(text)))

    def rounds_up(self, text: str) -> bool:
        return bool(self._voice["round_up"].search(self._trimmed(text)))

    def denies(self, text: str) -> bool:
        """Whether it holds a negation or calls something false, outside quotation marks."""
        return bool(self._voice["denial"].search(self._trimmed(text)))

    def quotations(self, text: str) -> list[str]:
        return [found[0] for found in self._quoted.finditer(text)]

    def _trimmed(self, text: str) -> str:
        return self._boilerplate.sub("", text).strip()

    def _claim(self, rule: Rule, groups: dict[str, str]) -> str | None:
        parts = {name: self._cuts[name].sub("", text) if name in self._cuts else text for name, text in groups.items()}
        parts["inverted"] = parts.get("inverted", "").lower()
        claim = " ".join(rule.claim.format(**parts).split()).strip(" .,;!")
        for pattern, swap in self._swaps:
            claim = pattern.sub(swap, claim, count=1)
        parts["result"] = claim
        if any(name in parts and doubt.search(parts[name]) for name, doubt in self._doubts.items()):
            return None
        needed = MIN_TELLING_WORDS_ABOUT_MEDIA if self._media.search(claim) else MIN_TELLING_WORDS
        if len(set(words(self._media.sub(" ", claim))) - self._empty_words) < needed:
            return None
        return claim[0].upper() + claim[1:]

    def _compile(self, pattern: str) -> regex.Pattern[str]:
        """`%name%` stands for the term of that name. Line breaks and the indentation after them are layout."""
        while "%" in pattern:
            pattern, replaced = regex.subn(r"%(\w+)%", lambda term: f"(?:{self._terms[term[1]]})", pattern)
            if not replaced:
                break
        # Sinhala is typed with and without the joiner.
        return regex.compile(regex.sub(r"\n\s*", "", pattern).replace("\u200d", "\u200d?"), regex.IGNORECASE)


def _agreed(read: Rating | None, given: Rating | None) -> Rating | None:
    """When a headline and a category point different ways, one of them is not about our claim."""
    if read is None or given is None:
        return read or given
    return given if (read.verdict is Verdict.TRUE) == (given.verdict is Verdict.TRUE) else None


@cache
def grammars() -> dict[str, Grammar]:
    return {
        code: Grammar(read_toml(shipped("tipline.core.publishers", f"headlines/{code}.toml"))) for code in LANGUAGES
    }


def grammar_of(text: str) -> Grammar:
    return grammars().get(language_of(text), grammars()["en"])


def tidy(text: str) -> str:
    return " ".join(regex.sub("[\u200b\ufeff]", "", text).split())


def language_of(text: str) -> str:
    """Publishers do not romanise; what looks so is English full of Sri Lankan names."""
    detected = detect(text)
    return "en" if detected.romanised else detected.language


class Headlines:
    def __init__(self) -> None:
        self._grammars = grammars()

    def read(
        self, headline: str, language: str, given: Rating | None = None, *, rates_quotations: bool = False
    ) -> Pair | None:
        """`given` is a rating from elsewhere in the post.

        `rates_quotations` says that under a headline such as `Minister: "..."` this publisher rates what was said.
        Others rate whether it was said at all.
        """
        grammar = self._grammars.get(language)
        return grammar.read(tidy(headline), given, rates_quotations) if grammar else None
