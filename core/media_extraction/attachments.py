"""Prepares an incoming file to be stored with its message. It needs no model, so it runs in the bot."""

import subprocess
import sys
from io import BytesIO

from PIL import Image

from tipline.core.domain.message import Attachment, MediaKind
from tipline.core.media_extraction.errors import UnreadableMedia
from tipline.core.media_extraction.pictures import DAMAGED, count_pixels, open_picture

MAX_BYTES = 20_000_000
KEPT_PIXELS = 6_000_000
"""Enough for the small print of a long screenshot."""


def received(kind: MediaKind, data: bytes) -> Attachment:
    """Turns a file's bytes into an Attachment. Of a picture only the pixels are kept, and decoding it blocks."""
    if len(data) > MAX_BYTES:
        return Attachment(kind, problem="too_large")
    if kind != "image":
        return Attachment(kind, data)
    try:
        return Attachment(kind, _kept_apart(data) if count_pixels(data) > KEPT_PIXELS else _kept(data))
    except UnreadableMedia as error:
        return Attachment(kind, problem=error.reason)


def _kept(data: bytes) -> bytes:
    picture = open_picture(data)
    shrink = min(1.0, (KEPT_PIXELS / (picture.width * picture.height)) ** 0.5)
    return as_jpeg(picture, round(max(picture.size) * shrink), quality=95)


def _kept_apart(data: bytes) -> bytes:
    """`_kept` in a child process. A decoder holds every pixel at once, and the bot must outlive a lack of memory."""
    # -P keeps a `tipline` folder in the working directory from shadowing ours.
    child = subprocess.run([sys.executable, "-P", "-m", __name__], input=data, capture_output=True, check=False)
    if child.returncode < 0:
        raise UnreadableMedia("too_large", "The picture's decoder was killed, most likely for lack of memory.")
    if child.returncode:
        raise UnreadableMedia("damaged", DAMAGED)
    return child.stdout


def as_jpeg(picture: Image.Image, longest_side: int, *, quality: int) -> bytes:
    small, output = picture.copy(), BytesIO()
    small.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS, reducing_gap=2)
    # Colour at full resolution keeps coloured lettering sharp.
    small.save(output, "JPEG", quality=quality, subsampling=0 if quality > 90 else 2)
    return output.getvalue()


if __name__ == "__main__":
    sys.stdout.buffer.write(_kept(sys.stdin.buffer.read()))
