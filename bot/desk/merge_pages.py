"""The way to a merge: choosing the other rumour, then seeing both and who will be told."""

import hashlib
from dataclasses import dataclass

from aiohttp import web
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.desk.corrections import Corrections
from tipline.bot.desk.page_request import PageRequest, number_in
from tipline.bot.desk.site import DeskSite
from tipline.core.rumours.editing import Objection
from tipline.core.rumours.merging import Merger
from tipline.core.rumours.queue import Rumour, current_id, rumour, rumours_with_words
from tipline.core.rumours.similar import similar_rumours
from tipline.core.rumours.status import Status
from tipline.core.rumours.tables import variants
from tipline.core.text.catalogues import say

MOST_FOUND = 10


@dataclass(frozen=True)
class MergePages:
    site: DeskSite
    corrections: Corrections

    def add_pages(self) -> None:
        self.site.page("GET", "/desk/rumours/{id:[0-9]{1,9}}/merge", self._show)

    async def _show(self, visit: PageRequest) -> web.Response:
        other = number_in(visit.request.query.get("other"))
        try:
            return await (self._preview(visit, other) if other else self._choices(visit))
        except Objection as objection:
            return await self._choices(visit, say(visit.language, f"desk.problem.{objection}"))

    async def _choices(self, visit: PageRequest, problem: str | None = None) -> web.Response:
        """Lists the rumours that a search finds by words or number, or else the similar ones."""
        words = visit.request.query.get("q", "").replace("\0", "").strip()[:500]
        async with self.site.database.reading() as connection:
            ours = await _current(connection, int(visit.request.match_info["id"]), "missing")
            if words:
                numbered = await current_id(connection, number_in(words) or 0)
                ids = [*filter(None, [numbered]), *await rumours_with_words(connection, words, MOST_FOUND + 1)]
            else:
                ids = await similar_rumours(connection, ours.id)
            others = [await rumour(connection, one) for one in dict.fromkeys(ids) if one != ours.id]
        values = {"rumour": ours, "others": others[:MOST_FOUND], "words": words, "problem": problem}
        return visit.show("merge_choices", 422 if problem else 200, **values)

    async def _preview(self, visit: PageRequest, other: int) -> web.Response:
        """Makes the merge and rolls it back, so that the preview cannot differ from the real thing."""
        async with self.site.database.writing() as connection:
            ours = await _current(connection, int(visit.request.match_info["id"]), "missing")
            theirs = await _current(connection, other, "no_such_rumour")
            previewed = await merge_fingerprint(connection, ours.id, theirs.id)
            before = await _answers(connection, ours.id, theirs.id)
            survivor, corrections = await Merger(connection, visit.name).merge(theirs.id, ours.id)
            changed = {wording for wording, *_ in await _answers(connection, survivor) - before}
            told = await self.corrections.audience(connection, changed, corrections)
            merged = await rumour(connection, survivor)
            await connection.rollback()
        return visit.show("merge_preview", both=(ours, theirs), merged=merged, told=told, previewed=previewed)


async def merge_fingerprint(connection: AsyncConnection, *rumour_ids: int) -> str:
    """Returns a digest of the two rumours' wordings and verdicts, which tells whether a preview still holds."""
    both = [await _current(connection, one, "missing") for one in rumour_ids]
    shown = [(one.id, one.revision, one.verdict, sorted(variant.id for variant in one.variants)) for one in both]
    return hashlib.sha256(repr(shown).encode()).hexdigest()


async def _current(connection: AsyncConnection, rumour_id: int, problem: str) -> Rumour:
    if (found := await rumour(connection, await current_id(connection, rumour_id) or 0)) is None:
        raise Objection(problem)
    return found


async def _answers(connection: AsyncConnection, *rumour_ids: int) -> set[tuple[str, str, bool]]:
    """Each wording's key, with its verdict and whether people gave it."""
    query = select(variants.c.wording, variants.c.status).where(variants.c.rumour_id.in_(rumour_ids))
    statuses = [(row.wording, Status.model_validate_json(row.status)) for row in await connection.execute(query)]
    return {(wording, status.verdict, status.reviewed) for wording, status in statuses if wording}
