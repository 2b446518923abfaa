"""Keeping a long-running process at its working size."""

import asyncio
import ctypes
import gc
from typing import NoReturn

TIDY_SECONDS = 5


async def keep_memory_small() -> NoReturn:
    """Start it once the process has loaded what it keeps for good."""
    # A full collection would otherwise stop an answer while it walks every module and word list.
    gc.freeze()
    # glibc holds on to what each thread has freed, so a storm would leave the process at its peak.
    trim = getattr(ctypes.CDLL(None), "malloc_trim", None)
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        gc.collect()
        if trim:
            await asyncio.to_thread(trim, 0)
