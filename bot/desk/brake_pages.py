"""The page for setting and releasing brakes, which also lists the spiking rumours."""

from dataclasses import dataclass
from datetime import UTC, datetime

from aiohttp import web

from tipline.bot.desk.page_request import PageRequest, number_in
from tipline.bot.desk.responses import go_to
from tipline.bot.desk.site import DeskSite
from tipline.core.jobs.repeats import drop_repeats
from tipline.core.rumours.editing import note
from tipline.core.rumours.spikes import spiking
from tipline.core.safety.brakes import LONGEST_NOTICE, LONGEST_TOPIC, Brake, in_force, pull, release
from tipline.core.text.catalogues import say
from tipline.core.text.language import LANGUAGES

PATH = "/desk/brake"
LIMITS = {"topic": LONGEST_TOPIC, "notice": LONGEST_NOTICE}


@dataclass(frozen=True)
class BrakePages:
    site: DeskSite
    fewest_senders: int

    def add_pages(self) -> None:
        self.site.page("GET", PATH, self._show, menu="safety.brake")
        self.site.page("POST", PATH, self._pull)
        self.site.page("POST", f"{PATH}/release", self._release)
        self.site.page("POST", f"{PATH}/drop", self._drop)

    async def _show(self, visit: PageRequest, status: int = 200, problem: str | None = None) -> web.Response:
        async with self.site.database.reading() as connection:
            brakes, spikes = (
                await in_force(connection),
                await spiking(connection, datetime.now(UTC), self.fewest_senders),
            )
        return visit.show("brake", status, brakes=brakes, spikes=spikes, limits=LIMITS, problem=problem)

    async def _pull(self, visit: PageRequest) -> web.Response:
        notices = {one: typed for one in LANGUAGES if (typed := " ".join(visit.field(f"notice_{one}").split()))}
        brake = Brake(
            topic=", ".join(visit.field("topic").splitlines()), pauses=bool(visit.field("pauses")), notices=notices
        )
        too_long = len(brake.topic) > LONGEST_TOPIC or any(len(one) > LONGEST_NOTICE for one in notices.values())
        if too_long or not brake.phrases or not (brake.pauses or notices):
            return await self._show(visit, 422, say(visit.language, "safety.brake.problem", **LIMITS))
        async with self.site.database.writing() as connection:
            await pull(connection, brake)
            await note(connection, visit.name, "brake", " · ".join([brake.topic, *notices.values()]))
        return go_to(PATH)

    async def _release(self, visit: PageRequest) -> web.Response:
        async with self.site.database.writing() as connection:
            if brake := await release(connection, number_in(visit.field("brake")) or 0):
                await note(connection, visit.name, "release", brake.topic)
        return go_to(PATH)

    async def _drop(self, visit: PageRequest) -> web.Response:
        async with self.site.database.writing() as connection:
            await drop_repeats(connection)
            await note(connection, visit.name, "drop", "")
        return go_to(f"{PATH}?dropped")
