"""The archive in SQL, the source of truth. Every write takes the next change number, which the indexes follow."""

import asyncio
from collections.abc import AsyncIterator, Collection, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import TypeVar, cast

from sqlalchemy import ColumnElement, delete, func, or_, select, true, update

from tipline.core.archive import tables
from tipline.core.archive.edits import Edit
from tipline.core.archive.entry_writes import last_change, write_entries
from tipline.core.archive.keys import text_key, url_key
from tipline.core.archive.overrides import Overrides, at_any
from tipline.core.archive.packing import unpack
from tipline.core.archive.stored import Stored, parse_entry, select_stored
from tipline.core.archive.tables import entries, images, model_texts, parts
from tipline.core.archive.text_requests import is_new, request_texts, useful_texts
from tipline.core.archive.vectors import Vectoriser
from tipline.core.domain.entries import Article, Entry, FactCheck
from tipline.core.errors import TiplineError
from tipline.core.storage.database import Database

PAGE = 256
OUTDATED_AT_ONCE = 32
FINGERPRINT = "fingerprint"
REINDEX_MARK = "reindex"
"""The kind of a row with no body, whose change number makes the indexes read the fact-check at its URL again. The
fact-check's own number stays, so that repeats stand and followed claims are not checked again."""
OneKind = TypeVar("OneKind", FactCheck, Article)


class Change(StrEnum):
    NEW = "new"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


class Archive:
    def __init__(self, database: Database, vectoriser: Vectoriser) -> None:
        self.vectoriser = vectoriser
        self._database = database

    async def add(self, batch: Sequence[Entry], *, with_model_texts: bool = False) -> list[Change]:
        """Stores what is new or different, in one transaction. `with_model_texts` queues the language model's wordings
        and translations for the recent fact-checks among them."""
        changes, changed = await self._compare(batch)
        if changed:
            await self.require_own_vectors()
            while not await self._write(changed, with_model_texts=with_model_texts):
                pass
        return changes

    async def apply_overrides(self) -> int:
        """Writes again a few of the entries about which the desk has decided something, and returns how many."""
        page = await self._select(entries.c.outdated == true(), limit=OUTDATED_AT_ONCE, with_parts=False)
        if page:
            await self.require_own_vectors()
            await self._write([stored.as_given for stored in page if stored.as_given], unless_changed=page)
        return len(page)

    async def not_overridden(self, found: Sequence[FactCheck]) -> list[FactCheck]:
        """Of fact-checks found on the web, those whose page the desk has neither edited nor switched off."""
        if not found:
            return []
        decided = entries.c.edit.is_not(None) | entries.c.switched_off.is_not(None)
        query = select(entries.c.url_key).where(entries.c.url_key.in_({url_key(one.url) for one in found}), decided)
        async with self._database.reading() as connection:
            overridden = set(await connection.scalars(query))
        return [one for one in found if url_key(one.url) not in overridden]

    async def preview(self, batch: Sequence[Entry]) -> list[Change]:
        """What `add` would return, with nothing stored."""
        return (await self._compare(batch))[0]

    async def _compare(self, batch: Sequence[Entry]) -> tuple[list[Change], list[Entry]]:
        held: dict[tuple[str, str], Entry] = {}
        found = await self._select(at_any(batch), with_parts=False)
        for stored in found:
            if given := stored.as_given:
                held[given.kind, given.url] = given
        # An export holds the desk's version, which must not come back as the source's.
        desks = {stored.entry: stored.original for stored in found if stored.original}
        before = dict(held)
        changes = []
        for entry in batch:
            entry, old = desks.get(entry, entry), held.get((entry.kind, entry.url))
            if isinstance(entry, FactCheck) and isinstance(old, FactCheck):
                entry = _with_what_it_omits(entry, old)
            changes.append(Change.UNCHANGED if old == entry else Change.UPDATED if old else Change.NEW)
            held[entry.kind, entry.url] = entry
        return changes, [entry for key, entry in held.items() if entry != before.get(key)]

    async def remove(self, kind: type[Entry], url: str) -> None:
        """A fact-check that the desk has rated stays, since it is no longer its source's to withdraw."""
        async with self._database.writing() as connection:
            live = (entries.c.kind == kind.kind) & (entries.c.url == url) & entries.c.body.is_not(None)
            held = await connection.execute(select(entries.c.id, entries.c.edit).where(live))
            entry_id, edit = held.first() or (None, None)
            if entry_id and not (edit and Edit.model_validate_json(edit).rating):
                blank = dict.fromkeys(
                    ("body", "original", "outdated", "embedder", "url_key", "claim_key", "image", "awaits")
                )
                change = await last_change(connection) + 1
                await connection.execute(update(entries).where(live).values(change=change, **blank))
                await connection.execute(delete(parts).where(parts.c.entry_id == entry_id))
                await connection.execute(delete(images).where(images.c.entry_id == entry_id))
                await connection.execute(delete(model_texts).where(model_texts.c.entry_id == entry_id))

    async def get(self, kind: type[OneKind], urls: Collection[str], *, as_given: bool = False) -> dict[str, OneKind]:
        """`as_given` leaves out the desk's changes, and so includes what it has switched off."""
        found = await self._select((entries.c.kind == kind.kind) & entries.c.url.in_(urls), with_parts=False)
        chosen = (stored.as_given if as_given else stored.entry for stored in found)
        return {entry.url: cast(OneKind, entry) for entry in chosen if entry}

    async def by_id(self, ids: Collection[int]) -> list[Stored]:
        return [stored for stored in await self._select(entries.c.id.in_(ids)) if stored.entry]

    async def exact(self, *, texts: Collection[str] = (), urls: Collection[str] = ()) -> list[Stored]:
        """Fact-checks whose claim is one of these texts, or whose address is one of these."""
        keyed = or_(entries.c.claim_key.in_([*map(text_key, texts)]), entries.c.url_key.in_([*map(url_key, urls)]))
        # A key stored by an earlier release may include a tracker that today's keys leave out.
        as_written = (entries.c.kind == FactCheck.kind) & entries.c.url.in_(urls)
        return await self._select((keyed | as_written) & entries.c.body.is_not(None), limit=PAGE)

    async def ever_held(self, urls: Collection[str]) -> dict[str, list[Entry | None]]:
        """For each address, the fact-checks at any spelling of it, with None for each one that was removed."""
        keys = {url: url_key(url) for url in urls}
        known = entries.c.url_key.in_({*keys.values()}) | entries.c.embedder.is_(None)
        # Each alternative has an index; with the kind outside them, the planner reads every fact-check instead.
        known |= (entries.c.kind == FactCheck.kind) & entries.c.url.in_(keys)
        found: dict[str, list[Entry | None]] = {}
        async with self._database.reading() as connection:
            for row in await connection.execute(select(entries).where(known)):
                if row.kind == FactCheck.kind:
                    found.setdefault(url_key(row.url), []).append(parse_entry(row.kind, row.body))
        return {url: found.get(key, []) for url, key in keys.items()}

    async def containing(self, text: str, *, ignoring: str = "") -> list[FactCheck]:
        """Fact-checks with this text in any field, once the characters in `ignoring` are left out. A full scan."""
        body: ColumnElement[str] = entries.c.body
        for character in ignoring:
            body = func.replace(body, character, "")
        condition = (entries.c.kind == FactCheck.kind) & body.icontains(text, autoescape=True)
        return [cast(FactCheck, stored.entry) for stored in await self._select(condition, limit=PAGE, with_parts=False)]

    async def entries(self) -> AsyncIterator[Entry]:
        change = 0
        while page := await self._select(entries.c.change > change, limit=PAGE, with_parts=False):
            change = page[-1].change
            for stored in page:
                if stored.entry:
                    yield stored.entry

    async def count(self) -> int:
        async with self._database.reading() as connection:
            return await connection.scalar(select(func.count(entries.c.body))) or 0

    async def has_pictures(self) -> bool:
        async with self._database.reading() as connection:
            return bool(await connection.scalar(select(images.c.digest).where(images.c.digest.is_not(None)).limit(1)))

    async def changes_after(self, change: int) -> list[Stored]:
        """Returns the next page of changes after number `change`, oldest first."""
        page = await self._with_marked(await self._select(entries.c.change > change, limit=PAGE))
        vectors = select(images.c.entry_id, images.c.fingerprint, images.c.clip_space, images.c.clip)
        async with self._database.reading() as connection:
            for row in await connection.execute(vectors.where(images.c.entry_id.in_([*page]))):
                for space, packed in ((FINGERPRINT, row.fingerprint), (row.clip_space, row.clip)):
                    if (vector := unpack(packed)) is not None:
                        page[row.entry_id].picture[space] = vector
        return list(page.values())

    async def position(self) -> tuple[str, int]:
        """Returns the archive's id and the number of its last change."""
        async with self._database.reading() as connection:
            return str(await connection.scalar(select(tables.archive.c.id))), await last_change(connection)

    async def has_own_vectors(self) -> bool:
        return not await self._other_embedder()

    async def require_own_vectors(self) -> None:
        """Raises if the stored vectors come from other embedding models, since two models' vectors must not mix."""
        if other := await self._other_embedder():
            raise TiplineError(
                f"The archive was embedded with {other}, not {self.vectoriser.embedder}; "
                "run `tipline reindex`, or set TIPLINE_EMBEDDER back."
            )

    async def embed_again(self) -> AsyncIterator[int]:
        """Replaces other models' vectors, a page at a time, and yields each page's size. It can be resumed."""
        while page := await self._select(self._by_another_model(), limit=PAGE, with_parts=False):
            await self._write([stored.as_given for stored in page if stored.as_given])
            yield len(page)

    async def _with_marked(self, changes: Sequence[Stored]) -> dict[int, Stored]:
        """The changes by id, oldest first, with each reindex mark replaced by its fact-check."""
        marks = entries.alias()
        # As a join, SQLite would go through every fact-check.
        its_own = select(entries.c.id).where(entries.c.kind == FactCheck.kind, entries.c.url == marks.c.url)
        pairs = select(marks.c.id, its_own.scalar_subquery()).where(
            marks.c.id.in_([one.id for one in changes if one.entry is None]), marks.c.kind == REINDEX_MARK
        )
        async with self._database.reading() as connection:
            marked = {row[0]: row[1] for row in await connection.execute(pairs) if row[1]}
        held = {one.id: one for one in await self._select(entries.c.id.in_([*marked.values()]))}
        page: dict[int, Stored] = {}
        for one in changes:
            stored = replace(held[marked[one.id]], change=one.change) if one.id in marked else one
            page.pop(stored.id, None)
            page[stored.id] = stored
        return page

    async def _other_embedder(self) -> str:
        async with self._database.reading() as connection:
            return await connection.scalar(select(entries.c.embedder).where(self._by_another_model()).limit(1)) or ""

    def _by_another_model(self) -> ColumnElement[bool]:
        # Unlike "!=", two ranges can use the column's index.
        return (entries.c.embedder < self.vectoriser.embedder) | (entries.c.embedder > self.vectoriser.embedder)

    async def _write(
        self, given: Sequence[Entry], *, with_model_texts: bool = False, unless_changed: Sequence[Stored] = ()
    ) -> bool:
        """Stores the entries under the desk's overrides. False, with nothing stored, if those or any of
        `unless_changed` changed while the entries were being embedded."""
        async with self._database.reading() as connection:
            overrides = await Overrides.of(connection, given)
        sources = [entry for entry in given if not overrides.is_off(entry)]
        batch = [*map(overrides.applied, sources)]
        embedded = await asyncio.to_thread(self.vectoriser.parts, batch)
        intact = select(func.count()).where(entries.c.change.in_([stored.change for stored in unless_changed]))
        async with self._database.writing() as connection:
            if await Overrides.of(connection, given) != overrides:
                return False
            if unless_changed and await connection.scalar(intact) != len(unless_changed):
                return False
            for entry in filter(overrides.is_off, given):
                hidden = update(entries).filter_by(kind=entry.kind, url=entry.url)
                await connection.execute(hidden.values(original=entry.model_dump_json()))
            await write_entries(connection, batch, sources, embedded, self.vectoriser.embedder)
            for entry in batch:
                if with_model_texts and isinstance(entry, FactCheck) and is_new(entry):
                    await request_texts(connection, entry, useful_texts(entry))
        return True

    async def _select(
        self, condition: ColumnElement[bool], *, limit: int | None = None, with_parts: bool = True
    ) -> list[Stored]:
        async with self._database.reading() as connection:
            return await select_stored(connection, condition, limit, with_parts=with_parts)


def _with_what_it_omits(new: FactCheck, old: FactCheck) -> FactCheck:
    """A publisher's record knows nothing of our wordings, scope and note. They stay while they still fit it."""
    same_verdict = new.verdict == old.verdict
    same_claim = text_key(new.claim) == text_key(old.claim) or (old.claim_model_written and same_verdict)
    fits = {"wordings": True, "timeless": True, "worldwide": not new.country, "note": same_verdict}
    omitted = [name for name, fitting in fits.items() if same_claim and fitting and name not in new.model_fields_set]
    return new.model_copy(update={name: getattr(old, name) for name in omitted})
