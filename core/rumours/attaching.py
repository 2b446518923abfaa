"""The fact-checks and evidence that a rumour's checks came across, and the desk's edit that attaches a fact-check."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.domain.entries import FactCheck
from tipline.core.domain.evidence import Evidence
from tipline.core.matching.desk_verdicts import PAGE
from tipline.core.rumours.editing import Correction, Objection, note
from tipline.core.rumours.queue import VARIANTS_SHOWN, Rumour, fact_check_at, fact_checks_at
from tipline.core.rumours.settling import settle, standing_verdict
from tipline.core.rumours.splitting import Regrouped, Splitter
from tipline.core.rumours.status import status_of
from tipline.core.rumours.tables import rumours

NEAREST_SHOWN = 5
EVIDENCE_SHOWN = 10


async def nearest_fact_checks(connection: AsyncConnection, rumour: Rumour) -> list[FactCheck]:
    """Returns the rated fact-checks that its variants' last checks ranked highest, apart from its own."""
    ranked = sorted(
        (place, number, url)
        for number, variant in enumerate(rumour.variants)
        for place, url in enumerate(variant.check.candidates if variant.check else ())
    )
    own = rumour.fact_check.url if rumour.fact_check else None
    urls = [*dict.fromkeys(url for _, _, url in ranked if url != own)]
    held = await fact_checks_at(connection, urls)
    return [one for url in urls if (one := held.get(url)) and one.lends][:NEAREST_SHOWN]


def evidence_found(rumour: Rumour) -> list[Evidence]:
    """Returns each quote in its variants' last checks once. The desk's own verdicts are no evidence."""
    sources = (source for variant in rumour.variants if variant.check for source in variant.check.sources)
    found = {(one.url, one.quote): one for one in sources if not PAGE.search(one.url)}
    return sorted(found.values(), key=lambda one: one.tier)[:EVIDENCE_SHOWN]


@dataclass(frozen=True)
class Attacher(Splitter):
    async def attach(self, rumour_id: int, url: str, seen: Collection[int]) -> Regrouped:
        """Rules that the fact-check is of the rumour's wordings, which join its rumour if it has one. `seen` is the
        variants' ids on the editor's page: any other that the desk has put here would get the verdict unread."""
        worded = [one for one in await self._variants(rumour_id) if one.wording]
        covered = [one for one in worded if one.id in seen]
        if len(seen) < VARIANTS_SHOWN and any(one.placed and one.id not in seen for one in worded):
            raise Objection("changed")
        fact_check = await fact_check_at(self.connection, url)
        if not (covered and fact_check and fact_check.lends) or (await status_of(self.connection, rumour_id)).reviewed:
            raise Objection("changed")
        answered = select(rumours.c.id).where(
            rumours.c.match == url, rumours.c.reviewed, rumours.c.merged_into.is_(None)
        )
        homes = [*await self.connection.scalars(answered.order_by(rumours.c.id))]
        await self._unbar(covered, [url])
        await self._change(covered, attached=url, placed=True)
        if not homes:
            await settle(self.connection, rumour_id)
            await note(self.connection, self.account, "attach", url, rumour_id)
            return rumour_id, []
        await self._move(covered, homes[0], "attach", url)
        verdict = await standing_verdict(self.connection, homes[0])
        return homes[0], [Correction(covered, verdict)] if verdict else []
