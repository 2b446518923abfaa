"""Renews a kept check after a change to the archive that cannot affect it. It runs no model.

The check's own searches are made again. It stands if no entry that has changed since is cited by it, put forward by
them, or a rival that matters.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from tipline.core.archive.search import ArchiveSearch
from tipline.core.archive.search_log import (
    ClaimSearch,
    PassageSearch,
    PictureSearch,
    Search,
    logging_searches,
    search_log,
)
from tipline.core.archive.store import FINGERPRINT
from tipline.core.domain.check import Check
from tipline.core.domain.message import Message
from tipline.core.jobs.repeats import Repeats
from tipline.core.matching.matcher import Matcher
from tipline.core.pipeline.lone_addresses import is_lone_address
from tipline.core.pipeline.state import CheckState
from tipline.core.research.quotes import EvidencePage, candidate_quotes
from tipline.core.value import Value


class _Searched(Value):
    embedder: str
    searches: tuple[Search, ...]


@dataclass(frozen=True)
class RepeatRenewal:
    repeats: Repeats
    search: ArchiveSearch
    matcher: Matcher

    def searches_of(self, state: CheckState) -> bytes | None:
        """What to keep with the check under way. None for a lone link or number, which is looked up in other ways."""
        if is_lone_address(state):
            return None
        searched = _Searched(embedder=self.search.archive.vectoriser.embedder, searches=tuple(search_log()))
        return searched.model_dump_json().encode()

    async def find(self, message: Message, *, offline: bool) -> Check | None:
        """The message's kept check, if the archive is as it was, or has changed only in ways that cannot affect it."""
        return await self.repeats.find(message, offline=offline) or await self._renewed(message, offline=offline)

    @logging_searches()
    async def _renewed(self, message: Message, *, offline: bool) -> Check | None:
        if (kept := await self.repeats.outdated(message, offline=offline)) is None:
            return None
        try:
            searched = _Searched.model_validate_json(kept.searches)
        except ValidationError:
            # Another release wrote them.
            return None
        if searched.embedder != self.search.archive.vectoriser.embedder:
            return None
        if await self._missed_pictures(message, searched.searches):
            return None
        for one in searched.searches:
            if isinstance(one, ClaimSearch) and await self.matcher.may_differ(one, kept.fact_checks_seen):
                return None
        await self.repeats.renew_unless_changed(kept, _cited(kept.check) | await self._put_forward(searched.searches))
        return await self.repeats.find(message, offline=offline)

    async def _missed_pictures(self, message: Message, searches: Sequence[Search]) -> bool:
        """Whether the archive has pictures now, and had none to search when this message's were checked."""
        searched = any(isinstance(one, PictureSearch) and one.space == FINGERPRINT for one in searches)
        sent = any(file.kind != "audio" for file in message.attachments)
        return sent and not searched and await self.search.archive.has_pictures()

    async def _put_forward(self, searches: Sequence[Search]) -> set[str]:
        """The URLs of the articles that a new check would read, and of the entries whose pictures it would compare."""
        urls: set[str] = set()
        pages: set[EvidencePage] = set()
        for one in searches:
            if isinstance(one, PassageSearch):
                pages |= {EvidencePage(passage.article) for passage in await self.search.passages(one.probe, one.limit)}
            elif isinstance(one, PictureSearch):
                ids = await self.search.pictured(one.space, one.vector, one.limit)
                urls |= {stored.entry.url for stored in await self.search.archive.by_id(ids) if stored.entry}
        claims = {one.claim for one in searches if isinstance(one, ClaimSearch)}
        return urls | await asyncio.to_thread(
            lambda: {page.article.url for page in pages if any(candidate_quotes(claim, [page]) for claim in claims)}
        )


def _cited(check: Check) -> set[str]:
    urls = {url for file in check.media for url in file.seen_at}
    for one in (check, *check.claims):
        named = (*one.sources, *one.related, one.suggestion, check.picture and check.picture.source)
        urls |= {*one.candidates, *filter(None, [one.match]), *(source.url for source in named if source)}
    return urls
