import contextlib
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image
from pillow_heif import register_heif_opener

from tests.core.media_extraction.making import photo, saved
from tipline.core.media_extraction.errors import UnreadableMedia
from tipline.core.media_extraction.pictures import KEPT_PIXELS, MAX_PICTURE_BYTES, open_picture

register_heif_opener()
PHOTO = photo(size=(160, 120))
FILES = {format: saved(PHOTO, format) for format in ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF")}


def distance(first, second):
    return np.abs(np.asarray(first, float) - np.asarray(second, float)).mean()


def refusal(data):
    with pytest.raises(UnreadableMedia) as caught:
        open_picture(data)
    return caught.value.reason


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + FILES["PNG"][24:29]
    return FILES["PNG"][:12] + header + struct.pack(">I", zlib.crc32(header)) + FILES["PNG"][33:]


@pytest.mark.parametrize("format", FILES)
def test_each_format_opens_as_the_same_rgb_picture(format):
    opened = open_picture(FILES[format])
    assert opened.mode == "RGB"
    assert distance(opened, PHOTO) < 10


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF"])
def test_a_sideways_photo_comes_upright_and_without_its_exif(format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "A sender"
    opened = open_picture(saved(PHOTO.rotate(90, expand=True), format, exif=exif.tobytes()))
    assert distance(opened, PHOTO) < 10
    assert not opened.getexif()
    assert b"A sender" not in saved(opened, "HEIF") + saved(opened, "PNG")


def test_a_photo_with_broken_exif_still_opens():
    assert distance(open_picture(saved(PHOTO, "JPEG", exif=b"Exif\0\0not a TIFF header")), PHOTO) < 10


@pytest.mark.parametrize("format", FILES)
def test_a_file_cut_short_is_damaged(format):
    assert refusal(FILES[format][: len(FILES[format]) * 3 // 4]) == "damaged"


@pytest.mark.parametrize(
    "data", [b"", b"<html>Sign in</html>", b"%PDF-1.7", b"%!PS-Adobe-3.0 EPSF-3.0", saved(PHOTO, "TIFF")]
)
def test_other_content_is_unsupported(data):
    assert refusal(data) == "unsupported"


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("size", [(9000, 9000), (10_000, 10_000), (100_000, 100_000), (30_000, 1)])
def test_a_bomb_is_refused_by_its_header(size):
    assert refusal(png_claiming(*size)) == "too_large"


def test_too_many_bytes_or_scans_are_refused():
    assert refusal(FILES["JPEG"].ljust(MAX_PICTURE_BYTES + 1)) == "too_large"
    progressive = saved(PHOTO, "JPEG", progressive=True)
    last_scan = progressive[progressive.rindex(b"\xff\xda") : -2]
    assert refusal(progressive[:-2] + last_scan * 1000 + progressive[-2:]) == "too_large"


def test_a_large_photo_is_scaled_down():
    opened = open_picture(saved(Image.new("L", (4800, 3600)), "JPEG"))
    assert 0.99 * KEPT_PIXELS < opened.width * opened.height <= KEPT_PIXELS


@pytest.mark.parametrize(
    ("mode", "format"),
    [("RGB", "JPEG"), ("CMYK", "JPEG"), ("RGBA", "PNG"), ("P", "PNG"), ("RGB", "WEBP"), ("RGB", "HEIF")],
)
def test_scaling_in_bands_gives_what_scaling_the_whole_would(monkeypatch, mode, format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    data = saved(photo(size=(321, 237)).convert(mode), format, exif=exif.tobytes())
    whole = open_picture(data)
    monkeypatch.setattr("tipline.core.media_extraction.pictures.KEPT_PIXELS", 15_000)
    monkeypatch.setattr("tipline.core.media_extraction.pictures.BAND_ROWS", 7)
    small = open_picture(data)
    assert small.size == (105, 142) and not small.getexif()
    assert distance(small, whole.resize(small.size)) < 0.5


@pytest.mark.parametrize(("ink", "ground"), [(0, 255), (255, 0)])
def test_lettering_on_a_transparent_ground_stays_visible(ink, ground):
    sticker = Image.new("RGBA", (20, 20), (ink, ink, ink, 0))
    sticker.paste((ink, ink, ink, 255), (5, 5, 15, 15))
    opened = open_picture(saved(sticker, "PNG"))
    assert (opened.getpixel((10, 10))[0], opened.getpixel((0, 0))[0]) == (ink, ground)


def test_sixteen_bit_grey_and_cmyk_keep_their_tones():
    grey = PHOTO.convert("L")
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    assert distance(open_picture(saved(deep, "PNG")), grey.convert("RGB")) < 1
    assert distance(open_picture(saved(PHOTO.convert("CMYK"), "JPEG")), PHOTO) < 10


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(list(FILES)), st.dictionaries(st.integers(0, 700), st.integers(0, 255), min_size=1, max_size=6))
def test_a_corrupted_file_opens_or_is_refused_and_nothing_else(format, changes):
    data = bytearray(FILES[format])
    for position, value in changes.items():
        data[position % len(data)] = value
    with contextlib.suppress(UnreadableMedia):
        assert open_picture(bytes(data)).mode == "RGB"
