"""What the desk has ruled about a wording or a picture, for matching to obey."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import bindparam, false, null, select, union_all

from tipline.core.archive.keys import url_key
from tipline.core.archive.tables import entries
from tipline.core.domain.entries import FactCheck
from tipline.core.matching.desk_verdicts import DeskVerdict
from tipline.core.matching.tables import desk_verdicts, rulings
from tipline.core.storage.database import Database

_RULINGS = union_all(
    select(rulings.c.url, rulings.c.holds, desk_verdicts.c.body.label("ours"), entries.c.body.label("theirs"))
    .outerjoin(desk_verdicts, desk_verdicts.c.url == rulings.c.url)
    .outerjoin(entries, (entries.c.kind == FactCheck.kind) & (entries.c.url == rulings.c.url))
    .where(rulings.c.key == bindparam("key")),
    select(desk_verdicts.c.url, false(), null(), null()).where(desk_verdicts.c.archived < desk_verdicts.c.revision),
)


@dataclass(frozen=True)
class DeskRuling:
    fact_check: FactCheck | None
    """The one that the desk has given these very words: its own, or a publisher's that a merge brought them."""
    overrules: bool
    """Whether it is the desk's own, which answers ahead of any other."""
    barred: frozenset[str]
    """Fact-checks that are not of this claim, and the desk's own while the archive's copy is out of date."""


class DeskRulings:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def on(self, key: str) -> DeskRuling:
        async with self._database.reading() as connection:
            rows = (await connection.execute(_RULINGS, {"key": key})).all()
        barred, held = (
            frozenset(row.url for row in rows if not row.holds),
            next((row for row in rows if row.holds), None),
        )
        if held and held.ours:
            return DeskRuling(DeskVerdict.model_validate_json(held.ours).fact_check, True, barred)
        return DeskRuling(FactCheck.model_validate_json(held.theirs) if held and held.theirs else None, False, barred)

    async def overruled(self, urls: Collection[str]) -> set[str]:
        """Returns those of these fact-checks that a desk verdict among them has overruled."""
        if len(urls) < 2:
            return set()
        keys = {url_key(url): url for url in urls}
        query = select(rulings.c.key).where(rulings.c.key.in_(keys), rulings.c.url.in_(urls), rulings.c.holds)
        async with self._database.reading() as connection:
            return {keys[key] for key in await connection.scalars(query)}
