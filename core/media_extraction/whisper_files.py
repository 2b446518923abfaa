"""A published Whisper model, converted once for CTranslate2. Converting needs torch, so it runs as its own process."""

import logging
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from tipline.core.errors import TiplineError
from tipline.core.models.revisions import revision

log = logging.getLogger(__name__)


def converted(name: str, cache: Path) -> Path:
    """Returns the folder of the converted model. `name` is a hub name or a folder in the Transformers format."""
    folder = cache / "models" / quote(name, safe="")
    if folder.exists():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TiplineError(f"Cannot make {folder.parent} ({error.strerror}); check TIPLINE_CACHE.") from error
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            log.warning("Downloading and preparing the model %s; this happens once.", name)
            unfinished = folder.with_name(f"{folder.name}.part")
            command = [sys.executable, "-P", "-m", __name__, name, str(unfinished)]
            result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
            if result.returncode:
                shutil.rmtree(unfinished, ignore_errors=True)
                cause = result.stderr.strip().rpartition("\n")[2][:160].rstrip(".") or "out of memory?"
                raise TiplineError(
                    f"Cannot download the model {name} ({cause}); check its name, the disk and the connection."
                )
            unfinished.rename(folder)
    return folder


def _convert(name: str, folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter
    from transformers import AutoFeatureExtractor, AutoTokenizer

    commit = revision(name)
    TransformersConverter(name, revision=commit).convert(str(folder), quantization="int8", force=True)
    # Saved, not copied: many fine-tuned models publish no tokenizer.json.
    AutoTokenizer.from_pretrained(name, revision=commit).backend_tokenizer.save(str(folder / "tokenizer.json"))
    AutoFeatureExtractor.from_pretrained(name, revision=commit).save_pretrained(folder)


if __name__ == "__main__":
    try:
        _convert(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}")
