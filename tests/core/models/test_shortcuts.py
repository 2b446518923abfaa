import numpy as np
import onnxruntime
import pytest

WORDS = 50
SIZES = {"hidden_size": 24, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 40}
"""Widths that the quantiser leaves alone, so that the export can be compared closely."""
RELATIVE = {
    "relative_attention": True,
    "position_buckets": 16,
    "max_relative_positions": 40,
    "share_att_key": True,
    "pos_att_type": ["p2c", "c2p"],
}


@pytest.mark.parametrize(("kind", "options"), [("bert", {}), ("xlm-roberta", {}), ("deberta-v2", RELATIVE)])
def test_an_export_gives_torchs_outputs_at_every_length(tmp_path, kind, options):
    import torch
    from transformers import AutoConfig, AutoModelForSequenceClassification, BertTokenizer, set_seed

    from tipline.core.models.export import export

    set_seed(0)
    config = AutoConfig.for_model(kind, vocab_size=WORDS, initializer_range=0.5, **SIZES, **options)
    model = AutoModelForSequenceClassification.from_config(config).half().float().eval()
    model.save_pretrained(tmp_path)
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    BertTokenizer(vocab={word: number for number, word in enumerate(special)}).save_pretrained(tmp_path)
    export("classifier", str(tmp_path), tmp_path)

    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    assert (tmp_path / "words").stat().st_size == WORDS * SIZES["hidden_size"] * 2
    for length in (2, 5, 9, 17, 30, 70):
        ids, mask = torch.randint(5, WORDS, (3, length)), torch.ones(3, length, dtype=torch.long)
        mask[1, length // 2 :] = 0
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": torch.zeros_like(ids)}
        (exported,) = session.run(None, {one.name: inputs[one.name].numpy() for one in session.get_inputs()})
        assert np.allclose(exported, model(**inputs).logits.detach(), atol=1e-3), length
