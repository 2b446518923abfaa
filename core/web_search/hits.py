"""What the kinds of source have in common: a request, and the results in its reply."""

import datetime
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated, Any
from urllib.parse import quote_plus

import regex
from pydantic import AfterValidator

from tipline.core.archive.dates import read_date
from tipline.core.archive.files.fields import printable
from tipline.core.publishers.posts import plain
from tipline.core.value import Value
from tipline.core.web.client import Response
from tipline.core.web.trackers import without_trackers
from tipline.core.web_search.source_config import SourceConfig

LONGEST_TEXT = 40_000
# Engines mark the query's words, even inside a longer word, where a tag would otherwise become a space.
_HIGHLIGHT = regex.compile(r'</?(?:strong|b|em|mark)>|<span class="(?:searchmatch|qt\d+)">|</span>')


class SearchHit(Value):
    url: Annotated[str, AfterValidator(without_trackers)]
    title: str = ""
    snippet: str = ""
    text: str = ""
    """The story itself, where the source sends it."""
    date: datetime.date | None = None
    site: str = ""
    """The publisher's address, where `url` is an aggregator's and hides the page's own."""
    claim: str = ""
    rating: str = ""
    language: str | None = None
    thumbnail: str = ""


class Results(Value):
    hits: tuple[SearchHit, ...] = ()
    next_page: str | None = None


@dataclass(frozen=True, repr=False)
class Search:
    row: SourceConfig
    terms: str
    language: str
    page: str | None = None

    @property
    def url(self) -> str:
        return self.row.url.replace("{language}", self.language).replace("{query}", quote_plus(self.terms))

    @property
    def key(self) -> str:
        return self.row.key.get_secret_value() if self.row.key else ""


@dataclass(frozen=True, repr=False)
class SearchRequest:
    params: Mapping[str, str | int] = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Dialect:
    request: Callable[[Search], SearchRequest]
    read: Callable[[Search, Response], Results]
    usable_terms: Callable[[str], str] = str
    """Drops the search terms that the source would refuse."""


class SourceFailure(Exception):
    """Its text is logged, so it never quotes a reply, which may echo the query or the key."""

    def __init__(self, cause: str, *, passing: bool = False, wait: float | None = None) -> None:
        super().__init__(cause)
        self.passing = passing
        """Worth another try."""
        self.wait = wait
        """Seconds that the source asked us to stay away."""


def expect_success(response: Response, advice: Mapping[int, str] | None = None) -> None:
    if response.status != 200:
        cause = (advice or {}).get(response.status, "")
        passing = response.status in (408, 429) or response.status >= 500
        raise SourceFailure(f"status {response.status}{cause and f': {cause}'}", passing=passing)


def json_in(response: Response) -> Any:
    try:
        return json.loads(response.text, strict=False)
    except (ValueError, RecursionError):
        raise SourceFailure("its reply is not JSON") from None


def at(value: Any, path: str) -> Any:
    """The value at a dotted path, or None: any field of a reply may be absent or null."""
    for name in filter(None, path.split(".")):
        value = value.get(name) if isinstance(value, dict) else None
    return value


def list_at(value: Any, path: str) -> list[Any]:
    found = at(value, path)
    return found if isinstance(found, list) else []


def text_at(value: Any, path: str) -> str:
    found = at(value, path)
    return printable(str(found)) if isinstance(found, str | int) else ""


def prose_at(value: Any, path: str) -> str:
    """Without markup, one paragraph a line."""
    return plain(_HIGHLIGHT.sub("", text_at(value, path)[:LONGEST_TEXT]))


def date_at(value: Any, path: str) -> datetime.date | None:
    with suppress(ValueError):
        return read_date(text_at(value, path))
    return None
