import os
import shutil

import numpy as np
import pytest

from tipline.core.errors import TiplineError
from tipline.core.models import prepared
from tipline.core.models.prepared import being_prepared, model_folder, open_prepared, preparing
from tipline.core.models.text_models import Embedder
from tipline.settings import Settings

TEXTS = ["The ferry company sold its boats to a circus."]


@pytest.fixture
def original(models):
    models.english.network.load()
    return model_folder(models.english.name, Settings.load().cache)


def cut_short(original, cache, file):
    copy = shutil.copytree(original, cache / "models" / original.name)
    os.truncate(copy / file, (copy / file).stat().st_size - 20)


def test_a_truncated_model_is_exported_again(models, original, tmp_path, caplog):
    cut_short(original, tmp_path, "weights")
    vectors = Embedder(models.english.name, tmp_path).embed(TEXTS)
    assert np.allclose(vectors, models.english.embed(TEXTS), atol=0.02) and "making it again" in caplog.text


def test_only_the_export_of_a_download_is_kept(models, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    assert Embedder(models.english.name, tmp_path).embed(TEXTS).shape == (1, 384)
    assert [*tmp_path.rglob("model.onnx")] and not [*tmp_path.rglob("*.safetensors")]


@pytest.mark.parametrize("file", ["model.onnx", "words", "tokenizer.json", "pieces.db", "facts.json"])
def test_the_loss_of_any_files_end_is_noticed(models, original, tmp_path, monkeypatch, file):
    cut_short(original, tmp_path, file)
    seen = []

    def copy_again(name, converter, draft):
        seen.extend(being_prepared(tmp_path))
        shutil.copytree(original, draft, dirs_exist_ok=True)

    monkeypatch.setattr(prepared, "_convert", copy_again)
    assert np.array_equal(Embedder(models.english.name, tmp_path).embed(TEXTS), models.english.embed(TEXTS))
    assert (seen, being_prepared(tmp_path)) == ([models.english.name], [])


def test_a_model_that_cannot_be_made_again_is_not_deleted(tmp_path):
    (folder := model_folder("own/model", tmp_path)).mkdir(parents=True)
    with pytest.raises(TiplineError, match="Cannot download the model own/model"):
        open_prepared("own/model", tmp_path, ["no_such_converter"], lambda folder: (folder / "weights").read_bytes())
    assert folder.exists()


def test_a_draft_that_a_killed_process_left_is_no_download(tmp_path):
    with preparing("own/model-1.5", tmp_path) as draft:
        assert being_prepared(tmp_path) == ["own/model-1.5"]
    draft.mkdir()
    assert being_prepared(tmp_path) == []
