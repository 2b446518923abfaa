"""The command without the packages that `scripts/setup light` removes."""

import asyncio
import json

from PIL import Image

from tests.tipline.running import tipline
from tipline.core.image_verification.fingerprints import Fingerprinter
from tipline.settings import Settings

REMOVED = ("torch", "torchvision", "triton", "open_clip", "timm", "transformers", "sentence_transformers")
LIGHT = ("-c", f"import sys; sys.modules.update(dict.fromkeys({REMOVED})); import tipline.cli as c; sys.exit(c.main())")
CLAIM = "The port of Freedonia sold its boats to a circus."


async def run(*arguments, folder, **settings):
    async with tipline(*arguments, folder=folder, program=LIGHT, **settings) as running:
        return await running.finished(), running.out, running.err


async def test_words_and_a_picture_are_checked_without_torch(tmp_path, models):
    await asyncio.to_thread(models.load)
    await asyncio.to_thread(Fingerprinter(Settings.load().cache).load)
    Image.effect_mandelbrot((300, 300), (-2, -1.5, 1, 1.5), 50).save(tmp_path / "port.png")
    row = {"claim": CLAIM, "rating": "False", "url": "https://checks.example/1", "image": "port.png"}
    (tmp_path / "archive.jsonl").write_text(json.dumps(row))
    assert (await run("ingest", "archive.jsonl", "--publisher", "Desk", folder=tmp_path))[0] == 0
    for sent in (["Freedonia's port sold its boats to a circus"], ["--image", "port.png"]):
        status, out, err = await run("check", "--json", *sent, folder=tmp_path)
        assert (status, json.loads(out)["match"]) == (0, row["url"]), err


async def test_what_needs_torch_says_how_to_get_it(tmp_path):
    status, _, err = await run("check", CLAIM, folder=tmp_path, TIPLINE_CACHE=str(tmp_path / "empty"))
    assert status == 1 and err.endswith("run `scripts/setup light` again.\n")
    status, _, err = await run("train", "fraudnet", "pairs.npz", folder=tmp_path)
    assert (status, err) == (1, "A light install has no CLIP or FraudNet; delete .venv, and run `scripts/setup`.\n")
