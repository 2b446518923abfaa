"""The desk's merge of two rumours, and its undoing."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import delete, insert, select, update

from tipline.core.rumours.editing import Correction, Objection
from tipline.core.rumours.queue import current_id
from tipline.core.rumours.settling import standing_verdict
from tipline.core.rumours.splitting import Regrouped, Splitter
from tipline.core.rumours.status import status_of
from tipline.core.rumours.tables import merges, rumours
from tipline.core.value import Value


class _Merged(Value):
    """What a merge changed, for undoing it."""

    moved: list[int]
    placed: list[int]
    redirected: list[int]
    """The rumours that had been merged into the emptied one."""
    first_seen: datetime
    """Of the survivor."""
    unbarred: list[tuple[str, str]]
    """The key and URL of each ruling against a match that it lifted."""


@dataclass(frozen=True)
class Merger(Splitter):
    async def merge(self, source: int, target: int) -> Regrouped:
        """Merges two rumours. The one with a desk verdict survives."""
        source, target = await self._in_merging_order(source, target)
        moved, verdict = await self._variants(source), await standing_verdict(self.connection, target)
        # The desk's verdict already answers its own rumour's variants.
        joined = [*moved, *([] if verdict else await self._variants(target))]
        urls = [verdict.url] if verdict else [(await status_of(self.connection, one)).match for one in (source, target)]
        earlier = await self.connection.scalars(select(rumours.c.id).where(rumours.c.merged_into == source))
        first_seen = await self.connection.execute(select(rumours.c.first_seen).where(rumours.c.id == target))
        undo = _Merged(
            redirected=[*earlier],
            first_seen=first_seen.scalar_one(),
            moved=[one.id for one in moved],
            placed=[one.id for one in joined if not one.placed],
            unbarred=await self._unbar(joined, [*filter(None, urls)]),
        )
        row = {"source": source, "target": target, "body": undo.model_dump_json(), "merged_at": datetime.now(UTC)}
        await self.connection.execute(insert(merges).values(row))
        await self._change(joined, placed=True)
        await self._move(moved, target, "merge")
        if not verdict:
            return target, await self._withdrawals(joined)
        return target, [Correction(moved, verdict)]

    async def undo_merge(self, rumour_id: int, merge_id: int) -> Regrouped:
        """Gives the merged rumour its number and its variants back, except any that have since moved on."""
        this = (merges.c.id == merge_id) & (merges.c.target == rumour_id)
        if (row := (await self.connection.execute(delete(merges).where(this).returning(merges))).first()) is None:
            raise Objection("changed")
        undo, before = _Merged.model_validate_json(row.body), await self._variants(rumour_id)
        if not (leaving := [one for one in before if one.id in undo.moved]):
            raise Objection("changed")
        redirected = rumours.c.id.in_(undo.redirected) & (rumours.c.merged_into == rumour_id)
        for statement in (
            update(rumours).where(rumours.c.id == row.source).values(merged_into=None),
            update(rumours).where(redirected).values(merged_into=row.source),
            update(rumours).where(rumours.c.id == rumour_id).values(first_seen=undo.first_seen),
        ):
            await self.connection.execute(statement)
        # A wording that a later merge relied on stays where the desk put it.
        later = select(merges.c.id).where(merges.c.target == rumour_id, merges.c.id > merge_id)
        verdict = await standing_verdict(self.connection, rumour_id)
        freed = leaving if verdict or await self.connection.scalar(later.limit(1)) else before
        await self._change([one for one in freed if one.id in undo.placed], placed=False, compared=True)
        for key, url in undo.unbarred:
            if any(key == one.wording for one in freed):
                await self._rule(key, url, holds=False)
        await self._move(leaving, row.source, "undo_merge")
        if not verdict:
            return rumour_id, await self._withdrawals(before)
        await self._change(leaving, result=None)
        return rumour_id, [Correction(leaving, None, verdict.url)]

    async def _in_merging_order(self, source: int, target: int) -> tuple[int, int]:
        """Returns the rumour that will be emptied and the one that will survive, or objects to the merge."""
        if source == target:
            raise Objection("same_rumour")
        (_, ours), (_, theirs) = await self._verdict(source), await self._verdict(target)
        standing = [one for one in (ours, theirs) if one and one.stands]
        statuses = [await status_of(self.connection, one) for one in (source, target)]
        if len(standing) == 2:
            raise Objection("two_verdicts")
        if not standing and len({one.verdict for one in statuses if one.reviewed}) == 2:
            raise Objection("two_ratings")
        source, target = (target, source) if ours and (ours.stands or not theirs) else (source, target)
        if await current_id(self.connection, target) != target or not await self._variants(source):
            raise Objection("changed")
        return source, target
