"""The desk's edits to a rumour. Each runs in the caller's writing transaction, and is recorded with its author."""

import secrets
from base64 import b64decode
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Row, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.keys import text_key
from tipline.core.domain.check import Check
from tipline.core.domain.verdict import Verdict
from tipline.core.jobs.repeats import drop_repeats
from tipline.core.matching.desk_verdicts import DeskVerdict, Revision
from tipline.core.matching.tables import desk_verdicts, rulings
from tipline.core.rumours.queue import fact_check_at
from tipline.core.rumours.sightings import follow_check, move, new_rumour
from tipline.core.rumours.tables import actions, rumours, sightings, variants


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
        covered = await self._variants(rumour_id, variants.c.id.in_(seen) | variants.c.placed | (not draft.stands))
        picture = next(filter(None, map(_picture, covered)), None) if draft.pictured and draft.stands else None
        slug = row.slug if row else secrets.token_hex(6)
        earlier = (*before.earlier, Revision(verdict=before.verdict, date=before.date)) if before else ()
        url = row.url if row else f"{draft.url}/{slug}"
        verdict = draft.model_copy(update={"url": url, "earlier": earlier, "pictured": picture is not None})
        stored = {"body": verdict.model_dump_json(), "picture": picture, "revision": revision + 1} | verdict.listing()
        if row:
            await self.connection.execute(update(desk_verdicts).where(desk_verdicts.c.url == url).values(stored))
        else:
            await self.connection.execute(
                insert(desk_verdicts).values(**stored, rumour_id=rumour_id, slug=slug, url=url, archived=0)
            )
        withdrawn = url if before and before.stands else None
        action = "retract" if not verdict.stands else "correct" if withdrawn else "publish"
        await note(self.connection, self.account, action, f"{verdict.fact_check.rating}: {verdict.reason}", rumour_id)
        await self._apply(rumour_id, verdict, covered)
        return Correction(covered, verdict, withdrawn)

    async def merge(self, source: int, target: int) -> tuple[int, Correction | None]:
        """Merges two rumours and returns the surviving one's id, with any correction. The one with a desk verdict
        survives."""
        (_, ours), (_, theirs) = await self._verdict(source), await self._verdict(target)
        if source == target or (ours and ours.stands and theirs and theirs.stands):
            raise Objection("same_rumour" if source == target else "two_verdicts")
        if ours and (ours.stands or not theirs):
            source, target, theirs = target, source, ours
        await self._variants(target)
        for variant in (moved := await self._variants(source)):
            await self._place(variant, target)
        for rumour_id in (source, target):
            await note(self.connection, self.account, "merge", f"#{source} → #{target}", rumour_id)
        if not (theirs and theirs.stands):
            return target, None
        await self._apply(target, theirs, moved)
        return target, Correction(moved, theirs)

    async def split(self, rumour_id: int, chosen: Collection[int]) -> tuple[int, Correction | None]:
        """Moves the chosen variants to a new rumour and returns its id, with any correction. The desk's verdict does
        not move with them."""
        leaving = await self._variants(rumour_id, variants.c.id.in_(chosen))
        if len(leaving) == len(await self._variants(rumour_id)):
            raise Objection("split_all")
        _, verdict = await self._verdict(rumour_id)
        barred = verdict.url if verdict and verdict.stands else None
        home = await self._set_apart(leaving, barred)
        for own in (rumour_id, home):
            await note(self.connection, self.account, "split", f"#{rumour_id} → #{home}", own)
        return home, Correction(leaving, None, barred) if barred else None

    async def unmatch(self, rumour_id: int, variant_id: int) -> tuple[int, Correction]:
        """Marks a variant's match as being about another claim. Returns the id of the variant's new rumour, and the
        correction."""
        (variant,) = await self._variants(rumour_id, variants.c.id == variant_id)
        if not variant.result or not (url := Check.model_validate_json(variant.result).match):
            raise Objection("changed")
        home = await self._set_apart([variant], url)
        for own in (rumour_id, home):
            await note(self.connection, self.account, "unmatch", url, own)
        return home, Correction([variant], None, url)

    async def _set_apart(self, leaving: Sequence[Row[Any]], barred: str | None) -> int:
        first = select(func.min(sightings.c.seen_at)).where(sightings.c.variant_id.in_([one.id for one in leaving]))
        home = await new_rumour(self.connection, await self.connection.scalar(first) or datetime.now(UTC))
        fact_check = await fact_check_at(self.connection, barred)
        for variant in leaving:
            if barred:
                # A picture that came alone was given the fact-check's words, which still match it.
                borrowed = fact_check is not None and text_key(fact_check.claim) == variant.wording
                if borrowed and not variant.picture:
                    raise Objection("same_words")
                for key in filter(None, (variant.picture, None if borrowed else variant.wording)):
                    await self._rule(key, barred, holds=False)
                cleared = {"result": None} | (dict.fromkeys(("text", "masked", "folded"), "") if borrowed else {})
                cleared |= {"wording": None} if borrowed else {}
                await self._change(variant, cleared | {"checked_at": datetime.now(UTC)})
            await self._place(variant, home, with_verdict=not barred)
        await drop_repeats(self.connection)
        return home

    async def _apply(self, rumour_id: int, verdict: DeskVerdict, covered: Sequence[Row[Any]]) -> None:
        status = {
            "verdict": verdict.verdict,
            "reviewed": verdict.stands,
            "match": verdict.url if verdict.stands else None,
        }
        await self.connection.execute(update(rumours).where(rumours.c.id == rumour_id).values(status))
        for variant in covered:
            # An older check that is still on its way must not undo this.
            await self._change(variant, {"checked_at": datetime.now(UTC), "placed": variant.placed or verdict.stands})
            if variant.wording and verdict.stands:
                await self._rule(variant.wording, verdict.url, holds=True)
        if verdict.verdict == Verdict.UNVERIFIED:
            await self.connection.execute(delete(rulings).where(rulings.c.url == verdict.url, rulings.c.holds))
        await drop_repeats(self.connection)

    async def _rule(self, key: str, url: str, *, holds: bool) -> None:
        replaced = (rulings.c.url == url) | (rulings.c.holds & holds)
        await self.connection.execute(delete(rulings).where(rulings.c.key == key, replaced))
        await self.connection.execute(insert(rulings).values(key=key, url=url, holds=holds))

    async def _place(self, variant: Row[Any], rumour_id: int, *, with_verdict: bool = True) -> None:
        await move(self.connection, variant.id, variant.rumour_id, rumour_id)
        await self._change(variant, {"placed": True})
        if variant.result and with_verdict:
            await follow_check(self.connection, rumour_id, Check.model_validate_json(variant.result))

    async def _change(self, variant: Row[Any], values: dict[str, Any]) -> None:
        await self.connection.execute(update(variants).where(variants.c.id == variant.id).values(values))

    async def _variants(self, rumour_id: int, *conditions: ColumnElement[bool]) -> Sequence[Row[Any]]:
        query = select(variants).where(variants.c.rumour_id == rumour_id, *conditions).order_by(variants.c.id)
        if not (rows := (await self.connection.execute(query)).all()):
            raise Objection("changed")
        return rows

    async def _verdict(self, rumour_id: int) -> tuple[Row[Any] | None, DeskVerdict | None]:
        query = select(desk_verdicts).where(desk_verdicts.c.rumour_id == rumour_id)
        row = (await self.connection.execute(query)).first()
        return row, DeskVerdict.model_validate_json(row.body) if row else None


def _picture(variant: Row[Any]) -> bytes | None:
    preview = Check.model_validate_json(variant.result).previews.sent if variant.result else None
    return b64decode(preview) if preview else None
