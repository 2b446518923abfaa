"""What anyone may read: the index of the desk's verdicts, each verdict, their feed and their sitemap."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

from aiohttp import web
from sqlalchemy import Select, select

from tipline.bot.desk.page_request import PAGE_SIZE, PageRequest
from tipline.bot.desk.responses import HEADERS, go_to
from tipline.bot.desk.site import DeskSite
from tipline.core.matching.desk_verdicts import DeskVerdict
from tipline.core.matching.tables import desk_verdicts
from tipline.core.rumours.editing import Objection
from tipline.core.text.catalogues import say
from tipline.core.text.folding import words
from tipline.core.text.language import LANGUAGES, Language

PATH = "/verdicts"
LONGEST_SEARCH = 500
IN_FEED = 50
IN_SITEMAP = 49_999
"""The protocol allows 50,000 addresses, and the index is one."""
# A link that was copied out of a sentence brings punctuation with it.
SLUG = re.compile(r"([0-9a-f]{12})?\W*")


@dataclass(frozen=True)
class Listed:
    path: str
    """Its page. The verdict's own `url` has the address that the server had when it was published."""
    changed_at: datetime
    verdict: DeskVerdict


@dataclass(frozen=True)
class PublicPages:
    site: DeskSite

    def add_pages(self) -> None:
        for path, handler in {
            PATH: self._index,
            f"{PATH}/feed.xml": self._feed,
            f"{PATH}/{{slug:.*}}": self._verdict,
            "/sitemap.xml": self._sitemap,
            "/robots.txt": self._robots,
        }.items():
            self.site.page("GET", path, handler, public=True)

    async def _index(self, visit: PageRequest) -> web.Response:
        query = _newest(visit).where(desk_verdicts.c.stands).offset((visit.page_number - 1) * PAGE_SIZE)
        rows = await self._listed(query.limit(PAGE_SIZE + 1))
        return visit.show("verdicts", rows=rows, chosen=_language(visit))

    async def _verdict(self, visit: PageRequest) -> web.Response:
        if not (typed := SLUG.fullmatch((asked := visit.request.match_info["slug"]).lower())):
            raise Objection("missing")
        if asked != typed[1]:
            return go_to(f"{PATH}/{typed[1]}" if typed[1] else PATH)
        async with self.site.database.reading() as connection:
            body = await connection.scalar(select(desk_verdicts.c.body).where(desk_verdicts.c.slug == asked))
        if body is None:
            raise Objection("missing")
        return visit.show("verdict", verdict=DeskVerdict.model_validate_json(body))

    async def _feed(self, visit: PageRequest) -> web.Response:
        """It has retractions too, so that a feed reader replaces the verdict that it holds."""
        rows, chosen = await self._listed(_newest(visit).limit(IN_FEED)), _language(visit)
        updated = rows[0].changed_at if rows else datetime.now(UTC)
        values = {"rows": rows, "chosen": chosen, "updated": updated, "t": partial(say, chosen or visit.language)}
        return self._xml("feed", "application/atom+xml", **values)

    async def _sitemap(self, visit: PageRequest) -> web.Response:
        query = select(desk_verdicts.c.slug, desk_verdicts.c.changed_at).where(desk_verdicts.c.stands)
        async with self.site.database.reading() as connection:
            rows = await connection.execute(query.order_by(desk_verdicts.c.changed_at.desc()).limit(IN_SITEMAP))
        return self._xml("sitemap", "application/xml", rows=rows)

    async def _robots(self, visit: PageRequest) -> web.Response:
        return web.Response(text=f"User-agent: *\nAllow: /\n\nSitemap: {self.site.address}/sitemap.xml\n")

    async def _listed(self, query: Select[Any]) -> list[Listed]:
        async with self.site.database.reading() as connection:
            rows = await connection.execute(query)
        return [Listed(f"{PATH}/{row.slug}", row.changed_at, DeskVerdict.model_validate_json(row.body)) for row in rows]

    def _xml(self, template: str, content_type: str, **values: object) -> web.Response:
        text = self.site.templates.get_template(f"{template}.xml").render(values)
        return web.Response(text=text, content_type=content_type, headers=HEADERS)


def _language(visit: PageRequest) -> Language | None:
    """The language of the verdicts to list. The page's own language is `lang`."""
    return next((one for one in LANGUAGES if one == visit.request.query.get("language", "").lower()), None)


def _newest(visit: PageRequest) -> Select[Any]:
    """The verdicts in the chosen language whose claim and reason hold every word of the search."""
    own, searched = desk_verdicts.c, set(words(visit.request.query.get("q", "")[:LONGEST_SEARCH]))
    query = select(own.slug, own.changed_at, own.body).order_by(own.changed_at.desc(), own.rumour_id.desc())
    query = query.where(*(own.folded.contains(word, autoescape=True) for word in searched))
    return query.where(own.language == language) if (language := _language(visit)) else query
