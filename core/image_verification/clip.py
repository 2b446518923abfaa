"""CLIP through open_clip: pictures and English texts as vectors in one space."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from textwrap import shorten
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from tipline.core.errors import TiplineError
from tipline.core.models.device import has_torch
from tipline.core.models.prepared import preparing
from tipline.core.models.revisions import REVISIONS

log = logging.getLogger(__name__)

Vectors = NDArray[np.float32]
BATCH = 8
RETRY_SECONDS = 3600
"""Learning that the weights are missing takes seconds, so every process remembers it for this long."""
CROP = 512
NOT_INSTALLED = "A light install has no CLIP or FraudNet; delete .venv, and run `scripts/setup`."


class ClipUnavailable(TiplineError):
    """CLIP is switched off, or its weights cannot be had."""


@dataclass(frozen=True)
class _LoadedClip:
    model: Any
    prepare: Callable[[Image.Image], Any]
    tokenize: Callable[[list[str]], Any]
    device: str


class Clip:
    def __init__(self, model: str, weights: str, cache: Path) -> None:
        """`weights` is an open_clip tag or a file; "off" switches CLIP off."""
        self.name = f"{model}/{weights}"
        """Vectors are comparable only under one name."""
        self._model, self._weights, self._cache = model, weights, cache
        self._failure = cache / "models" / f"clip-{sha256(self.name.encode()).hexdigest()[:16]}.failed"
        self._loading = threading.Lock()
        self._loaded: _LoadedClip | None = None
        self._problem = "CLIP is switched off by TIPLINE_CLIP_WEIGHTS." if weights == "off" else None
        if not has_torch():
            self._problem = NOT_INSTALLED

    def available(self) -> bool:
        """The first call blocks while the model loads; later ones answer at once."""
        with self._loading:
            if self._loaded is None and self._problem is None:
                self._problem = self._recent_failure() or self._open()
                if self._problem:
                    log.warning("%s Pictures are checked without it.", self._problem)
            return self._loaded is not None

    def require(self, *, retry: bool = False) -> _LoadedClip:
        """Raises `ClipUnavailable` with the cause. `retry` ignores what an earlier process found."""
        if retry:
            self._failure.unlink(missing_ok=True)
        if not self.available() or self._loaded is None:
            raise ClipUnavailable(self._problem)
        return self._loaded

    def embed_pictures(self, pictures: Sequence[Image.Image]) -> Vectors:
        """Unit vectors, one a row, for at least one picture."""
        loaded = self.require()
        import torch

        # CLIP sees the central square. Cut first, or a thin strip is enlarged to gigabytes.
        squares = (ImageOps.fit(each, (min(*each.size, CROP),) * 2) for each in pictures)
        return _encoded(loaded.model.encode_image, torch.stack([*map(loaded.prepare, squares)]), loaded.device)

    def embed_english(self, texts: Sequence[str]) -> Vectors:
        """Unit vectors of each text's first 75 tokens. CLIP knows only English: translate first, or leave it out."""
        loaded = self.require()
        return _encoded(loaded.model.encode_text, loaded.tokenize([text[:2000] for text in texts]), loaded.device)

    def _recent_failure(self) -> str | None:
        with contextlib.suppress(OSError):
            if time.time() - self._failure.stat().st_mtime < RETRY_SECONDS and not Path(self._weights).exists():
                return self._failure.read_text(encoding="utf-8")
        return None

    def _pinned(self) -> str:
        """The weights' file if their commit is pinned, since open_clip takes a tag at its latest."""
        from open_clip.pretrained import download_pretrained_from_hf, get_pretrained_cfg

        name = get_pretrained_cfg(self._model, self._weights).get("hf_hub", "").rstrip("/")
        return str(download_pretrained_from_hf(name, revision=REVISIONS[name])) if name in REVISIONS else self._weights

    def _open(self) -> str | None:
        """Loads the model, or says why not."""
        try:
            import open_clip
            import torch

            device = "cuda" if torch.cuda.is_available() else "cpu"
            # Unlike `create_model`, this never goes on with random weights.
            with preparing(f"CLIP {self._model}", self._cache):
                model, prepare = open_clip.create_model_from_pretrained(self._model, self._pinned(), device=device)
            self._loaded = _LoadedClip(model.eval(), prepare, open_clip.get_tokenizer(self._model), device)
        except Exception as error:  # The hub, the disk and torch each have their own kinds.
            cause = shorten(str(error), 120, placeholder="…").rstrip(".") or type(error).__name__
            problem = f"Cannot load CLIP {self.name} ({cause}); check TIPLINE_CLIP_WEIGHTS and the connection."
            with contextlib.suppress(OSError):
                self._failure.parent.mkdir(parents=True, exist_ok=True)
                self._failure.write_text(problem, encoding="utf-8")
            return problem
        return None


def _encoded(encode: Callable[..., Any], inputs: Any, device: str) -> Vectors:
    import torch

    with torch.inference_mode():
        batches = [encode(batch.to(device), normalize=True).float().cpu().numpy() for batch in inputs.split(BATCH)]
    return np.concatenate(batches)
