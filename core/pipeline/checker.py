"""The method, as one sequence of stages: read, triage, claims, match, reread, research, judge, review."""

import asyncio
from dataclasses import replace

from pydantic import ValidationError

from tipline.core.archive.search_log import logging_searches, search_log
from tipline.core.domain.check import Check
from tipline.core.domain.message import Attachment, Message
from tipline.core.exam.examined_model import ExaminedModel
from tipline.core.jobs.repeats import Position, Repeats
from tipline.core.models.time_allowance import time_allowance
from tipline.core.pipeline.repeat_renewal import RepeatRenewal
from tipline.core.pipeline.stages import Stages
from tipline.core.pipeline.state import CheckRequest, CheckState, Handover, MessageContents

LANGUAGE_MODEL_SECONDS = 170
"""After this the default path takes every step, and has time to finish before the job's own limit."""


class Checker:
    def __init__(self, stages: Stages, repeats: Repeats, *, offline: bool, model: ExaminedModel | None = None) -> None:
        self._stages, self._repeats, self._offline = stages, repeats, offline
        self.archive, self.matcher, self.model = stages.archive, stages.matcher, model
        self._renewal = RepeatRenewal(repeats, stages.researcher.agent.search, stages.matcher)

    async def _early_stages(self, request: CheckRequest) -> CheckState:
        position = await self._repeats.position()
        return await self._matched(request, await self._stages.read(request.message), position)

    async def _matched(self, request: CheckRequest, contents: MessageContents, position: Position) -> CheckState:
        stages = self._stages
        screening = await stages.triage(request.message, contents)
        claims = stages.claims(contents)
        matched = await stages.match(claims, contents, screening, request.today)
        return CheckState(request, contents, screening, matched, position)

    async def _late_stages(self, state: CheckState) -> Check:
        stages, request, as_sent = self._stages, state.request, state
        state = await stages.reread(state)
        if helped := stages.help_instead(state):
            return helped
        state, researched = await stages.research(state)
        state, judged = await stages.judge(state, researched)
        check = await stages.review(state, judged)
        if not state.stops_at_matching:
            searches = self._renewal.searches_of(as_sent)
            await self._repeats.keep(request.message, check, state.archive_position, searches, offline=request.offline)
        return check

    @logging_searches()
    async def check(
        self, message: Message, *, match_only: bool = False, offline: bool = False, handover: str | None = None
    ) -> Check:
        """Runs every stage, or with a `handover` from `answer_known`, as JSON, only those that are left."""
        await self._stages.attachments.warm_up(message)
        request = CheckRequest(message, match_only, offline or self._offline)
        if answer := await self._repeat_or_emergency(request):
            return answer
        state = await self._resumed(request, handover) or await self._early_stages(request)
        with time_allowance(LANGUAGE_MODEL_SECONDS):
            return await self._stages.answer_unchecked(state) or await self._late_stages(state)

    async def answer_unread(self, message: Message, *, match_only: bool, offline: bool) -> Check | None:
        """The answer to a repeat or a typed emergency, for which no attachment need be read."""
        return await self._repeat_or_emergency(CheckRequest(message, match_only, offline or self._offline))

    async def transcribe(self, recording: Attachment) -> Attachment:
        """The recording with its words, which the read stage then takes as they are."""
        return await self._stages.attachments.transcribe(recording)

    @logging_searches()
    async def answer_known(self, message: Message, *, offline: bool = False) -> Check | Handover:
        """Runs the match stage of a job. Returns the check if no research is needed, or else a handover for the
        research queue."""
        request = CheckRequest(message, False, offline or self._offline)
        if answer := await self._repeat_or_emergency(request):
            return answer
        position, contents = await self._repeats.position(), await self._stages.read(message)
        # Only from here, or research would stand aside for as long as a picture takes to read.
        with self.archive.vectoriser.models.priority.urgent():
            state = await self._matched(request, contents, position)
            if answer := await self._stages.answer_unchecked(state):
                return answer
            slow = (state.needs_research and not state.stops_at_matching) or self._stages.rereader.wants(state)
            return Handover.of(state) if slow else await self._late_stages(state)

    async def warm_up(self, *, wholly: bool = False) -> None:
        """Loads what every message needs; with `wholly`, also what only research does."""
        await asyncio.gather(self.matcher.warm_up(), self._stages.safeguards.warm_up())
        if wholly:
            await self._stages.warm_up_research()

    async def _repeat_or_emergency(self, request: CheckRequest) -> Check | None:
        repeat = None if request.match_only else await self._renewal.find(request.message, offline=request.offline)
        return repeat or self._stages.safeguards.help.if_needed(request.message)

    async def _resumed(self, request: CheckRequest, handover: str | None) -> CheckState | None:
        """Rebuilds the state from a handover. It matches again if the archive has changed, or for a video, whose frames
        are not handed over. Returns None if another release wrote the handover."""
        try:
            found = Handover.model_validate_json(handover) if handover else None
        except ValidationError:
            return None
        if found is None:
            return None
        has_video = any(file.kind == "video" for file in request.message.attachments)
        if has_video or found.archive_position != await self._repeats.position():
            return await self._early_stages(replace(request, message=found.with_words_read(request.message)))
        search_log().extend(found.searches)
        attachments = await self._stages.attachments.restore(request.message, found.attachments)
        return CheckState(
            replace(request, started=request.started - found.seconds_spent),
            MessageContents(found.cleaned, attachments, found.language),
            replace(found.screening, brakes=await self._stages.safeguards.brakes()),
            found.claims,
            found.archive_position,
        )
