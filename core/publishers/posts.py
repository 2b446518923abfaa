"""A post as a listing announces it, and the plain values in a listing's fields."""

import datetime
import hashlib
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

import html_text

from tipline.core.archive.dates import read_date
from tipline.core.archive.files.fields import printable, web_address
from tipline.core.archive.keys import TRACKING
from tipline.core.domain.entries import FactCheck
from tipline.core.errors import TiplineError
from tipline.core.value import Value


class SourceError(TiplineError):
    """A site did not give what its source describes."""


class Post(Value):
    url: str
    title: str = ""
    summary: str = ""
    text: str = ""
    """The whole of it, where the listing holds that."""
    date: datetime.date | None = None
    modified: str = ""
    """Anything that changes when the post does."""
    image: str | None = None
    categories: tuple[str, ...] = ()
    reviews: tuple[FactCheck, ...] = ()
    claim: str = ""
    rating: str = ""
    """Both from the JSON fields that the source names."""

    @property
    def stamp(self) -> str:
        listed = self.model_dump_json(
            include={"title", "modified", "categories", "reviews"}, exclude={"reviews": {"__all__": {"as_published"}}}
        )
        return digest(listed, *filter(None, (self.claim, self.rating)))


def digest(*texts: str) -> str:
    return hashlib.sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:16]


def plain(markup: object) -> str:
    """One paragraph a line."""
    if not isinstance(markup, str):
        return ""
    text = html_text.extract_text(f"<div>{printable(markup)}</div>")
    return "\n".join(line for line in printable(text).splitlines() if line.strip())


def day(written: object) -> datetime.date | None:
    """Leaving a doubtful date out is safe: an undated fact-check is never fresh."""
    with suppress(ValueError):
        return read_date(str(written or ""))
    return None


def address(link: object, base: str) -> str:
    """Absolute, and without the trackers that feeds add; empty unless it is a web address."""
    if isinstance(link, str) and link.strip():
        with suppress(ValueError):
            parts = urlsplit(web_address(urljoin(base, printable(link))))
            query = "&".join(pair for pair in parts.query.split("&") if not TRACKING.fullmatch(pair.split("=")[0]))
            return parts._replace(query=query, fragment="").geturl()
    return ""
