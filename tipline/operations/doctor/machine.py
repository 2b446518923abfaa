"""Probes of this machine and its settings."""

import asyncio
import importlib
import os
import pkgutil
import shutil
import subprocess
from tempfile import TemporaryFile

from dotenv import dotenv_values
from rapidfuzz import process

from tipline import assembly, processes
from tipline.assembly.bot_settings import BotSettings
from tipline.assembly.checker import fitted_for
from tipline.assembly.credibility import load_credibility
from tipline.assembly.desk_settings import DeliverySettings
from tipline.assembly.models import load_models
from tipline.assembly.ratings import load_ratings
from tipline.assembly.safety import load_helplines
from tipline.assembly.sources import load_sources
from tipline.assembly.statistics import StatisticsSettings
from tipline.assembly.web_search import load_rows
from tipline.core.errors import TiplineError
from tipline.core.models.device import driver_sees_gpu, gpu, has_torch
from tipline.core.models.prepared import model_folder
from tipline.core.statistics.indicators import load_indicators
from tipline.operations.doctor.advice import Advice
from tipline.settings import Settings, SettingsGroup

GB = 1 << 30
LEAST_DISK_GB, ROOMY_DISK_GB, ROOMY_MEMORY_GB = 1, 5, 5.5


def settings_groups() -> list[type[SettingsGroup]]:
    """All of them. Each is declared beside the part that it configures."""
    for package in (assembly, processes):
        for module in pkgutil.iter_modules(package.__path__):
            importlib.import_module(f"{package.__name__}.{module.name}")
    return SettingsGroup.__subclasses__()


async def settings_and_files(settings: Settings) -> str:
    groups = settings_groups()
    for load in (
        *(group.load for group in groups),
        load_helplines,
        load_ratings,
        load_credibility,
        load_sources,
        load_rows,
    ):
        load()
    load_indicators([extra] if (extra := StatisticsSettings.load().statistics_file) else [])
    DeliverySettings.load().require_routes(BotSettings.load().channels)
    known = [f"TIPLINE_{name.upper()}" for group in groups for name in group.model_fields]
    given = {name.upper() for name in (*os.environ, *dotenv_values(".env", encoding="utf-8-sig"))}
    if unknown := sorted(name for name in given - set(known) if name.startswith("TIPLINE_")):
        hints = (f"{name} is no setting; did you mean {process.extract(name, known)[0][0]}?" for name in unknown)
        raise Advice(" ".join(hints))
    return "All are valid, and so are the files that they name."


async def disk(settings: Settings) -> str:
    free = {}
    for name, folder in (("TIPLINE_HOME", settings.home), ("TIPLINE_CACHE", settings.cache)):
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
        except OSError as error:
            raise TiplineError(f"Cannot write to {folder} ({error.strerror}); mend that, or set {name}.") from None
        free[folder] = shutil.disk_usage(folder).free / GB
    fullest = min(free, key=free.__getitem__)
    if free[fullest] < ROOMY_DISK_GB:
        problem = TiplineError if free[fullest] < LEAST_DISK_GB else Advice
        raise problem(f"Only {free[fullest]:.1f} GB is free at {fullest}; make room, or lower TIPLINE_RETENTION_DAYS.")
    return f"{free[settings.home]:.0f} GB is free at {settings.home}."


async def memory(settings: Settings) -> str:
    size = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / GB
    if size < ROOMY_MEMORY_GB:
        raise Advice(f"{size:.1f} GB is enough for a bot alone; give a worker 6 GB.")
    return f"{size:.0f} GB."


async def models(settings: Settings) -> str:
    own = load_models(settings)
    fitted_for(settings, own.multilingual.name)
    networks = [one.network for one in (own.multilingual, own.english, own.nli, own.reranker)]
    if not gpu() and (absent := [one for one in networks if not model_folder(one.name, settings.cache).exists()]):
        remedy = "a worker downloads them when it starts" if has_torch() else "run `scripts/setup light` again"
        raise Advice(f"{len(absent)} of {len(networks)} are not here yet; {remedy}.")
    for network in networks:
        try:
            await asyncio.to_thread(network.run, ["A trial."])
        except TiplineError:
            raise
        except Exception as error:  # ONNX Runtime and the tokenizers raise nothing narrower.
            folder = model_folder(network.name, settings.cache)
            raise TiplineError(f"{network.name} does not run; delete {folder} to have it made again.") from error
    if not has_torch():
        return "They run on the CPU. This light install has no CLIP, and cannot use a GPU."
    if driver_sees_gpu() and not gpu():
        raise Advice("They run on the CPU, since this build of torch cannot use the GPU; update the NVIDIA driver.")
    return f"They run on the {'GPU' if gpu() else 'CPU'}."


async def tesseract(settings: Settings) -> str:
    if shutil.which("tesseract"):
        listing = await asyncio.to_thread(subprocess.run, ["tesseract", "--list-langs"], capture_output=True)
        if b"sin" in listing.stdout.split():
            return "It reads Sinhala."
    raise Advice("Sinhala in pictures cannot be read; install tesseract-ocr and tesseract-ocr-sin.")
