"""Senders, and the worker's part of the desk, one step at a time. With the real models."""

from tests.bot.stored import rows
from tests.core.rumours.seen import queued, sight
from tipline.assembly.desk_work import build_desk_work
from tipline.core.domain.message import Message
from tipline.core.rumours.tables import variants


class Newsroom:
    def __init__(self, settings, database, checker):
        self.database, self.checker, self.work = database, checker, build_desk_work(settings, database, checker)

    async def answer(self, text):
        return await self.checker.check(Message(text), match_only=True)

    async def send(self, *texts):
        for text in texts:
            await sight(self.database, await self.answer(text))

    async def catch_up(self):
        await self.work.archive_verdicts()
        while await self.work.grouper.group_next() or await self.work.rematch_next():
            pass

    async def shown(self):
        """Returns each wording's verdict in the queue, having held that the chat gives the same."""
        listed, shown = {row.id: row for row in await queued(self.database)}, {}
        for variant in await rows(self.database, variants):
            row, check = listed[variant.rumour_id], await self.answer(variant.text)
            assert (row.verdict, row.reviewed) == (check.verdict, check.reviewed), variant.text
            shown[variant.text] = row.verdict
        return shown
