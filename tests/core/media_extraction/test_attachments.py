"""A picture of the largest legal size, in a process that must stay small."""

import subprocess
import sys
from io import BytesIO

import pytest
from PIL import Image

from tests.core.media_extraction.making import saved
from tests.tipline.running import ROOT
from tipline.core.media_extraction.attachments import KEPT_PIXELS, received

RECEIVER = """
import pathlib, re, resource, sys
from tipline.core.media_extraction.attachments import received
sys.stdout.buffer.write(received("image", sys.stdin.buffer.read()).data)
own = re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]
print(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


@pytest.fixture(autouse=True)
def this_checkout(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


def test_65_megapixels_cost_the_receiver_no_memory_and_its_child_one_copy():
    data = saved(Image.new("RGBA", (8062, 8062), (200, 0, 0, 255)), "PNG", compress_level=1)
    done = subprocess.run([sys.executable, "-c", RECEIVER], input=data, capture_output=True, check=True)
    own_kb, childs_kb = map(int, done.stderr.split())
    assert own_kb < 100_000 and childs_kb < 450_000
    kept = Image.open(BytesIO(done.stdout))
    assert kept.width * kept.height == pytest.approx(KEPT_PIXELS, rel=0.01)
    assert kept.getpixel((1000, 1000)) == pytest.approx((200, 0, 0), abs=2)


def test_a_large_picture_cut_short_is_damaged():
    assert received("image", saved(Image.new("L", (3000, 3000)), "PNG")[:-2000]).problem == "damaged"
