"""All of `tipline digest`."""

import asyncio
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from pathlib import Path

from sqlalchemy import exists, select

from tipline.assembly.desk_settings import WeekSettings
from tipline.assembly.records import open_records
from tipline.assembly.web import WebSettings
from tipline.bot.desk.digest_formats import files_of, read_week
from tipline.core.digest.outline import for_desk
from tipline.core.errors import IndexBusy, TiplineError
from tipline.core.jobs.heartbeats import Heartbeats
from tipline.core.rumours.tables import variants
from tipline.core.storage.database import Database
from tipline.core.text.language import Language
from tipline.settings import Settings

WORKER_SECONDS = 20
POLL_SECONDS = 0.2


async def write_digest(settings: Settings, folder: Path, until: date | None, language: Language) -> list[Path]:
    week, public_url = WeekSettings.load(), WebSettings.load().public_url
    async with open_records(settings) as database:
        await _finish_grouping(settings, database)
        last_day = until or datetime.now(week.time_zone).date()
        end = datetime.combine(last_day + timedelta(days=1), time(), week.time_zone)
        digest = await read_week(database, end, mailed=False)
    files = files_of(
        digest, for_desk(digest, language, week.desk_name, public_url and f"{public_url.rstrip('/')}/desk")
    )
    try:
        await asyncio.to_thread(folder.mkdir, parents=True, exist_ok=True)
        for name, data in files.items():
            (folder / name).write_bytes(data)
    except OSError as error:
        raise TiplineError(f"Cannot write to {folder}: {error.strerror}.") from error
    return [folder / name for name in files]


async def _finish_grouping(settings: Settings, database: Database) -> None:
    """A running worker is given a moment. With none, the models are loaded here, if any wording is new."""

    async def unfinished() -> bool:
        async with database.reading() as connection:
            return bool(await connection.scalar(select(exists().where(~variants.c.compared))))

    if await Heartbeats(database).any_running():
        for _ in range(round(WORKER_SECONDS / POLL_SECONDS)):
            if not await unfinished():
                return
            await asyncio.sleep(POLL_SECONDS)
    elif await unfinished():
        from tipline.assembly.checker import open_checker
        from tipline.assembly.desk_work import build_desk_work

        with suppress(IndexBusy):
            async with open_checker(settings, database) as checker:
                await checker.warm_up()
                grouper = build_desk_work(settings, database, checker).grouper
                while await grouper.group_next():
                    pass
