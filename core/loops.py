"""The loops that keep a long-running process going."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any, NoReturn

from redis.exceptions import RedisError

from tipline.core.errors import TiplineError
from tipline.core.failures import report_of

log = logging.getLogger(__name__)

PAUSE_AFTER_FAILURE = 2.0
GRACE_SECONDS = 5
"""How long background work has to tidy up, once it is told to stop."""


async def keep_doing(
    step: Callable[[], Awaitable[float | None]], every: float, wake: asyncio.Event | None = None
) -> NoReturn:
    """Runs `step` for ever, whatever it raises. It may return a pause of its own; `wake` cuts a pause short."""
    wake = wake or asyncio.Event()
    while True:
        wake.clear()
        try:
            pause = await step()
        except Exception as error:
            log_failure(error)
            await asyncio.sleep(PAUSE_AFTER_FAILURE)
            pause = None
        with suppress(TimeoutError):
            async with asyncio.timeout(every if pause is None else pause):
                await wake.wait()


def log_failure(error: Exception, step: str | None = None) -> None:
    if isinstance(error, TiplineError):
        log.error("%s", error)
    elif isinstance(error, RedisError):
        log.warning("Redis does not answer (%s); trying again.", type(error).__name__)
    else:
        log.error("%s", report_of(error, step))


@asynccontextmanager
async def alongside(*work: Coroutine[Any, Any, Any]) -> AsyncIterator[list[asyncio.Task[Any]]]:
    """Runs `work` in the background for as long as the block lasts."""
    tasks = [asyncio.create_task(one) for one in work]
    try:
        yield tasks
    finally:
        pending = set(tasks)
        # Some libraries swallow a cancellation that lands at the wrong moment, so it is repeated.
        while pending:
            for task in pending:
                task.cancel()
            _, pending = await asyncio.wait(pending, timeout=GRACE_SECONDS)
        await asyncio.gather(*tasks, return_exceptions=True)


async def until_first(*work: Coroutine[Any, Any, Any]) -> None:
    """Runs all of `work` until one part returns or raises, and then stops the rest."""
    async with alongside(*work) as tasks:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
