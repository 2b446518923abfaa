"""The cache of models that have been downloaded and converted. A model that is absent or damaged is made anew."""

import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote, unquote

from filelock import FileLock, Timeout

from tipline.core.errors import TiplineError
from tipline.core.failures import cause_of, is_disk_full
from tipline.core.models.device import has_torch

log = logging.getLogger(__name__)

Model = TypeVar("Model")


def model_folder(name: str, cache: Path) -> Path:
    return cache / "models" / quote(name, safe="")


def open_prepared(name: str, cache: Path, converter: Sequence[str], load: Callable[[Path], Model]) -> Model:
    """Loads a model from its folder, making the folder first if it is absent or does not load. `converter` is a module
    and its first arguments. It runs in a process of its own, since it needs torch, and is given the name and a folder.
    """
    folder = model_folder(name, cache)
    with suppress(FileNotFoundError, NotADirectoryError, _Damaged):
        return _loaded(folder, load)
    with preparing(name, cache) as draft:
        try:
            # Another process may have made it while this one waited for the lock.
            return _loaded(folder, load)
        except (FileNotFoundError, NotADirectoryError):
            log.warning("Downloading and preparing the model %s; this happens once.", name)
        except _Damaged as damage:
            log.warning("The model %s is damaged (%s); making it again.", name, damage)
        _convert(name, converter, draft)
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    try:
        return _loaded(folder, load)
    except _Damaged as damage:
        raise TiplineError(f"The model {name} was just made and does not load ({damage}); check the memory.") from None


@contextmanager
def preparing(name: str, cache: Path) -> Iterator[Path]:
    """Gives an empty folder to one process at a time. Meanwhile `being_prepared` lists the model."""
    folder = model_folder(name, cache)
    draft = Path(f"{folder}.part")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TiplineError(f"Cannot make {folder.parent} ({error.strerror}); check TIPLINE_CACHE.") from error
    with FileLock(f"{folder}.lock"):
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def being_prepared(cache: Path) -> list[str]:
    """Returns the names of the models that some process is making now. A killed one leaves a draft, but no lock."""
    names = []
    for draft in sorted((cache / "models").glob("*.part")):
        try:
            with FileLock(draft.with_suffix(".lock"), blocking=False):
                pass
        except Timeout:
            names.append(unquote(draft.stem))
    return names


class _Damaged(Exception):
    """The argument is the cause."""


def _loaded(folder: Path, load: Callable[[Path], Model]) -> Model:
    folder.stat()
    try:
        return load(folder)
    except Exception as error:  # ONNX Runtime and the tokenizers raise nothing narrower.
        if isinstance(error, MemoryError | PermissionError) or is_disk_full(error):
            raise
        raise _Damaged(cause_of(error)) from error


def _convert(name: str, converter: Sequence[str], draft: Path) -> None:
    """Keeps no download once it is converted, unless the machine's own hub cache held it already."""
    from huggingface_hub.constants import HF_HUB_CACHE

    if not has_torch():
        raise TiplineError(f"A light install cannot make the model {name}; run `scripts/setup light` again.")
    # Beside the draft, so that an interrupted download is resumed.
    download = draft.with_suffix(".download")
    is_held = (Path(HF_HUB_CACHE) / f"models--{name.replace('/', '--')}").exists()
    environment = None if is_held else os.environ | {"HF_HUB_CACHE": str(download)}
    # -P keeps a `tipline` folder in the working directory from shadowing ours.
    command = [sys.executable, "-P", "-m", *converter, name, str(draft)]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode:
        cause = result.stderr.strip().rpartition("\n")[2][:160].rstrip(".") or "out of memory?"
        raise TiplineError(f"Cannot download the model {name} ({cause}); check its name, the disk and the connection.")
    shutil.rmtree(download, ignore_errors=True)
