"""Decodes untrusted bytes into a plain RGB picture."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, ImageStat, UnidentifiedImageError
from pillow_heif import register_heif_opener

from tipline.core.media_extraction.errors import UnreadableMedia

MAX_PICTURE_BYTES = 20_000_000
MAX_PIXELS = 65_000_000
"""A 64-megapixel phone photo passes."""
MAX_SIDE = 20_000
MAX_JPEG_SCANS = 1000
"""Each scan of a progressive JPEG is a pass over the whole picture. Real ones have ten."""
KEPT_PIXELS = 12_500_000
"""Larger pictures are scaled down to this."""
BAND_ROWS = 128
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF")
"""An allowlist, so that no untrusted file reaches Pillow's rarer decoders, some of which start other programs."""
DAMAGED = "The picture is damaged or cut short."
TOO_MANY_PIXELS = f"The picture has more than {MAX_PIXELS // 10**6} megapixels, or a side over {MAX_SIDE} pixels."


def open_picture(data: bytes) -> Image.Image:
    """Decodes a picture: upright, opaque and without metadata. The format is detected from the bytes, and an
    animation gives its first frame."""
    with _opened(data) as opened:
        scale = math.sqrt(KEPT_PIXELS / (opened.width * opened.height))
        picture = _scaled(opened, scale) if scale < 1 else opened
        ImageOps.exif_transpose(picture, in_place=True)
        picture = _eight_bit(picture)
        opened.close()
        picture = _opaque(picture)
        picture.info = {}
        return picture


def count_pixels(data: bytes) -> int:
    """From the header alone. It refuses the formats and sizes that `open_picture` does."""
    with _opened(data) as opened:
        return opened.width * opened.height


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    """A decoding error inside the block also becomes `UnreadableMedia`."""
    if len(data) > MAX_PICTURE_BYTES:
        raise UnreadableMedia("too_large", f"The picture is larger than {MAX_PICTURE_BYTES // 10**6} MB.")
    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as opened:
            _require_limits(opened, data)
            yield opened
    except UnreadableMedia:
        raise
    except UnidentifiedImageError:
        if data[4:12] in (b"ftypavif", b"ftypheic"):  # Their decoders disown a cut file.
            raise UnreadableMedia("damaged", DAMAGED) from None
        raise UnreadableMedia("unsupported", "The file is not a JPEG, PNG, WebP, GIF, AVIF or HEIC picture.") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise UnreadableMedia("too_large", TOO_MANY_PIXELS) from None
    except Exception as error:  # Decoders raise a dozen kinds, SyntaxError among them.
        raise UnreadableMedia("damaged", DAMAGED) from error


def _require_limits(opened: Image.Image, data: bytes) -> None:
    if opened.width * opened.height > MAX_PIXELS or max(opened.size) > MAX_SIDE:
        raise UnreadableMedia("too_large", TOO_MANY_PIXELS)
    if opened.info.get("progressive") and data.count(b"\xff\xda") > MAX_JPEG_SCANS:
        raise UnreadableMedia("too_large", f"The picture has more than {MAX_JPEG_SCANS} progressive scans.")


def _scaled(picture: Image.Image, scale: float) -> Image.Image:
    """A band at a time, since converting or resizing the whole would copy it."""
    picture.load()
    width, height = max(1, int(picture.width * scale)), max(1, int(picture.height * scale))
    small, step = (
        Image.new("RGBA" if picture.has_transparency_data else "RGB", (width, height)),
        picture.height / height,
    )
    # The filter reads two rows of the result beyond each edge of a band.
    margin = math.ceil(2 * step)
    for top in range(0, height, BAND_ROWS):
        rows = min(BAND_ROWS, height - top)
        start, end = top * step, min((top + rows) * step, picture.height)
        above = max(0, int(start) - margin)
        band = _eight_bit(picture.crop((0, above, picture.width, min(math.ceil(end) + margin, picture.height))))
        small.paste(band.resize((width, rows), box=(0, start - above, picture.width, end - above)), (0, top))
    small.getexif()[ExifTags.Base.Orientation] = picture.getexif().get(ExifTags.Base.Orientation, 1)
    return small


def _eight_bit(picture: Image.Image) -> Image.Image:
    """A copy in RGB, or in RGBA if it has transparency."""
    if picture.mode.startswith("I"):
        # Pillow clips 16-bit grey instead of scaling it.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    return picture.convert("RGBA" if picture.has_transparency_data else "RGB")


def _opaque(picture: Image.Image) -> Image.Image:
    if picture.mode == "RGB":
        return picture
    alpha = picture.getchannel("A")
    # White lettering on nothing would vanish on white.
    pale = alpha.getbbox() and ImageStat.Stat(picture.convert("L"), alpha).mean[0] > 220
    flat = Image.new("RGB", picture.size, "black" if pale else "white")
    flat.paste(picture, mask=alpha)
    return flat
