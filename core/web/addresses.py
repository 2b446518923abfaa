"""Parses URLs, and tells which site and page they belong to."""

import re
from functools import cache

from tldextract import TLDExtract
from yarl import URL

from tipline.core.web.trackers import TRACKER

_EDITION_HOST = re.compile(r"^(?:(?:www|m|mobile|amp)\.)+(?=.+\.)")
_EDITION_PATH = re.compile(r"/amp(?=/|$)|[._]amp(?=\.html$|$)")
_NAMES_A_PAGE = re.compile(r"(?:\w+_|n|news|post|article|story|item|fb)?id|p|v", re.I)


def parse(url: str) -> URL:
    """Parses a URL as a browser would. Returns an empty URL unless it is http or https."""
    try:
        address = URL(url.strip().replace("\\", "/"))
        return address if address.scheme in ("http", "https") and address.host else URL()
    except (ValueError, IndexError):  # yarl raises the second for some hosts with brackets.
        return URL()


def host_of(url: str) -> str:
    return (parse(url).raw_host or "").rstrip(".")


def site_of(url: str) -> str:
    """Returns the registrable domain: bbc.co.uk, health.gov.lk, someone.blogspot.com."""
    host = host_of(url)
    return _suffixes()(host).top_domain_under_public_suffix or host


def page_key(url: str) -> str:
    """Returns a key that is the same for every form of a page's URL, including mobile editions and tracking
    parameters."""
    return f"{place_of(url)}{sorted(_parameters(url)) or ''}"


def may_be_same_page(url: str, other: str) -> bool:
    """Whether two URLs may be one page. Looser than `page_key`, since share buttons add parameters under any name."""
    ours, theirs = _parameters(url), _parameters(other)
    return place_of(url) == place_of(other) and (ours <= theirs or theirs <= ours)


def plainer_forms(url: str) -> list[str]:
    """The URL, then what it may have been before an AMP edition or a share button added to it, the likeliest first."""
    address = parse(url)
    if not address.host:
        return [url]
    own = sorted(_parameters(url))
    queries = [own, [pair for pair in own if _NAMES_A_PAGE.fullmatch(pair[0])]]
    paths = [address.raw_path, _EDITION_PATH.sub("", address.raw_path)]
    forms = (str(address.with_path(path, encoded=True).with_query(query)) for query in queries for path in paths)
    return list(dict.fromkeys([url, *forms]))


def place_of(url: str) -> str:
    """Returns the host and path, without the marks of a mobile or AMP edition."""
    return _EDITION_HOST.sub("", host_of(url)) + _EDITION_PATH.sub("", parse(url).path).rstrip("/")


def _parameters(url: str) -> set[tuple[str, str]]:
    return {pair for pair in parse(url).query.items() if not TRACKER.fullmatch(pair[0])}


@cache
def _suffixes() -> TLDExtract:
    """The public suffix list that ships with the library: none is fetched or written to disk."""
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
