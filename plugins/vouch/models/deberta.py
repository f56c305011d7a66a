"""A faster equivalent of DeBERTa's relative attention, for one short input."""

import math
from types import MethodType
from typing import Any


def trim_position_tables(model: Any) -> None:
    """DeBERTa scores each token against all 512 relative positions. A text of n tokens has only 2n - 1 of them."""
    for module in model.modules():
        kinds = set(getattr(module, "pos_att_type", ()))
        if kinds == {"c2p", "p2c"} and getattr(module, "share_att_key", False):
            module.disentangled_attention_bias = MethodType(_position_scores, module)


def _position_scores(layer: Any, queries: Any, keys: Any, distances: Any, embeddings: Any, scale_factor: int) -> Any:
    reach, heads = layer.pos_ebd_size, layer.num_attention_heads
    scale = math.sqrt(layer.attention_head_size * scale_factor)
    to_key = (reach + distances).clamp(0, 2 * reach - 1).long()
    to_query = (reach - distances).clamp(0, 2 * reach - 1).long()
    first, last = to_key.min(), to_key.max()

    def scores(content: Any, projection: Any, positions: Any) -> Any:
        table = projection(embeddings[: 2 * reach]).view(2 * reach, heads, -1).permute(1, 2, 0) / scale
        return (content @ table[:, :, first : last + 1]).gather(-1, (positions - first).expand(heads, -1, -1))

    return scores(queries, layer.key_proj, to_key) + scores(keys, layer.query_proj, to_query).transpose(-1, -2)
