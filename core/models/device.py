"""Whether there is a GPU to run the text models on, and torch to reach it with."""

import ctypes
from functools import cache
from importlib.util import find_spec


@cache
def gpu() -> str | None:
    """Returns torch's name for the GPU, or None. The driver is asked first, since importing torch costs seconds and
    hundreds of megabytes."""
    if not (has_torch() and driver_sees_gpu()):
        return None
    import torch

    return "cuda" if torch.cuda.is_available() else None


def has_torch() -> bool:
    """False after `scripts/setup light`."""
    return find_spec("torch") is not None


def driver_sees_gpu() -> bool:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return bool(driver.cuInit(0) == 0)
