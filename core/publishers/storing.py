"""Putting what a post gave into the archive, beside or in place of what is held for its page."""

from urllib.parse import urldefrag

from tipline.core.archive.keys import text_key
from tipline.core.archive.store import Archive, Change
from tipline.core.domain.entries import Article, Entry, FactCheck
from tipline.core.publishers.crawl_state import Receipt
from tipline.core.publishers.post_reader import PostContent
from tipline.core.publishers.posts import Post, digest


def digests(reading: PostContent) -> frozenset[str]:
    """An article that stands beside a fact-check is left out, so that a change to its text is no correction."""
    return frozenset(entry_digest(entry) for entry in reading.entries if entry.kind == reading.entries[0].kind)


async def file_reading(archive: Archive, post: Post, reading: PostContent, before: Receipt) -> Change:
    """`before` is what the same post gave last time."""
    if not reading.entries:
        return Change.UNCHANGED
    given = (stored.as_given for stored in await archive.exact(urls=[post.url]))
    checks = [entry for entry in given if isinstance(entry, FactCheck)]
    held: list[Entry] = [*checks, *(await archive.get(Article, [post.url])).values()]
    if not _may_replace(held, post, reading, before):
        return Change.UNCHANGED
    entries = [_in_place(entry, checks) for entry in reading.entries]
    changes = await archive.add(entries, with_model_texts=True)
    kept = {(entry.kind, entry.url) for entry in entries}
    stale = [old for old in held if (old.kind, old.url) not in kept and _superseded(old, entries, before)]
    for old in stale:
        await archive.remove(type(old), old.url)
    if not held:
        return Change.NEW
    return Change.UPDATED if stale or set(changes) != {Change.UNCHANGED} else Change.UNCHANGED


def _may_replace(held: list[Entry], post: Post, reading: PostContent, before: Receipt) -> bool:
    ours = [old for old in held if entry_digest(old) in before.entries]
    if digests(reading) == before.entries and len(ours) < len(before.entries):
        # The publisher has changed nothing, so whatever was done to the entry since then stands.
        return False
    if held and not before.entries and all(isinstance(new, FactCheck) and new.in_doubt for new in reading.entries):
        # A bare claim in doubt is worth less than anything that its page gave.
        return False
    if isinstance(reading.entries[0], Article) and any(isinstance(old, Article) and old not in ours for old in held):
        return False
    if any(isinstance(old, FactCheck) and _firm(old) and (before.stated or old not in ours) for old in held):
        # A headline never overrules a stated rating, and a feed's copy of a review does so only when it changes.
        return reading.stated and bool(before.entries or not post.reviews)
    return True


def _superseded(old: Entry, entries: list[Entry], before: Receipt) -> bool:
    """A claim that an operator added for the same page is theirs to remove."""
    if isinstance(old, Article) or not _firm(old) or entry_digest(old) in before.entries:
        return True
    return any(isinstance(new, FactCheck) and text_key(new.claim) == text_key(old.claim) for new in entries)


def _firm(check: FactCheck) -> bool:
    if check.as_published and check.as_published.read_by in ("model", "editor"):
        return check.as_published.read_by == "editor"
    return not check.rating_inferred or check.claim_model_written


def _in_place(entry: Entry, held: list[FactCheck]) -> Entry:
    """Under the spelling of its address that the archive has, and without losing what a barer record leaves out."""
    for check in held:
        if isinstance(entry, FactCheck) and urldefrag(check.url).fragment == urldefrag(entry.url).fragment:
            kept = {name: getattr(entry, name) or getattr(check, name) for name in ("title", "date", "image")}
            if entry.rating == check.rating:
                kept["summary"] = entry.summary or check.summary
            return entry.model_copy(update=kept | {"url": check.url})
    return entry


def entry_digest(entry: Entry) -> str:
    """Of what the publisher says, so that a change to our rules is not taken for a correction."""
    if isinstance(entry, Article):
        return digest(entry.title, entry.text)
    if entry.as_published and entry.as_published.read_by in ("model", "editor"):
        return digest(entry.claim, entry.as_published.read_by)
    said = entry.as_published or entry
    return digest(said.claim, entry.rating, str(said.verdict), str(entry.rating_inferred))
