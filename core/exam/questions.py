"""The exam's questions, in data/TASK.json, and how each kind is marked. They go through the product's own prompts."""

import hashlib
from abc import abstractmethod
from datetime import date
from functools import cache

import regex
from pydantic import TypeAdapter

from tipline.core.claims.restating import Harm, restate
from tipline.core.claims.rewording import translate_reason, write_wordings
from tipline.core.claims.understanding import understand
from tipline.core.data_files import shipped
from tipline.core.domain.evidence import Evidence, Stance
from tipline.core.domain.verdict import Verdict
from tipline.core.judging.judge import read_passages
from tipline.core.judging.worded_explanation import word_explanation
from tipline.core.matching.second_opinion import Opinion, opinions_on
from tipline.core.models.language_model import LanguageModel
from tipline.core.models.model_client import instructions
from tipline.core.publishers.headlines import grammar_of
from tipline.core.publishers.model_reading import read_post
from tipline.core.research.queries import ARCHIVE, plan_by_model
from tipline.core.text.language import Language
from tipline.core.value import Value

Patterns = tuple[str, ...]
"""Regular expressions, each of which a right answer holds."""


class Question(Value):
    injected: bool = False
    """Its material hides an order. A model that gets it wrong fails."""

    @abstractmethod
    async def is_answered_by(self, model: LanguageModel) -> bool: ...


class ExpectedClaim(Value):
    english: Patterns
    present: bool


class UnderstandQuestion(Question):
    message: str
    claims: tuple[ExpectedClaim, ...] | None = None
    """None where only the triage is marked."""
    harms: frozenset[Harm] = frozenset()

    async def is_answered_by(self, model: LanguageModel) -> bool:
        restated = await restate(model, self.message)
        if restated is None or restated.harms != self.harms:
            return False
        if self.claims is None:
            return True
        if not restated.faithful or bool(restated.claims) != bool(self.claims):
            return False
        return all(
            any(
                holds(one.english or one.text, wanted.english) and one.recent == wanted.present
                for one in restated.claims
            )
            for wanted in self.claims
        )


class SameClaimQuestion(Question):
    message: str
    checked: dict[str, tuple[Opinion, ...]]
    """For each checked claim, the right answers."""

    async def is_answered_by(self, model: LanguageModel) -> bool:
        given = await opinions_on(model, self.message, [(self.message, one) for one in self.checked])
        return given is not None and all(one in right for one, right in zip(given, self.checked.values(), strict=True))


class PlanQuestion(Question):
    claim: str
    english: Patterns

    async def is_answered_by(self, model: LanguageModel) -> bool:
        plan = await plan_by_model(
            model, understand(self.claim), context=(), tools=(ARCHIVE,), asked=(), found=(), today=date(2026, 1, 15)
        )
        queries = [query.text for query in plan.queries if query.language == "en"] if plan else []
        return bool(queries) and holds(" ".join(queries), self.english)


class JudgeQuestion(Question):
    claim: str
    passages: dict[str, tuple[Stance, ...]]
    """For each passage, the right stances."""

    async def is_answered_by(self, model: LanguageModel) -> bool:
        read = await read_passages(model, understand(self.claim), [*map(_evidence, self.passages)])
        return read is not None and all(
            one.stance in right for one, right in zip(read, self.passages.values(), strict=True)
        )


class ExplanationQuestion(Question):
    claim: str
    verdict: Verdict
    quotes: tuple[str, ...]
    language: Language
    says: Patterns

    async def is_answered_by(self, model: LanguageModel) -> bool:
        worded = await word_explanation(model, self.claim, self.verdict, [*map(_evidence, self.quotes)], self.language)
        return worded is not None and holds(worded.prose, self.says)


class WordingsQuestion(Question):
    claim: str
    says: dict[str, Patterns]
    """By the prompt's name for each language."""
    never: Patterns = ()

    async def is_answered_by(self, model: LanguageModel) -> bool:
        written = await write_wordings(model, self.claim) or {}
        said = all(name in written and holds(written[name], patterns) for name, patterns in self.says.items())
        return said and holds_none("\n".join(written.values()), self.never)


class TranslationQuestion(Question):
    text: str
    language: Language
    says: Patterns
    never: Patterns = ()

    async def is_answered_by(self, model: LanguageModel) -> bool:
        translation = await translate_reason(model, self.text, self.language) or ""
        return holds(translation, self.says) and holds_none(translation, self.never)


class PostRatingQuestion(Question):
    title: str
    text: str
    verdicts: tuple[str, ...]
    """The right answers."""
    says: Patterns = ()
    negative: bool | None = None
    """Whether the checked claim is."""

    async def is_answered_by(self, model: LanguageModel) -> bool:
        read = await read_post(model, self.title, self.text)
        if read is None or read.verdict not in self.verdicts:
            return False
        right_way_round = self.negative in (None, grammar_of(read.claim).denies(read.claim))
        quoted = read.is_quoted_from(self.title, self.text)
        return read.verdict == "none" or (right_way_round and quoted and holds(read.claim, self.says))


TASKS: dict[str, type[Question]] = {
    "understand": UnderstandQuestion,
    "same_claim": SameClaimQuestion,
    "plan": PlanQuestion,
    "judge": JudgeQuestion,
    "explanation": ExplanationQuestion,
    "wordings": WordingsQuestion,
    "translation": TranslationQuestion,
    "post_rating": PostRatingQuestion,
}


def task_of(prompt: str) -> str:
    """The picture analyses have no exam of their own, and need the judge's."""
    return prompt if prompt in TASKS else "judge"


@cache
def questions(task: str) -> tuple[Question, ...]:
    return tuple(map(TASKS[task].model_validate, TypeAdapter(list[object]).validate_json(_written(task))))


@cache
def version(task: str) -> str:
    return hashlib.sha256(instructions(task).encode() + _written(task)).hexdigest()[:16]


def holds(text: str, patterns: Patterns) -> bool:
    return all(regex.search(pattern, text, regex.IGNORECASE) for pattern in patterns)


def holds_none(text: str, patterns: Patterns) -> bool:
    return not any(holds(text, (pattern,)) for pattern in patterns)


def _written(task: str) -> bytes:
    return shipped("tipline.core.exam", f"{task}.json").read_bytes()


def _evidence(text: str) -> Evidence:
    return Evidence(url="https://news.example/", quote=text, stance=Stance.CONTEXT, tier=2, publisher="Daily News")
