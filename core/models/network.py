"""One transformer, downloaded on first use: in ONNX Runtime on a CPU, and in torch on a GPU."""

import json
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import onnxruntime
import regex
from numpy.typing import NDArray

from tipline.core.models.batching import Batcher
from tipline.core.models.device import gpu
from tipline.core.models.prepared import open_prepared
from tipline.core.models.priority import ModelPriority
from tipline.core.models.vocabulary import Encoder, Tokens, encoder_in, whole

Matrix = NDArray[np.float32]
Inputs = dict[str, NDArray[np.int64]]
EXPORTER = "tipline.core.models.export"
BATCH_TOKENS = 256
"""Larger batches are no faster on a CPU, and they would keep a waiting match from its turn."""
GPU_BATCH_TOKENS = 16384
JOINER = "\u200d"
CONJUNCT = regex.compile("(?<=[^ර]්)(?=[රය])")


class Output(NamedTuple):
    values: Matrix
    """A text's vector, or a pair's log-odds for each label."""
    states: Matrix | None = None
    """The hidden state of each token of a pair's second text, where a layer was asked for."""
    first_states: Matrix | None = None
    """The same for its first text."""


@dataclass(frozen=True)
class _Loaded:
    forward: Callable[[Inputs], Sequence[Matrix]]
    encode: Encoder
    labels: list[str]
    pad_id: int
    on_gpu: bool = False


class Network:
    """A transformer that loads on first use. Its methods block, so call them from a thread, not the event loop."""

    def __init__(
        self,
        kind: Literal["embedder", "classifier"],
        name: str,
        cache: Path,
        max_tokens: int,
        priority: ModelPriority | None = None,
        layer: int | None = None,
    ) -> None:
        self.name, self._priority = name, priority or ModelPriority()
        self._kind, self._cache, self._max_tokens, self._layer = kind, cache, max_tokens, layer
        self._loading = threading.Lock()
        self._loaded: _Loaded | None = None
        self._gathered = Batcher(self._rows)

    def load(self) -> _Loaded:
        with self._loading:
            self._loaded = self._loaded or self._open()
            return self._loaded

    def run(self, texts: Sequence[str] | Sequence[tuple[str, str]]) -> Matrix:
        """One row of output for each text or pair, of which there must be at least one."""
        return np.stack([output.values for output in self.outputs(texts)])

    def outputs(self, texts: Sequence[str] | Sequence[tuple[str, str]]) -> Sequence[Output]:
        loaded = self.load()
        encodings = loaded.encode([*map(_as_pair, texts)])
        # A GPU takes about as long over a batch as over one text.
        return self._gathered(encodings) if loaded.on_gpu else self._rows(encodings)

    def _rows(self, encodings: Sequence[Tokens]) -> list[Output]:
        loaded = self.load()
        rows: dict[int, Output] = {}
        for batch in _batches(encodings, on_gpu=loaded.on_gpu):
            chosen = [encodings[position] for position in batch]
            inputs = {
                "input_ids": _padded([each.ids for each in chosen], loaded.pad_id),
                "attention_mask": _padded([[1] * len(each.ids) for each in chosen], 0),
                "token_type_ids": _padded([each.type_ids for each in chosen], 0),
            }
            with nullcontext() if loaded.on_gpu else self._priority.turn():
                values, *states = loaded.forward(inputs)
            for at, position in enumerate(batch):
                second = inputs["token_type_ids"][at] == 1
                first = ~second & (inputs["attention_mask"][at] == 1)
                rows[position] = Output(values[at], *(own[at][text] for own in states for text in (second, first)))
        return [rows[position] for position in range(len(encodings))]

    def _open(self) -> _Loaded:
        if device := gpu():
            from tipline.core.models.gpu import HalfModel

            model = HalfModel(self._kind, self.name, device, self._layer)
            return _Loaded(model, whole(model.tokenizer, self._max_tokens), model.labels, model.pad_id, on_gpu=True)
        load = partial(_in_onnx, max_tokens=self._max_tokens, layer=self._layer)
        return open_prepared(self.name, self._cache, (EXPORTER, self._kind), load)


def _in_onnx(folder: Path, max_tokens: int, layer: int | None) -> _Loaded:
    session = open_session(folder, _with_hidden_states(folder, layer) if layer else "model.onnx")
    wanted = [node.name for node in session.get_inputs()]
    return _Loaded(
        lambda inputs: session.run(None, {name: inputs[name] for name in wanted}),
        encoder_in(folder, max_tokens),
        **json.loads((folder / "facts.json").read_text()),
    )


def _with_hidden_states(folder: Path, layer: int) -> str:
    """The name of a graph that also outputs this layer. It shares the weights, so nothing is exported again."""
    graph = folder / f"layer-{layer}.onnx"
    if not graph.exists():
        import onnx

        model = onnx.load(folder / "model.onnx", load_external_data=False)
        # The embeddings are normalised once, and each layer twice.
        name = [node for node in model.graph.node if node.op_type == "LayerNormalization"][2 * layer].output[0]
        model.graph.output.append(onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))
        (draft := graph.with_suffix(f".{os.getpid()}")).write_bytes(model.SerializeToString())
        draft.rename(graph)
    return graph.name


def open_session(folder: Path, graph: str = "model.onnx") -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # It would keep a plan and a block of memory for every shape of batch.
    options.enable_mem_pattern = False
    # Several models and the bot take turns on few cores, so a waiting thread spins only between one run's steps.
    options.add_session_config_entry("session.intra_op.spin_duration_us", "200")
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # Smaller shares of each step, so that a thread which starts late holds up the others less.
    options.add_session_config_entry("session.dynamic_block_base", "4")
    return onnxruntime.InferenceSession(folder / graph, options, ["CPUExecutionProvider"])


def _as_pair(text: str | tuple[str, str]) -> tuple[str, str | None]:
    return (_spelled_alike(text), None) if isinstance(text, str) else (_spelled_alike(text[0]), _spelled_alike(text[1]))


def _spelled_alike(text: str) -> str:
    """Puts the zero-width joiner into Sinhala conjuncts, as in the models' training text. People often omit it."""
    return CONJUNCT.sub(JOINER, text.replace(JOINER, ""))


def _batches(encodings: Sequence[Tokens], *, on_gpu: bool) -> Iterator[list[int]]:
    """Yields batches of indices, grouping texts of similar length to minimise padding."""
    batch: list[int] = []
    for position in sorted(range(len(encodings)), key=lambda position: len(encodings[position].ids)):
        length = len(encodings[position].ids)
        full = length * (len(batch) + 1) > (GPU_BATCH_TOKENS if on_gpu else BATCH_TOKENS)
        if batch and (full or (not on_gpu and length > len(encodings[batch[0]].ids) * 1.25 + 4)):
            yield batch
            batch = []
        batch.append(position)
    yield batch


def _padded(rows: list[list[int]], filler: int) -> NDArray[np.int64]:
    width = max(map(len, rows))
    return np.array([row + [filler] * (width - len(row)) for row in rows], dtype=np.int64)
