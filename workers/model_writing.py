"""The language model's background work: its exam, wordings and translations, unrated posts, and editors' reasons."""

import asyncio
from dataclasses import dataclass

from sqlalchemy import delete, exists, select

from tipline.core.archive.model_texts import ModelTexts, TextRequest
from tipline.core.archive.ratings import Ratings
from tipline.core.archive.text_requests import TextKind, reason_of, useful_texts
from tipline.core.archive.unrated_entries import UnratedEntries
from tipline.core.claims.rewording import translate_reason, write_wordings
from tipline.core.domain.entries import Article
from tipline.core.exam.examined_model import RETRY_SECONDS, ExaminedModel
from tipline.core.jobs.repeats import repeats
from tipline.core.jobs.tables import jobs
from tipline.core.judging.cues import cues
from tipline.core.loops import keep_doing, until_first
from tipline.core.models.language_model import LANGUAGE_NAMES
from tipline.core.models.token_usage import TokenUsage
from tipline.core.publishers.model_reading import checked_reading, read_post
from tipline.workers.reason_writing import ReasonWriting

IDLE_SECONDS = 2.0
EDITOR_SECONDS = 0.5
UNANSWERED_SECONDS = 120.0


@dataclass(frozen=True)
class ModelWriting:
    model: ExaminedModel
    texts: ModelTexts
    usage: TokenUsage
    """With the part of the daily budget after which the rest is left to users."""
    unrated: UnratedEntries
    ratings: Ratings
    reasons: ReasonWriting

    async def run(self) -> None:
        await until_first(
            keep_doing(self._examine, RETRY_SECONDS),
            keep_doing(self.write_next, IDLE_SECONDS),
            keep_doing(self.reasons.write_next, EDITOR_SECONDS),
        )

    async def write_next(self) -> float | None:
        """Writes one text or reads one post, unless a user is waiting. Returns the pause, as `keep_doing` takes it."""
        kinds: list[TextKind] = [*LANGUAGE_NAMES] if await self.model.trust("translation") else []
        if await self.model.trust("wordings"):
            kinds.append("wordings")
        async with self.texts.database.reading() as connection:
            busy = await connection.scalar(select(exists().where(jobs.c.due_at.is_not(None), ~jobs.c.background)))
        if busy or await self.usage.over_budget():
            return None
        if request := await self.texts.take(kinds):
            return 0 if await self._answer(request) else UNANSWERED_SECONDS
        if await self.unrated.any_for_model() and await self.model.trust("post_rating"):
            return 0 if await self._read_post() else UNANSWERED_SECONDS
        return None

    async def _read_post(self) -> bool:
        """False if the model gave no answer."""
        taken = await self.unrated.take_for_model()
        if taken is None or not isinstance(article := taken.entry, Article):
            return True
        if cues("instruction", f"{article.title}\n{article.text}"):
            await self.unrated.save_reading(taken, None)
            return True
        if answer := await read_post(self.model, article.title, article.text):
            await self.unrated.save_reading(
                taken, await asyncio.to_thread(checked_reading, article, answer, self.ratings)
            )
        return answer is not None

    async def _examine(self) -> None:
        await self.model.examine()

    async def _answer(self, request: TextRequest) -> bool:
        fact_check = request.fact_check
        source = fact_check.claim if request.kind == "wordings" else reason_of(fact_check)
        wanted = request.kind in useful_texts(fact_check) and not cues("instruction", source)
        if request.kind == "wordings":
            wordings = await write_wordings(self.model, source) if wanted else {}
            if wordings is not None:
                await self.texts.save_wordings(request, [*wordings.values()])
            return wordings is not None
        translation = await translate_reason(self.model, source, request.kind) if wanted else ""
        if translation is not None:
            await self.texts.save_translation(request, translation)
        if translation:
            # Or repeats of a message would go on getting the answer that lacks it.
            async with self.texts.database.writing() as connection:
                await connection.execute(
                    delete(repeats).where(repeats.c.body.contains(fact_check.url, autoescape=True))
                )
        return translation is not None
