"""Write the tagger as an int8 ONNX graph, and read one back as weights to train further."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import onnx
import onnx.parser
import torch

from coherlint_trainer.files import TrainerError
from coherlint_trainer.onnx_tensors import (
    Tensors,
    int8_tensors,
    norm_tensors,
    table_tensors,
    to_array,
)
from coherlint_trainer.tagger.network import Tagger

# Sum stands for Add before a LayerNormalization, because the fused pair is the slower.
_GRAPH = """
<ir_version: 9, opset_import: ["" : 20, "com.microsoft" : 1]>
tagger (int64[1, tokens] ids, int64[1, tokens, 4] features, int64[words] firsts)
    => (float[1, tagged, {tags}] logits)
<int64[1] origin = {{0}}, int64[1] third = {{2}}>
{{
    rounded = Gather(pieces, ids)
    whole = Cast<to = 1>(rounded)
    step = Gather(pieces_scale, ids)
    piece = Mul(whole, step)
    each = Gather(feature_rows, features)
    feature = ReduceSum<keepdims = 0>(each, third)
    count = Shape<start = 1>(ids)
    place = Slice(places, origin, count)
    summed = Sum(piece, feature, place)
    x0 = LayerNormalization<epsilon = {epsilon}>(summed, input_gain, input_bias)
    {rest}
}}
"""
_HEAD = """
    {name}_word = Gather<axis = 1>(x{n}, firsts)
    {name}_inner = {product}({name}_word, {name}, {name}_scale, "", {name}_bias)
    {name}_active = com.microsoft.FastGelu({name}_inner)
    {name}_normed = LayerNormalization<epsilon = 1e-5>({name}_active, {norm}_gain, {norm}_bias)
    {name}_product = MatMul({name}_normed, {output})
    {result} = Add({name}_product, {output}_bias)
"""
_SCREEN = """
    peak{n} = ReduceMax<keepdims = 0>(odds{n})
    doubted{n} = Greater(peak{n}, limit{n})
    {result} = If(doubted{n}) <
        then_branch = go{n} () => (float[1, words, {tags}] rest{n}) {{ {rest} }},
        else_branch = stop{n} () => (float[1, 0, {tags}] none{n}) {{ none{n} = Identity(nothing) }}
    >
"""
_LAYER = """
    q{n} = {product}(x{n}, query{n}, query{n}_scale, "", query{n}_bias)
    k{n} = {product}(x{n}, key{n}, key{n}_scale, "", key{n}_bias)
    v{n} = {product}(x{n}, value{n}, value{n}_scale, "", value{n}_bias)
    seen{n} = com.microsoft.MultiHeadAttention<num_heads = {heads}>(q{n}, k{n}, v{n})
    mixed{n} = {product}(seen{n}, mix{n}, mix{n}_scale, "", mix{n}_bias)
    joined{n} = Sum(x{n}, mixed{n})
    y{n} = LayerNormalization<epsilon = {epsilon}>(joined{n}, middle{n}_gain, middle{n}_bias)
    wide{n} = {product}(y{n}, up{n}, up{n}_scale, "", up{n}_bias)
    active{n} = com.microsoft.FastGelu(wide{n})
    narrow{n} = {product}(active{n}, down{n}, down{n}_scale, "", down{n}_bias)
    total{n} = Sum(y{n}, narrow{n})
    x{next} = LayerNormalization<epsilon = {epsilon}>(total{n}, last{n}_gain, last{n}_bias)
"""


@torch.no_grad()
def tagger_graph(tagger: Tagger, limits: Mapping[int, float]) -> onnx.ModelProto:
    """It stops after each layer of `limits`, unless that screen has higher odds for some word."""
    config, tags = tagger.encoder.config, tagger.head[3].out_features
    if (config.model_type, config.hidden_act) != ("bert", "gelu"):
        raise TrainerError(f"a tagger must start from a BERT encoder, and {tagger.base} is none")
    shared = {
        "epsilon": f"{config.layer_norm_eps:e}",
        "product": "com.microsoft.DynamicQuantizeMatMul",
    }
    depth, heads = config.num_hidden_layers, config.num_attention_heads

    def after(n: int, result: str) -> str:
        """The nodes from the states after `n` layers to the logits, which get the name `result`."""
        if n == depth:
            names = {"name": "head", "norm": "normed", "output": "output", "result": result}
            return _HEAD.format(n=n, **names, **shared)
        layer = _LAYER.format(n=n, next=n + 1, heads=heads, **shared)
        if n not in limits:
            return layer + after(n + 1, result)
        names = {"name": f"screen{n}", "norm": f"screen{n}_norm", "output": f"screen{n}_output"}
        screen = _HEAD.format(n=n, result=f"odds{n}", **names, **shared)
        rest = layer + after(n + 1, f"rest{n}")
        return screen + _SCREEN.format(n=n, result=result, tags=tags, rest=rest)

    text = _GRAPH.format(rest=after(0, "logits"), tags=tags, **shared)

    embeddings = tagger.encoder.embeddings
    tensors: Tensors = {
        **table_tensors("pieces", tagger.piece_embeddings(torch.arange(len(tagger.offset_rows)))),
        "feature_rows": to_array(tagger.features.weight),
        "places": to_array(
            embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
        ),
        "nothing": np.zeros((1, 0, tags), np.float32),
        **{f"limit{n}": np.array(limit, np.float32) for n, limit in limits.items()},
    }
    for name, part in _outputs(tagger):
        tensors |= {name: to_array(part.weight.T), f"{name}_bias": to_array(part.bias)}
    for name, part in _parts(tagger):
        tensors |= (int8_tensors if isinstance(part, torch.nn.Linear) else norm_tensors)(name, part)
    network = onnx.parser.parse_model(text)
    network.graph.initializer.extend(onnx.numpy_helper.from_array(x, n) for n, x in tensors.items())
    return network


@torch.no_grad()
def load_graph(tagger: Tagger, network: bytes) -> None:
    """Rounding moves the weights less than a few steps of training do, so none other are kept."""
    stored = onnx.load_from_string(network).graph.initializer
    tensors = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in stored}
    for name, part in _outputs(tagger):
        if name in tensors:  # a network without screens gets new ones
            part.weight.copy_(tensors[name].T)
            part.bias.copy_(tensors[f"{name}_bias"])
    for name, part in _parts(tagger):
        if f"{name}_bias" not in tensors:
            continue
        is_linear = isinstance(part, torch.nn.Linear)
        part.weight.copy_(
            (tensors[name] * tensors[f"{name}_scale"]).T if is_linear else tensors[f"{name}_gain"]
        )
        part.bias.copy_(tensors[f"{name}_bias"])
    embeddings = tagger.encoder.embeddings
    tagger.features.weight.copy_(tensors["feature_rows"])
    embeddings.position_embeddings.weight.copy_(
        tensors["places"] - embeddings.token_type_embeddings.weight[0]
    )
    offsets = tensors["pieces"] * tensors["pieces_scale"] - embeddings.word_embeddings.weight
    tuned = tagger.tune_pieces(offsets.norm(dim=1))
    tagger.offsets.weight[1 : len(tuned) + 1] = offsets[tuned]


def _parts(tagger: Tagger) -> Iterator[tuple[str, Any]]:
    """The int8 layers and the normalisations, with their names in the graph."""
    yield "input", tagger.encoder.embeddings.LayerNorm
    for n, layer in enumerate(tagger.encoder.encoder.layer):
        attention = layer.attention
        yield from (
            (f"{name}{n}", getattr(attention.self, name)) for name in ("query", "key", "value")
        )
        yield f"mix{n}", attention.output.dense
        yield f"middle{n}", attention.output.LayerNorm
        yield f"up{n}", layer.intermediate.dense
        yield f"down{n}", layer.output.dense
        yield f"last{n}", layer.output.LayerNorm
    yield "head", tagger.head[0]
    yield "normed", tagger.head[2]
    for layers, screen in _screens(tagger):
        yield from ((f"screen{layers}", screen[0]), (f"screen{layers}_norm", screen[2]))


def _outputs(tagger: Tagger) -> Iterator[tuple[str, Any]]:
    """The last layer of each head, which stays in fp32."""
    yield "output", tagger.head[3]
    yield from ((f"screen{layers}_output", screen[3]) for layers, screen in _screens(tagger))


def _screens(tagger: Tagger) -> Iterable[tuple[str, Any]]:
    return tagger.screens.items()
