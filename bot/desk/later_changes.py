"""What the desk has since done to the verdicts of stored checks, so that no page shows one of them as standing."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.keys import picture_key, text_key
from tipline.core.domain.check import Check, Outcome
from tipline.core.matching.desk_verdicts import DeskVerdict
from tipline.core.matching.tables import desk_verdicts, rulings
from tipline.core.rumours.tables import actions, variants


@dataclass(frozen=True)
class Change:
    kind: Literal["retracted", "corrected", "unmatched"]
    rumour_id: int


@dataclass(frozen=True)
class _Published:
    verdict: DeskVerdict
    rumour_id: int
    changed_at: datetime | None


@dataclass(frozen=True)
class LaterChanges:
    published: dict[str, _Published]
    """The desk's verdicts, by URL."""
    covering: dict[str, str]
    """The URL of the desk's verdict on each wording, by its key."""
    unmatched: dict[tuple[str, str], int]
    """The rumour of each wording or picture, by its key and the URL of a fact-check that it was parted from."""

    def of(self, check: Check, claim: Outcome) -> Change | None:
        """`claim` is one of the check's claims, or the check itself."""
        if not claim.verdict.decided:
            return None
        keys = _keys(check, claim)
        answering = {claim.match, *map(self.covering.get, keys)}
        for key in keys:
            if rumour_id := self.unmatched.get((key, claim.match or "")):
                return Change("unmatched", rumour_id)
        for url in (*answering, *(source.url for source in claim.sources)):
            if not (ours := self.published.get(url or "")):
                continue
            if not ours.verdict.stands:
                return Change("retracted", ours.rumour_id)
            # A denial, or a claim for which it was only evidence, has a verdict other than the desk's.
            rerated = any(one.verdict != ours.verdict.verdict for one in ours.verdict.earlier)
            rested_on_old = rerated and ours.changed_at is not None and ours.changed_at > check.checked_at
            if ours.verdict.verdict != claim.verdict if url in answering else rested_on_old:
                return Change("corrected", ours.rumour_id)
        return None


async def later_changes(connection: AsyncConnection, checks: Iterable[Check | None]) -> LaterChanges:
    claims = [(check, claim) for check in checks if check for claim in (check, *check.claims)]
    ruled = select(rulings).where(rulings.c.key.in_({key for pair in claims for key in _keys(*pair)}))
    covering, unmatched = {}, {}
    for row in (await connection.execute(ruled)).all():
        own = select(variants.c.rumour_id).where((variants.c.wording == row.key) | (variants.c.picture == row.key))
        if row.holds:
            covering[row.key] = row.url
        elif rumour_id := await connection.scalar(own.limit(1)):
            unmatched[row.key, row.url] = rumour_id
    cited = {url for _, claim in claims for url in (claim.match, *(source.url for source in claim.sources)) if url}
    rated = (actions.c.rumour_id == desk_verdicts.c.rumour_id) & actions.c.action.in_(["publish", "correct"])
    changed_at = select(func.max(actions.c.done_at)).where(rated).scalar_subquery()
    query = select(desk_verdicts.c.url, desk_verdicts.c.body, desk_verdicts.c.rumour_id, changed_at)
    rows = await connection.execute(query.where(desk_verdicts.c.url.in_({*cited, *covering.values()})))
    published = {url: _Published(DeskVerdict.model_validate_json(body), *rest) for url, body, *rest in rows}
    return LaterChanges(published, covering, unmatched)


def _keys(check: Check, claim: Outcome) -> list[str]:
    picture = [picture_key(check.previews.sent)] if check.previews.sent else []
    return [text_key(claim.wording), *picture] if claim.wording else picture
