"""The research agent: it searches and reads, and hands over evidence. It gives no verdict."""

import asyncio
import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sqlalchemy.exc import SQLAlchemyError

from tipline.core.archive.search import ArchiveSearch
from tipline.core.archive.store import Archive
from tipline.core.claims.claim import Claim
from tipline.core.domain.entries import Article
from tipline.core.domain.evidence import Stance
from tipline.core.failures import cause_of
from tipline.core.judging.assessed_evidence import AssessedEvidence
from tipline.core.models.text_models import TextModels
from tipline.core.research.queries import ARCHIVE, SearchPlan
from tipline.core.research.quotes import EvidencePage, candidate_quotes
from tipline.core.research.relevance import RelevantQuote, relevant
from tipline.core.text.folding import words
from tipline.core.web.addresses import page_key
from tipline.core.web.credibility import Credibility
from tipline.core.web_search.query import Found, SearchQuery
from tipline.core.web_search.sources import LiveSources

log = logging.getLogger(__name__)

PASSAGES_FOR_CLAIM = 12
PASSAGES_FOR_QUERY = 4
KEPT_PAGES = 3
KEPT_CHARACTERS = 12_000


@dataclass(frozen=True)
class ResearchAgent:
    models: TextModels
    archive: Archive
    search: ArchiveSearch
    live: LiveSources | None
    credibility: Credibility

    def tools(self, *, offline: bool) -> tuple[str, ...]:
        return (ARCHIVE,) if offline or self.live is None else (ARCHIVE, *self.live.names)

    async def gather(
        self, claim: Claim, plan: SearchPlan, *, forwarded: Collection[str], offline: bool
    ) -> tuple[list[EvidencePage], Found | None]:
        """The archive and the live sources at once."""
        tools = plan.tools or self.tools(offline=offline)
        only = [tool for tool in plan.tools if tool != ARCHIVE]
        async with asyncio.TaskGroup() as group:
            live = None
            if self.live and set(tools) - {ARCHIVE}:
                live = group.create_task(self.live.search(plan.queries, only=only, exclude=forwarded))
            held = group.create_task(self._from_archive(claim, plan.queries))
        found = live.result() if live else None
        pages = {page_key(page.article.url) or page.article.url: page for page in [*_live_pages(found), *held.result()]}
        for url in forwarded:
            pages.pop(page_key(url), None)
        return list(pages.values()), found

    async def read(self, claim: Claim, pages: Sequence[EvidencePage]) -> list[RelevantQuote]:
        return await asyncio.to_thread(lambda: relevant(claim, candidate_quotes(claim, pages), self.models))

    async def keep(self, pages: Sequence[EvidencePage], assessed: Sequence[AssessedEvidence]) -> None:
        """Indexes the reliable pages that took a side, where their source's terms allow it."""
        useful = {
            one.evidence.url for one in assessed if one.evidence.tier < 3 and one.evidence.stance != Stance.CONTEXT
        }
        finds = [page.article for page in pages if page.storable and page.article.url in useful][:KEPT_PAGES]
        if not finds:
            return
        try:
            held = await self.archive.get(Article, [article.url for article in finds])
            cut = [one.model_copy(update={"text": one.text[:KEPT_CHARACTERS]}) for one in finds if one.url not in held]
            if cut:
                await self.archive.add(cut)
        except SQLAlchemyError as error:
            log.warning("Could not keep the pages found (%s); the check goes on.", cause_of(error))

    async def _from_archive(self, claim: Claim, queries: Sequence[SearchQuery]) -> list[EvidencePage]:
        own = set(words(claim.statement))
        searches = [(text, PASSAGES_FOR_CLAIM) for text in (claim.statement, claim.english) if text]
        searches += [(query.text, PASSAGES_FOR_QUERY) for query in queries if not set(words(query.text)) <= own]
        pages: dict[str, EvidencePage] = {}
        for text, limit in searches:
            for rank, passage in enumerate(await self.search.passages(text, limit)):
                page = pages.get(passage.article.url) or EvidencePage(passage.article, rank=rank)
                pages[passage.article.url] = replace(page, passages=(*page.passages, passage.text))
        return list(pages.values())


def _live_pages(found: Found | None) -> list[EvidencePage]:
    if found is None:
        return []
    return [
        EvidencePage(
            article, rank=rank, background=article.url in found.background, storable=article.url in found.storable
        )
        for rank, article in enumerate(found.articles)
    ]
