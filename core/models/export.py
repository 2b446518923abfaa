"""Turns a published model into an ONNX folder. It runs as a process of its own, so that torch is loaded only here."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import onnx
import onnxruntime
import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer, PreTrainedModel

from tipline.core.models.quantising import quantise
from tipline.core.models.revisions import revision
from tipline.core.models.shortcuts import finish_first_token_only, score_nearby_positions_only

WORDS = "words"


class Pooled(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = SentenceTransformer(name, device="cpu", revision=revision(name)).float()
        self.tokenizer = self.model.tokenizer
        self.labels: list[str] = []
        self.reads_first_token = any(getattr(step, "pooling_mode", None) == "cls" for step in self.model)

    def forward(self, input_ids: Any, attention_mask: Any, token_type_ids: Any) -> Any:
        vectors = self.model({"input_ids": input_ids, "attention_mask": attention_mask})["sentence_embedding"]
        return torch.nn.functional.normalize(vectors, dim=1)


class Classifier(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, name: str, layer: int | None = None) -> None:
        """If `layer` is given, `forward` also returns that layer's hidden states."""
        super().__init__()
        self.layer, self.reads_first_token = layer, True
        self.model = AutoModelForSequenceClassification.from_pretrained(name, revision=revision(name)).float()
        self.tokenizer = AutoTokenizer.from_pretrained(name, revision=revision(name))
        self.labels = [label.lower() for _, label in sorted(self.model.config.id2label.items())]

    def forward(self, input_ids: Any, attention_mask: Any, token_type_ids: Any) -> Any:
        segments = {"token_type_ids": token_type_ids} if getattr(self.model.config, "type_vocab_size", 0) > 1 else {}
        result = self.model(
            input_ids=input_ids, attention_mask=attention_mask, output_hidden_states=bool(self.layer), **segments
        )
        return (result.logits, result.hidden_states[self.layer]) if self.layer else result.logits


class Pictured(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = AutoModel.from_pretrained(name, revision=revision(name)).float()

    def forward(self, pixels: Any) -> Any:
        return torch.nn.functional.normalize(self.model(pixel_values=pixels).pooler_output, dim=1)


def export(kind: str, name: str, folder: Path) -> None:
    if kind == "picture":
        _save(_traced(Pictured(name).eval(), {"pixels": torch.zeros(2, 3, 224, 224)}, {0: "batch"}, folder), folder)
        return
    network = (Pooled if kind == "embedder" else Classifier)(name).eval()
    transformer = next(one for one in network.modules() if isinstance(one, PreTrainedModel))
    score_nearby_positions_only(transformer)
    if network.reads_first_token:
        finish_first_token_only(transformer)
    words, shape = _set_words_aside(network, transformer.get_input_embeddings(), folder)
    # Two lengths, so that the traced graph keeps the padding mask.
    sample = network.tokenizer(["a short one", "and a somewhat longer sample"], padding=True, return_tensors="pt")
    inputs = {
        "input_ids": torch.zeros_like(sample["input_ids"]),
        "attention_mask": sample["attention_mask"],
        "token_type_ids": torch.zeros_like(sample["input_ids"]),
    }
    model = _traced(network, inputs, {0: "batch", 1: "tokens"}, folder)
    quantise(model.graph)
    _point_to_words(model.graph, words, shape)
    _save(model, folder)
    network.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    (folder / "facts.json").write_text(json.dumps({"labels": network.labels, "pad_id": network.tokenizer.pad_token_id}))


def _set_words_aside(network: Any, table: Any, folder: Path) -> tuple[str, list[int]]:
    """Moves the token embedding table to a file, in half precision, and returns its parameter name and shape. The table
    is most of a model, and exporting would make four copies of it."""
    vectors = table.weight.detach().half()
    vectors.numpy().tofile(folder / WORDS)
    table.weight = torch.nn.Parameter(vectors[: (table.padding_idx or 0) + 2].clone())
    table.register_forward_hook(lambda _table, _ids, rows: rows.float())
    return next(name for name, one in network.named_parameters() if one is table.weight), list(vectors.shape)


def _point_to_words(graph: onnx.GraphProto, name: str, shape: list[int]) -> None:
    (table,) = (one for one in graph.initializer if one.name == name)
    table.CopyFrom(onnx.TensorProto(name=name, dims=shape, data_type=table.data_type, data_location=table.EXTERNAL))
    table.external_data.add(key="location", value=WORDS)
    del graph.value_info[:]


def _traced(network: Any, inputs: dict[str, Any], axes: dict[int, str], folder: Path) -> onnx.ModelProto:
    """Exports the network to ONNX and folds its constants, using only optimisations that suit every CPU."""
    with TemporaryDirectory(dir=folder) as scratch:
        traced = str(Path(scratch) / "model.onnx")
        torch.onnx.export(
            network,
            tuple(inputs.values()),
            traced,
            input_names=list(inputs),
            output_names=["output"],
            dynamic_axes=dict.fromkeys(inputs, axes) | {"output": {0: "batch"}},
            opset_version=17,
            dynamo=False,
        )
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(scratch) / "folded.onnx")
        options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "folded")
        onnxruntime.InferenceSession(traced, options, ["CPUExecutionProvider"])
        return onnx.load(options.optimized_model_filepath)


def _save(model: onnx.ModelProto, folder: Path) -> None:
    # Weights in a file of their own are mapped, not read: the model opens at once, and processes share it.
    onnx.save(model, folder / "model.onnx", save_as_external_data=True, location="weights")


if __name__ == "__main__":
    try:
        export(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}")
