"""The claims of the pages that a message links to."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from tipline.core.archive.keys import url_key
from tipline.core.archive.store import Archive
from tipline.core.claims.splitting import extract_claims
from tipline.core.domain.entries import FactCheck
from tipline.core.matching.matcher import Matcher
from tipline.core.matching.message import MOST_CLAIMS, match_message
from tipline.core.pipeline.state import CheckState
from tipline.core.safety.country_scope import scope_to_country
from tipline.core.safety.warnings import with_listed_warnings
from tipline.core.text.cleaning import clean
from tipline.core.web.addresses import plainer_forms
from tipline.core.web.links import LinkReader
from tipline.core.web.paywalls import unwrapped

MOST_LINKS = 2
MOST_LOOKED_UP = 50


async def fact_check_at(links: Sequence[str], archive: Archive) -> FactCheck | None:
    """The first fact-check that we hold behind these links, however they were wrapped or shared."""
    urls = [form for link in links[:MOST_LOOKED_UP] for form in (link, *plainer_forms(unwrapped(link)))]
    found = await archive.exact(urls=urls) if urls else []
    held = {url_key(one.entry.url): one.entry for one in reversed(found) if isinstance(one.entry, FactCheck)}
    return next((held[key] for key in map(url_key, urls) if key in held), None)


async def with_linked_pages(state: CheckState, reader: LinkReader, matcher: Matcher) -> CheckState:
    """Adds each linked page's own claim, and names the links that were not read."""
    matched, contents = state.claims.matched, state.contents
    links = state.unchecked_links
    stays_here = state.request.offline or state.screening.danger
    fetched = () if stays_here else tuple(filter(state.screening.may_open, links))[:MOST_LINKS]
    pages = dict(zip(fetched, await asyncio.gather(*map(reader.read, fetched)), strict=True))
    claims, candidates = list(matched.claims), matched.candidates
    for page in filter(None, pages.values()):
        for text in filter(None, (page.title, page.description, page.text[:600])):
            found = await match_message(matcher, extract_claims(clean(text).text))
            candidates = candidates or found.candidates
            if found.claims:
                own = with_listed_warnings(found.claims[0], state.request.today)
                own = scope_to_country(own, state.screening.country)
                claims += [] if any(map(own.repeats, claims)) else [own]
                break
    left_out = matched.left_out + max(0, len(claims) - MOST_CLAIMS)
    claims.sort(key=lambda one: not one.recognised)
    matched = replace(matched, claims=tuple(claims[:MOST_CLAIMS]), left_out=left_out, candidates=candidates)
    if claims and not contents.cleaned.text:
        contents = replace(contents, language=state.request.message.language or claims[0].claim.language)
    unread = tuple(link for link in links if not pages.get(link))
    return replace(state, contents=contents, claims=replace(state.claims, matched=matched), unread_links=unread)
