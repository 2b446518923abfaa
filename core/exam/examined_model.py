"""A language model that does only the tasks whose exam it has passed."""

import asyncio
import time
from collections.abc import Sequence
from contextvars import Context

from tipline.core.exam.questions import TASKS, task_of
from tipline.core.exam.results import ExamResult, ExamResults
from tipline.core.exam.sitting import sit
from tipline.core.models.language_model import Answer
from tipline.core.models.model_client import ModelClient, parsed

RETRY_SECONDS = 600


class ExaminedModel:
    def __init__(self, client: ModelClient, results: ExamResults) -> None:
        self.name, self.client = client.name, client
        self._results = results
        self._sittings: dict[str, tuple[float, asyncio.Task[ExamResult | None]]] = {}

    async def ask(
        self, prompt: str, schema: type[Answer], jpegs: Sequence[bytes] = (), /, **material: object
    ) -> Answer | None:
        if not await self.trust(prompt):
            return None
        return parsed(await self.client.complete(prompt, schema, jpegs, material), schema)

    async def trust(self, prompt: str) -> float:
        """The chance of a right answer, by the exam; 0 unless it was passed. A check waits for an exam only as long
        as for one answer, counted from the exam's start."""
        task = task_of(prompt)
        result = await self._results.of(self.name, task)
        if result is None:
            started, sitting = self._sitting(task)
            await asyncio.wait([sitting], timeout=max(0, started + self.client.seconds - time.monotonic()))
            result = sitting.result() if sitting.done() and not sitting.exception() else None
        return result.chance if result and result.passed else 0.0

    async def examine(self, *, again: bool = False) -> dict[str, ExamResult | None]:
        """Every task's result. None means unexamined: the server left a question unanswered."""
        results = {}
        for task in TASKS:
            held = None if again else await self._results.of(self.name, task)
            results[task] = held or await self._sitting(task)[1]
        return results

    async def close(self) -> None:
        sittings = [sitting for _, sitting in self._sittings.values()]
        for sitting in sittings:
            sitting.cancel()
        await asyncio.gather(*sittings, return_exceptions=True)

    def _sitting(self, task: str) -> tuple[float, asyncio.Task[ExamResult | None]]:
        last = self._sittings.get(task)
        if last is None or (last[1].done() and time.monotonic() > last[0] + RETRY_SECONDS):
            # An exam outlasts the check that starts it, so it must not share that check's time allowance.
            self._sittings[task] = time.monotonic(), asyncio.create_task(self._sit(task), context=Context())
        return self._sittings[task]

    async def _sit(self, task: str) -> ExamResult | None:
        if result := await sit(self.client, task):
            await self._results.save(self.name, task, result)
        return result
