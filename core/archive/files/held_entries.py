"""Fits a file's entries to those that the archive holds, so that storing them doubles and loses nothing."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tipline.core.archive.claim_review import url_of_claim
from tipline.core.archive.files.row_entries import DETAILS
from tipline.core.archive.files.staging import Staged
from tipline.core.archive.keys import text_key
from tipline.core.domain.entries import Article, Entry, FactCheck

if TYPE_CHECKING:
    from tipline.core.archive.store import Archive


async def reconciled(batch: Sequence[Staged], archive: "Archive") -> tuple[list[Entry], list[str]]:
    """Returns the entries to store, and the URLs of the fact-checks that they supersede."""
    entries, superseded = await _under_held_identities(batch, archive)
    urls = {entry.url for entry in entries}
    checks = await archive.get(FactCheck, urls, as_given=True)
    articles = await archive.get(Article, urls, as_given=True)
    for position, entry in enumerate(entries):
        if isinstance(entry, FactCheck) and (check := checks.get(entry.url)):
            entries[position] = checks[entry.url] = _with_held_details(entry, check)
        elif batch[position].is_summary and entry.url in checks:
            # It has been rated, and must not wait for a rating again.
            entries[position] = checks[entry.url]
        elif isinstance(entry, Article) and (article := articles.get(entry.url)):
            # A corrected summary replaces an earlier summary, but not the whole story.
            if batch[position].is_summary and len(article.text) > 2 * len(entry.text):
                entries[position] = article
            else:
                entries[position] = entry.model_copy(update=_omitted_details(entry, article))
    return entries, superseded


def editors_reading(review: FactCheck, held: FactCheck | None) -> FactCheck | None:
    """The held fact-check, if an editor has told its claim from this same review."""
    read = held.as_published if held else None
    same = read and (read.read_by, text_key(read.claim), read.verdict) == (
        "editor",
        text_key(review.claim),
        review.verdict,
    )
    return held if same else None


def _with_held_details(new: FactCheck, held: FactCheck) -> FactCheck:
    if text_key(new.claim) != text_key(held.claim):
        return new
    details = _omitted_details(new, held)
    if new.verdict != held.verdict:
        # These tell of the old verdict.
        details = {name: value for name, value in details.items() if name not in ("title", "summary", "date")}
    return new.model_copy(update=details | ({"country": None} if new.worldwide else {}))


def _omitted_details(new: Entry, held: Entry) -> dict[str, object]:
    """The held values of the fields for which the new entry's table had no column."""
    return {name: value for name, value in held if name in DETAILS and name not in new.model_fields_set}


async def _under_held_identities(batch: Sequence[Staged], archive: "Archive") -> tuple[list[Entry], list[str]]:
    """Gives reviews the URLs under which the archive already holds them. Returns the entries, and the URLs of those
    that they supersede.

    A review may be alone on its page in one file and one of several in the next, and must stay one entry.
    """
    own_urls = {
        position: url_of_claim(staged.page_url, staged.entry.claim)
        for position, staged in enumerate(batch)
        if staged.page_url and isinstance(staged.entry, FactCheck)
    }
    entries, superseded = [staged.entry for staged in batch], []
    pages = {staged.page_url for staged in batch if staged.page_url}
    held = await archive.get(FactCheck, {*own_urls.values(), *pages}, as_given=True) if pages else {}
    for position, own_url in own_urls.items():
        if own_url in held:
            entries[position] = entries[position].model_copy(update={"url": own_url})
        alone = held.get(batch[position].page_url or "")
        if alone and alone.url != entries[position].url == url_of_claim(alone.url, (alone.as_published or alone).claim):
            superseded.append(alone.url)
    return entries, superseded
