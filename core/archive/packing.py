"""Vectors as SQL stores them: half-precision, little-endian. Reading them needs no model library."""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]


def pack(vector: Vector | None) -> bytes | None:
    return None if vector is None else vector.astype("<f2").tobytes()


def unpack(packed: bytes | None) -> Vector | None:
    return None if packed is None else np.frombuffer(packed, "<f2").astype(np.float32)
