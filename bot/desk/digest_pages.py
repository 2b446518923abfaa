"""Reading and downloading this week's digest, and earlier ones."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from aiohttp import web
from sqlalchemy import func, select

from tipline.bot.desk.digest_formats import MEDIA_TYPES, file_of, read_week
from tipline.bot.desk.page_request import PageRequest
from tipline.bot.desk.responses import download
from tipline.bot.desk.site import DeskSite
from tipline.core.digest.digest import Digest
from tipline.core.digest.outline import for_desk, period_of
from tipline.core.digest.tables import answers
from tipline.core.rumours.editing import Objection
from tipline.core.rumours.tables import sightings
from tipline.core.rumours.weeks import WEEK, Schedule

PATH = "/desk/digest"
RANKED_ON_PAGE = 500


@dataclass(frozen=True)
class DigestPages:
    site: DeskSite
    schedule: Schedule

    def add_pages(self) -> None:
        self.site.page("GET", PATH, self._show, menu="digest.menu")
        for kind in MEDIA_TYPES:
            self.site.page("GET", f"{PATH}.{kind}", partial(self._download, kind))

    async def _show(self, visit: PageRequest) -> web.Response:
        weeks = await self._weeks()
        week, digest = await self._chosen(visit, weeks, RANKED_ON_PAGE)
        periods = {name: period_of(end - WEEK, end, visit.language) for name, end in weeks.items()}
        outline = for_desk(digest, visit.language, self.site.name, "/desk")
        return visit.show("digest", digest=outline, week=week, periods=periods, kinds=MEDIA_TYPES)

    async def _download(self, kind: str, visit: PageRequest) -> web.Response:
        week, digest = await self._chosen(visit, await self._weeks())
        outline = for_desk(digest, visit.language, self.site.name, f"{self.site.address}/desk")
        data = await asyncio.to_thread(file_of, kind, digest, outline)
        return download(data, MEDIA_TYPES[kind], f"digest-{week}.{kind}")

    async def _chosen(
        self, visit: PageRequest, weeks: dict[str, datetime], most: int | None = None
    ) -> tuple[str, Digest]:
        """The week that the address names, else the present one so far."""
        if (week := visit.request.query.get("week") or next(iter(weeks))) not in weeks:
            raise Objection("missing")
        end = min(weeks[week], datetime.now(self.schedule.zone))
        return week, await read_week(self.site.database, end, mailed=False, start=weeks[week] - WEEK, most=most)

    async def _weeks(self) -> dict[str, datetime]:
        """The end of each week on record, by its date, newest first."""
        now = datetime.now(UTC)
        async with self.site.database.reading() as connection:
            firsts = [
                await connection.scalar(select(func.min(moment))) or now
                for moment in (sightings.c.seen_at, answers.c.given_at)
            ]
        ends = [self.schedule.after(now).astimezone(self.schedule.zone)]
        while ends[-1] - WEEK > min(firsts):
            ends.append(ends[-1] - WEEK)
        return {str(end.date()): end for end in ends}
