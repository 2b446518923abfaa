"""A week's digest as files, as a letter and as a chat message."""

from datetime import datetime

from sqlalchemy import distinct, func, select

from tipline.bot.desk.mail import Email
from tipline.bot.desk.recipients import Bulletin
from tipline.bot.tables import votes
from tipline.core.digest.compiling import compile_digest
from tipline.core.digest.digest import Digest
from tipline.core.digest.outline import Outline
from tipline.core.digest.page import render_page, render_plain
from tipline.core.digest.spreadsheet import render_spreadsheet
from tipline.core.reports.reply_lines import MARKS
from tipline.core.reports.rich_text import Line, Paragraph, Reply, Span
from tipline.core.rumours.tables import sightings, variants
from tipline.core.rumours.weeks import WEEK
from tipline.core.storage.database import Database
from tipline.core.text.display import shortened

MEDIA_TYPES = {"pdf": "application/pdf", "html": "text/html; charset=utf-8", "csv": "text/csv; charset=utf-8"}
PARTS_IN_CHAT = 3
ITEMS_IN_CHAT = 5
QUOTE_IN_CHAT = 140


async def read_week(
    database: Database, end: datetime, *, mailed: bool, start: datetime | None = None, most: int | None = None
) -> Digest:
    """The seven days before `end`, or with `start` a week that is not over. `most` is as in `compile_digest`."""
    start = start or end - WEEK
    disputes = (
        select(variants.c.rumour_id, func.count(distinct(votes.c.key)).label("votes"))
        .select_from(votes.join(sightings, sightings.c.job_id == votes.c.job_id).join(variants))
        .where(~votes.c.helpful, votes.c.cast_at >= start, votes.c.cast_at < end)
        .group_by(variants.c.rumour_id)
    )
    async with database.reading() as connection:
        disputed = {row.rumour_id: row.votes for row in await connection.execute(disputes)}
        return await compile_digest(connection, start, end, disputed, mailed=mailed, most=most)


def files_of(digest: Digest, outline: Outline) -> dict[str, bytes]:
    """Renders the digest's files, by name. Blocking."""
    return {f"digest.{kind}": file_of(kind, digest, outline) for kind in ("html", "pdf", "csv")}


def file_of(kind: str, digest: Digest, outline: Outline) -> bytes:
    """Renders the digest as one of `MEDIA_TYPES`. Blocking."""
    if kind == "csv":
        return render_spreadsheet(digest)
    return _pdf(outline) if kind == "pdf" else render_page(outline).encode()


def bulletin_of(digest: Digest, outline: Outline, *closing: Paragraph) -> Bulletin:
    """Renders the digest as an email and a chat message. Blocking."""
    name, pdf = f"digest-{digest.end:%Y-%m-%d}", _pdf(outline)
    files = {f"{name}.pdf": pdf, f"{name}.csv": render_spreadsheet(digest)}
    letter = Email(f"{outline.title} · {outline.period}", render_plain(outline), render_page(outline), files)
    return Bulletin(letter, Reply(paragraphs=(*_paragraphs(outline), *closing)), pdf, f"{name}.pdf")


def _pdf(outline: Outline) -> bytes:
    # The bot needs reportlab once a week.
    from tipline.core.digest.document import render_document

    return render_document(outline)


def _paragraphs(outline: Outline) -> list[Paragraph]:
    opening = [
        (Span(text=outline.title, bold=True),),
        *((Span(text=one),) for one in (outline.period, outline.summary, *outline.people) if one),
    ]
    paragraphs: list[Paragraph] = [tuple(opening)]
    for part in [part for part in outline.parts if part.items][:PARTS_IN_CHAT]:
        paragraphs.append(((Span(text=part.title, bold=True),),))
        for item in part.items[:ITEMS_IN_CHAT]:
            lines: list[Line] = [
                (Span(text=f"{MARKS[item.verdict]} {item.heading}: {shortened(item.quote, QUOTE_IN_CHAT)}"),)
            ]
            lines += [(Span(text=item.figures),)] if item.figures else []
            lines += [(Span(text=item.decision, url=item.source_url),)] if item.decision else []
            paragraphs.append(tuple(lines))
    return paragraphs
