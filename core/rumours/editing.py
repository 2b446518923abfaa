"""The desk's edits to a verdict. Each runs in the caller's writing transaction, and is recorded with its author."""

import secrets
from base64 import b64decode
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Row, delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.keys import url_key
from tipline.core.domain.check import Check
from tipline.core.jobs.repeats import drop_repeats
from tipline.core.matching.desk_verdicts import DeskVerdict, Revision
from tipline.core.matching.tables import desk_verdicts, rulings
from tipline.core.rumours.queue import current_id
from tipline.core.rumours.settling import settle, standing_verdict
from tipline.core.rumours.status import Status
from tipline.core.rumours.tables import actions, variants


class Objection(Exception):
    """The edit is not valid in the rumour's current state. The argument is the end of a `desk.problem.` key."""


@dataclass(frozen=True)
class Correction:
    """A desk edit after which earlier answers about these variants may no longer hold."""

    variants: Sequence[Row[Any]]
    verdict: DeskVerdict | None
    """The desk's new verdict; None when the variants were matched to the wrong fact-check."""
    withdrawn: str | None = None
    """The URL of the fact-check whose verdict no longer applies to them."""


async def note(
    connection: AsyncConnection, account: str, action: str, detail: str, rumour_id: int | None = None
) -> None:
    row = {"done_at": datetime.now(UTC), "account": account, "action": action, "rumour_id": rumour_id, "detail": detail}
    await connection.execute(insert(actions).values(row))


@dataclass(frozen=True)
class Editor:
    connection: AsyncConnection
    account: str

    async def publish(
        self, rumour_id: int, draft: DeskVerdict, revision: int, seen: Collection[int] = ()
    ) -> Correction:
        """Publishes or corrects the desk's verdict on a rumour. An unverified `draft` retracts it.

        `draft.url` is only the base URL of all verdicts. `revision` and `seen` (variant ids) are what the author had
        on the page, so that a verdict covers no wording that they did not see.
        """
        row, before = await self._verdict(rumour_id)
        if revision != (row.revision if row else 0) or not (draft.stands or (before and before.stands)):
            raise Objection("changed")
        if await current_id(self.connection, rumour_id) != rumour_id:
            raise Objection("changed")
        if before and before.verdict != draft.verdict and before.translations.items() & draft.translations.items():
            raise Objection("old_translation")
        covered = [one for one in await self._variants(rumour_id) if one.id in seen or one.placed or not draft.stands]
        picture = next(filter(None, map(_picture, covered)), None) if draft.pictured and draft.stands else None
        slug = row.slug if row else secrets.token_hex(6)
        earlier = (*before.earlier, Revision(verdict=before.verdict, date=before.date)) if before else ()
        url = row.url if row else f"{draft.url}/{slug}"
        verdict = draft.model_copy(update={"url": url, "earlier": earlier, "pictured": picture is not None})
        stored = {"body": verdict.model_dump_json(), "picture": picture, "revision": revision + 1} | verdict.listing()
        stored["claim"] = verdict.claim
        if row:
            await self.connection.execute(update(desk_verdicts).where(desk_verdicts.c.url == url).values(stored))
        else:
            await self.connection.execute(
                insert(desk_verdicts).values(**stored, rumour_id=rumour_id, slug=slug, url=url, archived=0)
            )
        withdrawn = url if before and before.stands else None
        action = "retract" if not verdict.stands else "correct" if withdrawn else "publish"
        await note(self.connection, self.account, action, f"{verdict.fact_check.rating}: {verdict.reason}", rumour_id)
        # An older check that is still on its way must not undo this.
        await self._change(covered, placed=True, checked_at=datetime.now(UTC))
        await self._apply(rumour_id, verdict, covered)
        return Correction(covered, verdict, withdrawn)

    async def _apply(self, rumour_id: int, verdict: DeskVerdict, covered: Sequence[Row[Any]]) -> None:
        """Changes the status of every variant that this verdict answers, in any rumour, and settles their rumours."""
        now = Status(verdict=verdict.verdict, reviewed=True, match=verdict.url) if verdict.stands else Status()
        touched = {rumour_id}
        for column in (variants.c.own_status, variants.c.status):
            answered = update(variants).where(column.contains(f'"{verdict.url}"', autoescape=True))
            changed = answered.values({column: now.model_dump_json(), variants.c.rematch: True})
            touched.update(await self.connection.scalars(changed.returning(variants.c.rumour_id)))
        if verdict.stands:
            await self._unbar(covered, [verdict.url])
            await self._overrule(rumour_id)
        for one in (rumour_id, *sorted(touched - {rumour_id})):
            await settle(self.connection, one)
        if not verdict.stands:
            await self.connection.execute(delete(rulings).where(rulings.c.url == verdict.url, rulings.c.holds))
        await drop_repeats(self.connection)

    async def _overrule(self, rumour_id: int, *, former: Sequence[Row[Any]] = ()) -> None:
        """Lets the rumour's verdict prevail, for a new wording that matches both, over the fact-checks that its
        variants match by themselves, and no longer over those of its `former` ones."""
        if verdict := await standing_verdict(self.connection, rumour_id):
            ended = (rulings.c.key.in_(_own_matches(former)), rulings.c.url == verdict.url)
            await self.connection.execute(delete(rulings).where(*ended))
            placed = [one for one in await self._variants(rumour_id) if one.placed]
            for key in _own_matches(placed) - {url_key(verdict.url)}:
                await self._rule(key, verdict.url, holds=True)

    async def _rule(self, key: str, url: str, *, holds: bool) -> None:
        await self.connection.execute(delete(rulings).where(rulings.c.key == key, rulings.c.url == url))
        await self.connection.execute(insert(rulings).values(key=key, url=url, holds=holds))

    async def _unbar(self, covered: Sequence[Row[Any]], urls: Collection[str]) -> list[tuple[str, str]]:
        """Lifts the rulings that part these wordings from these fact-checks, and returns each one's key and URL."""
        bars = (rulings.c.key.in_([one.wording for one in covered]), rulings.c.url.in_(urls), ~rulings.c.holds)
        lifted = await self.connection.execute(delete(rulings).where(*bars).returning(rulings.c.key, rulings.c.url))
        return [(row.key, row.url) for row in lifted]

    async def _change(self, rows: Sequence[Row[Any]], **values: object) -> None:
        await self.connection.execute(
            update(variants).where(variants.c.id.in_([one.id for one in rows])).values(values)
        )

    async def _variants(self, rumour_id: int) -> Sequence[Row[Any]]:
        query = select(variants).where(variants.c.rumour_id == rumour_id).order_by(variants.c.id)
        return (await self.connection.execute(query)).all()

    async def _verdict(self, rumour_id: int) -> tuple[Row[Any] | None, DeskVerdict | None]:
        query = select(desk_verdicts).where(desk_verdicts.c.rumour_id == rumour_id)
        row = (await self.connection.execute(query)).first()
        return row, DeskVerdict.model_validate_json(row.body) if row else None


def _own_matches(rows: Sequence[Row[Any]]) -> set[str]:
    return {url_key(url) for one in rows if (url := Status.model_validate_json(one.own_status).match)}


def _picture(variant: Row[Any]) -> bytes | None:
    preview = Check.model_validate_json(variant.result).previews.sent if variant.result else None
    return b64decode(preview) if preview else None
