"""Holds parsed entries on disk until every file has been read.

Only then is it known which pages review several claims, and which row is the last for each URL. Storing only the
last is what makes a second run change nothing.
"""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from tipline.core.archive.claim_review import url_of_claim
from tipline.core.archive.files.exported import KINDS
from tipline.core.domain.entries import Entry, FactCheck


class Staged(NamedTuple):
    entry: Entry
    page_url: str | None
    """The page that a ClaimReview came from."""
    is_summary: bool


class Staging:
    def __init__(self) -> None:
        self._held = sqlite3.connect("", check_same_thread=False)  # No name: a temporary file.
        self._held.execute(
            "CREATE TABLE staged (kind, url, claim_url, place, body, is_summary, UNIQUE (kind, url, claim_url))"
        )
        self._held.execute("CREATE TABLE pictures (kind, url, data)")

    def put(self, entry: Entry, place: str, *, from_markup: bool, is_summary: bool) -> tuple[str, bool] | None:
        """Stages an entry. If it replaces an earlier one, returns where that was read and whether the two differ."""
        claim_url = url_of_claim(entry.url, entry.claim) if from_markup and isinstance(entry, FactCheck) else ""
        # What a row leaves out stays unset, for the archive to keep what it holds.
        key, body = (entry.kind, entry.url, claim_url), entry.model_dump_json(exclude_unset=True)
        earlier = self._held.execute(
            "SELECT place, body FROM staged WHERE (kind, url, claim_url) = (?, ?, ?)", key
        ).fetchone()
        self._held.execute("INSERT OR REPLACE INTO staged VALUES (?, ?, ?, ?, ?, ?)", (*key, place, body, is_summary))
        return (earlier[0], type(entry).model_validate_json(earlier[1]) != entry) if earlier else None

    def put_picture(self, kind: str, url: str, data: bytes) -> None:
        self._held.execute("INSERT INTO pictures VALUES (?, ?, ?)", (kind, url, data))

    def pictures(self) -> Iterator[tuple[str, str, bytes]]:
        return iter(self._held.execute("SELECT kind, url, data FROM pictures ORDER BY rowid"))

    def __len__(self) -> int:
        return int(self._held.execute("SELECT count(*) FROM staged").fetchone()[0])

    def batches(self, size: int) -> Iterator[list[Staged]]:
        rows = self._held.execute(
            "SELECT kind, url, claim_url, body, is_summary,"
            " EXISTS (SELECT 1 FROM staged other"
            "  WHERE (other.kind, other.url) = (staged.kind, staged.url) AND other.rowid != staged.rowid)"
            " FROM staged ORDER BY rowid"
        )
        while page := rows.fetchmany(size):
            yield [_staged(*row) for row in page]

    def close(self) -> None:
        self._held.close()


def _staged(kind: str, url: str, claim_url: str, body: str, is_summary: bool, shares_page: bool) -> Staged:
    entry = KINDS[kind].model_validate_json(body)
    if claim_url and shares_page:
        entry = entry.model_copy(update={"url": claim_url})
    return Staged(entry, url if claim_url else None, bool(is_summary))
