"""Write the tagger as an int8 ONNX graph, and read one back as weights to train further."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import onnx
import onnx.parser
import torch

from coherlint.models.classes import RELATIONS
from coherlint_trainer.onnx_tensors import (
    Tensors,
    int8_tensors,
    load_int8,
    load_norm,
    norm_tensors,
    stored_tensors,
    table_tensors,
    to_array,
)
from coherlint_trainer.tagger.deberta import REACH, distance_embeddings

if TYPE_CHECKING:
    from coherlint_trainer.tagger.network import Tagger

# `margin` is added to every screen's odds, so a large one makes the network run to its end.
# Sum stands for Add before a LayerNormalization, because the fused pair is the slower.
_GRAPH = """
<ir_version: 9, opset_import: ["" : 20, "com.microsoft" : 1]>
tagger (int64[1, tokens] ids, int64[1, tokens, 4] features, int64[words] firsts, float margin)
    => (float[1, tagged, {tags}] logits, float[1, tagged, {relations}] relations)
<int64[1] origin = {{0}}, int64[1] third = {{2}}>
{{
    rounded = Gather(pieces, ids)
    whole = Cast<to = 1>(rounded)
    step = Gather(pieces_scale, ids)
    piece = Mul(whole, step)
    each = Gather(feature_rows, features)
    feature = ReduceSum<keepdims = 0>(each, third)
    count = Shape<start = 1>(ids)
    {positions}
    x0 = LayerNormalization<epsilon = {epsilon}>(summed, input_gain, input_bias)
    {rest}
}}
"""
_PLACES = """
    place = Slice(places, origin, count)
    summed = Sum(piece, feature, place)
"""
# `rows` has the row of each pair of tokens, among the distances from `nearest` to `farthest`.
_DISTANCES = """
    summed = Sum(piece, feature)
    length = Squeeze(count)
    place = Range(zero, length, one)
    column = Unsqueeze(place, second)
    exact = Sub(column, place)
    longest = Sub(length, one)
    reach = Min(longest, most_reach)
    back = Neg(reach)
    distance = Clip(exact, back, reach)
    row = Add(distance, reach)
    shape = Concat<axis = 0>(of_heads, count, count)
    rows = Expand(row, shape)
    nearest = Sub(middle_row, reach)
    farthest = Add(past_middle_row, reach)
"""
_HEAD = """
    {name}_word = Gather<axis = 1>(x{n}, firsts)
    {name}_inner = {product}({name}_word, {name}, {name}_scale, "", {name}_bias)
    {name}_active = com.microsoft.FastGelu({name}_inner)
    {name}_normed = LayerNormalization<epsilon = 1e-5>({name}_active, {norm}_gain, {norm}_bias)
    {name}_product = MatMul({name}_normed, {output})
    {result} = Add({name}_product, {output}_bias)
"""
_PAIR_HEAD = """
    pooled = {product}(head_word, pooler, pooler_scale, "", pooler_bias)
    pooled_active = com.microsoft.FastGelu(pooled)
    pair_product = MatMul(pooled_active, pair_output)
    {result} = Add(pair_product, pair_output_bias)
"""
_SCREEN = """
    peak{n} = ReduceMax<keepdims = 0>(odds{n})
    raised{n} = Add(peak{n}, margin)
    doubted{n} = Greater(raised{n}, limit{n})
    logits{suffix}, relations{suffix} = If(doubted{n}) <
        then_branch = go{n} () => (
            float[1, words, {tags}] logits{n}, float[1, tagged, {relations}] relations{n}
        ) {{ {rest} }},
        else_branch = stop{n} () => (
            float[1, 0, {tags}] no_logits{n}, float[1, 0, {relations}] no_relations{n}
        ) {{
            no_logits{n} = Identity(no_logits)
            no_relations{n} = Identity(no_relations)
        }}
    >
"""
_LAYER = """
    q{n} = {product}(x{n}, query{n}, query{n}_scale, "", query{n}_bias)
    k{n} = {product}(x{n}, key{n}, key{n}_scale, "", key{n}_bias)
    v{n} = {product}(x{n}, value{n}, value{n}_scale, "", value{n}_bias)
    {attention}
    mixed{n} = {product}(seen{n}, mix{n}, mix{n}_scale, "", mix{n}_bias)
    joined{n} = Sum(x{n}, mixed{n})
    y{n} = LayerNormalization<epsilon = {epsilon}>(joined{n}, middle{n}_gain, middle{n}_bias)
    wide{n} = {product}(y{n}, up{n}, up{n}_scale, "", up{n}_bias)
    active{n} = com.microsoft.FastGelu(wide{n})
    narrow{n} = {product}(active{n}, down{n}, down{n}_scale, "", down{n}_bias)
    total{n} = Sum(y{n}, narrow{n})
    x{next} = LayerNormalization<epsilon = {epsilon}>(total{n}, last{n}_gain, last{n}_bias)
"""
_ATTENTION = """
    seen{n} = com.microsoft.MultiHeadAttention<num_heads = {heads}>(q{n}, k{n}, v{n})
"""
# The keys and queries of the distances are constants, which hold the attention's scale too.
_ATTENTION_WITH_DISTANCES = """
    split_q{n} = Reshape(q{n}, by_head)
    head_q{n} = Transpose<perm = [0, 2, 1, 3]>(split_q{n})
    split_k{n} = Reshape(k{n}, by_head)
    head_k{n} = Transpose<perm = [0, 2, 3, 1]>(split_k{n})
    near_keys{n} = Slice(distance_keys{n}, nearest, farthest, third)
    real_keys{n} = DequantizeLinear<axis = 0>(near_keys{n}, distance_keys{n}_scale)
    near_queries{n} = Slice(distance_queries{n}, nearest, farthest, second)
    real_queries{n} = DequantizeLinear<axis = 0>(near_queries{n}, distance_queries{n}_scale)
    to_each{n} = MatMul(head_q{n}, real_keys{n})
    to_own{n} = GatherElements<axis = 3>(to_each{n}, rows)
    from_each{n} = MatMul(real_queries{n}, head_k{n})
    from_own{n} = GatherElements<axis = 2>(from_each{n}, rows)
    bias{n} = Add(to_own{n}, from_own{n})
    seen{n} = com.microsoft.MultiHeadAttention<num_heads = {heads}, scale = {scale}>(
        q{n}, k{n}, v{n}, "", "", bias{n}
    )
"""


@torch.no_grad()
def tagger_graph(tagger: "Tagger", limits: Mapping[int, float]) -> onnx.ModelProto:
    """It stops after each layer of `limits`, unless that screen has higher odds for some word."""
    tags = tagger.head[3].out_features
    tensors: Tensors = {
        **table_tensors("pieces", tagger.piece_embeddings(torch.arange(len(tagger.offset_rows)))),
        **(_distance_tensors if tagger.is_deberta else _place_tensors)(tagger.encoder),
        "feature_rows": to_array(tagger.feature_rows),
        "margin": np.array(0, np.float32),
        "no_logits": np.zeros((1, 0, tags), np.float32),
        "no_relations": np.zeros((1, 0, len(RELATIONS)), np.float32),
        **{f"limit{n}": np.array(limit, np.float32) for n, limit in limits.items()},
    }
    for name, part in _outputs(tagger):
        tensors |= {name: to_array(part.weight.T), f"{name}_bias": to_array(part.bias)}
    for name, part in _parts(tagger):
        tensors |= (int8_tensors if isinstance(part, torch.nn.Linear) else norm_tensors)(name, part)
    network = onnx.parser.parse_model(_graph_text(tagger, limits))
    network.graph.initializer.extend(onnx.numpy_helper.from_array(x, n) for n, x in tensors.items())
    return network


def _graph_text(tagger: "Tagger", limits: Mapping[int, float]) -> str:
    config = tagger.encoder.config
    shared = {
        "epsilon": f"{config.layer_norm_eps:e}",
        "product": "com.microsoft.DynamicQuantizeMatMul",
        "heads": config.num_attention_heads,
        "scale": _attention_scale(config),
        "tags": tagger.head[3].out_features,
        "relations": len(RELATIONS),
    }
    attention = _ATTENTION_WITH_DISTANCES if tagger.is_deberta else _ATTENTION
    pair_head = _PAIR_HEAD if tagger.pair_head else "{result} = Identity(no_relations)"

    def after(n: int, suffix: str) -> str:
        """The nodes from the states after `n` layers to the outputs, whose names get `suffix`."""
        if n == config.num_hidden_layers:
            names = {"name": "head", "norm": "normed", "output": "output"}
            words = _HEAD.format(n=n, result=f"logits{suffix}", **names, **shared)
            return words + pair_head.format(result=f"relations{suffix}", **shared)
        layer = _LAYER.format(n=n, next=n + 1, attention=attention.format(n=n, **shared), **shared)
        if n not in limits:
            return layer + after(n + 1, suffix)
        names = {"name": f"screen{n}", "norm": f"screen{n}_norm", "output": f"screen{n}_output"}
        screen = _HEAD.format(n=n, result=f"odds{n}", **names, **shared)
        rest = layer + after(n + 1, str(n))
        return screen + _SCREEN.format(n=n, suffix=suffix, rest=rest, **shared)

    positions = _DISTANCES if tagger.is_deberta else _PLACES
    return _GRAPH.format(positions=positions, rest=after(0, ""), **shared)


def _attention_scale(config: Any) -> float:
    """DeBERTa's, whose scores are sums of three products."""
    return float((3 * config.hidden_size / config.num_attention_heads) ** -0.5)


def _place_tensors(encoder: Any) -> Tensors:
    tables = encoder.embeddings
    places = tables.position_embeddings.weight + tables.token_type_embeddings.weight[0]
    return {"places": to_array(places)}


def _distance_tensors(encoder: Any) -> Tensors:
    heads, distances = encoder.config.num_attention_heads, distance_embeddings(encoder, REACH)
    integers = {
        "zero": 0,
        "one": 1,
        "second": [1],
        "most_reach": REACH,
        "middle_row": [REACH],
        "past_middle_row": [REACH + 1],
        "of_heads": [1, heads],
        "by_head": [1, 0, heads, -1],
    }
    tensors: Tensors = {name: np.array(value, np.int64) for name, value in integers.items()}
    for n, layer in enumerate(encoder.encoder.layer):
        own = layer.attention.self
        for name, projection, order in (
            (f"distance_keys{n}", own.key_proj, (1, 2, 0)),
            (f"distance_queries{n}", own.query_proj, (1, 0, 2)),
        ):
            table = projection(distances).unflatten(1, (heads, -1)).permute(order)
            rounded = table_tensors(name, table.flatten(1) * _attention_scale(encoder.config))
            tensors[name] = rounded[name].reshape(table.shape)
            tensors[f"{name}_scale"] = rounded[f"{name}_scale"][:, 0]
    # No node reads these. They are stored so that training can go on from the file.
    kept = table_tensors("distances", encoder.encoder.rel_embeddings.weight)
    return tensors | kept | norm_tensors("distances_norm", encoder.encoder.LayerNorm)


@torch.no_grad()
def load_graph(tagger: "Tagger", network: bytes) -> None:
    """Rounding moves the weights less than a few steps of training do, so none other are kept."""
    tensors = stored_tensors(onnx.load_from_string(network).graph)
    for name, part in _outputs(tagger):
        if name in tensors:  # a network without screens gets new ones
            part.weight.copy_(tensors[name].T)
            part.bias.copy_(tensors[f"{name}_bias"])
    for name, part in _parts(tagger):
        if f"{name}_bias" in tensors:
            (load_int8 if isinstance(part, torch.nn.Linear) else load_norm)(name, part, tensors)
    embeddings = tagger.encoder.embeddings
    tagger.features.weight.copy_(tensors["feature_rows"][: tagger.features.num_embeddings])
    if tagger.is_deberta:
        layers = tagger.encoder.encoder
        layers.rel_embeddings.weight.copy_(tensors["distances"] * tensors["distances_scale"])
        load_norm("distances_norm", layers.LayerNorm, tensors)
    else:
        places = tensors["places"] - embeddings.token_type_embeddings.weight[0]
        embeddings.position_embeddings.weight.copy_(places)
    offsets = tensors["pieces"] * tensors["pieces_scale"] - embeddings.word_embeddings.weight
    tuned = tagger.tune_pieces(offsets.norm(dim=1))
    tagger.offsets.weight[1 : len(tuned) + 1] = offsets[tuned]


def _parts(tagger: "Tagger") -> Iterator[tuple[str, Any]]:
    """The int8 layers and the normalisations, with their names in the graph."""
    yield "input", tagger.encoder.embeddings.LayerNorm
    for n, layer in enumerate(tagger.encoder.encoder.layer):
        attention = layer.attention
        for name in "query", "key", "value":
            yield f"{name}{n}", getattr(attention.self, name + "_proj" * tagger.is_deberta)
        yield f"mix{n}", attention.output.dense
        yield f"middle{n}", attention.output.LayerNorm
        yield f"up{n}", layer.intermediate.dense
        yield f"down{n}", layer.output.dense
        yield f"last{n}", layer.output.LayerNorm
    yield "head", tagger.head[0]
    yield "normed", tagger.head[2]
    if tagger.pair_head:
        yield "pooler", tagger.pair_head[0]
    for layers, screen in tagger.screens.items():
        yield from ((f"screen{layers}", screen[0]), (f"screen{layers}_norm", screen[2]))


def _outputs(tagger: "Tagger") -> Iterator[tuple[str, Any]]:
    """The last layer of each head, which stays in fp32."""
    yield "output", tagger.head[3]
    if tagger.pair_head:
        yield "pair_output", tagger.pair_head[2]
    yield from ((f"screen{layers}_output", screen[3]) for layers, screen in tagger.screens.items())
