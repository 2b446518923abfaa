"""Tesseract's Sinhala model, run once for many lines."""

import logging
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO

from PIL import Image, ImageOps

from tipline.core.failures import cause_of
from tipline.core.media_extraction.ocr.lines import Pixels

log = logging.getLogger(__name__)

BORDER = 8
PATIENCE_SECONDS = 60
# Mode 7 takes each page as one line.
COMMAND = "tesseract - - -l sin --psm 7 --dpi 300 -c tessedit_do_invert=0 -c tessedit_create_tsv=1"


@dataclass(frozen=True)
class RecognisedWord:
    text: str
    confidence: float
    left: int
    right: int
    is_latin: bool = False
    """True if the word was read again by the Latin reader."""

    @property
    def width(self) -> int:
        return self.right - self.left


def recognise(inks: Sequence[Pixels]) -> list[list[RecognisedWord]]:
    """Returns the words of each black-on-white line. If Tesseract is missing, it logs that and finds none."""
    lines: list[list[RecognisedWord]] = [[] for _ in inks]
    for row in _table(inks)[1:] if inks else ():
        _, page, _, _, _, _, left, _, width, _, confidence, text = row.split("\t", 11)
        # The model ends most words with a non-joiner, which nobody types.
        if text := text.replace("\u200c", "").strip():
            start = max(int(left) - BORDER, 0)
            line = lines[int(page) - 1]
            # Now and then a word's box runs on to the end of its line.
            if line and line[-1].left < start < line[-1].right:
                line[-1] = replace(line[-1], right=start)
            line.append(RecognisedWord(text, float(confidence) / 100, start, start + int(width)))
    return lines


def _table(inks: Sequence[Pixels]) -> list[str]:
    first, *rest = (ImageOps.expand(Image.fromarray(ink), BORDER, 255) for ink in inks)
    pages = BytesIO()
    first.save(pages, "TIFF", save_all=True, append_images=rest)
    try:
        result = subprocess.run(
            COMMAND.split(),
            input=pages.getvalue(),
            capture_output=True,
            check=True,
            timeout=PATIENCE_SECONDS,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        )
    except (OSError, subprocess.SubprocessError) as error:
        log.warning("Cannot read Sinhala in pictures (%s); is tesseract-ocr-sin installed?", cause_of(error))
        return []
    return result.stdout.decode(errors="replace").splitlines()
