"""The desk's edits that take variants out of a rumour: a split, and a wrong match."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Row, func, select

from tipline.core.archive.keys import text_key
from tipline.core.domain.check import Check
from tipline.core.jobs.repeats import drop_repeats
from tipline.core.rumours.editing import Correction, Editor, Objection, note
from tipline.core.rumours.queue import attached_match, fact_check_at
from tipline.core.rumours.settling import new_rumour, settle, standing_verdict
from tipline.core.rumours.sightings import move
from tipline.core.rumours.status import Status
from tipline.core.rumours.tables import sightings, variants
from tipline.core.rumours.team.organising import pass_on

Variants = Sequence[Row[Any]]
Regrouped = tuple[int, list[Correction]]
"""The rumour to show next, and the earlier answers that no longer hold."""


@dataclass(frozen=True)
class Splitter(Editor):
    async def split(self, rumour_id: int, chosen: Collection[int]) -> Regrouped:
        """Moves the chosen variants to a new rumour. The desk's verdict does not move with them."""
        before, verdict = await self._variants(rumour_id), await standing_verdict(self.connection, rumour_id)
        if len(leaving := [one for one in before if one.id in chosen]) in (0, len(before)):
            raise Objection("split_all")
        return await self._set_apart(before, leaving, verdict.url if verdict else None, "split")

    async def unmatch(self, rumour_id: int, variant_id: int) -> Regrouped:
        """Marks a variant's attached fact-check, else the match in its last check, as being about another claim."""
        before = await self._variants(rumour_id)
        variant = next((one for one in before if one.id == variant_id), None)
        if not (variant and (url := attached_match(variant) or _last_match(variant))):
            raise Objection("changed")
        verdict = await standing_verdict(self.connection, rumour_id)
        if verdict and verdict.url != url and variant.placed:
            # The desk has overruled that match, and its own verdict goes on answering.
            await self._bar(variant, url)
            await self._overrule(rumour_id, former=[variant])
            await note(self.connection, self.account, "unmatch", url, rumour_id)
            return rumour_id, []
        home, corrections = await self._set_apart(before, [variant], url, "unmatch")
        return rumour_id if verdict and len(before) == 1 else home, corrections

    async def _set_apart(self, before: Variants, leaving: Variants, barred: str | None, action: str) -> Regrouped:
        first = select(func.min(sightings.c.seen_at)).where(sightings.c.variant_id.in_([one.id for one in leaving]))
        home = await new_rumour(self.connection, await self.connection.scalar(first))
        await pass_on(self.connection, leaving[0].rumour_id, home)
        await self._change(leaving, placed=True)
        if barred is None:
            await self._move(leaving, home, action)
            return home, await self._withdrawals(before)
        for variant in leaving:
            await self._bar(variant, barred)
        await self._move(leaving, home, action, barred if action == "unmatch" else None)
        rest = [one for one in before if one not in leaving]
        return home, [Correction(leaving, None, barred), *await self._withdrawals(rest)]

    async def _bar(self, variant: Row[Any], url: str) -> None:
        """Rules that the fact-check is not of this variant."""
        fact_check = await fact_check_at(self.connection, url)
        # A picture that came alone was given the fact-check's words, which still match it.
        borrowed = fact_check is not None and text_key(fact_check.claim) == variant.wording
        if borrowed and not variant.picture:
            raise Objection("same_words")
        for key in filter(None, (variant.picture, None if borrowed else variant.wording)):
            await self._rule(key, url, holds=False)
        own, status = map(Status.model_validate_json, (variant.own_status, variant.status))
        own = Status() if own.match == url else own
        cleared = dict.fromkeys(("text", "masked", "folded"), "") | {"wording": None} if borrowed else {}
        await self._change(
            [variant],
            own_status=own.model_dump_json(),
            status=(own if status.match == url else status).model_dump_json(),
            attached=None if variant.attached == url else variant.attached,
            result=None,
            rematch=True,
            checked_at=datetime.now(UTC),
            **cleared,
        )
        await drop_repeats(self.connection)

    async def _move(self, leaving: Variants, target: int, action: str, detail: str | None = None) -> None:
        source = leaving[0].rumour_id
        for variant in leaving:
            await move(self.connection, variant.id, source, target)
        for own in (source, target):
            await self._overrule(own, former=leaving)
            await settle(self.connection, own)
            await note(self.connection, self.account, action, detail or f"#{source} → #{target}", own)

    async def _withdrawals(self, before: Variants) -> list[Correction]:
        """Returns a correction for each publisher's verdict that some of these variants have just lost."""
        query = select(variants.c.id, variants.c.status).where(variants.c.id.in_([one.id for one in before]))
        now = {row.id: Status.model_validate_json(row.status) for row in await self.connection.execute(query)}
        lost = defaultdict(list)
        for variant in before:
            if (old := Status.model_validate_json(variant.status)).reviewed and now[variant.id].verdict != old.verdict:
                lost[old.match].append(variant)
        for losers in lost.values():
            await self._change(losers, result=None)
        return [Correction(losers, None, url) for url, losers in lost.items()]


def _last_match(variant: Row[Any]) -> str | None:
    return Check.model_validate_json(variant.result).match if variant.result else None
