"""Waiting for something that another task or process will do."""

import asyncio
import inspect

PATIENCE_SECONDS = 180


async def eventually(condition, patience=PATIENCE_SECONDS):
    """Returns the first value of `condition` that is true."""
    async with asyncio.timeout(patience):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.03)
