"""DeBERTa's forward pass (He et al., 2021), over the weights that transformers loads.

transformers projects all 512 relative positions in every layer and step, which doubles the time
for short texts. This takes only the distances that the batch has.
"""

from typing import Any

import torch

REACH = 127
"""Up to here each distance has an embedding of its own. Longer ones are read as this one."""


def is_deberta(encoder: Any) -> bool:
    """Whether it has the attention of DeBERTa-v3, which is the one written here."""
    config = encoder.config
    return bool(
        config.model_type == "deberta-v2"
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 2 * REACH
        and not config.position_biased_input
        and not getattr(config, "conv_kernel_size", 0)
    )


def distance_embeddings(encoder: Any, reach: int) -> torch.Tensor:
    """A row for each distance from a key to its query, from `-reach` to `reach`."""
    table = encoder.encoder.rel_embeddings.weight
    middle = len(table) // 2
    rows: torch.Tensor = encoder.encoder.LayerNorm(table[middle - reach : middle + reach + 1])
    return rows


def hidden_states(encoder: Any, inputs: torch.Tensor, mask: torch.Tensor) -> list[torch.Tensor]:
    """The states before the first layer and after each. `mask` is false for padding."""
    places = torch.arange(inputs.shape[1], device=inputs.device)
    reach = min(len(places) - 1, REACH)
    distances = distance_embeddings(encoder, reach)
    rows = (places[:, None] - places).clamp(-reach, reach) + reach
    padding = torch.where(mask, 0.0, -1e4)[:, None, :]
    states = [encoder.embeddings.LayerNorm(inputs)]
    for layer in encoder.encoder.layer:
        seen = _attention(layer.attention.self, states[-1], distances, rows, padding)
        middle = layer.attention.output(seen, states[-1])
        states.append(layer.output(layer.intermediate(middle), middle))
    return states


def _attention(
    own: Any, x: torch.Tensor, distances: torch.Tensor, rows: torch.Tensor, padding: torch.Tensor
) -> torch.Tensor:
    """Heads come first in every tensor, so that one product serves a head's whole batch."""
    texts, length, width = x.shape
    heads = own.num_attention_heads

    def split(states: torch.Tensor) -> torch.Tensor:
        return states.view(len(states), heads, -1).transpose(0, 1).contiguous()

    both, sizes = torch.cat([x.flatten(0, 1), distances]), [texts * length, len(distances)]
    query, distance_query = map(split, own.query_proj(both).split(sizes))
    key, distance_key = map(split, own.key_proj(both).split(sizes))
    value, shape = split(own.value_proj(x.flatten(0, 1))), (heads, texts, length, -1)
    to_distance = (query @ distance_key.mT).view(shape).gather(3, rows.expand(shape))
    from_distance = (key @ distance_query.mT).view(shape).gather(3, rows.T.expand(shape)).mT
    scores = query.view(shape) @ key.view(shape).mT + to_distance + from_distance
    weights = (scores.float() * (3 * width / heads) ** -0.5 + padding).softmax(3)
    seen: torch.Tensor = weights.to(value.dtype) @ value.view(shape)
    return seen.permute(1, 2, 0, 3).flatten(2)
