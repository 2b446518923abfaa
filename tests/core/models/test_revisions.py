"""Each loader is given a hub cache that holds a small model at the pinned commit, and nothing at `main`."""

import pytest

from tipline.assembly.media import MediaSettings
from tipline.assembly.models import ENGLISH_EMBEDDER, NLI, RERANKER, ModelSettings
from tipline.core.image_verification import fingerprints
from tipline.core.image_verification.clip import Clip
from tipline.core.media_extraction import whisper_files
from tipline.core.models.revisions import REVISIONS

SPEECH, EMBEDDER = MediaSettings.model_fields["speech_model"].default, ModelSettings.model_fields["embedder"].default
SIZES = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}


@pytest.fixture
def pinned(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)

    def folder(name):
        (snapshot := tmp_path / f"models--{name.replace('/', '--')}" / "snapshots" / REVISIONS[name]).mkdir(
            parents=True
        )
        return snapshot

    return folder


@pytest.mark.parametrize(
    ("loader", "name"),
    [
        ("Pooled", EMBEDDER),
        ("Pooled", ENGLISH_EMBEDDER),
        ("Classifier", NLI),
        ("Classifier", RERANKER),
        ("Pictured", fingerprints.MODEL),
    ],
)
def test_a_default_model_is_loaded_at_its_commit(pinned, loader, name):
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

    from tipline.core.models import export

    words, folder = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"], pinned(name)
    BertForSequenceClassification(BertConfig(vocab_size=len(words), **SIZES)).save_pretrained(folder)
    BertTokenizer(vocab={word: number for number, word in enumerate(words)}).save_pretrained(folder)
    assert any(weights.shape == (5, 8) for weights in getattr(export, loader)(name).parameters())


def test_whisper_is_converted_from_its_commit(pinned, tmp_path):
    from transformers import WhisperConfig, WhisperFeatureExtractor, WhisperForConditionalGeneration, WhisperTokenizer

    sizes = {f"{half}_{size}": 2 for half in ("encoder", "decoder") for size in ("layers", "attention_heads")}
    tokens = dict.fromkeys(("pad_token_id", "bos_token_id", "eos_token_id", "decoder_start_token_id"), 0)
    config, folder = WhisperConfig(vocab_size=2, d_model=8, **sizes, **tokens), pinned(SPEECH)
    WhisperForConditionalGeneration(config).save_pretrained(folder)
    WhisperTokenizer(vocab={"<|endoftext|>": 0, "a": 1}, merges=[]).save_pretrained(folder)
    WhisperFeatureExtractor().save_pretrained(folder)
    whisper_files._convert(SPEECH, tmp_path / "converted")
    assert (tmp_path / "converted" / "model.bin").exists()


def test_clips_default_weights_are_those_of_their_commit(pinned, tmp_path):
    (weights := pinned("timm/vit_large_patch14_clip_224.openai") / "open_clip_model.safetensors").touch()
    model, tag = (MediaSettings.model_fields[name].default for name in ("clip_model", "clip_weights"))
    assert Clip(model, tag, tmp_path)._pinned() == str(weights)
    assert Clip(model, "mine.pt", tmp_path)._pinned() == "mine.pt"
