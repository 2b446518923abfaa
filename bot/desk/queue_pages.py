"""The queue of rumours, the exports, and the record of who did what."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from aiohttp import web
from sqlalchemy import Select, and_, func, select

from tipline.bot.desk.feedback import HAS_FEEDBACK, feedback_on
from tipline.bot.desk.job_status import jobs_named
from tipline.bot.desk.page_request import PAGE_SIZE, PageRequest
from tipline.bot.desk.responses import download, go_to
from tipline.bot.desk.site import DeskSite
from tipline.bot.tables import desk_requests
from tipline.core.digest.spreadsheet import as_csv
from tipline.core.matching.desk_verdicts import DeskVerdict
from tipline.core.matching.tables import desk_verdicts
from tipline.core.rumours.queue import Filters, current_id, queue
from tipline.core.rumours.search import rumour_number
from tipline.core.rumours.tables import actions
from tipline.core.rumours.team.states import STATE, STATES, assigned_to, tagged, tags_in_use, work_on
from tipline.core.text.language import LANGUAGES

CHOICES = {
    "status": ("unverified", "false", "misleading", "true", "desk"),
    "progress": STATES,
    "language": LANGUAGES,
    "channel": ("telegram", "whatsapp", "web", "desk", "api", "terminal"),
    "days": ("7", "1", "30", "365"),
    "order": ("urgent", "newest"),
}
VIEWS = ("all", "mine", "unassigned", "feedback")
COLUMNS = ("rumour", "claim", "verdict", "senders", "sightings", "variants", "first_seen", "last_seen", "fact_check")


@dataclass(frozen=True)
class QueuePages:
    site: DeskSite

    def add_pages(self) -> None:
        self.site.page("GET", "/desk", self._queue, menu="desk.menu.queue")
        self.site.page("GET", "/desk/", self._queue)
        self.site.page("GET", "/desk/rumours.csv", self._spreadsheet)
        self.site.page("GET", "/desk/verdicts.jsonld", self._claim_reviews)
        self.site.page("GET", "/desk/history", self._history, menu="desk.menu.history")

    async def _queue(self, visit: PageRequest) -> web.Response:
        query = _listed(visit).offset((visit.page_number - 1) * PAGE_SIZE)
        async with self.site.database.reading() as connection:
            rows = (await connection.execute(query.limit(PAGE_SIZE + 1))).all()
            # A rumour that is asked for by its number is found even outside the period and the filters.
            number = None if rows else rumour_number(visit.request.query.get("q", ""))
            if number and (found := await current_id(connection, number)):
                return go_to(f"/desk/rumours/{found}")
            requests = await connection.scalar(select(func.count()).select_from(desk_requests))
            ids = [row.id for row in rows]
            work, feedback = await work_on(connection, ids), await feedback_on(connection, ids)
            tags = await tags_in_use(connection)
        team = {"work": work, "feedback": feedback, "tags": tags, "editors": await self.site.accounts.editors()}
        return visit.show(
            "queue", 200, rows=rows, choices=CHOICES, views=VIEWS, days=_filters(visit).days, requests=requests, **team
        )

    async def _spreadsheet(self, visit: PageRequest) -> web.Response:
        """Serves the spreadsheet export. Its claims are masked, since files get passed on."""
        async with self.site.database.reading() as connection:
            found = await connection.execute(_listed(visit))
        rows = (
            (
                *(row.id, row.masked, row.verdict, row.senders, row.sightings, row.variants),
                *(moment.isoformat(timespec="seconds") for moment in (row.first_seen, row.last_seen)),
                row.match,
            )
            for row in found
        )
        return download(as_csv(COLUMNS, rows), "text/csv; charset=utf-8", "rumours.csv")

    async def _claim_reviews(self, visit: PageRequest) -> web.Response:
        async with self.site.database.reading() as connection:
            bodies = await connection.scalars(select(desk_verdicts.c.body).order_by(desk_verdicts.c.rumour_id))
        reviews = [verdict.claim_review() for verdict in map(DeskVerdict.model_validate_json, bodies) if verdict.stands]
        return download(
            json.dumps(reviews, ensure_ascii=False, indent=1).encode(), "application/ld+json", "verdicts.jsonld"
        )

    async def _history(self, visit: PageRequest) -> web.Response:
        query = select(actions).order_by(actions.c.id.desc()).offset((visit.page_number - 1) * PAGE_SIZE)
        async with self.site.database.reading() as connection:
            rows = (await connection.execute(query.limit(PAGE_SIZE + 1))).all()
            return visit.show("history", rows=rows, jobs=await jobs_named(connection, (row.detail for row in rows)))


def _listed(visit: PageRequest) -> Select[Any]:
    """Dismissed rumours are listed only when they are asked for, or searched."""
    asked, filters = visit.request.query, _filters(visit)
    views = {"mine": assigned_to(visit.name), "unassigned": assigned_to(None), "feedback": HAS_FEEDBACK}
    conditions = [views[asked["view"]]] if asked.get("view") in views else []
    if tag := asked.get("tag", "").replace("\0", ""):
        conditions.append(tagged(tag))
    if asked.get("progress") in STATES:
        conditions.append(STATE.in_([asked["progress"]]))
    elif not filters.words.strip():
        conditions.append(STATE != "dismissed")
    now = datetime.now(UTC)
    return queue(filters, now, and_(*conditions)) if _taken_on(visit) else queue(filters, now).where(*conditions)


def _taken_on(visit: PageRequest) -> bool:
    """Whether the view is of work in hand, which must not drop out of sight when a rumour goes quiet."""
    asked = visit.request.query
    return asked.get("view") == "mine" or asked.get("progress") in ("in_progress", "in_review")


def _filters(visit: PageRequest) -> Filters:
    asked = visit.request.query
    chosen = {name: asked[name] if asked.get(name) in options else "" for name, options in CHOICES.items()}
    words, days = asked.get("q", "").replace("\0", "")[:500], int(chosen["days"] or (365 if _taken_on(visit) else 7))
    return Filters(words, chosen["status"], chosen["language"], chosen["channel"], days, chosen["order"] == "newest")
