"""The probes in order. No failure keeps the next from being tried."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable

from tipline.core.errors import TiplineError
from tipline.operations.doctor import machine, research, services, stores
from tipline.operations.doctor.advice import Advice
from tipline.settings import Settings

PROBE_SECONDS = 120
PROBES: dict[str, Callable[[Settings], Awaitable[str | None]]] = {
    "Settings": machine.settings_and_files,
    "Disk": machine.disk,
    "Memory": machine.memory,
    "Records": stores.records,
    "Secret": stores.secret,
    "Redis": stores.redis,
    "Qdrant": stores.qdrant,
    "Worker": stores.worker,
    "Models": machine.models,
    "Tesseract": machine.tesseract,
    "Telegram": services.telegram,
    "WhatsApp": services.whatsapp,
    "Public URL": services.public_url,
    "Mail": services.mail,
    "Language model": services.language_model,
    "Live sources": research.live_sources,
    "Publishers": stores.publishers,
}


async def examine(settings: Settings) -> AsyncIterator[tuple[str, str, str]]:
    """Each part's name, state and sentence. A fault that several parts run into is told once."""
    told: dict[str, str] = {}
    for part, probe in PROBES.items():
        try:
            async with asyncio.timeout(PROBE_SECONDS):
                sentence = await probe(settings)
        except Advice as advice:
            yield part, "note", str(advice)
        except TiplineError as error:
            first = told.setdefault(str(error), part)
            yield (part, "FAIL", str(error)) if first == part else (part, "note", f"Not tried; see {first}.")
        except TimeoutError:
            yield (
                part,
                "FAIL",
                f"It took more than {PROBE_SECONDS} seconds; check the machine's load and the connection.",
            )
        except Exception as error:
            # Its words may hold an address with a key in it.
            yield part, "FAIL", f"Trying it ended in {type(error).__name__}; check its settings."
        else:
            if sentence:
                yield part, "ok", sentence
