"""A vector that stays close when a picture is edited, for finding candidates in the index."""

import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image

from tipline.core.models.network import EXPORTER, Matrix, open_session
from tipline.core.models.prepared import open_prepared

MODEL = "facebook/dinov2-small"
"""Not a setting: the archive's stored vectors are this model's."""
SIDE = 224
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406], np.float32), np.array([0.229, 0.224, 0.225], np.float32)


class Fingerprinter:
    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._loading = threading.Lock()
        self._session: onnxruntime.InferenceSession | None = None

    def load(self) -> onnxruntime.InferenceSession:
        with self._loading:
            self._session = self._session or open_prepared(MODEL, self._cache, (EXPORTER, "picture"), open_session)
            return self._session

    def embed(self, pictures: Sequence[Image.Image]) -> Matrix:
        """Unit vectors, one a row. A picture is squeezed to a square, since a crop would lose its sides."""
        squares = [np.asarray(one.resize((SIDE, SIDE), Image.Resampling.BILINEAR), np.float32) for one in pictures]
        pixels = ((np.stack(squares) / 255 - MEAN) / DEVIATION).transpose(0, 3, 1, 2)
        vectors: Matrix = self.load().run(None, {"pixels": pixels})[0]
        return vectors
