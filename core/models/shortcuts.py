"""Work that a transformer does and whose result it never uses, taken out before it is exported. No output changes."""

from functools import partial
from typing import Any

from transformers.models.deberta_v2.modeling_deberta_v2 import DisentangledSelfAttention


def finish_first_token_only(model: Any) -> None:
    """For a model whose output is read from its first token: the last layer's other tokens end after attention."""
    if model.config.model_type in ("bert", "deberta-v2", "xlm-roberta"):
        after_attention = model.base_model.encoder.layer[-1].attention.output
        after_attention.register_forward_pre_hook(lambda _, states: tuple(one[:, :1] for one in states))


def score_nearby_positions_only(model: Any) -> None:
    """DeBERTa scores each token against 512 relative positions, of which a text of 60 tokens has 119."""
    for layer in model.modules():
        is_deberta = isinstance(layer, DisentangledSelfAttention)
        if is_deberta and layer.share_att_key and {*layer.pos_att_type} == {"c2p", "p2c"}:
            layer.disentangled_attention_bias = partial(_position_scores, layer)


def _position_scores(layer: Any, query: Any, key: Any, distances: Any, embeddings: Any, scale_factor: int) -> Any:
    """Takes the place of `DisentangledSelfAttention.disentangled_attention_bias`."""
    heads, size, span = layer.num_attention_heads, layer.attention_head_size, layer.pos_ebd_size
    tokens = query.size(1)
    # A traced graph keeps arithmetic on tensors, and would fix that on Python's numbers.
    first = (span - distances.max()).clamp(min=0)

    def scores(content: Any, projection: Any, offsets: Any) -> Any:
        positions = projection(embeddings[: 2 * span]).view(-1, heads, size).transpose(0, 1)
        nearby = (positions / (size * scale_factor) ** 0.5)[:, first : span + tokens]
        every = content.view(-1, heads, tokens, size) @ nearby.transpose(1, 2)
        places = (span + offsets).clamp(0, 2 * span - 1) - first
        return every.flatten(0, 1).gather(-1, places.expand(content.size(0), -1, -1))

    return scores(query, layer.key_proj, distances) + scores(key, layer.query_proj, -distances).transpose(1, 2)
