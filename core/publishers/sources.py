"""The sources that fill the archive, as the data files describe them."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from lxml import etree
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from tipline.core.data_files import read_toml, shipped
from tipline.core.errors import TiplineError
from tipline.core.web.addresses import host_of, parse, site_of

# What a back catalogue takes from the source that it completes.
INHERITED = (
    "publisher", "enabled", "delay_seconds", "rated_links", "rates_quotations", "claim_xpath", "rating_xpath",
    "rating_sentence",
)  # fmt: skip


def _address(url: str) -> str:
    if url and not host_of(url):
        raise ValueError("it must start with http:// or https://")
    return url.strip()


def _pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"it is not a regular expression ({error})") from None
    return pattern


def _xpath(path: str) -> str:
    try:
        if path:
            etree.Element("html").xpath(path)
    except etree.XPathError:
        raise ValueError("it is not an XPath expression") from None
    return path


Address = Annotated[str, AfterValidator(_address)]
Pattern = Annotated[str, AfterValidator(_pattern)]
XPath = Annotated[str, AfterValidator(_xpath)]


class PublisherSource(BaseModel):
    """docs/publishers.md explains each key."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Annotated[str, Field(pattern=r"^[\w.-]{1,64}$")]
    publisher: Annotated[str, Field(min_length=1)]
    reader: Literal["feed", "wordpress", "sitemap", "listing", "json", "datacommons"]
    url: Annotated[Address, Field(min_length=1)]
    enabled: bool = True
    news: bool = False
    every_minutes: Annotated[int, Field(ge=1, le=100_000)] = 60
    delay_seconds: Annotated[float, Field(ge=0, le=86_400)] = 2
    backfill_days: Annotated[int, Field(ge=1, le=36_500)] = 730
    more: Address = ""
    second_page: int = 2
    catalogue_of: str = ""
    sitemaps: Pattern = ""
    links: Pattern = ""
    rated_links: Pattern = ""
    rates_quotations: bool = False
    categories: dict[str, str] = {}
    claim_xpath: XPath = ""
    rating_xpath: XPath = ""
    rating_sentence: Pattern = ""
    fields: dict[Literal["url", "title", "text", "date", "image", "claim", "rating"], str] = {}
    hosts: dict[str, str] = {}

    @model_validator(mode="after")
    def _complete(self) -> Self:
        needed = {"listing": "links", "json": "fields", "datacommons": "hosts"}.get(self.reader)
        if needed and not getattr(self, needed):
            raise ValueError(f"the {self.reader} reader needs `{needed}`")
        if self.fields and self.reader != "wordpress" and "url" not in self.fields:
            raise ValueError("`fields` needs `url`")
        if self.rating_sentence and re.compile(self.rating_sentence).groups != 1:
            raise ValueError("`rating_sentence` needs one group in brackets, around the rating")
        if self.more and "{page}" not in self.more:
            raise ValueError("`more` needs {page} where the page's number goes")
        return self

    @property
    def fingerprint(self) -> str:
        """Changes when an edit could change what is read."""
        pace = {"enabled", "every_minutes", "delay_seconds"}
        return hashlib.sha256(self.model_dump_json(exclude=pace, exclude_defaults=True).encode()).hexdigest()[:16]

    def may_rate(self, url: str) -> bool:
        return not self.news and bool(re.search(self.rated_links, url))

    def publisher_of(self, url: str) -> str | None:
        """None unless the address is this source's to publish: a feed may link to anyone."""
        host = host_of(url)
        if not host:
            return None
        if covering := [listed for listed in self.hosts if _covers(listed.lower(), host, url)]:
            return self.hosts[max(covering, key=len)] or None
        return self.publisher if self.reader != "datacommons" and site_of(url) == site_of(self.url) else None


def read_sources(own: Path | None = None, fact_checkers: Mapping[str, str] = {}) -> list[PublisherSource]:
    """The operator's file changes the shipped sources key by key, and adds others. Data Commons is read for
    `fact_checkers`, which are names by domain and path."""
    path = shipped("tipline.core.publishers", "sources.toml")
    tables: dict[str, Any] = read_toml(path)
    tables["datacommons"]["hosts"] |= fact_checkers
    if own:
        path, changes = own, read_toml(own)
        if isinstance(changes.get("shipped"), bool) and not changes.pop("shipped"):
            tables = {}
        for name, table in changes.items():
            if not isinstance(table, dict):
                raise TiplineError(f"Cannot use {path}: put `{name}` under a source's heading, such as [snopes].")
            tables[name.lower()] = _merged(tables.get(name.lower(), {}), table)
    return [_source(path, name, _inherited(path, name, tables) | table) for name, table in tables.items()]


def named(sources: Sequence[PublisherSource], names: Sequence[str]) -> list[PublisherSource]:
    """Those with these names, switched off or not; with no names, all that are switched on."""
    known = {source.name: source for source in sources}
    for name in names:
        if name.lower() not in known:
            raise TiplineError(f"There is no source named {name!r}; the sources are {', '.join(known)}.")
    return [known[name] for name in dict.fromkeys(map(str.lower, names))] or [one for one in sources if one.enabled]


def _covers(listed: str, host: str, url: str) -> bool:
    domain, _, folder = listed.removeprefix("www.").partition("/")
    if not f".{host}".endswith(f".{domain}"):
        return False
    return not folder or f"{parse(url).path.lower()}/".startswith(f"/{folder.rstrip('/')}/")


def _inherited(path: Path, name: str, tables: dict[str, Any]) -> dict[str, Any]:
    if not (parent := str(tables[name].get("catalogue_of", ""))):
        return {}
    if parent == name or parent not in tables:
        raise TiplineError(f"Cannot use {path}: [{name}] catalogue_of: there is no other source named {parent!r}.")
    return {key: value for key, value in tables[parent].items() if key in INHERITED}


def _merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    tables = (key for key in new if isinstance(new[key], dict) and isinstance(old.get(key), dict))
    return old | new | {key: old[key] | new[key] for key in tables}


def _source(path: Path, name: str, table: dict[str, Any]) -> PublisherSource:
    try:
        return PublisherSource.model_validate(table | {"name": name})
    except ValidationError as error:
        problem = error.errors()[0]
        place = " ".join((f"[{name}]", *map(str, problem["loc"][:2])))
        cause = "there is no such key" if problem["type"] == "extra_forbidden" else problem["msg"]
        raise TiplineError(f"Cannot use {path}: {place}: {cause.removeprefix('Value error, ')}.") from None
